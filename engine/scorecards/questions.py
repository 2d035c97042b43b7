"""One row of a questionnaire."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from citewell.engine.text.negation import stated_verdict
from citewell.engine.text.questions import is_closed
from citewell.engine.text.refusals import is_refusal

Kind = Literal["yes/no", "open"]
Verdict = Literal["YES", "NO", "NOT FOUND", "ANSWERED"]
MAIN = 1


def detect_kind(question: str) -> Kind:
    return "yes/no" if is_closed(question) else "open"


def verdict_of(answer: str, kind: Kind) -> Verdict:
    """Of a model's answer or a person's."""
    stated = stated_verdict(answer) if kind == "yes/no" else None
    if not stated and is_refusal(answer):
        return "NOT FOUND"
    return "ANSWERED" if stated is None else "YES" if stated else "NO"


@dataclass(frozen=True)
class Rule:
    """What an answer must hold to score, in place of the model's judgement."""

    must_mention: tuple[tuple[str, ...], ...] = ()
    """Every group is needed; any one wording within a group will do."""
    minimum: float | None = None
    maximum: float | None = None
    unit: str = ""
    """Of both limits, where their cells name one."""

    @property
    def has_range(self) -> bool:
        return self.minimum is not None or self.maximum is not None


@dataclass(frozen=True)
class Question:
    code: str
    text: str
    kind: Kind
    variation: int = MAIN
    """1 for the question itself, 2 and up for its variations."""
    section: str = ""
    rule: Rule | None = None
    human_answers: tuple[tuple[str, str], ...] = ()
    """(company, answer) pairs; the company is empty where the column names none."""
    drafted: bool = False
    """The model wrote this variation."""
    numbered: bool = False
    """The questionnaire has no codes, so this one is only the question's place in it."""

    @property
    def label(self) -> str:
        """chitchat's name for the variation: v1, v2."""
        return f"v{self.variation}"

    @property
    def needs_model(self) -> bool:
        return self.rule is None or self.kind == "open"
