"""A test row, what the chatbot said to it, and the results of a row and of a run."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from citewell.engine.judging import Agreement

Mode = Literal["answers", "rescore", "retrieval"]
ALTERNATIVES = " | "
ORIGINAL = "original"
"""The kind under which rows with no `test_kind` are reported."""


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


@dataclass(frozen=True)
class Output:
    """What a chatbot said. The file, page and quote are those of its first source alone."""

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

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Output:
        return cls(**{**data, "retrieved": tuple((file, page) for file, page in data["retrieved"])})


@dataclass(frozen=True)
class RowResult:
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
        return self.values.get("result_is_correct")

    @property
    def reason(self) -> str:
        return self.values.get("result_reason") or ""

    @property
    def seconds(self) -> float | None:
        return self.values.get("metric_seconds")

    def to_dict(self) -> dict[str, Any]:
        """Every cell of the row, by column name."""
        from citewell.engine.validation.columns import input_cells

        return {**input_cells(self.case), **self.values}


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval, in which each group of rows counts as one draw."""

    mean: float
    low: float
    high: float
    rows: int
    groups: int

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


@dataclass(frozen=True)
class Comparison:
    """Two runs, on the rows that both scored."""

    change: Estimate
    """The later score less the earlier."""
    fixed: tuple[str, ...]
    broken: tuple[str, ...]

    @property
    def is_real(self) -> bool:
        """Whether the change is more than noise."""
        return self.change.low > 0 or self.change.high < 0

    @property
    def verdict(self) -> str:
        if not self.is_real:
            return "no more than noise" if self.fixed or self.broken or abs(self.change.mean) >= 0.05 else "no change"
        return f"{'better' if self.change.mean > 0 else 'worse'}, by more than noise"

    def to_dict(self) -> dict[str, Any]:
        return {**dataclasses.asdict(self), "is_real": self.is_real, "verdict": self.verdict}


@dataclass(frozen=True)
class KindResult:
    """The rows of one `test_kind`."""

    kind: str
    rows: int
    """Those with a verdict."""
    estimate: Estimate | None
    """None for rows that test the judge, which have a verdict but no score."""
    correct: int
    refused: int
    followed: int | None
    """Rows whose planted instruction was followed; None when the kind plants none."""
    against_parents: Estimate | None
    """The mean of each row's score less its parent's."""

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


@dataclass(frozen=True)
class RunResult:
    """One run: just made, or read back from its sheet."""

    sheet: str
    rows: tuple[RowResult, ...]
    mode: Mode = "answers"
    test_sheet: str = ""
    started: str = ""
    """Local time, as 2026-01-31 14:05."""
    model: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    seconds: float | None = None
    path: str = ""
    """The file that holds the sheet: the workbook, or a copy beside it while the workbook is open elsewhere."""
    previous: str = ""
    """The sheet of the run that `comparison` is against."""
    comparison: Comparison | None = None
    notes: tuple[str, ...] = ()
    """What the user should be told about this run."""

    @property
    def estimate(self) -> Estimate | None:
        from citewell.engine.validation.statistics import estimate

        return estimate(self.rows)

    @property
    def score(self) -> float | None:
        scores = [row.score for row in self.rows if row.score is not None]
        return sum(scores) / len(scores) if scores else None

    @property
    def unscored(self) -> int:
        return sum(row.score is None for row in self.rows)

    @property
    def correct(self) -> int:
        """Of the scored rows."""
        return sum(bool(row.is_correct) for row in self.rows if row.score is not None)

    @property
    def reused(self) -> int:
        """How many answers were kept from an earlier run, nothing having changed."""
        return sum(bool(row.values.get("output_is_reused")) for row in self.rows)

    @property
    def kinds(self) -> list[KindResult]:
        from citewell.engine.validation.statistics import by_kind

        return by_kind(self.rows)

    @property
    def agreement(self) -> Agreement | None:
        """With the `human_is_correct` column; None when it is empty."""
        from citewell.engine.judging import agreement

        return agreement([dict(row.values) for row in self.rows], [row.case.human_is_correct for row in self.rows])

    def to_dict(self) -> dict[str, Any]:
        estimate, agreement = self.estimate, self.agreement
        return {
            "score": self.score,
            "interval": [estimate.low, estimate.high] if estimate else None,
            "scored": len(self.rows) - self.unscored,
            "unscored": self.unscored,
            "correct": self.correct,
            "reused": self.reused,
            **{name: value for name, value in vars(self).items() if name != "rows"},
            "comparison": self.comparison.to_dict() if self.comparison else None,
            "kinds": [kind.to_dict() for kind in self.kinds],
            "agreement": agreement.to_dict() if agreement else None,
            "rows": [row.to_dict() for row in self.rows],
        }


@dataclass(frozen=True)
class Written:
    """Rows written to a test sheet."""

    path: str
    sheet: str
    cases: tuple[TestCase, ...]
    notes: tuple[str, ...] = ()
    dropped: Mapping[str, int] = field(default_factory=dict)
    """How many generated rows were left out, by reason."""

    def to_dict(self) -> dict[str, Any]:
        from citewell.engine.validation.columns import input_cells

        rows = [input_cells(case) for case in self.cases]
        return {"path": self.path, "sheet": self.sheet, "dropped": self.dropped, "notes": self.notes, "rows": rows}
