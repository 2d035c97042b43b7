"""The documents that this process has read. Whatever it makes afterwards is taken to be derived from all of them.

That errs on the safe side, and asks nothing of a job or a cache: reading a file or opening a library is enough.
"""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from citewell.models.paths import data_folder

Version = tuple[str, str]
"""A document's path and the digest of its bytes."""


@dataclass(frozen=True)
class Origin:
    """A set of documents. It holds hashes alone, so that storing it gives no name away."""

    id: str = ""
    marks: frozenset[str] = frozenset()


@dataclass
class _Read:
    versions: set[Version] = field(default_factory=set)
    protected: set[str] = field(default_factory=set)
    origin: Origin | None = None


_lock = threading.Lock()
_read: defaultdict[Path, _Read] = defaultdict(_Read)


def note_read(versions: Iterable[Version], *, protected: bool = False) -> None:
    """`protected` says that a password opened them."""
    noted = set(versions)
    with _lock:
        read = _read[data_folder()]
        if not noted <= read.versions:
            read.versions, read.origin = read.versions | noted, None
        if protected:
            read.protected |= {path for path, _ in noted}


def allow_storing(path: Path) -> None:
    """The user has chosen to have this protected file's text stored."""
    _read[data_folder()].protected.discard(str(path))


def holds_protected_text() -> bool:
    """While it does, nothing derived from documents may be written to the data folder."""
    return bool(_read[data_folder()].protected)


def paths_read() -> set[Path]:
    return {Path(path) for path, _ in _read[data_folder()].versions}


def origin() -> Origin:
    """Of anything that this process makes now."""
    with _lock:
        read = _read[data_folder()]
        if read.origin is None:
            marks = marks_of(read.versions)
            read.origin = Origin(mark(" ".join(sorted(marks))), marks) if marks else Origin()
        return read.origin


def marks_of(versions: Iterable[Version]) -> frozenset[str]:
    """The path stands for a document's earlier versions too, and the digest for its copies under other names."""
    return frozenset(mark(part) for version in versions for part in version if part)


def mark(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()
