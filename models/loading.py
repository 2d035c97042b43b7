"""Loads models by name and keeps them. Only a name that is a server's address leads to the network."""

from __future__ import annotations

import dataclasses
import os
import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citewell.models import discovery, manage
from citewell.models.catalogue import language_code
from citewell.models.endpoint.address import Address, is_address
from citewell.models.fingerprint import file_fingerprint
from citewell.models.interface import BUILT_IN_PARALLEL
from citewell.models.llama.client import LlamaModel
from citewell.models.paths import ENCODER_GRAPH
from citewell.models.profile import CheckResult, Profile, keep_check, keep_speed, kept_checks, kept_speed
from citewell.models.progress import Reporter
from citewell.models.speed import Speed, measure_speed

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
    if is_address(name):
        from citewell.models.endpoint.model import model_at

        return model_at(Address.parse(name), context_size)
    path, elsewhere = manage.language_model_file(name), discovery.find(name)
    options = path, context_size, thread_count(threads), gpu_layers
    key = (*options, path.stat().st_mtime_ns)
    with _lock:
        for other in _loaded.keys() - {key}:
            _loaded[other].close()
        if key not in _loaded:
            _loaded[key] = LlamaModel(*options, name=elsewhere.name if elsewhere else "")
        return _loaded[key]


def language_model_fingerprint(name: str) -> str:
    if is_address(name):
        from citewell.models.endpoint.model import listing_at

        return listing_at(Address.parse(name)).fingerprint
    return file_fingerprint(manage.language_model_file(name))


def parallel_requests(name: str) -> int:
    """The model's `parallel`, without loading it."""
    if is_address(name):
        from citewell.models.endpoint.model import listing_at

        return listing_at(Address.parse(name)).parallel
    return BUILT_IN_PARALLEL


def limitations(model: LanguageModel) -> tuple[str, ...]:
    """For the user: what is lost on the model's server, if it is on one."""
    return getattr(model, "limitations", ())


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


def profile(name: str, *, context_size: int = 3072, threads: int = 0, gpu_layers: int = -1) -> Profile:
    fingerprint = language_model_fingerprint(name)

    def find_speed() -> Speed:
        if kept := kept_speed(fingerprint, threads, gpu_layers):
            return kept
        model = language_model(name, context_size=context_size, threads=threads, gpu_layers=gpu_layers)
        return keep_speed(fingerprint, threads, gpu_layers, measure_speed(model))

    return Profile(kept_checks(fingerprint), manage.language_model(name).knows, find_speed)


def writes_well(name: str, language: str) -> bool:
    return profile(name).may_write(language)


def check(
    name: str, language: str, reporter: Reporter, *, context_size: int = 3072, threads: int = 0, gpu_layers: int = -1
) -> CheckResult:
    """Runs the built-in tasks and keeps the result, which the model's `profile` then follows."""
    from citewell.models.checking import load_tasks, run_check

    tasks = load_tasks(language_code(language))
    model = language_model(name, context_size=context_size, threads=threads, gpu_layers=gpu_layers)
    result = run_check(model, tasks, reporter)
    result = dataclasses.replace(result, notes=(*result.notes, *limitations(model)))
    keep_speed(model.fingerprint, threads, gpu_layers, result.speed)
    keep_check(model.fingerprint, result)
    return result
