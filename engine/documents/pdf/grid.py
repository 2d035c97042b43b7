"""Gives a run of lines its columns, its rows and its headers."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from citewell.engine.documents.builder import Row
from citewell.engine.documents.pdf.geometry import Fragment, Line, Rule
from citewell.engine.documents.pdf.header_lines import has_value, header_height, wrap_step
from citewell.engine.documents.pdf.heads import Column, Head, name_columns, overlapping, place
from citewell.engine.documents.pdf.hyphens import Hyphens
from citewell.engine.documents.pdf.rows import is_ruled_off, rows_of


@dataclass
class Table:
    rows: list[Row]
    columns: list[Column]
    headers: list[str]
    context: list[str] = field(default_factory=list)
    """What the header says of every column, such as the unit."""


def table_of(lines: list[Line], rules: list[Rule], hyphens: Hyphens, previous: Table | None) -> Table:
    """`previous` is the table just before, often on the last page, whose headers this one may lack."""
    left, right = min(line[0].x0 for line in lines), max(line[-1].x1 for line in lines)
    top, bottom = lines[0][0].y, lines[-1][0].y + lines[-1][0].size
    rules = [rule for rule in rules if top <= rule.y <= bottom and rule.x0 < right and rule.x1 > left]
    height, step = header_height(lines, rules), wrap_step(lines)
    head = _unwrapped([[part for cell in line for part in _parted(cell)] for line in lines[:height]], step, hyphens)
    columns = _columns(lines[height:], head)
    headers, context, heads = name_columns(head, columns, rules, hyphens)
    if not height and previous and _lies_under(columns, previous):
        context, headers = previous.context, previous.headers
        columns = columns if len(columns) == len(headers) else previous.columns
    body = rows_of(lines[height:], columns, rules, step)
    labelled = sum(0 in row.columns and not any(c.isdigit() for c in row.columns[0][0].text[:2]) for row in body)
    if labelled > len(body) / 2 and sum(map(has_value, lines)) > len(body) / 2 and headers[0]:
        context, headers = [*context, headers[0]], ["", *headers[1:]]
    rows = _header_rows(heads, rules, hyphens)
    section: tuple[str, float] | None = None
    for row in body:
        texts = _in_place(row.columns, hyphens)
        names = headers[: len(texts)]
        indent = row.columns[0][0].x0 if 0 in row.columns else None
        if row.is_label:
            names, section = [], (texts[0], indent or 0) if len(texts[0]) <= 60 else None
        elif section and indent is not None and indent > section[1] + 2:
            names[0] = names[0] or section[0]
        elif indent is not None:
            section = None
        filled = list(filter(None, texts))
        is_answer = len(filled) == 2 and filled[0].endswith(":") and not filled[1].endswith(":") and not any(names)
        rows.append(Row([" ".join(filled)] if is_answer else texts, names))
    return Table(rows, columns, headers, context)


def _parted(cell: Fragment) -> list[Fragment]:
    """Crowded headers may come as one run of text."""
    if cell.marked:
        return [cell]
    words = cell.text.split()
    edges = [(0, cell.x0, cell.x0), *cell.gaps, (len(words), cell.x1, cell.x1)]
    return [
        replace(cell, text=" ".join(words[start:end]), x0=x0, x1=x1)
        for (start, _, x0), (end, x1, _) in pairwise(edges)
        if words[start:end]
    ]


def _unwrapped(lines: list[Line], step: float, hyphens: Hyphens) -> list[Line]:
    """The header with its wrapped cells whole, where the spacing shows which those are."""
    rows: list[Line] = []
    for above, line in pairwise([[], *lines]):
        if not above or line[0].y - above[0].y >= step:
            rows.append([])
        for cell in line:
            over = [other for other in rows[-1] if _overlap(other, cell)]
            if len(over) == 1 and sum(_overlap(over[0], other) for other in line) == 1:
                [start] = over
                rows[-1].remove(start)
                x0, x1 = min(start.x0, cell.x0), max(start.x1, cell.x1)
                marked = hyphens.join([start.shown, cell.shown]) if start.marked or cell.marked else ""
                cell = replace(cell, text=hyphens.join([start.text, cell.text]), marked=marked, x0=x0, x1=x1)
            elif over:
                return lines  # A group's name stands as near to its columns as wrapped lines do.
            rows[-1].append(cell)
    return [sorted(row, key=lambda cell: cell.x0) for row in rows]


def _header_rows(heads: list[Head], rules: list[Rule], hyphens: Hyphens) -> list[Row]:
    """The header as the page shows it. A cell over several columns stands in the first of them."""
    cells: list[list[Head]] = []
    for head in heads:
        over = next((cell for cell in reversed(cells) if _overlap(cell[-1].fragment, head.fragment)), None)
        if over and _wraps(over[-1], head, heads) and not is_ruled_off([over[-1].fragment], [head.fragment], rules):
            over.append(head)
        else:
            cells.append([head])
    rows: list[dict[int, list[Head]]] = []
    for cell in sorted(cells, key=lambda cell: -cell[-1].line):
        beside = rows and any(other[0].line <= cell[-1].line for other in rows[-1].values())
        if not beside or cell[-1].column in rows[-1]:
            rows.append({})
        rows[-1][cell[-1].column] = cell
    return [
        Row(_in_place({column: [head.fragment for head in cell] for column, cell in row.items()}, hyphens))
        for row in reversed(rows)
    ]


def _overlap(one: Fragment, other: Fragment) -> bool:
    return one.x0 < other.x1 and other.x0 < one.x1


def _wraps(upper: Head, lower: Head, heads: list[Head]) -> bool:
    """The lower is the rest of the upper's text, and not one of several columns that the upper groups."""
    one, other = upper.fragment, lower.fragment
    under = [head for head in heads if head.line == lower.line and set(head.span) & set(upper.span)]
    aligned = min(abs(one.x0 - other.x0), abs(one.middle - other.middle), abs(one.x1 - other.x1)) < 0.5 * one.size
    return other.y - one.y < 1.5 * other.size and (
        upper.span == lower.span or (aligned and (under == [lower] or other.text[0].islower()))
    )


