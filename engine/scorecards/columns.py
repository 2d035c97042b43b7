"""Finds a questionnaire's columns: by its header, or by the v1 and v2 marks of chitchat's form."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from typing import get_args

from citewell.engine.base.errors import InputError
from citewell.engine.scorecards.questions import Kind
from citewell.engine.scorecards.sheets import Rows
from citewell.engine.text.folding import fold
from citewell.engine.text.language import words
from citewell.engine.text.wording import entries, listed
from citewell.resources.messages import tr

_COLUMNS = {
    name: (column, rank)
    for columns in entries("scorecards.columns").values()
    for column, names in columns.items()
    for rank, name in enumerate(names.split())
}
_OF_COMPANY = re.compile(r"(.+?)\s*[:(]\s*(.+?)\)?")
_HEADER_WITHIN = 50


@dataclass(frozen=True)
class Layout:
    first_row: int
    columns: dict[str, int]
    known: frozenset[int]
    """Columns that have a name or a place. Text in any other may be the rest of a split question."""
    has_header: bool = True
    human_answers: dict[str, int] = field(default_factory=dict)
    """By company; the name is empty for a column that names none."""


def plain_name(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(unicodedata.normalize("NFKC", text)))


def is_blank(cell: str) -> bool:
    """Empty, a dash, or a word such as n/a."""
    return not (name := plain_name(cell)) or name in listed("scorecards.nothing")


def kind_named(cell: str) -> Kind | None:
    return next((kind for kind in get_args(Kind) if plain_name(cell) in listed(f"scorecards.kinds.{kind}")), None)


def variation_number(cell: str) -> int | None:
    match = re.fullmatch(r"v?\s?([1-9]\d?)(?:\.0?)?", unicodedata.normalize("NFKC", cell).lower())
    return int(match[1]) if match else None


def find_layout(rows: Rows, place: str) -> Layout | None:
    """The header is the row that names most columns, the question among them. One name alone may be a title."""
    named = [{_COLUMNS[name][0] for name in _names(row) if name in _COLUMNS} for row in rows[:_HEADER_WITHIN]]
    number = max((n for n, each in enumerate(named) if "question" in each), key=lambda n: len(named[n]), default=None)
    by_marks = _from_marks(rows) if number is None or len(named[number]) == 1 else None
    return by_marks or (None if number is None else _from_header(rows[number], number, place))


def _names(row: list[str]) -> list[str]:
    """Where no column is named just "Question", one such as "Audit question" is taken for it."""
    names, own = [plain_name(cell) for cell in row], listed("scorecards.columns.question")
    near = [
        at
        for at, cell in enumerate(row)
        if len(words(cell)) <= 3 and own.intersection(words(cell)[-1:]) and "?" not in cell
    ]
    if len(near) == 1 and not own.intersection(names):
        names[near[0]] = "question"
    return names


def _from_header(row: list[str], number: int, place: str) -> Layout:
    names = _names(row)
    columns: dict[str, int] = {}
    for name in sorted(_COLUMNS.keys() & names, key=_COLUMNS.__getitem__):
        if names.count(name) > 1:
            raise InputError(
                tr(
                    "{place}, row {number}: two columns are named {name}. Rename or remove one.",
                    place=place,
                    number=number + 1,
                    name=name,
                )
            )
        columns.setdefault(_COLUMNS[name][0], names.index(name))
    human = {"": columns.pop("human_answer")} if "human_answer" in columns else {}
    for index, cell in enumerate(row):
        match = _OF_COMPANY.fullmatch(cell)
        if match and plain_name(match[1]) in listed("scorecards.columns.human_answer"):
            human[match[2]] = index
    return Layout(number + 1, columns, frozenset(i for i, cell in enumerate(row) if cell), human_answers=human)


def _from_marks(rows: Rows) -> Layout | None:
    """The code and the question stand on either side of the marks, and the section beyond the code."""
    marks = [(n, i) for n, row in enumerate(rows) for i, cell in enumerate(row) if _is_mark(cell)]
    if not marks:
        return None
    [(column, _)] = Counter(i for _, i in marks).most_common(1)
    marked, width = [rows[n] for n, i in marks if i == column], len(rows[0])
    if not 0 < column < width - 1:
        return None
    reversed_order = all(" " in row[column - 1] and " " not in row[column + 1] for row in marked) and any(
        row[column + 1] for row in marked
    )
    step = -1 if reversed_order else 1
    columns = {"code": column - step, "variation": column, "question": column + step}
    if 0 <= column - 2 * step < width:
        columns["section"] = column - 2 * step
    # A row above the first mark is a title, unless it holds a question that merely lacks its mark.
    first = next(n for n, row in enumerate(rows) if n == marks[0][0] or (row[column - step] and "?" in "".join(row)))
    return Layout(first, columns, frozenset(columns.values()), has_header=False)


def _is_mark(cell: str) -> bool:
    return variation_number(cell) is not None and not cell[0].isdigit()
