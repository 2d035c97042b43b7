"""Where on a sheet its tables stand: as the workbook declares them, or else as their headers and gaps show."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from citewell.engine.documents.builder import clean
from citewell.engine.documents.formats.records import Records, split_tables
from citewell.engine.documents.grids import Cell, column_names, filled, find_header, header_depth, is_number
from citewell.engine.spreadsheets.cells import Area, Layout

END = sys.maxsize - 1
"""The last row of a table that goes on to the sheet's end."""


@dataclass
class Region:
    """Rows and columns count from 1."""

    columns: list[int]
    headers: list[str]
    captions: list[str]
    first_row: int
    header_row: int
    """The header's last row, or the one above the table if it has none."""
    last_row: int
    is_pivot: bool = False
    holes: Sequence["Region"] = field(default_factory=tuple)
    """Other tables that stand within its bounds."""

    def holds(self, row: int, column: int) -> bool:
        return self.first_row <= row <= self.last_row and column in self.columns


def find_regions(opening: Records, layout: Layout) -> list[Region]:
    """`opening` is the sheet's first rows, or all. What is left beside declared tables counts if it is a table too."""
    areas = sorted({*layout.tables, *layout.pivots})
    starts = [part[0][0] for part in split_tables(opening) if part] if areas else []
    declared = [each for area in areas if (each := _declared(area, opening, areas, starts, area in layout.pivots))]
    if not declared:
        return list(_shown(opening))
    rest = [
        (
            number,
            [Cell("") if any(each.holds(number, at) for each in declared) else cell for at, cell in enumerate(line, 1)],
        )
        for number, line in opening
    ]
    others = [each for each in _shown([row for row in rest if filled(row[1])]) if sum(map(bool, each.headers)) > 1]
    for region in others:
        region.holes = declared
    return sorted([*declared, *others], key=lambda region: region.first_row)


def _declared(
    area: Area, opening: Records, areas: Sequence[Area], starts: Sequence[int], is_pivot: bool
) -> Region | None:
    """People type on past a table's edge, so it takes in the columns beside it and the rows below."""
    top, left, bottom, right = area
    head = next((line for number, line in opening if number == top), [])
    is_taken = [
        False,
        *(any(t <= top <= b and lo <= at <= hi for t, lo, b, hi in areas) for at in range(1, len(head) + 1)),
    ]
    while not is_pivot and right < len(head) and head[right].shown and not is_taken[right + 1]:
        right += 1
    below = [each[0] for each in areas if each[0] > bottom and each[1] <= right and left <= each[3]]
    captioned = {number + 1 for number, line in opening if number > bottom and len(filled(line[left - 1 : right])) == 1}
    below = [start - (start in captioned) for start in below]
    last = bottom if is_pivot else min([*below, *(start for start in starts if start > bottom), END + 1]) - 1
    used = list(range(left - 1, right))
    part = [(number, line) for number, line in opening if top <= number <= last and filled(line[left - 1 : right])]
    if not part:
        return None
    above = [filled(line[left - 1 : right]) for number, line in opening if top - 2 <= number < top]
    captions = [texts[0] for texts in above if len(texts) == 1][-1:]
    if is_pivot:
        region = _region(part, used, last)
        region.is_pivot, region.captions = True, captions
        return region
    headers = [clean(name) for name in column_names([part[0][1][left - 1 : right]])]
    return Region([at + 1 for at in used], headers + [""] * (len(used) - len(headers)), captions, top, top, last)


def _shown(records: Records) -> Iterator[Region]:
    parts = [part for part in split_tables(records) if part]
    for index, part in enumerate(parts):
        last = parts[index + 1][0][0] - 1 if parts[index + 1 :] else END
        for used in _side_by_side(part):
            yield _region(part, used, last, may_be_empty=len(records) == 1)


def _region(part: Records, used: list[int], last: int, *, may_be_empty: bool = False) -> Region:
    grid = [[line[column] for column in used if column < len(line)] for _, line in part]
    start = find_header(grid)
    end = start + header_depth(grid[start:], has_header=True)
    if may_be_empty and len(used) > 1 and not any(map(is_number, filled(grid[0]))):
        end = 1  # A sheet that has only its header so far.
    headers = [clean(header) for header in column_names(grid[start:end])]
    headers += [""] * (len(used) - len(headers))
    captions, first = [" ".join(filled(line)) for line in grid[:start]], part[start][0]
    return Region(
        [at + 1 for at in used], headers, captions, first, part[end - 1][0] if end > start else first - 1, last
    )


def _side_by_side(part: Records) -> list[list[int]]:
    """The columns of each table. An empty column parts two only if they end apart or begin with the same header."""
    filled_in: dict[int, list[tuple[int, str]]] = {}
    for number, line in part:
        for column, cell in enumerate(line):
            if cell.shown.strip():
                filled_in.setdefault(column, []).append((number, cell.text))
    runs = [
        [column for _, column in run]
        for _, run in groupby(enumerate(sorted(filled_in)), lambda each: each[1] - each[0])
    ]
    tables = runs[:1]
    for run in runs[1:]:
        left, right = filled_in[tables[-1][0]], filled_in[run[0]]
        differ = left[-1][0] != max(filled_in[column][-1][0] for column in run) or right[0] in left
        if differ and len(run) > 1 and len(tables[-1]) > 1 and not is_number(right[-1][1]):
            tables.append(run)
        else:
            tables[-1] += run
    return tables
