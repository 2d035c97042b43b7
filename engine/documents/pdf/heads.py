"""Names a table's columns from its header lines, in which one cell may span several columns."""

from dataclasses import dataclass
from typing import NamedTuple

from citewell.engine.documents.pdf.geometry import Fragment, Line, Rule
from citewell.engine.documents.pdf.hyphens import Hyphens
from citewell.engine.documents.pdf.vocabulary import PERIOD, UNIT

_LONGEST_NAME = 90


@dataclass
class Column:
    x0: float
    x1: float


class Head(NamedTuple):
    """A fragment of the header."""

    fragment: Fragment
    line: int
    span: list[int]
    """The columns that it names."""
    column: int
    """The one in which it is shown."""


def overlapping(fragment: Fragment, columns: list[Column]) -> list[int]:
    return [index for index, column in enumerate(columns) if column.x0 < fragment.x1 and fragment.x0 < column.x1]


def place(fragment: Fragment, columns: list[Column]) -> int:
    """The first column that the fragment overlaps, or else the nearest."""
    for index, column in enumerate(columns):
        if column.x0 < fragment.x1 - 1 and fragment.x0 < column.x1 - 1:
            return index
    return min(range(len(columns)), key=lambda i: max(columns[i].x0 - fragment.x1, fragment.x0 - columns[i].x1))


def name_columns(
    lines: list[Line], columns: list[Column], rules: list[Rule], hyphens: Hyphens
) -> tuple[list[str], list[str], list[Head]]:
    """Each column's header, the phrases that hold for the whole table, and where each fragment stands."""
    placed: list[Head] = []
    parts: list[list[str]] = [[] for _ in columns]
    context: list[str] = []
    for index in reversed(range(len(lines))):
        line = [fragment for fragment in lines[index] if not _is_table_unit(fragment, lines[index])]
        for unit in (fragment for fragment in lines[index] if fragment not in line):
            context.insert(0, unit.text)
            placed.append(Head(unit, index, [], place(unit, columns)))
        heads = [fragment for fragment in line if fragment.x0 > columns[0].x1 or place(fragment, columns)]
        names = [" ".join(part) for part in parts[1:]]
        top, bottom = lines[index][0].y, lines[index + 1][0].y if index + 1 < len(lines) else 0
        tight = bottom - top < 1.4 * lines[index][0].size and not any(top < rule.y < bottom for rule in rules)
        for fragment in line:
            span = _span(fragment, heads, columns, rules, names, tight) if fragment in heads else [0]
            flush = [column for column in span if abs(columns[column].x1 - fragment.x1) < 1]
            placed.append(Head(fragment, index, span, (flush or span)[0]))
            over_all = len(heads) == 1 and len(span) >= max(2, len(columns) - 1) and len(fragment.text) > 10
            # "Year ended December 31," need not be said again before each year.
            lone_date = fragment.text.endswith(",") and sum(head.text.endswith(",") for head in heads) == 1
            if over_all or (lone_date and len(span) > 1):
                context.insert(0, fragment.text)
                continue
            for column in span:
                parts[column].insert(0, fragment.text)
    names = [hyphens.join(part) for part in parts]
    names = [name if len(name) <= _LONGEST_NAME else "… " + name[-_LONGEST_NAME:].partition(" ")[2] for name in names]
    return names, context, sorted(placed, key=lambda head: (head.line, head.fragment.x0))


def _is_table_unit(fragment: Fragment, line: Line) -> bool:
    return bool(UNIT.fullmatch(fragment.text)) and (
        len(line) == 1 or (fragment is line[0] and not UNIT.fullmatch(line[1].text))
    )


def _span(
    fragment: Fragment, heads: list[Fragment], columns: list[Column], rules: list[Rule], below: list[str], tight: bool
) -> list[int]:
    """The columns that a header cell stands over.

    `below` holds what the lower header lines gave each; `tight`: the next may be this one's second line.
    """
    hit = overlapping(fragment, columns)
    own = hit if len(hit) > 1 and not any(below) else [_nearest(fragment, columns)]
    if len(heads) >= len(columns) - 1 or not any(below):
        return [_nearest(fragment, columns)] if len(heads) >= len(columns) - 1 else own
    middles = [(column.x0 + column.x1) / 2 for column in columns]
    if len(hit) == 1 and hit[0] and len(below) == 2 * len(heads):
        if tight and abs(columns[hit[0]].x1 - fragment.x1) < fragment.size and fragment.text.isalpha():
            return own
        first = hit[0] - (hit[0] + 1) % 2
        if (
            abs(middles[hit[0]] - fragment.middle)
            < abs((columns[first].x0 + columns[first + 1].x1) / 2 - fragment.middle) / 2
        ):
            return own  # Centred on one column of a pair, not on the pair.
    for rule in rules:
        under = rule.drawn and 0 < rule.y - fragment.y < fragment.size and rule.x0 < fragment.middle < rule.x1
        if under and sum(rule.x0 < head.middle < rule.x1 for head in heads) == 1:
            covered = [index for index in range(1, len(columns)) if rule.x0 < middles[index] < rule.x1]
            if covered and (rule.x0 > middles[0] or len(heads) == 1):
                return covered
    # Groups of equal width show in headers that repeat below them: 2023 2022, 2023 2022.
    width, odd = divmod(len(below), len(heads))
    if not odd and len(heads) > 1 and all(below) and below[:width] * len(heads) == below:
        return list(range(1 + width * heads.index(fragment), 1 + width * (heads.index(fragment) + 1)))
    # Otherwise the widest group on which the cell is centred.
    mine = [i for i in range(1, len(columns)) if min(heads, key=lambda head: abs(head.middle - middles[i])) is fragment]
    one = columns[own[0]]
    alone = len(hit) == 1 and min(abs(one.x0 - fragment.x0), abs(one.x1 - fragment.x1)) < fragment.size
    groups = [
        list(range(first, last + 1))
        for first in mine
        for last in mine
        if first < last and abs((columns[first].x0 + columns[last].x1) / 2 - fragment.middle) < 2 * fragment.size
    ]
    names_period = len(heads) == 1 and PERIOD.search(fragment.text)
    wraps = tight and len(hit) == 1 and (alone or len(fragment.text) < 12) and not names_period
    return own if wraps else max(groups, key=len, default=hit or own)


def _nearest(fragment: Fragment, columns: list[Column]) -> int:
    def overlap(index: int) -> float:
        return min(columns[index].x1, fragment.x1) - max(columns[index].x0, fragment.x0)

    return max(range(min(1, len(columns) - 1), len(columns)), key=overlap)
