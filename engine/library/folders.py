"""The files of a folder. Each is a candidate to read, or is passed over with a reason."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from citewell.engine.base.files import empty_path
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.reader import SUFFIXES
from citewell.resources.messages import tr

_LITTER = re.compile(r"~\$.*|\.~lock\..*|\._.*|\.DS_Store|__MACOSX|Thumbs\.db|desktop\.ini", re.IGNORECASE)
"""What Office and file managers leave about. No user put it there."""


def absolute(path: Path | str) -> Path:
    """A linked file keeps the name that the user knows it by."""
    if not str(path).strip():  # It would stand for the working folder.
        raise empty_path()
    path = Path(path).expanduser()
    return path.resolve() if os.path.isdir(path) else path.parent.resolve() / path.name  # noqa: PTH112


def stamp_of(path: Path | str) -> str:
    """It changes when the file does, and is empty if the file cannot be found."""
    try:
        status = Path(path).stat()
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}"


def may_be_unmounted(missing: Path) -> bool:
    """A drive that is not mounted leaves an empty folder, or none that can be listed, in the place of its files."""
    folder = next((parent for parent in missing.parents if os.path.lexists(parent)), None)
    try:
        return folder is None or all(_LITTER.fullmatch(path.name) for path in folder.iterdir())
    except OSError:
        return True


def documents_in(folder: Path) -> Iterator[Path]:
    return (path for path, reason in entries_of(folder) if not reason and path.suffix.lower() in SUFFIXES)


def entries_of(folder: Path) -> Iterator[tuple[Path, str]]:
    """Everything in it, at any depth, each with the reason to pass it over, if there is one."""
    try:
        paths = sorted(folder.iterdir(), key=lambda path: (os.path.isdir(path), path.name))  # noqa: PTH112
    except OSError as error:
        yield folder, UnreadableDocument.of_error(folder, error).reason
        return
    for path in (path for path in paths if not _LITTER.fullmatch(path.name)):
        if path.name.startswith("."):
            yield path, tr("is hidden. To have it read, add it by name.")
        elif not os.path.isdir(path):  # noqa: PTH112  Path.is_dir raises where it may not look.
            yield path, ""
        elif path.is_symlink():
            yield path, tr("is a link to a folder. To have it read, add it by name.")
        else:
            yield from entries_of(path)
