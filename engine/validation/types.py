"""What the validation jobs give back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field, computed_field

from citewell.engine import judging
from citewell.engine.base.records import Record
from citewell.engine.validation import statistics
from citewell.engine.validation.rows import ALTERNATIVES, Output, RowResult, TestCase, input_cells
from citewell.engine.validation.statistics import Comparison, Estimate, KindResult

__all__ = ["ALTERNATIVES", "Comparison", "Estimate", "Mode", "Output", "RowResult", "RunResult", "TestCase", "Written"]

Mode = Literal["answers", "rescore", "retrieval"]


@dataclass(frozen=True)
class RunResult(Record):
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
    judge: str = ""
    """The language model that could be asked to judge. `judged` says how often it was."""

    @property
    def estimate(self) -> Estimate | None:
        return statistics.estimate(self.rows)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def interval(self) -> tuple[float, float] | None:
        return (estimate.low, estimate.high) if (estimate := self.estimate) else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def scored(self) -> int:
        return len(self.rows) - self.unscored

    @computed_field  # type: ignore[prop-decorator]
    @property
    def score(self) -> float | None:
        scores = [row.score for row in self.rows if row.score is not None]
        return sum(scores) / len(scores) if scores else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unscored(self) -> int:
        return sum(row.score is None for row in self.rows)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def correct(self) -> int:
        """Of the scored rows."""
        return sum(bool(row.is_correct) for row in self.rows if row.score is not None)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unsure(self) -> int:
        """How many verdicts a person should look at. Each also counts as correct or not."""
        return sum(row.is_unsure for row in self.rows)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def judged(self) -> int:
        """How many rows the language model read. Words, figures and the encoders decided the rest."""
        return sum(bool(row.values.get("metric_is_judged")) for row in self.rows)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def overruled(self) -> int:
        """How many of the judge's verdicts a person has reversed."""
        return sum(row.is_correct != row.is_judged_correct for row in self.rows)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def repeats(self) -> int:
        """How many times each question was asked."""
        return max((row.case.repeat or 1 for row in self.rows), default=1)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def varying(self) -> list[str]:
        """The ids of the tests that were right only some of those times."""
        return statistics.varying(self.rows)

    @property
    def left_out(self) -> int:
        """The unscored rows that should have had a score: not a test of the judge, nor a refusal in a search."""
        return sum(
            row.score is None and bool(row.case.problem or (row.case.expects_answer and not row.case.decoy))
            for row in self.rows
        )

    @computed_field  # type: ignore[prop-decorator]
    @property
    def formula(self) -> int | None:
        return max((row.formula for row in self.rows if row.formula), default=None)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_outdated(self) -> bool:
        """Scored by another version of the formula, so it is not compared with the runs of this one."""
        return self.formula not in (None, judging.FORMULA_VERSION)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reused(self) -> int:
        """How many answers were kept from an earlier run, nothing having changed."""
        return sum(bool(row.values.get("output_is_reused")) for row in self.rows)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def kinds(self) -> list[KindResult]:
        return statistics.by_kind(self.rows)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def agreement(self) -> judging.Agreement | None:
        """With the `human_is_correct` column; None when it is empty."""
        verdicts = [row.case.human_is_correct for row in self.rows]
        return judging.agreement([dict(row.values) for row in self.rows], verdicts)


@dataclass(frozen=True)
class Written(Record):
    """Rows written to a test sheet."""

    path: str
    sheet: str
    cases: Annotated[tuple[TestCase, ...], Field(exclude=True)]
    notes: tuple[str, ...] = ()
    dropped: Mapping[str, int] = field(default_factory=dict)
    """How many generated rows were left out, by reason."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rows(self) -> list[dict[str, Any]]:
        return [input_cells(case) for case in self.cases]
