"""Groups a table's lines into rows, since a cell may wrap over several lines."""

from dataclasses import dataclass
from itertools import pairwise

from citewell.engine.documents.pdf.geometry import Fragment, Line, Rule
from citewell.engine.documents.pdf.heads import Column, place
from citewell.engine.documents.pdf.paragraphs import is_labelled
from citewell.engine.documents.pdf.vocabulary import UNFINISHED


@dataclass
class Cells:
    """A row's fragments, by column."""

    columns: dict[int, list[Fragment]]
    top: float
    bottom: float

    @property
    def is_label(self) -> bool:
        return len(self.columns) == 1 and 0 in self.columns

    @property
    def has_figures(self) -> bool:
        return any(column and cell[-1].is_figure for column, cell in self.columns.items())


def rows_of(lines: list[Line], columns: list[Column], rules: list[Rule], wrap_step: float) -> list[Cells]:
    """Lines that are nearer to each other than `wrap_step` are of one row."""
    cells = [_gather(line, columns) for line in lines]
    parted = [False] + [is_ruled_off(above, line, rules) for above, line in pairwise(lines)]
    # In a fully ruled table the rules alone say where rows end.
    ruled = sum(parted) >= max(
        2, 0.7 * sum(len(row.columns) >= max(len(columns) - 1, 2) and 0 in row.columns for row in cells) - 1
    )
    rows: list[Cells] = []
    for index, row in enumerate(cells):
        end = next((later for later in range(index + 1, len(cells)) if parted[later]), len(cells))
        # No row of figures follows before the next rule, so this line heads none.
        boxed = ruled and not any(later.has_figures for later in cells[index + 1 : end])
        if rows and not parted[index] and _continues(rows[-1], row, columns, ruled, boxed, wrap_step):
            for column, cell in row.columns.items():
                rows[-1].columns.setdefault(column, []).extend(cell)
            rows[-1].bottom = row.bottom
        else:
            rows.append(row)
    return rows


def is_ruled_off(above: Line, line: Line, rules: list[Rule]) -> bool:
    """By a rule that is not the underline of a link, nor a rule in other columns."""
    return any(
        above[0].y < rule.y < line[0].y - 0.3 * line[0].size
        and any(rule.x0 < f.middle < rule.x1 for f in line)
        and not any(abs(f.x0 - rule.x0) < 2 and abs(f.x1 - rule.x1) < 4 for f in above)
        for rule in rules
    )


def _gather(line: Line, columns: list[Column]) -> Cells:
    row = Cells({}, line[0].y, line[0].y)
    for fragment in line:
        row.columns.setdefault(place(fragment, columns), []).append(fragment)
    return row


def _continues(row: Cells, line: Cells, columns: list[Column], ruled: bool, boxed: bool, wrap_step: float) -> bool:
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
    if row.is_label and label.text.endswith(":") and line.has_figures:
        return False
    fewer = len(line.columns) < len(row.columns)
    tight = step < wrap_step and (fewer or row.is_label)
    word = (first.x1 - first.x0) * (len(first.text.split()[0]) + 1) / len(first.text)
    could_wrap = label.x1 + 1.3 * word + first.size > columns[0].x1 and not is_labelled(first.text)
    if (
        could_wrap
        and (label.font, label.bold) == (first.font, first.bold)
        and (tight or (boxed and line.is_label and step < 1.5 * first.size))
    ):
        return True
    runs_on = first.text[0].islower() > row.columns[0][0].text[0].islower() or bool(UNFINISHED.search(label.text))
    if row.is_label:
        full = len(label.text) > 30 and label.x1 + len(first.text.split()[0]) * first.size / 2 > columns[0].x1
        return not label.text.endswith(":") and (runs_on or (full and label.bold == first.bold))
    if row.has_figures and line.is_label:
        return (runs_on or first.text[0] == "(") and not first.text.endswith(":") and label.bold == first.bold
    return ruled or (runs_on and (fewer or not any(cell[0].is_figure for cell in line.columns.values())))
