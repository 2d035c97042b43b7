"""Saves a change to the user's workbook so that neither it nor the user's own edits can be lost."""

import itertools
import os
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import replacing
from citewell.engine.base.store import key_of
from citewell.engine.spreadsheets.package import Package
from citewell.models.paths import data_folder
from citewell.resources.messages import tr

_ATTEMPTS = 3


class _EditedMeanwhile(Exception):
    pass


def edit_workbook(
    path: str | Path, change: Callable[[Package], object], *, fallback: Package | None = None, copy: bool = True
) -> Path:
    """Applies `change` to the workbook as it is on disk now, and gives the path that holds the result.

    That is `path` itself, unless the workbook is open in a spreadsheet program (whose next save would undo the
    change) or cannot be written. Then it is a new copy, or with `copy=False` an error. If the workbook has
    vanished or become unreadable, the copy is made from `fallback`. `change` may be called more than once.
    """
    path = Path(path)
    locks = data_folder() / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    with FileLock(locks / f"{key_of(path.resolve())}.lock"):
        for _ in range(_ATTEMPTS):
            try:
                package, in_place = Package.open(path), obstacle(path) is None
            except InputError:
                if fallback is None:
                    raise
                package, in_place = Package(fallback.content, fallback.label), False
            change(package)
            if not in_place:
                break
            try:
                _replace(path, package)
            except _EditedMeanwhile:
                continue
            except PermissionError:
                break
            return path
        if not copy:
            why = obstacle(path) or tr("{name} could not be written.", name=path.name)
            raise InputError(tr("{why} Close it, check its permissions and try again.", why=why))
        return _write_copy(path, package)


def obstacle(path: Path) -> str | None:
    """Why the workbook should not be written now."""
    path = path.resolve()
    if not os.access(path, os.W_OK):
        return (
            tr("{name} is read-only.", name=path.name)
            if path.exists()
            else tr("{name} is no longer there.", name=path.name)
        )
    try:
        path.open("rb+").close()
    except PermissionError:
        return tr("{name} is open in another program.", name=path.name)
    marks = [f".~lock.{path.name}#"]
    # On Windows the attempt above is the sure test, and Excel's mark may be left from a crash.
    if sys.platform != "win32":
        marks.append(f"~${path.name}")
    for mark in marks:
        if os.path.lexists(path.with_name(mark)):
            return tr(
                "{name} is open in a spreadsheet program (if it is not, delete {mark}).", name=path.name, mark=mark
            )
    return None


def _replace(path: Path, package: Package) -> None:
    with replacing(path, edit_of=path) as temporary:
        package.write(temporary)
        if not path.exists() or path.read_bytes() != package.content or obstacle(path):
            raise _EditedMeanwhile


def _write_copy(path: Path, package: Package) -> Path:
    folder = path.parent if os.access(path.parent, os.W_OK) else data_folder() / "results"
    names = (folder / f"{path.stem} (results {number}){path.suffix}" for number in itertools.count(1))
    copy = next(name for name in names if not name.exists())
    with replacing(copy, edit_of=path) as temporary:
        package.write(temporary)
    return copy
