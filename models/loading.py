"""Loads models by name and keeps them. Nothing here touches the network."""

from __future__ import annotations

import os
import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citewell.models import installed, manage
from citewell.models.fingerprint import file_fingerprint
from citewell.models.llama.client import LlamaModel
from citewell.models.paths import ENCODER_GRAPH

if TYPE_CHECKING:
    from citewell.models.interface import Embedder, Entailer, LanguageModel, Reader, Reranker

_lock = threading.Lock()
_loaded: dict[tuple[Any, ...], LlamaModel] = {}


def thread_count(wanted: int = 0) -> int:
    """One thread for each physical core that this process may use: more only fight over the same units."""
    if wanted:
        return wanted
    import psutil

    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1
    return min(psutil.cpu_count(logical=False) or allowed, allowed)


def language_model(name: str, *, context_size: int = 3072, threads: int = 0, gpu_layers: int = -1) -> LanguageModel:
    """Asking for another model frees the memory of the last; that one reloads itself if it is used again."""
    path = manage.language_model_file(name)
    options = path, context_size, thread_count(threads), gpu_layers
    key = (*options, path.stat().st_mtime_ns)
    with _lock:
        for other in _loaded.keys() - {key}:
            _loaded[other].close()
        if key not in _loaded:
            _loaded[key] = LlamaModel(*options)
        return _loaded[key]


def language_model_fingerprint(name: str) -> str:
    return file_fingerprint(manage.language_model_file(name))


def encoder_fingerprint(name: str) -> str:
    return file_fingerprint(manage.encoder_folder(name) / ENCODER_GRAPH)


def embedder(name: str, *, threads: int = 0) -> Embedder:
    return _encoder("embedder", manage.encoder_folder(name), thread_count(threads))


def reranker(name: str, *, threads: int = 0) -> Reranker:
    return _encoder("reranker", manage.encoder_folder(name), thread_count(threads))


def reader(name: str, *, threads: int = 0) -> Reader:
    return _encoder("reader", manage.encoder_folder(name), thread_count(threads))


def entailer(name: str, *, threads: int = 0) -> Entailer:
    return _encoder("entailer", manage.encoder_folder(name), thread_count(threads))


def unload() -> None:
    with _lock:
        while _loaded:
            _loaded.popitem()[1].close()
    _encoder.cache_clear()


@lru_cache(maxsize=8)
def _encoder(kind: str, folder: Path, threads: int) -> Any:
    from citewell.models.encoders import open_encoder

    return open_encoder(kind, folder, threads)


def writes_well(name: str, language: str) -> bool:
    """Whether the catalogue trusts the model in a language, which is given as a code."""
    return installed.describe(manage.language_model_file(name)).knows(language)
