"""Keeps a library from being deleted while it is written to. Writers do not exclude each other."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import ReadWriteLock, Timeout

from citewell.engine.base.errors import InputError
from citewell.resources.messages import tr

_PATIENCE_SECONDS = 1


@contextlib.contextmanager
def writing(folder: Path) -> Iterator[None]:
    with contextlib.closing(_lock(folder)) as lock, lock.read_lock():
        yield


@contextlib.contextmanager
def alone(folder: Path, name: str) -> Iterator[None]:
    with contextlib.closing(_lock(folder)) as lock:
        try:
            lock.acquire_write(_PATIENCE_SECONDS)
        except Timeout:
            raise InputError(
                tr("The library {name} is being added to. Wait for that to end, or stop it, and try again.", name=name)
            ) from None
        yield


def _lock(folder: Path) -> ReadWriteLock:
    """Outside the folder, so that it outlasts the deletion."""
    locks = folder.parent / ".locks"
    locks.mkdir(parents=True, exist_ok=True)
    return ReadWriteLock(locks / folder.name, is_singleton=False)
