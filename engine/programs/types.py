"""What solving gives back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, computed_field

from citewell.engine.base.records import Record
from citewell.engine.library.types import Source
from citewell.engine.programs.marking import number_of
from citewell.engine.programs.program import Program, Step

Mode = Literal["tools", "no-tools", "direct"]
"""Programs with tools; programs whose every step the model answers; or an answer with no steps."""
_IF_MARKED = Field(exclude_if=lambda value: value is None)


def _parsed(program: Program | str) -> Program:
    return Program.parse(program) if isinstance(program, str) else program


@dataclass(frozen=True)
class Solution(Record):
    program: Annotated[Program, PlainSerializer(str), BeforeValidator(_parsed)]
    reason: str = ""
    """Why the program was cut short or has no answer; empty when it ended by itself."""
    sources: tuple[Source, ...] = ()
    demonstrations: tuple[str, ...] = ()
    """The library's tasks that were shown to the model, as group/name."""
    likelihood: float = 1.0
    """The model's mean probability for the tokens that it wrote."""
    expected: Annotated[str | None, _IF_MARKED] = None
    correct: Annotated[bool | None, _IF_MARKED] = None
    """None where no answer was expected."""
    attempts: tuple[str, ...] = ()
    """The answer of each attempt, where there was a vote."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def input(self) -> str:
        return self.program.input

    @computed_field  # type: ignore[prop-decorator]
    @property
    def answer(self) -> str:
        return self.program.answer or ""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def steps(self) -> tuple[Step, ...]:
        return self.program.steps

    @property
    def agreeing(self) -> int:
        """How many of the attempts gave this answer."""
        return sum(number_of(other) == number_of(self.answer) for other in self.attempts)


@dataclass(frozen=True)
class Batch(Record):
    rows: tuple[Solution, ...]
    mode: Mode = "tools"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def accuracy(self) -> float | None:
        """The share right, from 0 to 1, of the rows that came with an answer."""
        marks = [row.correct for row in self.rows if row.correct is not None]
        return sum(marks) / len(marks) if marks else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unscored(self) -> int:
        return sum(row.correct is None for row in self.rows)
