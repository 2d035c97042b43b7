"""An index of the values that name things, by how their words begin. That finds inflected and misspelt forms too."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from citewell.engine.tables.building import whole
from citewell.engine.tables.columns import Typed
from citewell.engine.tables.names import is_id_header
from citewell.engine.tables.types import Value
from citewell.engine.text.folding import fold

_WORD = re.compile(r"[^\W\d_]+|\d+")
_OPENING, _MOST_WORDS, _LONGEST_VALUE = 3, 12, 200
_COMMON, _MOST_CANDIDATES = 30_000, 2000


def create(db: sqlite3.Connection) -> None:
    db.execute(
        "CREATE TABLE openings (of_table, opening, position, value, PRIMARY KEY (of_table, opening, position, value))"
        " WITHOUT ROWID"
    )


def add(db: sqlite3.Connection, table: int, columns: Sequence[Typed]) -> None:
    """Text, and the numbers that are ids."""
    for position, typed in enumerate(columns):
        if typed.column.kind == "text" or (typed.column.kind == "number" and is_id_header(typed.column.header)):
            values = (whole(value) for value in set(typed.values) - {None} if len(str(value)) <= _LONGEST_VALUE)
            rows = ((table, each, position, value) for value in values for each in openings(str(value), _MOST_WORDS))
            db.executemany("INSERT OR IGNORE INTO openings VALUES (?, ?, ?, ?)", sorted(rows))


def remove(db: sqlite3.Connection, table: int) -> None:
    db.execute("DELETE FROM openings WHERE of_table = ?", (table,))


def openings(text: str, most: int | None = None) -> set[str]:
    """A number counts whole."""
    return {word if word.isdigit() else word[:_OPENING] for word in _WORD.findall(fold(text))[:most]}


def candidates(db: sqlite3.Connection, table: int, wanted: Iterable[str]) -> list[tuple[int, Value]]:
    """The values with any of the openings, each with its column's position. Those with the most come first.

    An opening that a great many values share singles none out, and is passed over.
    """
    scores = defaultdict[tuple[int, Value], float](float)
    for opening in sorted(wanted):
        sql = "SELECT position, value FROM openings WHERE of_table = ? AND opening = ? LIMIT ?"
        found = db.execute(sql, (table, opening, _COMMON)).fetchall()
        sizes = Counter(position for position, _ in found)
        for position, value in found:
            if sizes[position] < _COMMON / 2:
                scores[position, value] += 1 + 1 / sizes[position]
    return sorted(scores, key=lambda each: -scores[each])[:_MOST_CANDIDATES]
