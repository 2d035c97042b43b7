"""A library's documents and pages, as stored."""

import json
import sqlite3
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from citewell.engine.base.database import transaction
from citewell.engine.base.files import printable
from citewell.engine.documents.reader import READER_VERSION
from citewell.engine.documents.types import Block, Document, Page, Sentence, Span
from citewell.engine.library.types import Skipped, Source
from citewell.engine.text.language import detect_language

_LONGEST_GAP = 4  # Sentences parted by no more characters than this are quoted as one.


def pack_block(block: Block) -> list[object]:
    sentences = [[s.text, [[span.page, span.start, span.end] for span in s.spans], s.place] for s in block.sentences]
    return [block.kind, block.headings, sentences]


def unpack_block(packed: list) -> Block:
    kind, headings, sentences = packed
    unpacked = (Sentence(text, tuple(Span(*span) for span in spans), place) for text, spans, place in sentences)
    return Block(kind, tuple(headings), tuple(unpacked))


def reader_of(encoding: str | None) -> str:
    """How a document was read: the readers' version, and any encoding that the user named."""
    return f"{READER_VERSION} {encoding or ''}".strip()


def encoding_of(reader: str) -> str | None:
    return reader.partition(" ")[2] or None


class Shelf:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def rows(self) -> list[sqlite3.Row]:
        return self._db.execute("SELECT * FROM documents ORDER BY file COLLATE NOCASE, path").fetchall()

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

    def refusals(self) -> dict[str, tuple[Skipped, str]]:
        """The files that were skipped, by path, each with the version of it that was tried."""
        rows = self._db.execute("SELECT * FROM skipped ORDER BY path")
        return {
            path: (Skipped(Path(path).name, reason, path, bool(locked)), version)
            for path, reason, locked, version in rows
        }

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
        blocks = map(unpack_block, json.loads(zlib.decompress(row["packed"])))
        return Document(tuple(map(_page, pages)), tuple(blocks), row["title"], tuple(json.loads(row["warnings"])))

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
