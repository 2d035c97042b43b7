"""A table as it is kept, and what a query gives back."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from citewell.engine.base.records import Record
from citewell.engine.library.types import Source
from citewell.engine.text.folding import fold
from citewell.engine.text.wording import listed

Value = str | int | float | None
Kind = Literal["text", "number", "date"]
Cause = Literal[
    "totals",
    "doubtful totals",
    "possible total",
    "headings",
    "ragged",
    "from text",
    "unread",
    "uncalculated",
    "merged",
    "filled down",
    "read as",
    "decimal mark",
    "date order",
]
DURATION, DAY, MOMENT = "[h]:mm", "yyyy-mm-dd", "yyyy-mm-dd hh:mm"


@dataclass(frozen=True)
class Remark(Record):
    """Something that typing left out or had to decide. `notes.py` puts it into words."""

    cause: Cause
    count: int = 0
    rows: tuple[int, ...] = ()
    """The first few of the rows that it concerns."""
    text: str = ""
    """A cell as the table has it."""
    read_as: str = ""


@dataclass(frozen=True)
class Column(Record):
    name: str
    """As a query spells it."""
    header: str
    kind: Kind = "text"
    """A date is stored as 2024-03-15, with its time of day if it has one. A duration is a number of hours."""
    unit: str = ""
    format: str = ""
    """Excel's code for its digits, without the unit."""
    unit_column: str = ""
    """The column that gives each row its own currency or unit, where the rows differ in that."""
    hidden: bool = False
    examples: tuple[Value, ...] = ()
    """Its commonest values."""
    distinct: int = 0
    filled: int = 0
    low: Value = None
    high: Value = None
    sum: float | None = None
    remarks: tuple[Remark, ...] = ()
    position: int = 0
    """Among the columns of its stored table."""

    @property
    def is_unique(self) -> bool:
        return 0 < self.distinct == self.filled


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
    """0 for a combined table, which is not stored."""
    hidden: bool = False
    derived: bool = False
    """It is worked out from other tables, as a pivot or a dashboard is."""
    turned_from: int = 0
    """The id of the table whose columns of years are this one's rows."""
    remarks: tuple[Remark, ...] = ()
    parts: Annotated[tuple["Table", ...], Field(exclude=True)] = field(default=(), hash=False)
    """The sheets or files with the same columns that a combined table is made of."""
    combines: tuple[str, ...] = ()
    """What those are called."""

    @property
    def label(self) -> str:
        """What people call it."""
        if self.parts:
            return f"{self.combines[0]} … {self.combines[-1]}" if self.parts[2:] else " + ".join(self.combines)
        return self.sheet or self.file

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)


@dataclass(frozen=True)
class Key(Record):
    """Each value of a column names one row of another table: `table.column = target.target_column`."""

    table: str
    column: str
    target: str
    target_column: str


@dataclass(frozen=True)
class QueryResult(Record):
    query: str
    """As it was run."""
    columns: tuple[str, ...]
    """Headers in words, such as "Sum of Sales"."""
    rows: tuple[tuple[Value, ...], ...]
    shown: tuple[tuple[str, ...], ...]
    """The same rows as the table writes them, with their units."""
    covered: int
    """How many rows the result comes from. For a join, those of the table that gives most."""
    total: int
    """How many rows that table has."""
    sources: tuple[Source, ...] = ()
    truncated: bool = False
    notes: tuple[str, ...] = ()
    """What was left out, split, or read as something else. The warnings are among them."""
    warnings: tuple[str, ...] = ()
    """The notes that give reason to doubt the figures."""
    description: str = ""
    """What the query does, in words."""
    formats: tuple[str, ...] = ()
    """Excel's number format for each column."""
    scale: str = ""
    """What the table says of all its figures, such as "(in thousands)"."""

    @property
    def text(self) -> str:
        headers = listed("tables.headers.unit")
        unit = next((at for at, name in enumerate(self.columns) if fold(name) in headers), None)
        text = "; ".join(dict.fromkeys(filter(None, (_in_words(row, unit) for row in self.shown))))
        return f"{text} {self.scale}".strip() if text else ""

    @property
    def records(self) -> tuple[dict[str, Value], ...]:
        return tuple(dict(zip(self.columns, row, strict=True)) for row in self.rows)


@dataclass(frozen=True)
class QueryField(Record):
    """A column or a filter's value in a query, which people can change without knowing SQL."""

    label: str
    value: str
    options: dict[str, str]
    """Other values, each with its caption."""
    is_filter: bool
    """A filter takes any value, and a column only one of the options."""


@dataclass(frozen=True)
class Example(Record):
    """A question with the query that answers it."""

    question: str
    query: str


def _in_words(row: tuple[str, ...], unit: int | None) -> str:
    if unit is not None and len(row) == 2 and row[1 - unit][-1:].isdigit():
        return f"{row[1 - unit]} {row[unit]}".strip()
    cells = [cell for cell in row if cell]
    # A currency that a figure already shows needs no second mention.
    first, *others = [cell for cell in cells if not any(_has_unit(other, cell) for other in cells)] or [""]
    return f"{first} ({', '.join(others)})" if others else first


def _has_unit(figure: str, unit: str) -> bool:
    number = figure.removesuffix(f" {unit}") if figure.endswith(f" {unit}") else figure.replace(unit, "", unit in "$£¥")
    return number != figure and bool(number) and not number.strip("-0123456789., ")
