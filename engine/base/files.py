"""Writing the user's files so that a kill or a full disk leaves the old or the new one whole."""

import contextlib
import errno
import glob
import hashlib
import locale
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil

from citewell.engine.base.errors import InputError
from citewell.resources.messages import tr

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class DiskFull(InputError):
    @classmethod
    def at(cls, path: Path) -> "DiskFull":
        return cls(
            tr("{path}: there is no room on its disk. Free some, and try again: nothing saved is lost.", path=path)
        )


def is_disk_full(error: BaseException | None) -> bool:
    """Libraries wrap the system's error in their own."""
    if error is None:
        return False
    return getattr(error, "errno", None) in _NO_ROOM or "disk is full" in str(error) or is_disk_full(error.__context__)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary path to write; it takes the place of `path` if the block succeeds."""
    path = Path(path).resolve()
    temporary = path.with_name(f".{path.stem[:60]}.{os.getpid():08x}{secrets.token_hex(4)}.tmp{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _clear_leftovers(path)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    except Exception as error:
        if is_disk_full(error):
            raise DiskFull.at(path) from error
        raise
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def _clear_leftovers(path: Path) -> None:
    """Of saves that were killed. A name holds its writer's process id, unless version 0.1 made it."""
    for old in path.parent.glob(f".{glob.escape(path.stem[:60])}.*.tmp{glob.escape(path.suffix)}"):
        found = re.fullmatch(r"([0-7][0-9a-f]{7})?[0-9a-f]{8}\.tmp.*", old.name[len(path.stem[:60]) + 2 :])
        if found and not (found[1] and psutil.pid_exists(int(found[1], 16))):
            with contextlib.suppress(OSError):
                old.unlink()


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)


def file_digest(path: Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def let_c_libraries_open(path: Path) -> None:
    """Chroma and Tesseract hand paths to the C runtime in UTF-8, which Windows would read in its code page."""
    if sys.platform == "win32" and not str(path).isascii():
        locale.setlocale(locale.LC_CTYPE, ".UTF-8")


def printable(path: Path | str) -> str:
    """A name's bytes that are not valid Unicode can be neither stored nor shown."""
    return re.sub("[\ud800-\udfff]", "\ufffd", str(path))
