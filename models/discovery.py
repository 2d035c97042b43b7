"""Finds the GGUF files that other programs keep on this computer. They are only ever read."""

import contextlib
import dataclasses
import functools
import os
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from citewell.models import installed
from citewell.models.catalogue import ModelInfo
from citewell.models.json_files import read_json_object

PROGRAMS = {
    "ollama": "Ollama",
    "lmstudio": "LM Studio",
    "gpt4all": "GPT4All",
    "jan": "Jan",
    "huggingface": "Hugging Face",
}
"""By the word that opens the names of their models, as in ollama:qwen3:4b."""
_OLLAMA_WEIGHTS = "application/vnd.ollama.image.model"


def found_models() -> list[ModelInfo]:
    return [_described(name, file) for name, file in _files(*PROGRAMS).items() if _is_language_model(file)]


def find(name: str) -> ModelInfo | None:
    if (program := name.partition(":")[0].lower()) not in PROGRAMS:
        return None
    files = _files(program)
    known = next((each for each in (name.lower(), f"{name.lower()}:latest") if each in files), None)
    return _described(known, files[known]) if known else None


def folders() -> dict[str, list[Path]]:
    """Where each program keeps its models by default, or has been told to."""
    home = Path.home()
    local, roaming = (platformdirs.user_data_path(roaming=roaming) for roaming in (False, True))
    cache = Path(os.environ.get("XDG_CACHE_HOME") or home / ".cache")
    hub = os.environ.get("HF_HUB_CACHE") or Path(os.environ.get("HF_HOME") or cache / "huggingface", "hub")
    studios = home / ".lmstudio", home / ".cache" / "lm-studio"
    moved = [read_json_object(studio / "settings.json").get("downloadsFolder") for studio in studios]
    places: dict[str, list[str | Path | None]] = {
        "ollama": [os.environ.get("OLLAMA_MODELS"), home / ".ollama" / "models", "/usr/share/ollama/.ollama/models"],
        "lmstudio": [*moved, *(studio / "models" for studio in studios)],
        "gpt4all": [local / "nomic.ai" / "GPT4All", home / ".cache" / "gpt4all"],
        "jan": [roaming / "Jan" / "data", home / "jan"],
        "huggingface": [*sorted(Path(hub).glob("models--*"))],  # Its data sets may hold very many files.
    }
    return {program: [Path(str(place)) for place in listed if place] for program, listed in places.items()}


def _files(*programs: str) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for program, places in folders().items():
        for folder in places if program in programs else ():
            with contextlib.suppress(OSError):  # Another user's folder may be closed.
                for name, file in _ollama_files(folder) if program == "ollama" else _gguf_files(folder):
                    if file.is_file():
                        files.setdefault(f"{program}:{name}".lower(), file)
    return files


def _gguf_files(folder: Path) -> Iterator[tuple[str, Path]]:
    for file in sorted(folder.rglob("*.gguf")):
        yield file.parent.name if file.stem == "model" else file.stem, file  # Jan names the folder instead.


def _ollama_files(folder: Path) -> Iterator[tuple[str, Path]]:
    """A file is named by its checksum, which stands in manifests/REGISTRY/OWNER/MODEL/TAG."""
    for manifest in sorted(folder.glob("manifests/*/*/*/*")):
        *_, owner, model, tag = manifest.parts
        for layer in read_json_object(manifest).get("layers") or ():
            if layer.get("mediaType") == _OLLAMA_WEIGHTS:
                name = f"{owner}/{model}:{tag}".removeprefix("library/")
                yield name, folder / "blobs" / str(layer.get("digest")).replace(":", "-")


def _described(name: str, file: Path) -> ModelInfo:
    program, _, own_name = name.partition(":")
    return dataclasses.replace(installed.describe(file), name=name, title=own_name, found_in=PROGRAMS[program])


def _is_language_model(file: Path) -> bool:
    try:
        return _is_whole(file, file.stat().st_mtime_ns)
    except OSError:
        return False


@functools.cache
def _is_whole(file: Path, changed: int) -> bool:
    """Kept, since reading a large vocabulary's header takes a moment."""
    return installed.is_whole(file)
