"""One way of cutting a library into passages, with their keywords and vectors.

Each chunking and embedder has a cut of its own, so vectors are never mixed, and going back to
earlier settings costs nothing.
"""

import dataclasses
import hashlib
import json
import shutil
import sqlite3
import time
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from citewell.engine.base.database import is_in_memory, transaction
from citewell.engine.base.errors import ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.base.provenance import holds_protected_text
from citewell.engine.base.settings import Settings
from citewell.engine.documents.passages import split_passages
from citewell.engine.documents.types import Passage
from citewell.engine.library.chroma import ChromaMirror, ExactSearch, close_clients
from citewell.engine.library.keywords import Keywords, index_terms
from citewell.engine.library.shelf import Shelf, decoded, pack_block, unpack_block
from citewell.engine.text.language import detect_language
from citewell.models.interface import Embedder
from citewell.resources.messages import tr

CUT_VERSION = 2
"""Raise it when passages or their terms are made differently; libraries then re-index themselves."""
_KEPT_CUTS = 12
_FEW_VECTORS = 10_000
"""Comparing a question with so many takes a few hundredths of a second, and starting Chroma over a second."""
_RECENT_SECONDS = 60
_EMBED_BATCH = 32
_HEADINGS_LENGTH = 160
_EMBEDDED_OF_A_TABLE, _NEVER_EMBEDDED = 200, 2
"""A long table's rows all mean much the same, so past this many passages only keywords find them."""


def searched_text(passage: Passage) -> str:
    """Under its nearest headings only: a long path drowns the passage, and costs a third more time."""
    headings = list(passage.headings)
    while len(headings) > 1 and sum(map(len, headings)) > _HEADINGS_LENGTH:
        headings.pop(0)
    return dataclasses.replace(passage, headings=tuple(headings)).headed_text


