"""Scoring one set of settings, here or on a worker."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.judging import Scorer, Weights
from citewell.engine.library.api import Library
from citewell.engine.library.reranking import seconds_saved
from citewell.engine.tuning.space import Values
from citewell.engine.tuning.split import names_source
from citewell.engine.tuning.types import Stage
from citewell.engine.validation import runner
from citewell.engine.validation.others import AnyChatbot, other_chatbot, run_other
from citewell.engine.validation.types import RowResult, TestCase
from citewell.resources.messages import tr


@dataclass(frozen=True)
class Measurement:
    score: float
    seconds_per_answer: float

    @classmethod
    def of(cls, rows: Sequence[RowResult]) -> Measurement:
        scored = [row for row in rows if row.score is not None]
        if not scored:
            reason = next((tr(" The first says: {reason}", reason=row.reason) for row in rows if row.reason), "")
            raise InputError(
                tr("No test row could be scored.{reason} Run validate to see each row's reason.", reason=reason)
            )
        return cls(fmean(row.score or 0.0 for row in scored), fmean(row.seconds or 0.0 for row in scored))


@dataclass(frozen=True)
class Yardstick:
    """What is the same in every trial: the rows, the formula's weights, and the baseline's judge and encoders."""

    cases: tuple[TestCase, ...]
    baseline: Settings
    weights: Weights
    chatbot: AnyChatbot | None = None
    """Another's, whose parameters the values then are. The library, if any, serves only to check its claims."""
    start: Values | None = None
    """The values that the search starts from. If those get no answer, the chatbot itself is at fault."""
    since: float | None = None
    """When the search on that chatbot began. Its answers from before then are not reused."""

    def measure(self, library: Library | None, stage: Stage, values: Values, job: Job) -> Measurement:
        """Remembered reranker scores count at their first cost, or the reranker would look free."""
        saved = seconds_saved()
        try:
            measured = Measurement.of(rows := self.rows(library, stage, values, job))
        except runner.NeverAnswered:
            if self.start in (None, values):
                raise
            # The chatbot turns these values down, which is no reason to give up the others.
            return Measurement(1.0, 0.0)
        return Measurement(measured.score, measured.seconds_per_answer + (seconds_saved() - saved) / len(rows))

    def rows(self, library: Library | None, stage: Stage, values: Values, job: Job) -> list[RowResult]:
        if self.chatbot is not None:
            return run_other(
                self.cases, other_chatbot(self.chatbot, values), self._scorer(library, job), job, self.since
            )
        assert library is not None
        changed = library.using(self.baseline.changed(**values), job=job)
        if stage == "retrieval":
            # Other rows would be searched only to go unscored.
            groups = {case.group for case in self.cases if names_source(case)}
            return runner.retrieve_cases([case for case in self.cases if case.group in groups], changed, job=job)
        rows = runner.run_cases(self.cases, changed, self._scorer(library, job), job=job)
        # Settings under which a sound row fails to run must not gain by its being left out.
        failed = {"result_score": 1.0, "result_is_correct": False}
        return [
            RowResult(row.case, {**row.values, **failed}) if row.score is None and not row.case.problem else row
            for row in rows
        ]

    def _scorer(self, library: Library | None, job: Job) -> Scorer:
        return Scorer(self.baseline, self.weights, documents=library and library.using(self.baseline, job=job))
