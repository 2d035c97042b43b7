"""BM25 over word stems, in SQLite's FTS5."""

import itertools
import json
import re
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from typing import Self

from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_words, stem

_CODE = re.compile(r"(?<![^\W_])[^\W_]+(?:[-/_.][^\W_]+)+")
_CODE_PARTS = re.compile(r"[^\W\d]{2,}|\d{2,}")
_HEADING_WEIGHT = 0.7
_SHORTEST_TYPO = 5


def _code_terms(text: str, plain: Iterable[str]) -> list[str]:
    """So that AB-12 finds AB12, and FY2022 finds 2022."""
    joined = [
        re.sub(r"[\W_]", "", code)
        for code in _CODE.findall(fold(text))
        if re.search(r"\d", code) and re.search(r"[a-z]", code)
    ]
    mixed = (word for word in plain if not word.isalpha() and not word.replace(".", "").isdigit())
    return joined + [part for word in mixed for part in _CODE_PARTS.findall(word)]


def index_terms(text: str, language: str) -> list[str]:
    plain = content_words(text, language)
    return [stem(word, language) for word in plain] + _code_terms(text, plain)


class Keywords:
    def __init__(self, connection: sqlite3.Connection, cut: int) -> None:
        self._db = connection
        self._table = f"keywords_{cut}"

    @classmethod
    def of_every_cut(cls, connection: sqlite3.Connection) -> list[Self]:
        return [cls(connection, cut) for (cut,) in connection.execute("SELECT id FROM cuts").fetchall()]

    def create(self) -> None:
        self._db.execute(
            f"""CREATE VIRTUAL TABLE {self._table}
            USING fts5(body, headings, document UNINDEXED, tokenize = "ascii tokenchars '.'")"""
        )
        self._db.execute(f"CREATE VIRTUAL TABLE {self._table}_terms USING fts5vocab({self._table}, row)")

    def drop(self) -> None:
        self._db.execute(f"DROP TABLE {self._table}_terms")
        self._db.execute(f"DROP TABLE {self._table}")

    def drop_deleted_terms(self) -> None:
        """FTS5 only marks them as deleted, until its segments are merged."""
        self._db.execute(f"INSERT INTO {self._table} ({self._table}) VALUES ('optimize')")

    def check(self) -> None:
        """Raises Damaged."""
        self._db.execute(f"INSERT INTO {self._table} ({self._table}) VALUES ('integrity-check')")

    def add(self, passage: int, document: int, body: Sequence[str], headings: Sequence[str]) -> None:
        self._db.execute(
            f"INSERT INTO {self._table} (rowid, body, headings, document) VALUES (?, ?, ?, ?)",
            (passage, " ".join(body), " ".join(headings), document),
        )

    def frequency(self, term: str) -> int:
        """How many passages hold it."""
        row = self._db.execute(f"SELECT doc FROM {self._table}_terms WHERE term = ?", (term,)).fetchone()
        return row[0] if row else 0

    def documents_with(self, forms: Sequence[str]) -> set[int]:
        query = " OR ".join(f'"{form}"' for form in forms)
        rows = self._db.execute(f"SELECT DISTINCT document FROM {self._table} WHERE {self._table} MATCH ?", (query,))
        return {document for (document,) in rows}

    def terms(self, text: str, language: str, languages: Collection[str]) -> list[list[str]]:
        """For each word of a query that the index knows, its stems in the library's languages."""
        plain = content_words(text, language)
        found = []
        for word in [*plain, *_code_terms(text, plain)]:
            forms = sorted({stem(word, each) for each in languages})
            if known := [form for form in forms if self.frequency(form)] or self._respelt(word, forms):
                found.append(known)
        return found

    def search(
        self, phrases: Iterable[str], limit: int, documents: Collection[int] = (), among: Collection[int] = ()
    ) -> dict[int, float]:
        """BM25 by passage, for any of the phrases."""
        # Terms are letters, digits and dots alone, so quoting makes them plain text to FTS5.
        query = " OR ".join(f'"{phrase}"' for phrase in dict.fromkeys(phrases))
        if not query:
            return {}
        filters = {"+rowid": among, "document": documents}
        conditions = "".join(f" AND {name} IN (SELECT value FROM json_each(?))" for name, ids in filters.items() if ids)
        rows = self._db.execute(
            f"""SELECT rowid, -bm25({self._table}, 1, {_HEADING_WEIGHT}) AS score FROM {self._table}
            WHERE {self._table} MATCH ?{conditions} ORDER BY score DESC LIMIT ?""",
            (query, *(json.dumps(list(ids)) for ids in filters.values() if ids), limit),
        )
        return dict(map(tuple, rows))

    def _respelt(self, word: str, forms: Sequence[str]) -> list[str]:
        """The commonest indexed term one slip of the fingers away."""
        if len(word) < _SHORTEST_TYPO or not word.isalpha():
            return []
        from rapidfuzz.distance import OSA

        near = self._db.execute(
            f"SELECT term, doc FROM {self._table}_terms WHERE term >= ? AND term < ?", (word[0], chr(ord(word[0]) + 1))
        )
        # A slip may have hidden the ending from the stemmer, so long terms may also match the word's start.
        matches = [
            (len(term), count, term)
            for term, count in near
            if len(term) >= _SHORTEST_TYPO - 1
            and any(
                OSA.distance(term, form, score_cutoff=1) <= 1
                for form in (*forms, *([word[: len(term)]] if len(term) >= max(6, len(word) - 4) else []))
            )
        ]
        return [max(matches)[2]] if matches else []


def single_terms(terms: Sequence[Sequence[str]]) -> list[str]:
    return [form for forms in terms for form in forms]


def neighbour_pairs(terms: Sequence[Sequence[str]]) -> list[str]:
    return [f"{a} {b}" for first, second in itertools.pairwise(terms) for a in first for b in second]
