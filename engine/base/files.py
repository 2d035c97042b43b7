"""Writing the user's files so that a kill or a full disk leaves the old or the new one whole."""

import contextlib
import errno
import glob
import hashlib
import locale
import logging
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import psutil

from citewell.engine.base.errors import InputError
from citewell.engine.base.outputs import check_not_read, note_output
from citewell.models.paths import OWNER_ONLY_FILE, data_folder
from citewell.resources.messages import tr

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class DiskFull(InputError):
    @classmethod
    def at(cls, path: Path) -> "DiskFull":
        return cls(
            tr("{path}: there is no room on its disk. Free some, and try again: nothing saved is lost.", path=path)
        )


def empty_path() -> InputError:
    return InputError(tr("A file's name is empty, as when a shell variable is not set. Give the name."))


def is_disk_full(error: BaseException | None) -> bool:
    """Libraries wrap the system's error in their own."""
    if error is None:
        return False
    return getattr(error, "errno", None) in _NO_ROOM or "disk is full" in str(error) or is_disk_full(error.__context__)


@contextlib.contextmanager
def replacing(path: Path, *, edit_of: Path | None = None) -> Iterator[Path]:
    """Yields a temporary path to write; it takes the place of `path` if the block succeeds.

    A document that was read is never replaced, unless the new file is an edit of it. The new file has the owner
    and the permissions of the one that it replaces, or else of the one that it is an edit of.
    """
    if not edit_of:
        check_not_read(Path(path))
    path = Path(path).resolve()
    original = next((each for each in (path, edit_of) if each and each.exists()), None)
    temporary = path.with_name(f".{path.stem[:60]}.{os.getpid():08x}{secrets.token_hex(4)}.tmp{path.suffix}")
    try:
        is_private = original or path.is_relative_to(data_folder().resolve())
        path.parent.mkdir(parents=True, exist_ok=True)
        _clear_leftovers(path)
        if is_private:
            temporary.touch(OWNER_ONLY_FILE)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if original and not _take_over_rights(temporary, original, exactly=original == path) and original == path:
            _write_in_place(temporary, path)
        else:
            temporary.replace(path)
        if not edit_of:
            note_output(path)
    except Exception as error:
        if is_disk_full(error):
            raise DiskFull.at(path) from error
        raise
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def _take_over_rights(new: Path, original: Path, *, exactly: bool) -> bool:
    """Tells whether the owner could be kept too, which takes root where the file is somebody else's."""
    old = original.stat()
    if sys.platform != "win32":
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with contextlib.suppress(OSError):
                os.chown(new, owner, group)
    # Drives without permissions refuse this. `copystat` brings the access control list along, and the old times.
    with contextlib.suppress(OSError):
        shutil.copystat(original, new)
        os.utime(new)
        if not exactly:  # A copy is made to be worked on.
            new.chmod(old.st_mode | stat.S_IWUSR)
    return new.stat().st_uid == old.st_uid


def _write_in_place(source: Path, path: Path) -> None:
    """The part past the old end goes first, so that a full disk is met before anything is overwritten."""
    content = source.read_bytes()
    with path.open("rb+") as target:
        old_size = target.seek(0, os.SEEK_END)
        try:
            target.write(content[old_size:])
            target.flush()
        except OSError:
            os.truncate(path, old_size)
            raise
        target.seek(0)
        target.write(content[:old_size])
        target.truncate(len(content))
        os.fsync(target.fileno())


def delete_all(paths: Iterable[Path]) -> None:
    """Files and folders. Windows cannot delete one that another process has open, and the user is told."""
    for path in list(paths):
        with contextlib.suppress(OSError):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink()
        if os.path.lexists(path):
            message = tr(
                "{path}: could not be deleted. Close other Citewell programs, and clear the caches.", path=path
            )
            logging.getLogger("citewell").warning(message)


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
