"""Reading order: cuts a page into flows, each read from top to bottom.

White space runs down between columns and between a table's cells alike. The drawing order, the
rules and the look of the text on each side tell them apart.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from citewell.engine.documents.pdf.geometry import Fragment, Line, Rule, lines_of

_TALL = 7
"""Lines on one side beyond which a band is unlikely to be a table's row."""


def flows_of(fragments: list[Fragment], rules: list[Rule], depth: int = 0) -> list[list[Line]]:
    lines = lines_of(fragments)
    cuts = [(end - start, -x, start, end) for x, start, end in _column_bands(lines, rules)] if depth < 12 else []
    if not cuts:
        return [lines] if lines else []
    _, x, start, end = max(cuts)
    left, right = _sides(lines[start:end], -x)
    parts = (_flat(lines[:start]), left, right, _flat(lines[end:]))
    return [flow for part in parts for flow in flows_of(part, rules, depth + 1)]


def _flat(lines: list[Line]) -> list[Fragment]:
    return [fragment for line in lines for fragment in line]


def _sides(lines: list[Line], x: float) -> tuple[list[Fragment], list[Fragment]]:
    fragments = _flat(lines)
    return [f for f in fragments if f.x0 < x], [f for f in fragments if f.x0 >= x]


def _column_bands(lines: list[Line], rules: list[Rule]) -> Iterator[tuple[float, int, int]]:
    """Each gutter's place, and the lines that it parts."""
    fragments = _flat(lines)
    if len(fragments) < 3:
        return
    first_end = min(fragment.x1 for fragment in fragments)
    starts = sorted({int(f.x0) for f in fragments if f.x0 > first_end + 5 and not f.is_figure})
    for x in [start - 1 for before, start in pairwise([-99, *starts]) if start - before > 2][:60]:
        crossing = [index for index, line in enumerate(lines) if any(f.x0 < x and f.x1 > x - 3 for f in line)]
        for above, below in pairwise([-1, *crossing, len(lines)]):
            for start, end in _judge(lines[above + 1 : below], x, rules) if below - above > 2 else ():
                end += above + 1
                yield x, above + 1 + start, end - (end == below and _heads_what_follows(lines, end, x))


def _heads_what_follows(lines: list[Line], end: int, x: float) -> bool:
    """A short heading under the columns leaves the gutter open, but stands nearer to the text below."""
    if end == len(lines) or lines[end - 1][-1].x0 >= x:
        return False
    above, own, below = (line[0].y for line in lines[end - 2 : end + 1])
    return own - above > 1.2 * (below - own)


def _judge(lines: list[Line], x: float, rules: list[Rule]) -> Iterator[tuple[int, int]]:
    """The parts of an open gutter that lie between columns."""
    if all(line[0].x0 >= x for line in lines) or all(line[-1].x0 < x for line in lines):
        return
    bands = [(start, end) for start, end in _drawn_bands(lines) if all(_sides(lines[start:end], x))]
    ruled = _count_rules(lines, x, rules)
    if len(bands) >= 3 and sum(end - start == 1 for start, end in bands) > 0.7 * len(bands):
        # Drawn line by line across the page: a table, unless prose runs on down both sides.
        if ruled < 2 and all(map(_runs_on, _beside(lines, x))):
            yield bands[0][0], len(lines)
        return
    among_rows = len(bands) > 2 or (len(bands) == 2 and ruled > 2)
    for start, end in bands:
        if _is_columns(lines[start:end], x, rules, among_rows):
            yield start, end
        elif end - start > _TALL:
            yield from _prose_stretches(lines, start, end, x, rules)


def _prose_stretches(lines: list[Line], start: int, end: int, x: float, rules: list[Rule]) -> Iterator[tuple[int, int]]:
    """Columns of prose that share their gutter with a table above or below them."""
    cuts = [
        index
        for index in range(start + 1, end)
        if lines[index][0].y - lines[index - 1][0].y > 2.5 * lines[index][0].size
        or _count_rules(lines[index - 1 : index + 1], x, rules)
    ]
    for first, last in pairwise([start, *cuts, end]):
        if all(len(side) >= _TALL and _runs_on(side) for side in _beside(lines[first:last], x)):
            yield first, last


def _drawn_bands(lines: list[Line]) -> list[tuple[int, int]]:
    """Splits the lines wherever all above was drawn before all below."""
    latest = list(accumulate((max(fragment.order for fragment in line) for line in lines), max))
    earliest = list(accumulate((min(fragment.order for fragment in line) for line in reversed(lines)), min))[::-1]
    cuts = [index for index in range(1, len(lines)) if latest[index - 1] < earliest[index]]
    return list(pairwise([0, *cuts, len(lines)]))


def _beside(lines: list[Line], x: float) -> tuple[list[Fragment], list[Fragment]]:
    """The fragments that face the gutter."""
    sides = [_sides([line], x) for line in lines]
    return [left[-1] for left, _ in sides if left], [right[0] for _, right in sides if right]


def _is_columns(lines: list[Line], x: float, rules: list[Rule], among_rows: bool) -> bool:
    if len(lines) < 2:
        return False
    left, right = _beside(lines, x)
    fewer = min(len(left), len(right))
    prose = _is_prose(left), _is_prose(right)
    if among_rows and (fewer < _TALL or not all(prose)):
        return False
    if _count_rules(lines, x, rules) >= max(2, fewer / 6):
        return False
    if all(prose) and fewer >= 4:
        return True
    order = sorted(_flat(lines), key=lambda fragment: fragment.order)
    if sum((a.x0 < x) != (b.x0 < x) for a, b in pairwise(order)) > (1 if fewer < 3 else 3 + fewer // 10):
        return False
    paired = len(left) + len(right) - len(lines)
    figures = sum(fragment.is_figure for fragment in right) > len(right) / 2
    if paired >= 0.8 * len(right) and figures:
        return False
    if len(lines) <= 4 and paired and not all(prose):  # A table's header, or one row with wrapped cells.
        return False
    tables_side_by_side = paired > 3 and _both_hold_rows(lines, x)
    return any(prose) or paired < 0.75 * max(len(left), len(right)) or tables_side_by_side


def _both_hold_rows(lines: list[Line], x: float) -> bool:
    """Each side was drawn row by row. One table drawn column by column was not."""
    for side in _sides(lines, x):
        rows = [line for line in lines_of(side) if len(line) > 1]
        if len(rows) < 3 or sum(line[1].order - line[0].order == 1 for line in rows) < len(rows) / 2:
            return False
    return True


def _count_rules(lines: list[Line], x: float, rules: list[Rule]) -> int:
    top, bottom = lines[0][0].y, lines[-1][0].y
    return len({rule.y // 4 for rule in rules if top < rule.y < bottom and rule.x0 < x - 12 and rule.x1 > x + 12})


def _is_prose(fragments: list[Fragment]) -> bool:
    return sum(len(f.text) > 22 and f.text.count(" ") >= 2 for f in fragments) >= 0.55 * len(fragments)


def _runs_on(fragments: list[Fragment]) -> bool:
    unfinished = sum(fragment.text[0].islower() for fragment in fragments)
    filled = sum(len(fragment.text) > 30 and fragment.text.count(" ") >= 4 for fragment in fragments)
    if len(fragments) > 3 and all(fragment.text.endswith(".") and " " in fragment.text for fragment in fragments):
        return True  # A table of sentences would have a header.
    return _is_prose(fragments) and (unfinished > 0.3 * len(fragments) or filled > 0.9 * len(fragments) > 9)
