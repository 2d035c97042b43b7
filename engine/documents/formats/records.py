"""The rows of a worksheet or a CSV file, each cited by its number."""

from collections.abc import Iterator

from citewell.engine.documents.builder import Builder
from citewell.engine.documents.formats.grids import Cell, filled, find_header, header_depth, is_number, named_rows

Records = list[tuple[int, list[Cell]]]
"""Rows that are not empty, with their numbers."""


def write_records(builder: Builder, records: Records, sheet: str = "") -> None:
    for table in _tables(records):
        # Empty columns only lay the sheet out.
        used = sorted({column for _, line in table for column, cell in enumerate(line) if cell.shown.strip()})
        grid = [[line[column] for column in used if column < len(line)] for _, line in table]
        rows, titles = named_rows(grid, has_header=len(used) > 1)
        for (number, _), row in zip(table, rows, strict=True):
            row.place = f"{sheet}, row {number}" if sheet else f"row {number}"
        builder.table(rows, [sheet, *titles])


def _tables(records: Records) -> Iterator[Records]:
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
