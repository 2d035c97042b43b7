"""No output may replace an input.

`files.replacing` holds every save to this rule for the documents that were read. A job calls `check_outputs`
to add its other inputs, and to fail before a long run rather than after it.
"""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.provenance import mark, paths_read
from citewell.models.paths import data_folder
from citewell.resources.messages import tr


def check_outputs(outputs: Iterable[object], inputs: Iterable[object] = ()) -> None:
    """Each output must be a file that can be written, and neither an input nor another output.

    A folder among the inputs stands for the files in it. Values that are not paths, such as None, are passed over.
    """
    named, taken = _paths(inputs), set()
    for path in _paths(outputs):
        target = path.resolve()
        folder = next(parent for parent in (*target.parents, target) if parent.exists())
        if target.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(tr("{path}: cannot be written. Name a file in a folder that you may write to.", path=path))
        if target in taken or _is_among(target, named):
            raise _clash(path)
        check_not_read(path, named)
        taken.add(target)


def check_not_read(path: Path, folders: Iterable[Path] = ()) -> None:
    """An earlier output that lies among the documents may be written again, as long as nobody has changed it."""
    if not path.is_file() or _is_own_output(path):
        return
    if _is_among(path, paths_read()) or any(_is_among(parent, folders) for parent in path.resolve().parents):
        raise _clash(path)


def note_output(path: Path) -> None:
    if not path.is_relative_to(data_folder().resolve()):
        with contextlib.suppress(OSError):
            _receipt(path).parent.mkdir(exist_ok=True)
            _receipt(path).write_text(_stamp(path))


def _is_own_output(path: Path) -> bool:
    try:
        return _receipt(path).read_text() == _stamp(path)
    except OSError:
        return False


def _receipt(path: Path) -> Path:
    return data_folder() / "outputs" / mark(str(path.resolve()))


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"


def _paths(values: Iterable[object]) -> list[Path]:
    found = []
    for value in values:
        if isinstance(value, list | tuple):
            found += _paths(value)
        elif value and isinstance(value, str | Path):
            found.append(Path(value))
    return found


def _is_among(path: Path, others: Iterable[Path]) -> bool:
    """Whatever the spelling, the letter case or the links on the way."""
    for other in others:
        with contextlib.suppress(OSError, ValueError):
            if path.samefile(other):
                return True
    return False


def _clash(path: Path) -> InputError:
    return InputError(tr("{path}: is already an input or an output of this run. Choose another name.", path=path))