class Cut:
    def __init__(
        self, connection: sqlite3.Connection, folder: Path, settings: Settings, embedder: Embedder | None
    ) -> None:
        self.embedder = embedder
        self._db, self._folder, self._settings = connection, folder, settings
        self._space = embedder.fingerprint if embedder else ""
        self.id = self._register(json.dumps([CUT_VERSION, settings.chunk_size, settings.chunk_overlap, self._space]))
        self.keywords = Keywords(connection, self.id)

    @property
    def chroma(self) -> ChromaMirror | ExactSearch:
        if is_in_memory(self._folder) or holds_protected_text():
            return ExactSearch(self)
        return ChromaMirror(self._folder / "chroma" / str(self.id), self)

    def catch_up(self, job: Job | None = None) -> None:
        """Cuts the documents that this cut lacks. They can be searched by keyword at once."""
        waiting = self._db.execute(
            "SELECT id, language FROM documents WHERE id NOT IN (SELECT document FROM cut_documents WHERE cut = ?)",
            (self.id,),
        ).fetchall()
        for done, (document, language) in enumerate(waiting, 1):
            self._cut(document, language)
            if job:
                job.report(tr("Indexing"), done, len(waiting))

    def embed_pending(self, job: Job, wait: bool = True) -> None:
        """With `wait` false, leaves the work to any other process that is doing it."""
        if self.embedder is None or not self.pending():
            return
        lock = FileLock(self._folder / f"embedding-{self.id}.lock")
        while not lock.is_locked and not is_in_memory(self._folder):
            try:
                lock.acquire(timeout=0.2 if wait else 0)
            except Timeout:
                if not wait:
                    return
                job.report(tr("Waiting for vectors"))
        try:
            total = sum(self.pending().values())
            self._db.execute("UPDATE cuts SET failure = '' WHERE id = ?", (self.id,))
            done = 0
            while count := self._embed_batch(self.embedder):
                done += count
                job.report(tr("Embedding"), done, max(total, done))
            self.chroma.sync()
        except ModelError as error:
            self._db.execute("UPDATE cuts SET failure = ? WHERE id = ?", (str(error), self.id))
        finally:
            lock.release()

    def pending(self) -> dict[int, int]:
        """How many passages of each document have no vector yet."""
        rows = self._db.execute(
            "SELECT document, count(*) FROM passages WHERE cut = ? AND embedded = 0 GROUP BY document", (self.id,)
        )
        return dict(map(tuple, rows))

    def nearest(self, vector: NDArray[np.float32], limit: int, documents: Collection[int] = ()) -> list[int]:
        (count,) = self._db.execute(
            "SELECT COUNT(*) FROM passages WHERE cut = ? AND embedded = 1", (self.id,)
        ).fetchone()
        return (ExactSearch(self) if count <= _FEW_VECTORS else self.chroma).nearest(vector, limit, documents)

    def has_vectors(self) -> bool:
        return bool(
            self._db.execute("SELECT 1 FROM passages WHERE cut = ? AND embedded = 1 LIMIT 1", (self.id,)).fetchone()
        )

    def failure(self) -> str:
        return str(self._db.execute("SELECT failure FROM cuts WHERE id = ?", (self.id,)).fetchone()[0])

    def revision(self) -> int:
        return int(self._db.execute("SELECT revision FROM cuts WHERE id = ?", (self.id,)).fetchone()[0])

    def languages(self) -> set[str]:
        rows = self._db.execute("SELECT DISTINCT languages FROM cut_documents WHERE cut = ?", (self.id,))
        return {language for (languages,) in rows for language in languages.split()}

    def embedded_passages(self) -> dict[int, int]:
        """The document of each passage that has a vector."""
        rows = self._db.execute("SELECT id, document FROM passages WHERE cut = ? AND embedded = 1", (self.id,))
        return dict(map(tuple, rows))

    def vectors(self, passages: Sequence[int]) -> dict[int, NDArray[np.float32]]:
        rows = self._db.execute(
            """SELECT passages.id, vector FROM json_each(?) CROSS JOIN passages ON passages.id = value
            CROSS JOIN vectors ON embedder = ? AND vectors.digest = passages.digest""",
            (json.dumps(list(passages)), self._space),
        )
        return {passage: np.frombuffer(blob, dtype="<f2").astype(np.float32) for passage, blob in rows}

    def passages(self, identities: Collection[int]) -> dict[int, tuple[int, Passage]]:
        """Each passage with its document."""
        rows = self._db.execute(
            "SELECT id, document, content FROM passages WHERE id IN (SELECT value FROM json_each(?))",
            (json.dumps(list(identities)),),
        )
        return {identity: (document, unpack_block(decoded(self._db, content))) for identity, document, content in rows}

    def _register(self, recipe: str) -> int:
        recent = "SELECT id FROM cuts WHERE recipe = ? AND used > ?"
        if row := self._db.execute(recent, (recipe, time.time() - _RECENT_SECONDS)).fetchone():
            return int(row[0])  # No write, so a search need not queue behind another process's indexing.
        with transaction(self._db):
            if row := self._db.execute("SELECT id FROM cuts WHERE recipe = ?", (recipe,)).fetchone():
                self._db.execute("UPDATE cuts SET used = ? WHERE id = ?", (time.time(), row[0]))
                return int(row[0])
            for (stale,) in self._db.execute(
                "SELECT id FROM cuts ORDER BY used DESC LIMIT -1 OFFSET ?", (_KEPT_CUTS - 1,)
            ).fetchall():
                Keywords(self._db, stale).drop()
                self._db.execute("DELETE FROM cuts WHERE id = ?", (stale,))
                close_clients(self._folder / "chroma" / str(stale))
                shutil.rmtree(self._folder / "chroma" / str(stale), ignore_errors=True)
            identity = self._db.execute(
                "INSERT INTO cuts (recipe, embedder, used) VALUES (?, ?, ?)", (recipe, self._space, time.time())
            ).lastrowid
            assert identity is not None
            Keywords(self._db, identity).create()
            return identity

    def _cut(self, document: int, usual_language: str) -> None:
        window = (self.embedder.count_tokens, self.embedder.max_tokens) if self.embedder else (None, None)
        passages = split_passages(
            Shelf(self._db).document(document), self._settings.chunk_size, self._settings.chunk_overlap, *window
        )
        languages = [
            usual_language if passage.kind == "table" else detect_language(passage.text, usual_language)
            for passage in passages
        ]
        with transaction(self._db):
            claimed = self._db.execute(
                "INSERT OR IGNORE INTO cut_documents SELECT ?, id, ? FROM documents WHERE id = ?",
                (self.id, " ".join(sorted(set(languages))), document),
            )
            if not claimed.rowcount:  # Another process has cut or removed it meanwhile.
                return
            rows: Counter[tuple[int, tuple[str, ...]]] = Counter()
            for passage, language in zip(passages, languages, strict=True):
                table = passage.sentences[0].page, passage.headings
                rows[table] += passage.kind == "table"
                state = _NEVER_EMBEDDED if passage.kind == "table" and rows[table] > _EMBEDDED_OF_A_TABLE else 0
                digest = hashlib.blake2b(searched_text(passage).encode(errors="replace"), digest_size=12).hexdigest()
                identity = self._db.execute(
                    "INSERT INTO passages (cut, document, digest, content, embedded) VALUES (?, ?, ?, ?, ?)",
                    (self.id, document, digest, json.dumps(pack_block(passage)), state),
                ).lastrowid
                assert identity is not None
                headings = index_terms(" ".join(passage.headings), language)
                self.keywords.add(identity, document, index_terms(passage.text, language), headings)

    def _embed_batch(self, embedder: Embedder) -> int:
        rows = self._db.execute(
            """SELECT id, passages.digest, content, vector IS NULL AS missing FROM passages
            LEFT JOIN vectors ON embedder = ? AND vectors.digest = passages.digest
            WHERE cut = ? AND embedded = 0 LIMIT ?""",
            (self._space, self.id, _EMBED_BATCH),
        ).fetchall()
        passages = {row["digest"]: decoded(self._db, row["content"]) for row in rows if row["missing"]}
        texts = {digest: searched_text(unpack_block(packed)) for digest, packed in passages.items()}
        vectors = embedder.embed(list(texts.values()), "passage").astype("<f2")
        with transaction(self._db):
            self._db.executemany(
                "INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)",
                [(self._space, digest, vector.tobytes()) for digest, vector in zip(texts, vectors, strict=True)],
            )
            self._db.executemany("UPDATE passages SET embedded = 1 WHERE id = ?", [(row["id"],) for row in rows])
            self._db.execute("UPDATE cuts SET revision = revision + ? WHERE id = ?", (bool(rows), self.id))
        return len(rows)
