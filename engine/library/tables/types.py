"""A table as it is kept, and what a query gives back."""

from dataclasses import dataclass
from typing import Literal

from citewell.engine.base.records import Record
from citewell.engine.library.types import Source
from citewell.engine.text.folding import fold
from citewell.engine.text.wording import listed

Value = str | int | float | None
Kind = Literal["text", "number", "date"]


@dataclass(frozen=True)
class Column(Record):
    name: str
    """As a query spells it."""
    header: str
    kind: Kind = "text"
    unit: str = ""


@dataclass(frozen=True)
class Table(Record):
    name: str
    """As a query spells it."""
    file: str
    page: int
    title: str
    """The sheet's name, and the headings or caption above the table."""
    columns: tuple[Column, ...]
    rows: int
    """Not counting total rows."""
    sheet: str | None = None
    """Empty for a CSV file, and None for a table that stands in a text."""
    document_id: int = 0
    id: int = 0


@dataclass(frozen=True)
class QueryResult(Record):
    query: str
    """As it was run, with its filters mended."""
    columns: tuple[str, ...]
    rows: tuple[tuple[Value, ...], ...]
    shown: tuple[tuple[str, ...], ...]
    """The same rows as the table writes them, with their units."""
    covered: int
    """How many of the tables' rows the result comes from."""
    total: int
    sources: tuple[Source, ...] = ()
    truncated: bool = False
    notes: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        unit = next((at for at, name in enumerate(self.columns) if fold(name) in listed("tables.unit_headers")), None)
        return "; ".join(dict.fromkeys(filter(None, (_in_words(row, unit) for row in self.shown))))

    @property
    def records(self) -> tuple[dict[str, Value], ...]:
        return tuple(dict(zip(self.columns, row, strict=True)) for row in self.rows)


def _in_words(row: tuple[str, ...], unit: int | None) -> str:
    if unit is not None and len(row) == 2 and row[1 - unit][-1:].isdigit():
        return f"{row[1 - unit]} {row[unit]}".strip()
    first, *others = [cell for cell in row if cell] or [""]
    return f"{first} ({', '.join(others)})" if others else first
