"""Brings a library's documents into line with the files on disk."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path

from citewell.engine.base.files import file_digest
from citewell.engine.base.jobs import Job
from citewell.engine.documents.errors import NeedsPassword, ParserFailed, UnreadableDocument
from citewell.engine.documents.reader import READER_VERSION, SUFFIXES, read_documents
from citewell.engine.documents.types import Document
from citewell.engine.library.shelf import Shelf
from citewell.engine.library.types import AddReport, Skipped
from citewell.resources.messages import tr

# Met in a folder, these are worth a message; pictures and the like are passed over in silence.
_CONVERTIBLE = {".doc", ".xls", ".ppt", ".rtf", ".epub", ".ods", ".odp", ".pages"}


def documents_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in sorted(files):
            path = Path(parent, name)
            if not name.startswith((".", "~$")) and path.suffix.lower() in {*SUFFIXES, *_CONVERTIBLE}:
                yield path


def absolute(path: Path | str) -> Path:
    """A linked file keeps the name that the user knows it by."""
    path = Path(path).expanduser()
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def take_in(
    shelf: Shelf,
    paths: Iterable[Path],
    job: Job,
    *,
    passwords: Mapping[Path, str],
    ignored: Collection[str],
    retry: bool,
    on_stored: Callable[[], None],
) -> AddReport:
    """Reads what is new or changed, and drops what has gone from the folders given."""
    report = AddReport()
    known = {row["path"]: row for row in shelf.rows()}
    files = _list_files(paths, known, ignored, shelf, report)
    identities = {}
    for path, named in files.items():
        job.check()
        row = known.get(str(path))
        try:
            status = path.stat()
            stamp = f"{status.st_size}:{status.st_mtime_ns}"
            digest = row["digest"] if row and row["stamp"] == stamp else file_digest(path)
        except OSError as error:
            report.skipped.append(Skipped(path.name, UnreadableDocument.of_error(path, error).reason, str(path)))
            continue
        if (
            not row
            or (row["digest"], row["reader"]) != (digest, str(READER_VERSION))
            or (row["problem"] and named and retry)
        ):
            identities[path] = digest, stamp
        elif row["problem"]:
            report.skipped.append(Skipped(path.name, row["problem"], str(path)))
        else:
            if row["stamp"] != stamp:
                shelf.restamp(path, stamp)
            report.unchanged.append(path.name)
    if not identities:
        return report

    job.report(tr("Reading"), 0, len(identities))
    for done, (path, outcome) in enumerate(read_documents(list(identities), passwords, job.cancel), 1):
        digest, stamp = identities[path]
        row = known.get(str(path))
        if isinstance(outcome, Document) and outcome.holds_tests:
            reason = tr("holds tests with their true answers, which would give a validation away. Validate it instead.")
            report.skipped.append(Skipped(path.name, reason, str(path)))
            shelf.delete(str(path))
        elif isinstance(outcome, Document):
            shelf.put(path, digest, stamp, outcome)
            on_stored()
            report.added.append(path.name)
        elif row and row["digest"] == digest and not row["problem"]:
            shelf.restamp(path, stamp)  # A newer reader failed where the older one did not: keep that text.
            report.unchanged.append(path.name)
        else:
            report.skipped.append(Skipped(path.name, outcome.reason, str(path), isinstance(outcome, NeedsPassword)))
            if isinstance(outcome, ParserFailed):  # Remembered, so that each rescan does not hang on it again.
                shelf.put(path, digest, stamp, Document((), ()), outcome.reason)
            elif row:
                shelf.delete(str(path))
        job.report(tr("Reading"), done, len(identities), path.name)
    return report


def _list_files(
    paths: Iterable[Path], known: Collection[str], ignored: Collection[str], shelf: Shelf, report: AddReport
) -> dict[Path, bool]:
    """Each file to consider, and whether it was named itself rather than through its folder."""
    files: dict[Path, bool] = {}
    for path in paths:
        gone = {old for old in known if Path(old).is_relative_to(path) and not Path(old).exists()}
        if path.is_dir():
            files |= {file: files.get(file, False) for file in documents_in(path) if str(file) not in ignored}
        elif gone != {str(path)}:
            files[path], gone = True, set()
        for old in sorted(gone):
            shelf.delete(old)
            report.removed.append(Path(old).name)
    return files
