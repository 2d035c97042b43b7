"""A grid: files down, questions across, and a cited answer in each cell."""

import datetime
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, computed_field

from citewell.engine.base.records import Record
from citewell.engine.evidence.types import CONFIDENT, Answer
from citewell.engine.grid.columns import Column, ColumnType
from citewell.engine.grid.values import Value, read_value
from citewell.engine.library.types import Source
from citewell.resources.messages import tr


@dataclass(frozen=True)
class Review(Record):
    """A person's decision on one cell."""

    text: str
    """Empty where they say that the document does not tell."""
    model_text: str
    """What the model had given then."""
    language: str = "en"
    """Of `text`, which settles how its figures are read."""


@dataclass(frozen=True)
class Cell(Record):
    file: str
    path: str
    question: str
    answer: Annotated[Answer, Field(exclude=True)]
    """The model's, whatever the review says."""
    column: Annotated[Column, Field(exclude=True)]
    review: Annotated[Review | None, Field(exclude=True)] = None
    is_protected: Annotated[bool, Field(exclude=True)] = False
    """A password opened its document, so its review is never written to disk."""

    @property
    def model_text(self) -> str:
        """Empty without an answer. A verdict's quote is left to its sources."""
        if self.column.type == "yes/no" and (value := read_value(self.answer.text, self.column, "en")):
            return value.written(self.answer.language) if self.answer.answered else ""
        return self.answer.text if self.answer.answered else ""

    @property
    def entry(self) -> str:
        """What stands in the cell: the review's text, or else the model's."""
        return self.review.text if self.review else self.model_text

    @cached_property
    def typed(self) -> Value | None:
        """None for an empty cell. Text that is no value of the column's type stays text."""
        language = self.review.language if self.review else self.answer.language
        return (read_value(self.entry, self.column, language) or Value(self.entry)) if self.entry else None

    @computed_field(alias="answer")  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return self.entry if self.review or self.answer.answered else self.answer.text

    @computed_field  # type: ignore[prop-decorator]
    @property
    def answered(self) -> bool:
        return bool(self.entry)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def type(self) -> ColumnType | None:
        return self.column.type

    @computed_field  # type: ignore[prop-decorator]
    @property
    def value(self) -> str | float | bool | datetime.date | None:
        return self.typed.content if self.typed else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unit(self) -> str:
        return self.typed.unit if self.typed else ""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def confidence(self) -> float:
        return self.answer.confidence

    @computed_field  # type: ignore[prop-decorator]
    @property
    def doubtful(self) -> bool:
        """A reviewed cell is doubtful again once the model's answer has moved, as it does when the file changes."""
        if self.review:
            return self.model_text not in (self.review.model_text, self.review.text)
        return self.answer.confidence < CONFIDENT if self.answer.answered else self.answer.unsure

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Literal["unreviewed", "confirmed", "corrected"]:
        return "unreviewed" if not self.review else "confirmed" if self.entry == self.model_text else "corrected"

    @property
    def remark(self) -> str:
        """Its doubt or its review, in words."""
        if not self.review:
            return tr("Doubtful: check the quote.") * self.doubtful
        said = self.model_text or tr("Not found")
        if self.doubtful:
            return tr("Since the review, the model's answer has changed to: {text}", text=said)
        return tr("Confirmed.") if self.status == "confirmed" else tr("Corrected. The model gave: {text}", text=said)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def note(self) -> str:
        return self.answer.note

    @computed_field  # type: ignore[prop-decorator]
    @property
    def sources(self) -> tuple[Source, ...]:
        return self.answer.sources


@dataclass(frozen=True)
class Grid(Record):
    files: tuple[str, ...]
    """Their paths, since two may have one name."""
    questions: tuple[str, ...]
    cells: tuple[Cell, ...]
    """Row by row. A grid that is still being filled lacks some."""
    notices: tuple[str, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def columns(self) -> tuple[Column, ...]:
        """With the types that were guessed."""
        known = {cell.question: cell.column for cell in self.cells}
        return tuple(known.get(question, Column(question)) for question in self.questions)

    def cell(self, path: Path | str, question: str) -> Cell:
        return {(cell.path, cell.question): cell for cell in self.cells}[str(path), question]
