"""Documents that a password opens, which are held in memory until the process ends.

On disk such a file is only listed as skipped. A process that knows its password works on a copy of the library in
memory, to which the document has been added.
"""

import contextlib
import secrets
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from citewell.engine.base.database import address, connect, drop_from_memory, keep_in_memory
from citewell.engine.base.files import file_digest
from citewell.engine.base.jobs import Job
from citewell.engine.base.store import key_of
from citewell.engine.documents.errors import NeedsPassword, UnreadableDocument
from citewell.engine.documents.reader import read_document
from citewell.engine.documents.types import Document
from citewell.engine.library.folders import absolute, stamp_of
from citewell.engine.library.places import DATABASE, folder_of
from citewell.engine.library.schema import MIGRATIONS
from citewell.engine.library.shelf import Shelf
from citewell.engine.library.types import AddReport, Skipped
from citewell.models.paths import data_folder
from citewell.resources.messages import tr


@dataclass(frozen=True)
class _Attempt:
    stamp: str
    password: str
    outcome: Document | UnreadableDocument
    digest: str = ""


@dataclass
class _Keyring:
    passwords: dict[str | None, str] = field(default_factory=dict)
    """By path. The one under None is tried on every other file."""
    attempts: dict[str, _Attempt] = field(default_factory=dict)
    copies: dict[Path, tuple[Path, str]] = field(default_factory=dict)
    """By a library's folder, that of its latest copy in memory, and the state that was copied."""


_keyrings: defaultdict[Path, _Keyring] = defaultdict(_Keyring)
_lock = threading.RLock()


def unlock(passwords: Mapping[Path, str] | Mapping[str, str] | str) -> None:
    """Opens protected files, in any library, until the program ends. Give passwords by path, or one to try on all."""
    known = _keyrings[data_folder()].passwords
    if isinstance(passwords, str):
        known[None] = passwords
    else:
        known.update((str(absolute(path)), password) for path, password in passwords.items())


def lock(paths: Iterable[str]) -> None:
    keyring = _keyrings[data_folder()]
    for path in paths:
        keyring.passwords.pop(path, None)
        keyring.attempts.pop(path, None)


def is_unlocked(library: str) -> bool:
    """Whether this process has opened one of the library's protected files."""
    return folder_of(library) in _keyrings[data_folder()].copies


def as_unlocked(skipped: Skipped) -> Document | Skipped:
    """The document, if the last attempt opened it, or else the file with the reason why not."""
    attempt = _keyrings[data_folder()].attempts.get(skipped.path) if skipped.needs_password else None
    if attempt is None:
        return skipped
    if isinstance(attempt.outcome, Document):
        return attempt.outcome
    return replace(skipped, reason=attempt.outcome.reason, needs_password=isinstance(attempt.outcome, NeedsPassword))


def with_unlocked(report: AddReport, held_before: Collection[str]) -> AddReport:
    """The report of an intake, in which the files that are now open in memory no longer count as skipped."""
    outcomes, report.skipped = [(each, as_unlocked(each)) for each in report.skipped], []
    for skipped, outcome in outcomes:
        if isinstance(outcome, Skipped):
            report.skipped.append(outcome)
        elif skipped.path in held_before:
            report.unchanged.append(skipped.file)
        else:
            report.added.append(skipped.file)
            report.in_memory.append(skipped.file)
            if outcome.warnings:
                report.warnings[skipped.file] = list(outcome.warnings)
    return report


def working_folder(folder: Path, stored: sqlite3.Connection, job: Job | None = None) -> Path:
    """The library's own folder or, if some of its files are unlocked, that of its copy in memory.

    The copy's folder lies under a file, so that nothing can be written there by mistake.
    """
    keyring = _keyrings[data_folder()]
    if not keyring.passwords and not keyring.copies:
        return folder
    with _lock:
        tried = {path: attempt for path in Shelf(stored).locked() if (attempt := _attempt(keyring, path, job or Job()))}
        opened = {path: attempt for path, attempt in tried.items() if isinstance(attempt.outcome, Document)}
        earlier, copied = keyring.copies.get(folder, (None, ""))
        queries = "SELECT id, stamp, reader FROM documents", "SELECT id, revision FROM cuts"
        rows = [tuple(row) for query in queries for row in stored.execute(query)]
        state = key_of(rows, {path: attempt.digest for path, attempt in opened.items()})
        if earlier and state == copied:
            return earlier
        place = folder / DATABASE / secrets.token_hex(8) if opened else folder
        if opened:
            _copy(stored, place, opened, earlier)
            keyring.copies[folder] = place, state
        else:
            keyring.copies.pop(folder, None)
        if earlier:
            drop_from_memory(earlier)
        return place


def _attempt(keyring: _Keyring, path: str, job: Job) -> _Attempt | None:
    password, stamp = keyring.passwords.get(path) or keyring.passwords.get(None), stamp_of(path)
    earlier = keyring.attempts.pop(path, None)
    if not password or not stamp:
        return None
    if not earlier or earlier.stamp != stamp or (earlier.password != password and not earlier.digest):
        try:
            document = read_document(path, password, job.cancel)
            if document.holds_tests:
                reason = tr(
                    "holds tests with their true answers, which would give a validation away. Validate it instead."
                )
                raise UnreadableDocument(path, reason)
            earlier = _Attempt(stamp, password, document, file_digest(Path(path)))
        except UnreadableDocument as error:
            earlier = _Attempt(stamp, password, error)
    keyring.attempts[path] = earlier
    return earlier


def _copy(stored: sqlite3.Connection, place: Path, opened: Mapping[str, _Attempt], earlier: Path | None) -> None:
    keep_in_memory(place)
    stored.execute("VACUUM INTO ?", (address(place / DATABASE),))
    with contextlib.closing(connect(place / DATABASE, MIGRATIONS)) as copy:
        for path, attempt in opened.items():
            assert isinstance(attempt.outcome, Document)
            Shelf(copy).put(Path(path), attempt.digest, attempt.stamp, attempt.outcome)
        if earlier:  # So that the protected documents are embedded only once.
            copy.execute("ATTACH ? AS earlier", (address(earlier / DATABASE),))
            copy.execute("INSERT OR IGNORE INTO vectors SELECT * FROM earlier.vectors")
