"""The models folder: `<name>.gguf` for a language model and `<name>/` for an encoder.

Work in progress lives under `.partial/` and is renamed into place, so whatever has a name is whole.
"""

import contextlib
import dataclasses
import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from citewell.models import catalogue
from citewell.models.catalogue import ModelInfo
from citewell.models.child import ChildDied
from citewell.models.errors import ModelError
from citewell.models.gguf_header import check_language_model
from citewell.models.paths import ENCODER_MANIFEST, model_folders, models_folder
from citewell.models.progress import MEGABYTE, Reporter
from citewell.resources.messages import tr

SPARE_BYTES = 100 * MEGABYTE


def local_name(name: str) -> str:
    """What a model is called on disk. Safe as a file name on every system."""
    name = re.sub(r"(?i)^https?://[^/]+/|\.gguf(\?.*)?$", "", name.strip())
    if entry := catalogue.find(name):
        return entry.name
    return re.sub(r"[^\w.-]+", "-", re.sub("[/:]", "--", name.lower()))[-120:].strip(".-")


def files_of(path: Path) -> list[Path]:
    return sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in files_of(path))


def is_encoder(path: Path) -> bool:
    return (path / ENCODER_MANIFEST).is_file()


def is_whole(path: Path) -> bool:
    try:
        if path.is_file():
            check_language_model(path)
    except ModelError:
        return False
    return True


def models_in(folder: Path) -> list[Path]:
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith(".")) if folder.is_dir() else []
    return [path for path in paths if is_encoder(path) or (path.suffix.lower() == ".gguf" and path.is_file())]


def all_models() -> dict[str, Path]:
    """By name. The user's own stand in for those that came with the program."""
    return {local_name(path.name): path for folder in reversed(model_folders()) for path in models_in(folder)}


def locate(name: str) -> Path | None:
    return all_models().get(local_name(name))


def describe(path: Path) -> ModelInfo:
    name, size = local_name(path.name), size_of(path)
    known = catalogue.find(name)
    if known is None and path.is_dir():
        known = _describe_encoder(name, path)
    known = known or ModelInfo(name, title=name, memory_gb=round(1.3 * size / 1e9 + 0.5, 1))
    return dataclasses.replace(known, path=path, size_mb=round(size / MEGABYTE))


def _describe_encoder(name: str, path: Path) -> ModelInfo:
    try:
        marker = json.loads((path / ENCODER_MANIFEST).read_bytes())
        return ModelInfo(name, marker["kind"], title=name, multilingual=bool(marker.get("multilingual")))
    except (ValueError, KeyError, TypeError):
        return ModelInfo(name, "embedder", title=name, note=tr("Damaged. Remove it and install it again."))


def delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        (path / ENCODER_MANIFEST).unlink(missing_ok=True)  # First, so that half a folder is no model.
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def require_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed + SPARE_BYTES:
        raise ModelError(
            tr(
                "This needs {needed} GB, and the disk of {folder} has {free} GB free. Free some space, or use a "
                "folder on another disk (CITEWELL_MODELS moves the models folder).",
                needed=round((needed + SPARE_BYTES) / 1e9, 1),
                folder=folder,
                free=round(free / 1e9, 1),
            )
        )


def partial_folder(name: str) -> Path:
    return models_folder() / ".partial" / name


@contextlib.contextmanager
def workspace(name: str, reporter: Reporter, resumable: bool = False) -> Iterator[Path]:
    """A folder for making one model, held by one process at a time. If `resumable`, it outlives a failure."""
    import filelock

    folder = partial_folder(name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder.with_name(f"{name}.lock"))
    while True:
        try:
            lock.acquire(timeout=0.5)
            break
        except filelock.Timeout:
            reporter.report(tr("Waiting for another Citewell to finish with {name}", name=name))
    try:
        folder.mkdir(exist_ok=True)
        yield folder
        resumable = False
    except (OSError, ChildDied) as error:
        reason = getattr(error, "strerror", None) or error
        raise ModelError(
            tr(
                "{name} could not be installed ({reason}). Check that the disk of {folder} has free space, "
                "then try again: what was downloaded is kept.",
                name=name,
                reason=reason,
                folder=folder,
            )
        ) from error
    finally:
        if not resumable or not files_of(folder):
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()


def place(made: Path, name: str) -> Path:
    """Moves a finished model to its name, in the place of any model there."""
    target = models_folder() / (name if made.is_dir() else f"{name}.gguf")
    if made.is_dir() and target.exists() and not is_encoder(target) and files_of(target):
        raise ModelError(tr("{target} is in the way, and is not an installed model. Move it elsewhere.", target=target))
    if is_encoder(target):
        delete(target)
    with contextlib.suppress(OSError):
        target.rmdir()
    return made.replace(target)
