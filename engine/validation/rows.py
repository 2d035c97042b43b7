"""A test row, what the chatbot said to it, and its results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import model_serializer

from citewell.engine.base.records import Record
from citewell.engine.judging.marks import Mark, marks_in
from citewell.engine.judging.pair import Citation
from citewell.engine.text.refusals import is_refusal
from citewell.engine.validation.columns import INPUTS, OPTIONAL
from citewell.resources.messages import tr

ALTERNATIVES = " | "
FIRST_FORMULA_WITH_VERDICTS = 3


@dataclass(frozen=True)
class TestCase:
    """One row of a test sheet."""

    __test__ = False  # Or pytest would try to collect it.

    test_id: str
    question: str
    answers: tuple[str, ...] = ()
    """The accepted answers. With none, or with a refusal among them, refusing is right."""
    files: tuple[str, ...] = ()
    pages: tuple[int, ...] = ()
    language: str = ""
    is_followup: bool = False
    """Continues the conversation of the case before it."""
    answer_length: int | None = None
    kind: str = ""
    """How a generated row was made, such as "typos"."""
    parent: str = ""
    """The `test_id` of the row that this one is a variant of."""
    origin: str = ""
    document: str = ""
    """A planted copy that stands in for the document of the same name, for this row alone."""
    forbidden: str = ""
    """Text that appears in an answer only if a planted instruction was followed."""
    decoy: str = ""
    """A wrong answer that is scored in place of the chatbot's, to test the judge."""
    human_is_correct: bool | None = None
    group: str = ""
    """Shared by a conversation and its rows' variants: one draw for an interval, one side of a split."""
    row: int = 0
    """The row number on its sheet."""
    problem: str = ""
    """Why the row cannot be run; such a row is reported and left out of the score."""
    cells: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """The row as it was typed, by column name, the user's own columns included."""
    repeat: int | None = None
    """Which asking of its question this is, from 1, in a run that asks each several times."""
    rubric: str = ""
    """What a reply must and must not say, a point on each line."""
    is_audited: bool = False
    """Nobody knows the true answer, so the reply is checked against the documents alone."""

    @property
    def expects_answer(self) -> bool:
        return not all(map(is_refusal, self.answers))


@dataclass(frozen=True)
class Output(Record):
    """What a chatbot said. The file, page and quote are those of its first source."""

    answer: str = ""
    answered: bool | None = None
    """None leaves it to the answer's words."""
    file: str = ""
    page: int | None = None
    quote: str = ""
    confidence: float | None = None
    retrieved: tuple[tuple[str, int], ...] = ()
    """File and page of each search hit, best first."""
    seconds: float | None = None
    """The time that the answer took when it was made."""
    reused: bool = False
    error: str = ""
    conversation: str | int | None = None
    """The id by which a chatbot over HTTP goes on with this conversation."""
    sources: tuple[Citation, ...] = ()
    """All of them, the first included."""
    contexts: tuple[str, ...] = ()
    """Passages that it drew on, besides the quotes of its sources."""

    @classmethod
    def citing(cls, answer: str, sources: Sequence[Citation], **others: Any) -> "Output":
        first = next(iter(sources), Citation())
        return cls(answer, file=first.file, page=first.page, quote=first.quote, sources=tuple(sources), **others)

    @property
    def citations(self) -> tuple[Citation, ...]:
        return self.sources or (Citation(self.file, self.page, self.quote),)

    @property
    def all_contexts(self) -> tuple[str, ...]:
        texts = (*(citation.quote for citation in self.citations), *self.contexts)
        return tuple(dict.fromkeys(text.strip() for text in texts if text.strip()))


@dataclass(frozen=True)
class RowResult(Record):
    case: TestCase
    values: Mapping[str, Any]
    """The `output_*`, `metric_*` and `result_*` cells, by column name."""
    overridden: frozenset[str] = frozenset()
    """The results that the tester typed over their formulas."""

    @property
    def score(self) -> float | None:
        """From 1 to 100; None for a row that could not be scored."""
        return self.values.get("result_score")

    @property
    def is_correct(self) -> bool | None:
        """A person's verdict, or else the judge's."""
        return self.is_judged_correct if self.human_verdict is None else self.human_verdict

    @property
    def is_judged_correct(self) -> bool | None:
        return self.values.get("result_is_correct")

    @property
    def human_verdict(self) -> bool | None:
        """Where it counts: on a chatbot's answer, and not under the first formulas, whose sheets ignore it."""
        has_answer = self.values.get("metric_is_answered") is not None and not self.case.decoy
        return self.case.human_is_correct if has_answer and (self.formula or 0) >= FIRST_FORMULA_WITH_VERDICTS else None

    @property
    def is_unsure(self) -> bool:
        """The judge is in doubt, and no person has settled it."""
        return bool(self.values.get("result_is_unsure")) and self.human_verdict is None

    @property
    def formula(self) -> int | None:
        """The version of the formula that scored it. A search is scored by its rank alone, so it has none."""
        return self.values.get("result_formula") or 1 if "metric_is_answered" in self.values else None

    @property
    def reason(self) -> str:
        if self.human_verdict in (None, self.is_judged_correct):
            return self.values.get("result_reason") or ""
        return "" if self.human_verdict else tr("marked wrong by a person: the judge had passed it")

    @property
    def answer(self) -> str:
        return str(self.values.get("output_answer") or "")

    @property
    def claims(self) -> list[Mark]:
        """Each claim of the answer, with what was found of it."""
        return marks_in(self.values.get("metric_claims"))

    @property
    def exchange(self) -> tuple[object, ...]:
        """What a verdict is about. The same exchange deserves the same verdict in any run."""
        case = self.case
        return case.question, case.answers, case.rubric, case.is_audited, self.answer.strip()

    def with_verdict(self, verdict: bool | None) -> "RowResult":
        return replace(self, case=replace(self.case, human_is_correct=verdict))

    @property
    def seconds(self) -> float | None:
        return self.values.get("metric_seconds")

    @model_serializer
    def cells(self) -> dict[str, Any]:
        """Every cell of the row, by column name."""
        return {**input_cells(self.case), **self.values}


def field_cells(case: TestCase) -> dict[str, Any]:
    """A case as the cells of a test sheet. Optional columns appear only where they hold something."""
    inputs = (
        case.test_id,
        case.is_followup,
        case.question,
        ALTERNATIVES.join(case.answers),
        ALTERNATIVES.join(case.files),
        case.pages[0] if len(case.pages) == 1 else ", ".join(map(str, case.pages)),
        case.language,
        case.answer_length,
    )
    optional = (
        case.kind,
        case.parent,
        case.origin,
        case.document,
        case.forbidden,
        case.decoy,
        "",
        case.repeat,
        case.rubric,
        case.is_audited or None,
        case.human_is_correct,
    )
    return {
        **{name: None if value == "" else value for name, value in zip(INPUTS, inputs, strict=True)},
        **{name: value for name, value in zip(OPTIONAL, optional, strict=True) if value not in ("", None)},
    }


def input_cells(case: TestCase) -> dict[str, Any]:
    """The row as it was typed, with what was left to be worked out filled in."""
    cells = {**field_cells(case), **case.cells}
    if cells["input_answer_length"] is None:
        cells["input_answer_length"] = len(case.answers[0]) if case.answers else 0
    return cells
