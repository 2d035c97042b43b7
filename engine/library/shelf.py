"""A library's documents and pages, as stored."""

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from citewell.engine.base.database import damaged, transaction
from citewell.engine.base.errors import InputError
from citewell.engine.base.files import empty_path, printable
from citewell.engine.base.provenance import note_read
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.protection import needs_password
from citewell.engine.documents.reader import READER_VERSION
from citewell.engine.documents.types import Block, Document, Page, Sentence, Span
from citewell.engine.library.folders import absolute
from citewell.engine.library.types import Skipped, Source
from citewell.engine.text.language import detect_language
from citewell.resources.messages import tr

_LONGEST_GAP = 4  # Sentences parted by no more characters than this are quoted as one.


def pack_block(block: Block) -> list[object]:
    sentences = [[s.text, [[span.page, span.start, span.end] for span in s.spans], s.place] for s in block.sentences]
    return [block.kind, block.headings, sentences]


def unpack_block(packed: list) -> Block:
    kind, headings, sentences = packed
    unpacked = (Sentence(text, tuple(Span(*span) for span in spans), place) for text, spans, place in sentences)
    return Block(kind, tuple(headings), tuple(unpacked))


def decoded(connection: sqlite3.Connection, stored: str | bytes) -> Any:
    """Stored JSON, which as bytes is compressed. Raises Damaged."""
    try:
        return json.loads(zlib.decompress(stored) if isinstance(stored, bytes) else stored)
    except (zlib.error, ValueError, TypeError) as error:
        raise damaged(connection) from error


def reader_of(encoding: str | None) -> str:
    """How a document was read: the readers' version, and any encoding that the user named."""
    return f"{READER_VERSION} {encoding or ''}".strip()


def encoding_of(reader: str) -> str | None:
    return reader.partition(" ")[2] or None


