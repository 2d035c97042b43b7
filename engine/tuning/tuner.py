"""A whole search: both stages on one half of the rows, then the verdict on the other half."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Sequence

from citewell.engine.asking.respond import ANSWER_VERSION
from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import model_fingerprint
from citewell.engine.base.store import key_of
from citewell.engine.judging import SCORING_VERSION
from citewell.engine.library.api import Library
from citewell.engine.tuning.evaluation import Measurement, Yardstick
from citewell.engine.tuning.importance import importance
from citewell.engine.tuning.space import RETRIEVAL_SETTINGS, ParameterSpace, Space
from citewell.engine.tuning.split import names_source
from citewell.engine.tuning.stages import AnswerSearch, Budget, ParameterSearch, RetrievalSearch, Search, leader
from citewell.engine.tuning.study import open_study
from citewell.engine.tuning.types import Contender, Trial, Tuning, Verdict
from citewell.engine.validation import statistics
from citewell.engine.validation.types import TestCase
from citewell.resources.messages import tr

Runner = Callable[[Search, Library | None, Yardstick], None]

STUDY_VERSION = 1
_RETRIEVAL_SHARE_OF_TIME = 0.3
_MOST_RETRIEVAL_TRIALS = 100
"""Where only minutes limit the search; more would only fit the search rows' noise."""


def run_here(search: Search, library: Library | None, yardstick: Yardstick) -> None:
    while (values := search.ask()) is not None:
        search.tell(values, yardstick.measure(library, search.stage, values, search.job.quiet()))


@dataclasses.dataclass(frozen=True)
class Tuner:
    library: Library
    space: Space
    yardstick: Yardstick
    """Holds the search rows alone."""
    job: Job
    run: Runner = run_here

    def search(self, budget: Budget, retrieval_only: bool) -> list[Trial]:
        if retrieval_only:
            return self._rank(budget)[0]
        ranked: list[Trial] = []
        spent = 0.0
        finalists = budget.trials if math.isinf(budget.trials) else max(2, budget.trials // 5)
        if self.space.retrieval.choices and any(map(names_source, self.yardstick.cases)):
            ranked, spent = self._rank(Budget(budget.trials - finalists, budget.seconds * _RETRIEVAL_SHARE_OF_TIME))
        left = Budget(min(budget.trials, max(finalists, budget.trials - len(ranked))), budget.seconds - spent)
        return ranked + self._answer(left, ranked)

    def judge(self, trials: Sequence[Trial], unseen: Sequence[TestCase]) -> Tuning:
        return _judged(trials, unseen, self.space, self.library, self.yardstick, self.job)

    def _rank(self, budget: Budget) -> tuple[list[Trial], float]:
        space = self.space.retrieval
        budget = Budget(_MOST_RETRIEVAL_TRIALS, budget.seconds) if math.isinf(budget.trials) else budget
        fixed = [getattr(space.baseline, name) for name in RETRIEVAL_SETTINGS]
        with open_study(self._key("retrieval", space.choices, fixed), "retrieval", space) as study:
            search = RetrievalSearch(space, study, budget, self.job)
            self.run(search, self.library, self.yardstick)
            return search.trials, study.seconds

    def _answer(self, budget: Budget, ranked: Sequence[Trial]) -> list[Trial]:
        space, baseline = self.space, self.space.baseline
        names = {baseline.model, baseline.judge_model, *space.choices.get("model", ())} - {"same"}
        models = {name: model_fingerprint(baseline.changed(model=name)) for name in names}
        fixed = baseline.changed(threads=0, gpu_layers=0).to_dict(), self.yardstick.weights.to_dict(), models
        with open_study(self._key("answers", space.choices, fixed), "answers", space) as study:
            search = AnswerSearch(space, study, budget, self.job, ranked)
            self.run(search, self.library, self.yardstick)
            return search.trials

    def _key(self, *parts: object) -> str:
        versions = STUDY_VERSION, ANSWER_VERSION, SCORING_VERSION
        return key_of(*versions, self.library.fingerprint(), _rows_of(self.yardstick), *parts)


@dataclasses.dataclass(frozen=True)
class ChatbotTuner:
    """Searches the parameters of the yardstick's chatbot."""

    library: Library | None
    space: ParameterSpace
    yardstick: Yardstick
    job: Job
    run: Runner = run_here

    def search(self, budget: Budget) -> list[Trial]:
        yardstick = self.yardstick
        fixed = yardstick.since, yardstick.baseline.to_dict(), yardstick.weights.to_dict(), self.space.baseline
        key = key_of(_rows_of(yardstick), self.library and self.library.fingerprint(), self.space.choices, fixed)
        with open_study(key, "answers", self.space) as study:
            search = ParameterSearch(self.space, study, budget, self.job)
            self.run(search, self.library, yardstick)
            return search.trials

    def judge(self, trials: Sequence[Trial], unseen: Sequence[TestCase]) -> Tuning:
        return _judged(trials, unseen, self.space, self.library, self.yardstick, self.job)


def _judged(
    trials: Sequence[Trial],
    unseen: Sequence[TestCase],
    space: Space | ParameterSpace,
    library: Library | None,
    searched: Yardstick,
    job: Job,
) -> Tuning:
    """The only look at the unseen rows: the baseline and the leader, once the leader is settled."""
    stage = trials[-1].stage
    last_stage = [trial for trial in trials if trial.stage == stage]
    first = next(trial for trial in last_stage if space.applied(trial.values) == space.baseline)
    best = leader([first, *last_stage])
    yardstick = dataclasses.replace(searched, cases=tuple(unseen))
    label = tr("Checking on unseen rows")
    job.report(label, 0, 2)
    before = yardstick.rows(library, stage, first.values, job.quiet())
    job.report(label, 1, 2)
    after = before if best is first else yardstick.rows(library, stage, best.values, job.quiet())
    comparison = statistics.compare(before, after)
    if comparison is None:
        raise InputError(tr("No unseen row could be scored under both settings. Run validate to see the reasons."))
    change = comparison.change
    verdict: Verdict = "no real gain" if not comparison.is_real else "real gain" if change.mean > 0 else "worse"
    doubt = tr("The change rests on verdicts that are unsure. Validate both settings, and review those rows.")
    return Tuning(
        Contender(space.applied(best.values), Measurement.of(after).score, best.score),
        Contender(space.applied(first.values), Measurement.of(before).score, first.score),
        change.mean,
        (change.low, change.high),
        verdict,
        tuple(trials),
        importance(trials),
        search_rows=sum(stage == "answers" or names_source(case) for case in searched.cases if not case.problem),
        unseen_rows=change.rows,
        notes=(doubt,) * comparison.rests_on_unsure,
    )


def _rows_of(yardstick: Yardstick) -> list[tuple[object, ...]]:
    return [dataclasses.astuple(dataclasses.replace(case, cells={}, row=0)) for case in yardstick.cases]
