"""Finds the header of a table whose cells are known, and gives each row its column names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from citewell.engine.documents.builder import Row
from citewell.engine.text.struck import live, unmarked

_NUMBER = re.compile(r"[-+−(]?(?:[$€£¥]|EUR)? ?[-(]?\d[\d.,:/' \xa0\u202f-]*\)? ?(?:[%$€£]|EUR)?\)?")
_PERIOD = re.compile(r"(?:19|20)\d\d(?:[-/]\d\d){0,2}|\d\d?[./]\d\d?[./]\d{4}\.?")
_UNIT = re.compile(r"[$€£%]|EUR|USD|GBP|kg|km|kWh|[(\[][^\d()]{1,12}[)\]]")
_DEEPEST_HEADER, _LONGEST_NAME = 3, 120


@dataclass(slots=True)
class Cell:
    text: str
    bold: bool = False
    is_header: bool = False
    from_left: bool = False
    """Covered by a merged cell, whose text it holds."""
    from_above: bool = False

    @property
    def shown(self) -> str:
        return "" if self.from_left else self.text


Line = Sequence[Cell]


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(live(text) or unmarked(text)))


def named_rows(grid: Sequence[Line], *, has_header: bool = False) -> tuple[list[Row], list[str]]:
    """A row for each line, and the titles above the header. `has_header`: the format usually has one."""
    start = find_header(grid)
    end = start + header_depth(grid[start:], has_header)
    titles = [" ".join(filled(line)) for line in grid[:start] if filled(line)] if end > start else []
    names = column_names(grid[start:end])
    rows = [Row(["" if cell.from_above else cell.shown for cell in line]) for line in grid[:end]]
    for line in grid[end:]:
        cells = [cell.shown for cell in line]
        is_label = len(names) > 1 and len(filled(line)) == 1 and line[0].text.strip()
        rows.append(Row(cells, () if is_label or cells == names else names))
    return rows, titles[-3:]


def filled(line: Line) -> list[str]:
    return [text for cell in line if not cell.from_left and (text := cell.text.strip())]


def find_header(grid: Sequence[Line]) -> int:
    """The first line past the titles and notes that people put above a table."""
    widths = [len(filled(line)) for line in grid[:40]]
    widest = max(widths, default=0)
    for index, (line, width) in enumerate(zip(grid, widths, strict=False)):
        groups = width > 1 and any(cell.from_left for cell in line)
        if not groups and _is_remark_above(line, grid[index + 1 : index + 2]):
            continue
        if widest == len(line) == 2 and width == 1 and line[1].shown.strip():
            return index  # The corner above the rows' names is often empty.
        if width >= min(2, widest) > 0 and (width > widest / 2 or groups or any(cell.is_header for cell in line)):
            return index
    return 0


def _is_bold(line: Line) -> bool:
    return bool(filled(line)) and all(cell.bold for cell in line if cell.shown.strip())


def _is_remark_above(line: Line, below: Sequence[Line]) -> bool:
    """Plain words right above a bold row of names that is wider."""
    is_plain = not any(cell.bold or cell.is_header for cell in line) and not any(map(is_number, filled(line)))
    return is_plain and any(
        _is_bold(each) and _could_name(each) and len(filled(each)) > len(filled(line)) for each in below
    )


def header_depth(grid: Sequence[Line], has_header: bool) -> int:
    if len(grid) < 2 or not _is_header(grid[0], grid[1:20], has_header):
        return 0
    depth = 1
    while depth < min(_DEEPEST_HEADER, len(grid) - 1) and _goes_on(grid[depth - 1], grid[depth], grid[depth + 1 : 20]):
        depth += 1
    return depth


def _goes_on(header: Line, line: Line, below: Sequence[Line]) -> bool:
    """Whether the line is more of the header: marked so, or its units, its wrapped words or its subdivisions."""
    texts = filled(line)
    if len(texts) > 1 and all(cell.is_header for cell in line if cell.text.strip()):
        return True
    if not _could_name(line):
        return False
    if not line[0].text.strip() and _is_bold(header) and _is_bold(line) and not all(map(_is_bold, below)):
        return True
    if not line[0].text.strip() and (all(map(_UNIT.fullmatch, texts)) or (len(texts) > 1 and _holds_numbers(below))):
        return True
    divides = any(a.from_left and a.text.strip() and b.shown.strip() for a, b in zip(header, line, strict=False))
    return divides and (line[0].from_above or _is_header(line, below, False))


def _holds_numbers(lines: Sequence[Line]) -> bool:
    cells = [text for line in lines for text in filled(line[1:])]
    return sum(map(is_number, cells)) > len(cells) / 2


def _could_name(line: Line, below: Sequence[Line] = ()) -> bool:
    texts = filled(line)
    periods = [column for column, cell in enumerate(line) if _PERIOD.fullmatch(cell.shown.strip())]
    # A row of dates names periods. One date among words is a record's, unless it heads figures of another kind.
    under = [text for other in below for column in periods[:1] for text in filled(other[column : column + 1])]
    heads_figures = sum(is_number(text) and not _PERIOD.fullmatch(text) for text in under) > len(under) / 2
    numbers = sum(map(is_number, texts)) - (len(periods) if len(periods) > 1 or len(texts) <= 2 or heads_figures else 0)
    return bool(texts) and not numbers and max(map(len, texts)) <= _LONGEST_NAME


def _is_header(line: Line, below: Sequence[Line], has_header: bool) -> bool:
    cells = [cell for cell in line if cell.shown.strip()]
    if cells and all(cell.is_header for cell in cells):
        return True
    body = [cell for other in below for cell in other[1:] if cell.shown.strip()]
    if not _could_name(line, below):
        return has_header and _numbers_its_columns(cells, body)
    if all(cell.bold for cell in cells) and not all(cell.bold for cell in body):
        return True
    if cells[0].text.strip().endswith(":") or cells[0].is_header or (cells[0].bold and not cells[-1].bold):
        return False  # A form: each row is a name and its value.
    if _is_like_its_columns(line, below):
        return False
    if has_header or _holds_numbers(below):
        return True
    if len(cells) > 2:
        return max(len(cell.text) for cell in cells) < 50
    return names_a_pair(filled(line), [cell.text for cell in body])


def _numbers_its_columns(cells: Line, body: Line) -> bool:
    """As a header of weeks or sizes does: its numbers rise in even steps, from one or in bold."""
    numbers = [int(cell.text) for cell in cells if re.fullmatch("[0-9]{1,3}", cell.text)]
    if len(numbers) < 3 or is_number(cells[0].text) or len(numbers) < sum(is_number(cell.text) for cell in cells):
        return False
    steps = {after - before for before, after in pairwise(numbers)}
    stands_out = all(cell.bold for cell in cells) and not any(cell.bold for cell in body[: len(numbers)])
    return len(steps) == 1 and min(steps) > 0 and (stands_out or numbers[:4] == [1, 2, 3, 4])


def _is_like_its_columns(line: Line, below: Sequence[Line]) -> bool:
    """Whether a first row of words is a record: its values come again below, or have the same form as those do."""
    if any(cell.from_left for cell in line):
        return False
    others = [other for other in below if filled(other) != filled(line) and not any(cell.from_above for cell in other)]
    repeats = False
    for column, cell in enumerate(line):
        under = [text for other in others for text in filled(other[column : column + 1])]
        if not (text := cell.text.strip()) or len(under) < 2 or _PERIOD.fullmatch(text):
            continue
        if sum(map(is_number, under)) > len(under) / 2:
            return False  # A word above figures names them.
        is_coded = re.search(r"[\d@]", text) and all(_form(each) == _form(text) for each in under)
        repeats = repeats or text in under or bool(is_coded)
    return repeats


def _form(text: str) -> str:
    """A-101 and B-27 have one form, and so have two e-mail addresses."""
    return "@" if "@" in text else re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", text))


def names_a_pair(top: list[str], values: list[str]) -> bool:
    """Whether a plain first row heads two columns. A form's values are of many kinds, a column's of one."""
    kinds = {bool(re.search(r"[\d@]", text)) for text in values}
    return len(values) > 1 and len(kinds) == 1 and all(re.fullmatch(r"[^\W\d]+(?: [^\W\d]+)?", text) for text in top)


def column_names(header: Sequence[Line]) -> list[str]:
    names = []
    for column in range(max(map(len, header), default=0)):
        parts = (" ".join(line[column].text.split()) for line in header if column < len(line))
        names.append(" ".join(dict.fromkeys(filter(None, parts)))[:_LONGEST_NAME])
    return names
