"""Gives a run of lines its columns, its rows and its headers."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from citewell.engine.documents.builder import Row
from citewell.engine.documents.pdf.geometry import Fragment, Line, Rule
from citewell.engine.documents.pdf.header_lines import has_value, header_height
from citewell.engine.documents.pdf.heads import Column, name_columns, overlapping, place
from citewell.engine.documents.pdf.hyphens import Hyphens
from citewell.engine.documents.pdf.vocabulary import UNFINISHED


@dataclass
class Table:
    rows: list[Row]
    columns: list[Column]
    headers: list[str]
    context: list[str] = field(default_factory=list)
    """What the header says of every column, such as the unit."""


@dataclass
class _Cells:
    """A row, which may wrap over several lines."""

    columns: dict[int, list[Fragment]]
    top: float
    bottom: float

    @property
    def is_label(self) -> bool:
        return len(self.columns) == 1 and 0 in self.columns


def table_of(lines: list[Line], rules: list[Rule], hyphens: Hyphens, previous: Table | None) -> Table:
    """`previous` is the table just before, often on the last page, whose headers this one may lack."""
    left, right = min(line[0].x0 for line in lines), max(line[-1].x1 for line in lines)
    top, bottom = lines[0][0].y, lines[-1][0].y + lines[-1][0].size
    rules = [rule for rule in rules if top <= rule.y <= bottom and rule.x0 < right and rule.x1 > left]
    height = header_height(lines, rules)
    head = [[part for cell in line for part in _parted(cell)] for line in lines[:height]]
    columns = _columns(lines[height:], head)
    headers, context = name_columns(head, columns, rules, hyphens)
    if not height and previous and (inherited := _inherit(columns, previous)):
        headers, context = inherited, previous.context
    body = _rows(lines[height:], columns, rules)
    labelled = sum(0 in row.columns and not any(c.isdigit() for c in row.columns[0][0].text[:2]) for row in body)
    if labelled > len(body) / 2 and sum(map(has_value, lines)) > len(body) / 2 and headers[0]:
        context, headers = [*context, headers[0]], ["", *headers[1:]]
    rows = [Row([text for _, text in _texts(row, hyphens)]) for row in _header_rows(head, columns)]
    section: tuple[str, float] | None = None
    for row in body:
        cells = _texts(row, hyphens)
        names = [headers[column] for column, _ in cells]
        indent = row.columns[0][0].x0 if 0 in row.columns else None
        if row.is_label:
            names, section = [], (cells[0][1], indent or 0) if len(cells[0][1]) <= 60 else None
        elif section and indent is not None and indent > section[1] + 2:
            names[0] = names[0] or section[0]
        elif indent is not None:
            section = None
        texts = [text for _, text in cells]
        is_answer = len(texts) == 2 and texts[0].endswith(":") and not texts[1].endswith(":") and not any(names)
        rows.append(Row([" ".join(texts)] if is_answer else texts, names))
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


def _header_rows(lines: list[Line], columns: list[Column]) -> list[_Cells]:
    """The header as the page shows it: wrapped cells are whole, and a line of groups is a row of its own."""
    groups: list[list[Line]] = []
    for line in lines:
        above = groups[-1] if groups else []
        places = {place(cell, columns) for other in above for cell in other}
        spans = any(len(overlapping(cell, columns)) > 1 for other in (*above, line) for cell in other)
        wraps = len(places) > len(columns) / 2 or len(places) == len(above) == 1 or len(line) <= len(places)
        if above and wraps and not spans and line[0].y - above[-1][0].y < 1.5 * line[0].size:
            above.append(line)
        else:
            groups.append([line])
    return [
        _gather(group, columns) if len(group) > 1 else _Cells({i: [cell] for i, cell in enumerate(group[0])}, 0, 0)
        for group in groups
    ]


def _texts(row: _Cells, hyphens: Hyphens) -> list[tuple[int, str]]:
    return [(column, hyphens.join(f.shown for f in cell)) for column, cell in sorted(row.columns.items())]


def _gather(lines: list[Line], columns: list[Column]) -> _Cells:
    row = _Cells({}, lines[0][0].y, lines[-1][0].y)
    for line in lines:
        for fragment in line:
            row.columns.setdefault(place(fragment, columns), []).append(fragment)
    return row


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
    return merged


def _inherit(columns: list[Column], previous: Table) -> list[str] | None:
    places = [place(Fragment("", column.x0, column.x1, 0, 0), previous.columns) for column in columns]
    same = len(set(places)) == len(places) >= max(2, len(previous.columns) - 1)
    return [previous.headers[index] for index in places] if same and any(previous.headers) else None


def _rows(lines: list[Line], columns: list[Column], rules: list[Rule]) -> list[_Cells]:
    cells = [_gather([line], columns) for line in lines]
    parted = [False] + [
        any(above[0].y < rule.y < line[0].y - 0.3 * line[0].size and _parts(rule, above, line) for rule in rules)
        for above, line in pairwise(lines)
    ]
    # In a fully ruled table the rules alone say where rows end.
    ruled = sum(parted) >= max(
        2, 0.7 * sum(len(row.columns) >= max(len(columns) - 1, 2) and 0 in row.columns for row in cells) - 1
    )
    steps = [below.top - above.top for above, below in pairwise(cells) if 0 in below.columns and len(below.columns) > 1]
    row_step = sorted(steps)[len(steps) // 2] if steps else 0
    rows: list[_Cells] = []
    for row, is_parted in zip(cells, parted, strict=True):
        if rows and not is_parted and _continues(rows[-1], row, columns, ruled, row_step):
            for column, cell in row.columns.items():
                rows[-1].columns.setdefault(column, []).extend(cell)
            rows[-1].bottom = row.bottom
        else:
            rows.append(row)
    return rows


def _parts(rule: Rule, above: Line, line: Line) -> bool:
    """Not the underline of a link, nor a rule in other columns."""
    underlines = any(abs(f.x0 - rule.x0) < 2 and abs(f.x1 - rule.x1) < 4 for f in above)
    return not underlines and any(rule.x0 < f.middle < rule.x1 for f in line)


def _continues(row: _Cells, line: _Cells, columns: list[Column], ruled: bool, row_step: float) -> bool:
    first = next(iter(line.columns.values()))[0]
    step = line.top - row.bottom
    shared = row.columns.keys() & line.columns.keys()
    if any(row.columns[column][-1].is_figure and line.columns[column][0].is_figure for column in shared):
        return False
    if step < 0.8 * first.size:  # A cell centred beside two lines.
        return True
    if step > (2.5 if ruled else 1.7) * first.size:
        return False
    if 0 not in line.columns:
        return ruled or bool(shared) or row.is_label
    if 0 not in row.columns:
        return ruled and not shared
    label = row.columns[0][-1]
    runs_on = first.text[0].islower() > row.columns[0][0].text[0].islower() or bool(UNFINISHED.search(label.text))
    if row.is_label:
        full = len(label.text) > 30 and label.x1 + len(first.text.split()[0]) * first.size / 2 > columns[0].x1
        return not label.text.endswith(":") and (runs_on or (full and label.bold == first.bold))
    if any(column and row.columns[column][-1].is_figure for column in row.columns) and line.is_label:
        return (runs_on or first.text[0] == "(") and not first.text.endswith(":") and label.bold == first.bold
    fewer = len(line.columns) < len(row.columns)
    return (
        ruled
        or (runs_on and (fewer or not any(cell[0].is_figure for cell in line.columns.values())))
        or (fewer and step < 0.85 * row_step)
    )
