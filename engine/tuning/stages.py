"""The two stages of a search: which settings each tries next, and when it stops."""

from __future__ import annotations

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.tuning.evaluation import Measurement
from citewell.engine.tuning.space import ParameterSpace, Space, Values
from citewell.engine.tuning.study import Study
from citewell.engine.tuning.types import Stage, Trial
from citewell.resources.messages import later, tr

CLEAR_LEAD = 1.0
"""Points by which a trial must pass the earlier ones to be preferred; the top of many near-ties is mostly luck."""
_FINALISTS = 2
Searched = TypeVar("Searched", Space, ParameterSpace)


@dataclass(frozen=True)
class Budget:
    """Counts the trials and time of earlier runs of the same search too."""

    trials: float = math.inf
    seconds: float = math.inf


def leader(trials: Sequence[Trial]) -> Trial:
    top = max(trial.score for trial in trials)
    return next(trial for trial in trials if trial.score > top - CLEAR_LEAD)


class Search(ABC, Generic[Searched]):
    """Asked for values and told their scores, by a loop here or by Ray Tune. Several may be out at once."""

    stage: Stage
    label: str

    def __init__(self, space: Searched, study: Study, budget: Budget, job: Job, first_number: int = 1) -> None:
        self.space: Searched = space
        self.study = study
        self.job = job
        self.pending: list[Values] = []
        self._budget = budget
        self._first_number = first_number
        self._clock = time.monotonic()
        for trial in self.trials:
            self._announce(trial)

    @property
    def trials(self) -> list[Trial]:
        return self.study.trials(self._first_number)

    def ask(self) -> Values | None:
        """Values that were never tried; None when the budget or, for now, the ideas have run out."""
        values = self.peek()
        if values is not None:
            self.pending.append(values)
        return values

    def peek(self) -> Values | None:
        tried = [*(trial.values for trial in self.trials), *self.pending]
        if (baseline := self.space.settled({})) not in tried:
            return baseline if self._budget.trials > 0 else None
        if len(tried) >= self._budget.trials or self._out_of_time(len(tried)):
            return None
        ideas = map(self.space.settled, self._ideas())
        return next((values for values in ideas if values not in tried), None)

    def tell(self, values: Values, measured: Measurement) -> None:
        self.pending.remove(values)
        self.study.record(values, measured.score, measured.seconds_per_answer, time.monotonic() - self._clock)
        self._announce(self.trials[-1])
        self._clock = time.monotonic()

    @abstractmethod
    def _ideas(self) -> Iterator[Values]:
        """What to try after the baseline, in order."""

    def _out_of_time(self, started: int) -> bool:
        """Keeps time for this trial and for scoring two sets on the unseen rows. A search needs two trials."""
        usual = self.study.seconds / max(len(self.trials), 1)
        return started >= 2 and self.study.seconds + 3 * usual > self._budget.seconds

    def _announce(self, trial: Trial) -> None:
        total = 0 if math.isinf(self._budget.trials) else max(int(self._budget.trials), len(self.trials))
        self.job.report(tr(self.label), trial.number - self._first_number + 1, total, trial)


class RetrievalSearch(Search[Space]):
    """Citewell's own defaults where the space has them, then what Optuna suggests."""

    stage = "retrieval"
    label = later("Ranking retrieval settings")

    def _ideas(self) -> Iterator[Values]:
        yield _defaults_in(self.space)
        yield from self.study.suggestions()


class AnswerSearch(Search[Space]):
    """The finalists of retrieval, then one change at a time to the leader.

    Trials are few here, too few for a sampler to learn from, and one change leaves most answers cached.
    """

    stage = "answers"
    label = later("Answering with the finalists")

    def __init__(self, space: Space, study: Study, budget: Budget, job: Job, ranked: Sequence[Trial]) -> None:
        super().__init__(space, study, budget, job, first_number=len(ranked) + 1)
        others = [trial for trial in ranked if trial.values != space.retrieval.settled({})]
        first = leader(others) if others else None
        best_first = sorted(others, key=lambda trial: (trial is not first, -trial.score))
        self._finalists = [trial.values for trial in best_first[:_FINALISTS]]
        self._ranked_names = ranked[0].values.keys() if ranked else set()

    def _ideas(self) -> Iterator[Values]:
        yield from self._finalists
        if not self.trials:
            return
        best = leader(self.trials).values
        names = [name for name in self.space.choices if name not in self._ranked_names]
        yield best | {name: value for name, value in _defaults_in(self.space).items() if name in names}
        # A setting that was varied less often comes first, so that each has its turn.
        names.sort(key=lambda name: len({trial.values[name] for trial in self.trials}))
        for name in names:
            yield from (best | {name: value} for value in self._alternatives(name, best[name]))

    def _alternatives(self, name: str, current: Any) -> list[Any]:
        """The nearest first; for a name, in the order listed."""
        choices = self.space.choices[name]
        return list(choices) if isinstance(current, str) else sorted(choices, key=lambda value: abs(value - current))


class ParameterSearch(Search[ParameterSpace]):
    """Another chatbot's parameters, as Optuna suggests them."""

    stage = "answers"
    label = later("Trying the chatbot's parameters")

    def _ideas(self) -> Iterator[Values]:
        return self.study.suggestions()


def _defaults_in(space: Space) -> Values:
    """The default model is left out: the user's own choice of model is not a setting gone astray."""
    defaults = space.values_of(Settings())
    return {name: value for name, value in defaults.items() if name != "model" and value in space.choices[name]}
