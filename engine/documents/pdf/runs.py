"""Finds the runs of lines in a flow that are a table or a list of contents."""

import re
from itertools import pairwise

from citewell.engine.documents.pdf.geometry import Fragment, Line, Rule, text_of
from citewell.engine.documents.pdf.header_lines import split_at_new_headers, wrap_step
from citewell.engine.documents.pdf.vocabulary import CONTENTS_ENTRY, SIGNAL_WORD

_PAGE = re.compile(r"(?:[A-Z]-)?(\d{1,4})(?: ?[-–,] ?\d{1,4})*|[ivx]{1,6}")
_LABEL = re.compile(r"\d+(?:\.\d+)+\.?|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})[.)]|[^\w\s]")


def contents_run(lines: list[Line], expected: bool) -> tuple[int, int] | None:
    """Entries that end in rising page numbers. A table may do so too, so some other sign is needed."""
    entries: list[tuple[int, int]] = []
    for index, line in enumerate(lines):
        last = line[-1].text if len(line) > 1 else line[0].text.rpartition(" ")[2] if expected else ""
        if (
            (page := _PAGE.fullmatch(last))
            and not (len(line) > 2 and line[-2].is_figure)
            and len(text_of(line)) > len(last) + 3
        ):
            entries.append((index, int(page[1] or 0)))
    if len(entries) < 3:
        return None
    start, end = entries[0][0], entries[-1][0] + 1
    rising = sum(a <= b for (_, a), (_, b) in pairwise(entries)) >= 0.8 * (len(entries) - 1)
    dotted = sum(any(fragment.leader for fragment in lines[index]) for index, _ in entries) > len(entries) / 2
    sections = sum(bool(CONTENTS_ENTRY.match(lines[index][0].text)) for index, _ in entries) > max(3, len(entries) / 2)
    years = all(1900 < page < 2100 for _, page in entries)
    if len(entries) < 0.4 * (end - start) or years:
        return None
    return (start, end) if (rising and (expected or dotted or sections)) or (dotted and expected) else None


def table_runs(lines: list[Line], rules: list[Rule]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    index = 0
    while index < len(lines):
        end = _extend(lines, index, rules) if _has_cells(lines[index]) else index
        rows = [line for line in lines[index:end] if len(line) > 1]
        if not rows or not _is_table(rows, end - index):
            index += 1
            continue
        for part in split_at_new_headers(lines[index:end]):
            # What stands between two tables is the second one's title.
            first = index + next(offset for offset, line in enumerate(part) if len(line) > 1)
            index += len(part)
            runs.append((_with_heads(lines, first, runs[-1][1] if runs else 0, rows), index))
    return runs


def _has_cells(line: Line) -> bool:
    if len(line) == 2 and SIGNAL_WORD.fullmatch(line[1].text):
        return False
    return any(b.x0 - a.x1 > (0.9 if not b.is_figure else 0.3) * a.size or a.leader for a, b in pairwise(line))


def _is_table(rows: list[Line], height: int) -> bool:
    if len(rows) == 1:
        return sum(fragment.is_figure for fragment in rows[0][1:]) >= 2
    labels = [bool(_LABEL.fullmatch(row[0].text)) for row in rows]
    hanging = [
        len(row) == 2 and (is_label or (any(labels) and row[0].text.isdecimal())) and not row[1].is_figure
        for row, is_label in zip(rows, labels, strict=True)
    ]
    if hanging[0] and sum(hanging) >= 0.8 * len(rows):
        return False  # Numbered clauses.
    lined_up = sum(any(_line_up(row, below) for below in rows[i + 1 : i + 4]) for i, row in enumerate(rows))
    return lined_up >= (len(rows) - 1) / 2 and (len(rows) > 2 or height < 12)


def _line_up(above: Line, below: Line) -> bool:
    """The gaps between cells do so; the wide spaces of justified text do not."""
    return any(
        min(b.x0, d.x0) - max(a.x1, c.x1) > 0.3 * a.size and _aligned(b, d)
        for a, b in pairwise(above)
        for c, d in pairwise(below)
    )


def _aligned(one: Fragment, other: Fragment) -> bool:
    near = min(abs(one.x0 - other.x0), abs(one.middle - other.middle)) < 2
    return near or one.is_figure or other.is_figure or one.bold != other.bold


def _second_column(rows: list[Line]) -> float:
    left = min(row[0].x0 for row in rows)
    starts = sorted(row[1].x0 if row[0].x0 < left + 8 * row[0].size else row[0].x0 for row in rows)
    return starts[len(starts) // 2]


def _extend(lines: list[Line], start: int, rules: list[Rule]) -> int:
    """The end of the run. A line with one cell belongs if it keeps to its side of the first gutter."""
    rows, end = [lines[start]], start + 1
    for index in range(start + 1, len(lines)):
        line, above = lines[index], lines[index - 1]
        step = (line[0].y - above[0].y) / above[0].size
        if step > 4.5:
            break
        if _has_cells(line) or _line_up(rows[-1], line):
            rows.append(line)
            end = index + 1
            continue
        gutter = _second_column(rows[-12:])
        left = min(row[0].x0 for row in rows[-12:])
        in_first_column = line[0].x0 < gutter - line[0].size
        crosses = in_first_column and line[-1].x1 > gutter + line[0].size and line[0].x0 < left + 4 * line[0].size
        if (crosses and len(rows) > 1) or line[0].size > 1.25 * max(fragment.size for fragment in rows[-1]):
            break
        if crosses and line[-1].x1 > rows[0][-1].middle:
            break
        if in_first_column and index - end > 4:
            break
        wraps = step < 1.45 and (
            line[0].text[0].islower()
            or line[0].x0 > left + 1
            or _is_boxed(line, rows[-1], rules)
            or (
                line[0].font == above[0].font
                and line[0].y - above[0].y < wrap_step(lines[max(start, index - 12) : index])
            )
        )
        if (
            end == index
            and not crosses
            and (wraps if in_first_column else step < 2.2 or _is_boxed(line, rows[-1], rules))
        ):
            end = index + 1
    return end


def _is_boxed(line: Line, row: Line, rules: list[Rule]) -> bool:
    """The rule that closes the row lies below this line, not above it."""
    below = next((r for r in rules if r.y > row[0].y and r.drawn and r.x0 <= line[0].x0 and r.x1 >= row[-1].x0), None)
    return below is not None and line[0].y < below.y < line[0].y + 5 * line[0].size


def _with_heads(lines: list[Line], start: int, limit: int, rows: list[Line]) -> int:
    """Takes in the lone headers that stand above the columns of values."""
    gutter = _second_column(rows)
    label_end = max((row[0].x1 for row in rows if row[0].x1 < gutter), default=rows[0][0].x0)
    centre = (min(row[0].x0 for row in rows) + max(row[-1].x1 for row in rows)) / 2
    for index in range(start - 1, max(limit, start - 4) - 1, -1):
        first, below = lines[index][0], lines[index + 1][0]
        if len(lines[index]) > 1 and below.y - first.y < 2.5 * first.size and _line_up(lines[index], rows[0]):
            start = index
            continue
        is_title = abs(first.middle - centre) < first.size and first.x0 < gutter - first.size
        if (
            first.x0 < min(label_end, gutter - first.size)
            or is_title
            or below.y - first.y > 2.2 * first.size
            or first.size > 1.2 * below.size
        ):
            break
        start = index
    return start
