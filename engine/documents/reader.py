"""Reads files into documents. Parsers run in child processes, so a crash or a hang costs one file."""

import contextlib
import itertools
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import Cancelled
from citewell.engine.base.files import file_digest
from citewell.engine.base.provenance import note_read
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.identify import SUFFIXES, identify
from citewell.engine.documents.legibility import with_garbling_named
from citewell.engine.documents.parsing import with_text
from citewell.engine.documents.types import Document
from citewell.engine.documents.workers import Workers
from citewell.engine.text.decoding import known_encoding

__all__ = ["READER_VERSION", "SUFFIXES", "read_document", "read_documents"]

READER_VERSION = 7
"""Raised whenever the same file would be read differently, so that stored documents are read again."""
_CHILDREN = 2
_FILES_AHEAD = 4
_PDF = "citewell.engine.documents.pdf.read"
_OTHERS = "citewell.engine.documents.parsing:parse"
_workers = Workers(_CHILDREN)


def read_document(
    path: Path | str, password: str | None = None, cancel: threading.Event | None = None, encoding: str | None = None
) -> Document:
    """Raises UnreadableDocument, with the cause and the cure. `encoding` overrules the guess for a text file."""
    [(_, result)] = read_documents([path], {path: password} if password else None, cancel, {Path(path): encoding})
    if isinstance(result, UnreadableDocument):
        raise result
    return result


def read_documents(
    paths: Iterable[Path | str],
    passwords: Mapping[Any, str] | None = None,
    cancel: threading.Event | None = None,
    encodings: Mapping[Path, str | None] | None = None,
) -> Iterator[tuple[Path, Document | UnreadableDocument]]:
    """Each file's document, or why there is none, in the order given. The mappings are keyed by path."""
    known = {Path(path).resolve(): password for path, password in (passwords or {}).items()}
    stop = threading.Event()
    waiting = map(Path, paths)
    started: deque[tuple[Path, Future[Document | UnreadableDocument]]] = deque()
    with ThreadPoolExecutor(_CHILDREN) as threads:
        try:
            while True:
                for path in itertools.islice(waiting, _FILES_AHEAD - len(started)):
                    file = File(path, known.get(path.resolve()), known_encoding((encodings or {}).get(path)))
                    started.append((path, threads.submit(_outcome, file, stop)))
                if not started:
                    return
                if cancel and cancel.is_set():
                    raise Cancelled
                if wait([started[0][1]], timeout=0.1).done:
                    path, future = started.popleft()
                    if isinstance(outcome := future.result(), Document):
                        _note(path, protected=bool(known.get(path.resolve())))
                    yield path, outcome
        finally:
            stop.set()


def _note(path: Path, protected: bool) -> None:
    """So that what is made of it goes with it, and no output replaces it."""
    digest = ""
    with contextlib.suppress(OSError):
        digest = file_digest(path)
    note_read([(str(path.parent.resolve() / path.name), digest)], protected=protected)


def _outcome(file: File, stop: threading.Event) -> Document | UnreadableDocument:
    try:
        if (kind := identify(file)) == "pdf":
            document = _read_pdf(file.path, file.password, stop)
        else:
            document = _workers.call(_OTHERS, file.path, kind, file.password, file.encoding, stop=stop)
        return with_garbling_named(with_text(file.path, document))
    except UnreadableDocument as error:
        return error


def _read_pdf(path: Path, password: str | None, stop: threading.Event) -> Document:
    """Shares the pages out among the children; one of them then puts the whole together."""
    shares: list[range] = _workers.call(f"{_PDF}:share_out", path, password, stop=stop)

    def extract(pages: range) -> Any:
        return _workers.call(f"{_PDF}:extract", path, password, pages, stop=stop)

    with ThreadPoolExecutor(_CHILDREN) as threads:
        parts = list(threads.map(extract, shares))
    document: Document = _workers.call(f"{_PDF}:combine", path, password, parts, stop=stop)
    return document
