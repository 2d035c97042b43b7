"""Finds which lines of a table are its header, and where another table begins."""

import re
from collections.abc import Iterator
from itertools import pairwise

from citewell.engine.documents.grids import names_a_pair
from citewell.engine.documents.pdf.geometry import Line, Rule, same_size

_YEAR = re.compile(r"(?:19|20)\d\d(?:\.| ?(?:\*|\[\w+\]|\(\w\)))*|\d\d?\.\d\d\.\d{4}\.?")
_NOT_A_VALUE = re.compile(rf"{_YEAR.pattern}|(?:19|20)\d\d[-–/]\d{{2,4}}")
_LONGEST_HEAD = 8


def has_value(line: Line) -> bool:
    """A figure after the first cell. Years and dates do not count, since they name columns."""
    return any(fragment.is_figure and not _NOT_A_VALUE.fullmatch(fragment.text) for fragment in line[1:])


def wrap_step(lines: list[Line]) -> float:
    """Where rows stand further apart than the lines of a cell, a step that tells the two apart. Otherwise 0."""
    left = min(line[0].x0 for line in lines)
    steps = sorted(
        below[0].y - above[0].y
        for above, below in pairwise(lines)
        if len(below) > 1 and (has_value(below) or below[0].x0 < left + below[0].size)
    )
    size = min(lines[0][0].size, lines[-1][0].size)
    step = 0.85 * steps[len(steps) // 2] if steps else 0
    return min(step, 1.5 * size) if step > 1.2 * size else 0


def split_at_new_headers(lines: list[Line]) -> Iterator[list[Line]]:
    """Tables of figures often follow each other with only a new row of years between them."""
    left = min(line[0].x0 for line in lines)
    valued = [index for index, line in enumerate(lines) if has_value(line)]
    start = 0
    for above, below in pairwise(valued) if len(valued) > len(lines) / 2 else ():
        apart = lines[above + 1][0].y - lines[above][0].y > 1.6 * lines[above][0].size
        between = [line for line in lines[above + 1 : below] if len(line) > 1]
        if any(_is_new_header(line, left, apart) or _echoes(line, lines[: valued[0]]) for line in between):
            yield lines[start : above + 1]
            start = above + 1
    yield lines[start:]


def _is_new_header(line: Line, left: float, apart: bool) -> bool:
    years = sum(bool(_YEAR.search(cell.text)) and len(cell.text) < 25 for cell in line[1:]) >= max(len(line) - 2, 1)
    stands_out = line[0].x0 > left + 6 * line[0].size or all(cell.bold for cell in line[1:])
    return (apart and (years or stands_out)) or (years and stands_out and len(line) > 2)


def _echoes(line: Line, header: list[Line]) -> bool:
    """The header again, perhaps for other years."""

    def wording(cells: Line) -> list[str]:
        return [re.sub(r"\d+", "0", cell.text) for cell in cells[1:]]

    return len(line) > 2 and any(wording(line) == wording(other) for other in header)


def header_height(lines: list[Line], rules: list[Rule]) -> int:
    """How many lines at the top are the header."""
    first = next((index for index, line in enumerate(lines) if len(line) > 1), 0)
    left, right = min(line[0].x0 for line in lines), max(line[-1].x1 for line in lines)
    valued = [index for index, line in enumerate(lines) if has_value(line)]
    # A header may hold one figure, such as a threshold, above rows that are all figures.
    if (
        len(valued) > 2
        and _figure_share(lines[valued[0]]) < 0.3
        and all(_figure_share(lines[i]) > 0.7 for i in valued[1:3])
    ):
        valued.pop(0)
    values = valued[0] if valued else len(lines)

    def is_label(line: Line) -> bool:
        """Of a section of rows, not of a column."""
        before_columns = line[0].x1 < lines[first][0].x0 and not line[0].text.startswith("(")
        return len(line) == 1 and (
            line[0].x0 < left + 4 * line[0].size or line[0].x1 < (left + right) / 2 or before_columns
        )

    if values <= first:
        return 0 if any(map(is_label, lines[:first])) else first
    height = _above_figures(lines, first, values, left) or _by_look(lines, first, values, left, rules)
    while height > first + 1 and is_label(lines[height - 1]) and not _wraps(lines[height - 2], lines[height - 1]):
        height -= 1
    return height


def _figure_share(line: Line) -> float:
    return sum(cell.is_figure for cell in line[1:]) / (len(line) - 1)


def _wraps(above: Line, line: Line) -> bool:
    own = line[0]
    over = [
        cell for cell in above if min(abs(cell.x0 - own.x0), abs(cell.middle - own.middle), abs(cell.x1 - own.x1)) < 1
    ]
    if not over or over[0].bold != own.bold:
        return False
    return own.text[0].islower() or (over[0] is not above[0] and own.y - over[0].y < 1.5 * own.size)


def _above_figures(lines: list[Line], first: int, values: int, left: float) -> int:
    """In a table of figures, everything above them, unless rows of words come first."""
    if values - first >= _LONGEST_HEAD or values == len(lines):
        return 0
    if all(_YEAR.fullmatch(cell.text) for cell in lines[first][1:]) and lines[first + 1][0].x0 < left + 1:
        dated = len(lines[first + 1]) > 1 and all(cell.text[0].isdigit() for cell in lines[first + 1][1:])
        values = first + 1 if dated else values  # A first row such as "Term | 7 years | 6 years".
    rows = [line for line in lines[values : values + 6] if len(line) > 1]
    cells = [cell for line in rows for cell in line[1:]]
    labelled = [line for line in lines[first + 1 : values] if len(line) > 1 and line[0].x0 < left + 4 * line[0].size]
    is_form = len(lines[first]) == 2 and lines[first][0].x0 < left + 1 and (labelled or lines[first][0].text[-1] == ":")
    of_figures = sum(cell.is_figure for cell in cells) > (len(cells) / 2 if labelled else 0)
    return values if (of_figures or values == first + 1) and not is_form else 0


def _by_look(lines: list[Line], first: int, values: int, left: float, rules: list[Rule]) -> int:
    """Words make a header only if they look like one: set apart by their font or by a rule, or short and many."""
    top, head = lines[first], lines[first][-1]
    if top[0].text.endswith(":") or (len(top) == 2 and top[0].bold and not head.bold):
        return 0  # A form: each row is a name and its value.
    is_short = all(len(cell.text) < 40 and not re.search(r"\d{3}|[:.]$", cell.text) for cell in top[1:])
    for index in range(first + 1, min(values + 1, len(lines), first + _LONGEST_HEAD)):
        line, above = lines[index], lines[index - 1][0].y
        ruled = any(above < rule.y < line[0].y and rule.x0 < left + 9 and rule.x1 > head.x0 for rule in rules)
        plainer = any((head.bold and not cell.bold) or not same_size(head.size, cell.size) for cell in line[1:])
        if (ruled and is_short) or (plainer and line[0].x0 < left + 4 * head.size):
            return index
    values_below = [line[-1].text for line in lines[first + 1 :] if len(line) > 1]
    is_plain = len(top) > 2 or names_a_pair([cell.text for cell in top], values_below)
    return first + 1 if is_short and is_plain and len(lines) > first + 2 else 0
