"""The rows of a worksheet or a CSV file, each cited by its number."""

import itertools
from collections.abc import Iterator

from citewell.engine.documents.builder import Builder
from citewell.engine.documents.formats.tree import WIDEST_TABLE
from citewell.engine.documents.grids import Cell, filled, find_header, header_depth, is_number, named_rows
from citewell.engine.documents.workers import beat
from citewell.engine.spreadsheets.cells import Area, Book
from citewell.engine.spreadsheets.text import address

Records = list[tuple[int, list[Cell]]]
"""Rows that are not empty, with their numbers."""
_EMPTY = Cell("")


def records_of(book: Book, sheet: str, limit: int | None = None, uncalculated: list[str] | None = None) -> Records:
    """The first `limit` rows as shown, with merged cells spread. Formulas with no result go to `uncalculated`."""
    records = []
    for number, cells in itertools.islice(book.stream(sheet), limit):
        if uncalculated is not None:
            uncalculated += [address(number, column) for column, cell in cells.items() if cell.value is None]
        if found := {column: Cell(text, cell.bold) for column, cell in cells.items() if (text := cell.shown)}:
            records.append((number, [found.get(column, _EMPTY) for column in range(1, max(found) + 1)]))
    _spread_merges(records, book.merges(sheet))
    beat()
    return records


def write_records(builder: Builder, records: Records, sheet: str = "") -> None:
    for table in split_tables(records):
        # Empty columns only lay the sheet out.
        used = sorted({column for _, line in table for column, cell in enumerate(line) if cell.shown.strip()})
        grid = [[line[column] for column in used if column < len(line)] for _, line in table]
        rows, titles = named_rows(grid, has_header=len(used) > 1)
        for (number, _), row in zip(table, rows, strict=True):
            row.place = f"{sheet}, row {number}" if sheet else f"row {number}"
        builder.table(rows, [sheet, *titles])


def split_tables(records: Records) -> Iterator[Records]:
    """A sheet may hold several tables. An empty row starts another only if a new header follows it."""
    start = 0
    for index in range(1, len(records)):
        if records[index][0] > records[index - 1][0] + 1 and _starts_table(
            records[max(start, index - 10) : index], records[index : index + 12]
        ):
            yield records[start:index]
            start = index
    yield records[start:]


def _starts_table(above: Records, below: Records) -> bool:
    if all(len(filled(line)) < 2 for _, line in above):
        return False  # Titles belong to the table under them.
    grid = [line for _, line in below]
    first = find_header(grid)
    if not header_depth(grid[first:], has_header=True):
        return False
    head, last = grid[first], next(line for _, line in reversed(above) if len(filled(line)) > 1)
    stands_out = all(cell.bold for cell in head if cell.text) and not all(cell.bold for cell in last if cell.text)
    following = grid[first + 1]
    names_all = all(name.text for name, cell in list(zip(head, following, strict=False))[1:] if cell.text)
    under_numbers = names_all and any(
        name.text and is_number(cell.text) for name, cell in zip(head, last, strict=False)
    )
    return (
        stands_out
        or (under_numbers and len(filled(head)) > 1)
        or (len(above) < 5 and len(filled(head)) > max(len(filled(line)) for _, line in above))
    )


def _spread_merges(records: Records, merges: list[Area]) -> None:
    lines = dict(records)
    for top, left, bottom, right in merges:
        if len(lines.get(top, ())) < left or not (first := lines[top][left - 1]).text:
            continue
        for number in filter(lines.__contains__, range(top, min(bottom, records[-1][0]) + 1)):
            line, end = lines[number], min(right, left + WIDEST_TABLE)
            line += [_EMPTY] * (end - len(line))
            for column in range(left, end + 1):
                line[column - 1] = Cell(first.text, first.bold, from_left=column > left, from_above=number > top)
