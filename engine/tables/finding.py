"""A table's cells as they were found, before its columns have types."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from citewell.engine.documents.types import Sentence
from citewell.engine.spreadsheets.cells import Cell
from citewell.engine.tables.types import Cause, Remark

SECTION = "Section"
_MOST_ROWS_NAMED = 8


class Line(NamedTuple):
    number: int
    cells: list[Cell | None]
    label: str = ""
    """The text of a line that is no item, but a heading or a note."""


@dataclass
class Found:
    page: int
    title: str
    headers: list[str]
    sentences: Mapping[int, Sentence]
    """The rows that can be quoted, by number; the header is among them."""
    sheet: str | None = None
    numbers: list[int] = field(default_factory=list)
    """Of its rows."""
    cells: list[Sequence[Cell | None]] = field(default_factory=list)
    """By column. Their text is clean, and they have no formula or style."""
    formula_totals: set[int] = field(default_factory=set)
    bold: set[int] = field(default_factory=set)
    levels: Mapping[int, int] = field(default_factory=dict)
    """These three are by row number."""
    hidden: bool = False
    hidden_columns: set[int] = field(default_factory=set)
    is_pivot: bool = False
    summarises: bool = False
    delimiter: str = ""
    remarks: list[Remark] = field(default_factory=list)
    merged: dict[int, list[int]] = field(default_factory=dict)
    """For a column, the rows where one figure is merged over several."""

    def fill(self, lines: Iterable[Line]) -> None:
        """Headings between the rows become a column, and a header that comes again is dropped."""
        items, sections, labels, section = [], [], [], None
        for line in lines:
            if line.label:
                section = Cell(line.label.rstrip(":"))
                labels.append(line.number)
            elif any(map(_says_something, line.cells)) and not self._is_header(line):
                items.append(line)
                sections.append(section)
        self.numbers = [line.number for line in items]
        self.cells = list(zip(*(line.cells for line in items), strict=True)) or [() for _ in self.headers]
        if len(set(sections)) > 1:
            self.headers, self.cells = [*self.headers, SECTION], [*self.cells, sections]
        elif labels and self.sheet is not None:
            self.remarks.append(remark("headings", labels))

    def _is_header(self, line: Line) -> bool:
        """Files that were joined, and sheets made for printing, have their header again."""
        first = line.cells[0]
        is_alike = first and first.value == self.headers[0] and len(self.headers) > 1
        return bool(is_alike) and [cell.text if cell else "" for cell in line.cells] == self.headers


def _says_something(cell: Cell | None) -> bool:
    """A row of dashes only draws a line."""
    return cell is not None and (not isinstance(cell.value, str) or any(map(str.isalnum, cell.value)))


def remark(cause: Cause, rows: Sequence[int], text: str = "") -> Remark:
    return Remark(cause, len(rows), tuple(rows[:_MOST_ROWS_NAMED]), text)


def title_of(parts: Iterable[str]) -> str:
    return ", ".join([part for part in parts if part][-3:])


def row_number(sentence: Sentence) -> int | None:
    """Of a sentence that is a sheet's row."""
    _, found, number = (sentence.place or "").rpartition("row ")
    return int(number) if found and number.isdigit() else None