class Shelf:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def rows(self) -> list[sqlite3.Row]:
        rows = self._db.execute("SELECT * FROM documents ORDER BY file COLLATE NOCASE, path").fetchall()
        note_read((row["path"], row["digest"]) for row in rows)
        return rows

    def matching(self, name: Path | str, required: bool = True) -> list[sqlite3.Row]:
        """The documents at or under a path, or else those of that name."""
        rows, target = self.rows(), absolute(name)
        found = [row for row in rows if Path(row["path"]).is_relative_to(target)]
        found = found or [row for row in rows if row["file"].casefold() == str(name).casefold()]
        if required and not found:
            held = ", ".join(row["file"] for row in rows[:20]) or tr("nothing")
            raise InputError(tr("{name}: is not in this library. It holds: {held}.", name=name, held=held))
        return found

    def named(self, name: Path | str, gone: Collection[str] = ()) -> dict[str, str]:
        """The digests, by path, of the documents and skipped files that `name` stands for, leaving no doubt.

        `gone` are paths that it may stand for too, which have just been removed.
        """
        if str(name) == "/":  # As "$FOLDER/" gives.
            raise empty_path()
        target = Path(printable(absolute(name)))
        known = dict.fromkeys([*self.refusals(), *gone], "") | {row["path"]: row["digest"] for row in self.rows()}
        if under := {path: digest for path, digest in known.items() if Path(path).is_relative_to(target)}:
            return under
        alike = {path: digest for path, digest in known.items() if Path(path).name.casefold() == str(name).casefold()}
        if len(alike) > 1:
            paths = ", ".join(alike)
            raise InputError(
                tr("{file}: several documents have this name. Give one's path: {paths}", file=name, paths=paths)
            )
        return alike or {row["path"]: row["digest"] for row in self.matching(name)}

    def watched(self) -> list[Path]:
        return [Path(folder) for (folder,) in self._db.execute("SELECT folder FROM watched ORDER BY folder")]

    def unasked(self) -> set[str]:
        """The protected files whose text was stored before that took the user's consent, and who has yet to decide."""
        query = "SELECT id, path FROM documents JOIN unasked ON id = document WHERE protected IS ?"
        for identity, path in self._db.execute(query, (None,)).fetchall():
            with contextlib.suppress(OSError, UnreadableDocument):  # It is looked at when it is back.
                protected = needs_password(Path(path))
                self._db.execute("UPDATE unasked SET protected = ? WHERE document = ?", (protected, identity))
        return {path for _, path in self._db.execute(query, (True,))}

    def consent(self, path: str) -> None:
        self._db.execute("DELETE FROM unasked WHERE document IN (SELECT id FROM documents WHERE path = ?)", (path,))

    def put(
        self, path: Path, digest: str, stamp: str, document: Document, problem: str = "", encoding: str | None = None
    ) -> None:
        """Replaces whatever the path held, in one step."""
        sample = " ".join(page.text[:400] for page in document.pages[:: len(document.pages) // 10 + 1])
        packed = zlib.compress(json.dumps([pack_block(block) for block in document.blocks]).encode(), 1)
        with transaction(self._db):
            same = "SELECT 1 FROM documents WHERE path = ? AND digest = ? AND reader = ? AND problem = ?"
            if self._db.execute(same, (str(path), digest, reader_of(encoding), problem)).fetchone():
                return  # Another process read it meanwhile, and may be searching it.
            self._delete(str(path))
            identity = self._db.execute(
                "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    str(path),
                    path.name,
                    digest,
                    stamp,
                    reader_of(encoding),
                    document.title,
                    detect_language(sample),
                    problem,
                    json.dumps(document.warnings),
                ),
            ).lastrowid
            self._db.execute("INSERT INTO blocks VALUES (?, ?)", (identity, packed))
            self._db.executemany(
                "INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?)",
                [(identity, page.number, page.label, page.state, page.estimated, page.text) for page in document.pages],
            )

    def restamp(self, path: Path, stamp: str, encoding: str | None) -> None:
        self._db.execute(
            "UPDATE documents SET stamp = ?, reader = ? WHERE path = ?", (stamp, reader_of(encoding), str(path))
        )

    def delete(self, path: str) -> None:
        with transaction(self._db):
            self._delete(path)

    def remove(self, paths: Iterable[str], unwatched: Iterable[Path | str] = ()) -> None:
        """Unlike `delete`, it also keeps a watched folder from bringing them back."""
        with transaction(self._db):
            for folder in unwatched:
                self._db.execute("DELETE FROM watched WHERE folder = ?", (printable(absolute(folder)),))
            watched = self.watched()
            for path in paths:
                self._delete(path)
                self._db.execute("DELETE FROM skipped WHERE path = ?", (path,))
                if any(map(Path(path).is_relative_to, watched)):
                    self._db.execute("INSERT OR IGNORE INTO ignored VALUES (?)", (path,))

    def refusals(self) -> dict[str, tuple[Skipped, str]]:
        """The files that were skipped, by path, each with the version of it that was tried."""
        rows = self._db.execute("SELECT * FROM skipped ORDER BY path")
        return {
            path: (Skipped(Path(path).name, reason, path, bool(locked)), version)
            for path, reason, locked, version in rows
        }

    def locked(self) -> list[str]:
        return [path for (path,) in self._db.execute("SELECT path FROM skipped WHERE needs_password ORDER BY path")]

    def replace_refusals(self, under: Sequence[Path], refusals: Mapping[str, tuple[Skipped, str]]) -> None:
        places = {Path(printable(place)) for place in under}
        old = {path: each for path, each in self.refusals().items() if places & {Path(path), *Path(path).parents}}
        if old != refusals:  # A rescan that finds nothing new need not queue behind another process's indexing.
            rows = [(path, each.reason, each.needs_password, version) for path, (each, version) in refusals.items()]
            with transaction(self._db):
                self._db.executemany("DELETE FROM skipped WHERE path = ?", [(path,) for path in old])
                self._db.executemany("INSERT OR REPLACE INTO skipped VALUES (?, ?, ?, ?)", rows)

    def sweep(self) -> None:
        """Drops the vectors that no passage needs. Done after re-indexing, so an edited file reuses its own."""
        self._db.execute("DELETE FROM vectors WHERE digest NOT IN (SELECT digest FROM passages)")

    def document(self, identity: int) -> Document:
        row = self._db.execute(
            "SELECT * FROM documents JOIN blocks ON id = document WHERE id = ?", (identity,)
        ).fetchone()
        if row is None:
            return Document((), ())
        pages = self._db.execute("SELECT * FROM pages WHERE document = ? ORDER BY number", (identity,))
        blocks = map(unpack_block, decoded(self._db, row["packed"]))
        warnings = tuple(decoded(self._db, row["warnings"]))
        return Document(tuple(map(_page, pages)), tuple(blocks), row["title"], warnings)

    def page(self, identity: int, number: int) -> Page:
        row = self._db.execute("SELECT * FROM pages WHERE document = ? AND number = ?", (identity, number)).fetchone()
        return _page(row) if row else Page(number, "")

    def source(
        self, identity: int, sentences: Sequence[Sentence], headings: Sequence[str], number: int | None
    ) -> Source:
        first = sentences[0]
        page = self.page(identity, number or first.page)
        spans = [span for sentence in sentences for span in sentence.spans if span.page == page.number]
        start, end = spans[0].start, spans[0].end
        for span in spans[1:]:
            if 0 <= span.start - end <= _LONGEST_GAP:
                end = span.end
        row = self._db.execute("SELECT file, path FROM documents WHERE id = ?", (identity,)).fetchone()
        file, path = row or ("", "")
        place = first.place or (" › ".join(headings) if page.estimated and headings else None)
        return Source(file, page.number, page.text[start:end], path, page.label, place, page.estimated)

    def _delete(self, path: str) -> None:
        for row in self._db.execute("SELECT id FROM documents WHERE path = ?", (path,)).fetchall():
            for (cut,) in self._db.execute("SELECT id FROM cuts").fetchall():
                self._db.execute(
                    f"""DELETE FROM keywords_{cut}
                    WHERE rowid IN (SELECT id FROM passages WHERE document = ? AND cut = ?)""",
                    (row["id"], cut),
                )
            self._db.execute("UPDATE cuts SET revision = revision + 1")
            self._db.execute("DELETE FROM documents WHERE id = ?", (row["id"],))


def _page(row: sqlite3.Row) -> Page:
    return Page(row["number"], row["text"], row["label"], row["state"], bool(row["estimated"]))
