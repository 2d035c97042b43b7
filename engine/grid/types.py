"""A grid: files down, questions across, and a cited answer in each cell."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, computed_field

from citewell.engine.base.records import Record
from citewell.engine.evidence.types import Answer
from citewell.engine.library.types import Source


@dataclass(frozen=True)
class Cell(Record):
    file: str
    path: str
    question: str
    answer: Annotated[Answer, Field(exclude=True)]

    @computed_field(alias="answer")  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return self.answer.text

    @computed_field  # type: ignore[prop-decorator]
    @property
    def answered(self) -> bool:
        return self.answer.answered

    @computed_field  # type: ignore[prop-decorator]
    @property
    def confidence(self) -> float:
        return self.answer.confidence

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
    """Row by row."""
    notices: tuple[str, ...] = ()

    def cell(self, path: Path | str, question: str) -> Cell:
        return self.cells[self.files.index(str(path)) * len(self.questions) + self.questions.index(question)]
