"""What was found of each claim in a reply. A run's sheet keeps it in one cell, as a line of JSON for each claim."""

import contextlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from citewell.engine.base.records import Record

Status = Literal["matched", "borne out", "unchecked", "unsupported", "contradicted"]
"""Matched by the true answer; borne out by a source; or unchecked, there being no source to check it against."""


@dataclass(frozen=True)
class Mark(Record):
    text: str
    status: Status
    file: str = ""
    page: int | None = None
    quote: str = ""
    """The source that bears it out, or else the one that comes closest."""


def marks_cell(marks: Iterable[Mark]) -> str | None:
    filled = ({name: value for name, value in mark.to_dict().items() if value} for mark in marks)
    return "\n".join(json.dumps(each, ensure_ascii=False) for each in filled) or None


def marks_in(cell: object) -> list[Mark]:
    """A line that was edited, or cut off by the cell's limit, is passed over."""
    marks = []
    for line in str(cell or "").split("\n"):
        with contextlib.suppress(ValueError):
            marks.append(Mark.from_dict(json.loads(line)))
    return marks
