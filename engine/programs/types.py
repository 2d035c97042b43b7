"""What solving gives back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from citewell.engine.library.types import Source
from citewell.engine.programs.marking import numbers_in
from citewell.engine.programs.program import Program, Step

Mode = Literal["tools", "no-tools", "direct"]
"""Programs with tools; programs whose every step the model answers; or an answer with no steps."""


@dataclass(frozen=True)
class Solution:
    program: Program
    reason: str = ""
    """Why the program was cut short or has no answer; empty when it ended by itself."""
    sources: tuple[Source, ...] = ()
    demonstrations: tuple[str, ...] = ()
    """The library's tasks that were shown to the model, as group/name."""
    likelihood: float = 1.0
    """The model's mean probability for the tokens that it wrote."""
    expected: str | None = None
    correct: bool | None = None
    """None where no answer was expected."""
    attempts: tuple[str, ...] = ()
    """The answer of each attempt, where there was a vote."""

    @property
    def answer(self) -> str:
        return self.program.answer or ""

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.program.steps

    @property
    def agreeing(self) -> int:
        """How many of the attempts gave this answer."""
        return sum(numbers_in(other) == numbers_in(self.answer) for other in self.attempts)

    def to_dict(self) -> dict[str, Any]:
        marks = {} if self.expected is None else {"expected": self.expected, "correct": self.correct}
        return {
            "input": self.program.input,
            "answer": self.answer,
            **marks,
            "reason": self.reason,
            "program": str(self.program),
            "steps": [step.to_dict() for step in self.steps],
            "sources": [source.to_dict() for source in self.sources],
            "demonstrations": list(self.demonstrations),
            "likelihood": self.likelihood,
            "attempts": list(self.attempts),
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Solution:
        return cls(
            Program.parse(data["program"]),
            data["reason"],
            tuple(Source(**source) for source in data["sources"]),
            tuple(data["demonstrations"]),
            data["likelihood"],
            data.get("expected"),
            data.get("correct"),
            tuple(data.get("attempts", ())),
        )


@dataclass(frozen=True)
class Batch:
    rows: tuple[Solution, ...]
    mode: Mode = "tools"

    @property
    def accuracy(self) -> float | None:
        """The share right, from 0 to 1, of the rows that came with an answer."""
        marks = [row.correct for row in self.rows if row.correct is not None]
        return sum(marks) / len(marks) if marks else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy,
            "unscored": sum(row.correct is None for row in self.rows),
            "mode": self.mode,
            "rows": [row.to_dict() for row in self.rows],
        }