def _in_place(cells: dict[int, list[Fragment]], hyphens: Hyphens) -> list[str]:
    """A text for each column up to the last that is filled, so that no value shifts into an empty one."""
    return [hyphens.join(fragment.shown for fragment in cells.get(column, ())) for column in range(max(cells) + 1)]


def _columns(body: list[Line], head: list[Line]) -> list[Column]:
    """The fullest lines found the columns; a cell that spans two of them moves neither."""
    columns: list[Column] = []
    for line in sorted(body, key=len, reverse=True):
        hits = [overlapping(fragment, columns) for fragment in line]
        for fragment, hit in zip(line, hits, strict=True):
            if not hit and (len(line) > 1 or not columns or fragment.x1 < columns[0].x0):
                columns.append(Column(fragment.x0, fragment.x1))
            elif len(hit) == 1 and hits.count(hit) == 1:
                column = columns[hit[0]]
                column.x0, column.x1 = min(column.x0, fragment.x0), max(column.x1, fragment.x1)
        columns.sort(key=lambda column: column.x0)
    # A centred dash and a right-aligned sum, or an indented label, may be one column without overlapping.
    filled = [{place(fragment, columns) for fragment in line} for line in body]
    filled.append({hit[0] for line in head for cell in line if len(hit := overlapping(cell, columns)) == 1})
    filled += [{place(fragment, columns) for fragment in line} for line in head]
    merged = columns[:1]
    for index, column in enumerate(columns[1:], 1):
        if column.x0 - merged[-1].x1 < 2.5 * body[0][0].size and not any({index - 1, index} <= row for row in filled):
            merged[-1].x1 = max(merged[-1].x1, column.x1)
        else:
            merged.append(column)
    return sorted(merged + _unfilled(head[-1] if head else [], merged), key=lambda column: column.x0)


def _unfilled(head: Line, columns: list[Column]) -> list[Column]:
    """The columns that have a header and no values: those whose nearest values have a header of their own."""
    taken = {index for cell in head for index in overlapping(cell, columns)}
    alone = [cell for cell in head if not overlapping(cell, columns) and place(cell, columns) in taken]
    return [Column(cell.x0, cell.x1) for cell in alone]


def _lies_under(columns: list[Column], previous: Table) -> bool:
    places = [place(Fragment("", column.x0, column.x1, 0, 0), previous.columns) for column in columns]
    return len(set(places)) == len(places) >= max(2, len(previous.columns) - 1) and any(previous.headers)
