"""Finished trials, kept in an Optuna study on disk, and Optuna's suggestions for the next.

Only finished trials are stored, and a suggestion depends on nothing else. So a killed search
leaves nothing half done, and goes on as it would have.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import random
import sqlite3
from collections.abc import Iterator
from typing import Any

import optuna
from filelock import FileLock, Timeout
from optuna.distributions import CategoricalDistribution, IntDistribution

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import replacing
from citewell.engine.tuning.space import ParameterSpace, Space, Values, is_ordered
from citewell.engine.tuning.types import Stage, Trial
from citewell.models.paths import data_folder
from citewell.resources.messages import tr

_RANDOM_FIRST = 8
_SUGGESTIONS = 12


class Study:
    def __init__(self, stored: Any, stage: Stage, space: Space | ParameterSpace) -> None:
        self._stored = stored
        self._stage = stage
        self._space = space
        # A number is sampled by its place in the list, so that neighbours count as alike.
        self._distributions = {
            name: IntDistribution(0, len(choices) - 1)
            if is_ordered(choices)
            else CategoricalDistribution(range(len(choices)))
            for name, choices in space.choices.items()
        }
        self._finished = list(stored.get_trials(deepcopy=False))
        self._reused = len(self._finished)

    @property
    def seconds(self) -> float:
        """Spent on the finished trials, in this run and earlier ones."""
        return float(sum(trial.user_attrs["seconds"] for trial in self._finished))

    def trials(self, first_number: int) -> list[Trial]:
        return [
            Trial(
                first_number + index,
                self._stage,
                trial.user_attrs["values"],
                trial.value,
                trial.user_attrs["seconds_per_answer"],
                reused=index < self._reused,
            )
            for index, trial in enumerate(self._finished)
        ]

    def record(self, values: Values, score: float, seconds_per_answer: float, seconds: float) -> None:
        places = {name: c.index(values[name]) for name, c in self._space.choices.items() if values[name] in c}
        trial = optuna.trial.create_trial(
            params=places,
            distributions={name: self._distributions[name] for name in places},
            value=score,
            user_attrs={"values": values, "seconds_per_answer": seconds_per_answer, "seconds": seconds},
        )
        self._stored.add_trial(trial)
        self._finished.append(trial)

    def suggestions(self) -> Iterator[Values]:
        """The most promising values first. They may have been tried, so the rest of the space follows."""
        seed = len(self._finished)
        sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=_RANDOM_FIRST)
        copy = optuna.create_study(direction="maximize", sampler=sampler)
        copy.add_trials(self._finished)
        choices = self._space.choices
        for _ in range(_SUGGESTIONS):
            yield {name: choices[name][place] for name, place in copy.ask(self._distributions).params.items()}
        shuffled = [random.Random(f"{seed}{name}").sample(values, len(values)) for name, values in choices.items()]
        for combination in itertools.product(*shuffled):
            yield dict(zip(choices, combination, strict=True))


@contextlib.contextmanager
def open_study(key: str, stage: Stage, space: Space | ParameterSpace) -> Iterator[Study]:
    """`key` stands for everything that the trials' scores depend on."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    path = data_folder() / "tuning" / f"{key}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_suffix(".lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(tr("The same search is already running. Wait for it, or stop it first.")) from None
    try:
        if not path.exists():
            with replacing(path) as temporary, _storage(str(temporary)) as storage:
                optuna.create_study(storage=storage, study_name=stage, direction="maximize")
        with _storage(str(path)) as storage:
            yield Study(optuna.load_study(storage=storage, study_name=stage), stage, space)
    finally:
        lock.release()


@contextlib.contextmanager
def _storage(path: str) -> Iterator[Any]:
    # The path stays out of the URL, where a % or ? in it would be read as syntax.
    connect = functools.partial(sqlite3.connect, path, check_same_thread=False)
    storage = optuna.storages.RDBStorage("sqlite:///study", engine_kwargs={"creator": connect})
    try:
        yield storage
    finally:
        storage.remove_session()
        storage.engine.dispose()
