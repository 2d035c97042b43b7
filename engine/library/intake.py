"""Brings a library's documents into line with the files on disk."""

import contextlib
import sqlite3
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from citewell.engine.base.files import file_digest, printable
from citewell.engine.base.jobs import Job
from citewell.engine.base.provenance import Version, allow_storing
from citewell.engine.documents.errors import NeedsPassword, ParserFailed, UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.identify import identify
from citewell.engine.documents.reader import read_documents
from citewell.engine.documents.types import Document
from citewell.engine.library.folders import entries_of, may_be_unmounted, stamp_of
from citewell.engine.library.shelf import Shelf, encoding_of, reader_of
from citewell.engine.library.types import AddReport, OnDisk, Skipped
from citewell.resources.messages import tr


class _Version(NamedTuple):
    digest: str
    stamp: str
    encoding: str | None


@dataclass
class Intake:
    """One pass over some files and folders."""

    shelf: Shelf
    job: Job
    on_stored: Callable[[], None]
    ignored: Collection[str]
    retry: bool = False
    """Whether to try again what failed before, though it has not changed."""
    passwords: Mapping[Path, str] = field(default_factory=dict)
    """Of the files whose text the user has chosen to store."""
    encoding: str | None = None
    exact: bool = False
    """Whether a missing file is dropped even where its drive may just not be mounted."""
    dropped: list[Version] = field(default_factory=list)
    """The documents that it has taken out, whose traces are still to be erased."""

    def __post_init__(self) -> None:
        self._report = AddReport()
        self._known: dict[str, sqlite3.Row] = {row["path"]: row for row in self.shelf.rows()}
        self._refused = self.shelf.refusals()
        self._refusals: dict[str, tuple[Skipped, str]] = {}

    def run(self, paths: Sequence[Path]) -> AddReport:
        """Reads what is new or changed, and drops what has gone from the folders given."""
        waiting = {path: version for path, named in self._files(paths).items() if (version := self._due(path, named))}
        if waiting:
            self.job.report(tr("Reading"), 0, len(waiting))
            encodings = {path: version.encoding for path, version in waiting.items()}
            outcomes = read_documents(list(waiting), self.passwords, self.job.cancel, encodings)
            for done, (path, outcome) in enumerate(outcomes, 1):
                self._take(path, waiting[path], outcome)
                self.job.report(tr("Reading"), done, len(waiting), path.name)
        self.shelf.replace_refusals(paths, self._refusals)
        return self._report

    def _files(self, paths: Sequence[Path]) -> dict[Path, bool]:
        """Each file to consider, and whether it was named itself rather than through its folder."""
        files: dict[Path, bool] = {}
        for path in paths:
            if path.is_file():
                files[path] = True
                continue
            gone = {old for old in self._known if Path(old).is_relative_to(path) and not stamp_of(old)}
            if path.is_dir():
                gone = {old for old in gone if self.exact or not may_be_unmounted(Path(old))}
                for file, reason in entries_of(path):
                    if printable(file) in self.ignored:
                        continue
                    if reason and str(file) not in self._known:
                        self._skip(file, reason)
                    else:
                        files.setdefault(file, False)
            elif gone != {str(path)}:
                files[path], gone = True, set()
            for old in sorted(gone):
                self._drop(old)
                self._report.removed.append(Path(old).name)
        return files

    def _due(self, path: Path, named: bool) -> _Version | None:
        """The file's version, if it has to be read."""
        self.job.check()
        row = self._known.get(str(path))
        encoding = self.encoding or (row and encoding_of(row["reader"])) or None
        if printable(path) != str(path):
            self._skip(path, tr("has a name or a folder whose letters are not valid Unicode. Rename it."))
            return None
        try:
            if not row:
                identify(File(path, encoding=encoding))  # Before a film is hashed from end to end.
            stamp = stamp_of(path)
            earlier, version = self._refused.get(str(path), (None, ""))
            if earlier and version == _label(stamp, encoding) and not self.retry:
                self._skip(path, earlier.reason, version, earlier.needs_password)
                return None
            digest = row["digest"] if row and row["stamp"] == stamp else file_digest(path)
        except (UnreadableDocument, OSError) as error:
            self._skip(
                path,
                (error if isinstance(error, UnreadableDocument) else UnreadableDocument.of_error(path, error)).reason,
            )
            return None
        if (
            not row
            or (row["digest"], row["reader"]) != (digest, reader_of(encoding))
            or (row["problem"] and named and self.retry)
        ):
            return _Version(digest, stamp, encoding)
        if row["problem"]:
            self._report.skipped.append(Skipped(path.name, row["problem"], str(path)))
        else:
            if row["stamp"] != stamp:
                self.shelf.restamp(path, stamp, encoding)
            self._report.unchanged.append(path.name)
        return None

    def _take(self, path: Path, version: _Version, outcome: Document | UnreadableDocument) -> None:
        row, (digest, stamp, encoding) = self._known.get(str(path)), version
        if isinstance(outcome, Document) and outcome.holds_tests:
            reason = tr("holds tests with their true answers, which would give a validation away. Validate it instead.")
            self._skip(path, reason, _label(stamp, encoding))
            self._drop(str(path))
        elif isinstance(outcome, Document):
            self.shelf.put(path, digest, stamp, outcome, encoding=encoding)
            allow_storing(path)
            self.on_stored()
            self._report.added.append(path.name)
            if outcome.warnings:
                self._report.warnings.setdefault(path.name, []).extend(outcome.warnings)
        elif row and row["digest"] == digest and not row["problem"]:
            self.shelf.restamp(
                path, stamp, encoding
            )  # A newer reader failed where the older one did not: keep that text.
            self._report.unchanged.append(path.name)
        elif isinstance(outcome, ParserFailed) or (row and not isinstance(outcome, NeedsPassword)):
            # Set aside, so that each rescan does not hang on it again, and answers say that it is missing from them.
            self._report.skipped.append(Skipped(path.name, outcome.reason, str(path)))
            self.shelf.put(path, digest, stamp, Document((), ()), outcome.reason, encoding)
        else:
            self._skip(path, outcome.reason, _label(stamp, encoding), isinstance(outcome, NeedsPassword))
            self._drop(str(path))

    def _drop(self, path: str) -> None:
        if row := self._known.get(path):
            self.shelf.delete(path)
            self.dropped.append((path, row["digest"]))

    def _skip(self, path: Path, reason: str, version: str = "", needs_password: bool = False) -> None:
        """With its version, the file is not parsed again at a rescan."""
        skipped = Skipped(printable(path.name), reason, printable(path), needs_password)
        if skipped.path not in self._refusals:
            self._report.skipped.append(skipped)
        self._refusals[skipped.path] = skipped, version


def on_disk(row: sqlite3.Row) -> OnDisk:
    """How a stored document's file compares with it now."""
    if not (stamp := stamp_of(row["path"])):
        return "missing"
    with contextlib.suppress(OSError):
        if stamp == row["stamp"] or file_digest(row["path"]) == row["digest"]:
            return "same"
    return "changed"


def _label(stamp: str, encoding: str | None) -> str:
    return f"{stamp} {reader_of(encoding)}"
