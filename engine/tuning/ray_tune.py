"""The same search on Ray Tune. Values are chosen and stored here, so it resumes with or without Ray."""

from __future__ import annotations

import dataclasses
import tempfile
from typing import Any

import ray
from ray import tune

from citewell.engine.base.errors import CitewellError
from citewell.engine.library.api import Library
from citewell.engine.tuning.evaluation import Measurement, Yardstick
from citewell.engine.tuning.shipping import Shipment, measure_shipped
from citewell.engine.tuning.space import Values
from citewell.engine.tuning.stages import Search
from citewell.resources.messages import tr


def run_on_ray(search: Search, library: Library | None, yardstick: Yardstick, workers: int) -> None:
    if search.peek() is None:
        return
    threads = yardstick.baseline.threads or _fair_share(workers)
    yardstick = dataclasses.replace(yardstick, baseline=yardstick.baseline.changed(threads=threads))
    trial = tune.with_parameters(_run_trial, shipment=Shipment.pack(library, yardstick))
    searcher = _Searcher(search, workers)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        results = tune.Tuner(
            tune.with_resources(trial, {"cpu": min(threads, _fair_share(workers))}),
            tune_config=tune.TuneConfig(
                search_alg=searcher, num_samples=-1, max_concurrent_trials=workers, reuse_actors=True
            ),
            run_config=tune.RunConfig(storage_path=scratch, stop=_Stopper(searcher), verbose=0),
        ).fit()
        if results.errors and not searcher.failure:
            cause = str(results.errors[0]).strip().splitlines()[-1]
            raise CitewellError(
                tr("A Ray worker failed ({cause}). Check that each node has Citewell, and run again.", cause=cause)
            )
    search.job.check()
    if searcher.failure:
        raise searcher.failure


def _fair_share(workers: int) -> int:
    cores = [int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"]]
    return max(1, min(max(cores), sum(cores) // workers))


def _run_trial(config: dict[str, Any], shipment: Shipment) -> dict[str, Any]:
    try:
        return dataclasses.asdict(measure_shipped(shipment, config["stage"], config["values"]))
    except CitewellError as error:
        return {"refusal": str(error)}


class _Searcher(tune.search.Searcher):
    def __init__(self, search: Search, workers: int) -> None:
        super().__init__()
        self.search = search
        self.failure: Exception | None = None
        self.broken = False
        self._workers = workers
        self._running: dict[str, Values] = {}

    def set_max_concurrency(self, max_concurrent: int) -> bool:
        return True

    def suggest(self, trial_id: str) -> Any:
        if len(self._running) >= self._workers:
            return None
        values = self.search.ask()
        if values is None:
            return None if self._running else self.FINISHED
        self._running[trial_id] = values
        return {"stage": self.search.stage, "values": values}

    def on_trial_complete(self, trial_id: str, result: dict[str, Any] | None = None, error: bool = False) -> None:
        values = self._running.pop(trial_id)
        if result and "refusal" in result:
            self.failure = CitewellError(tr("On a Ray worker: {result}", result=result["refusal"]))
        elif error or not result or "score" not in result:
            self.broken = True
        else:
            try:
                self.search.tell(values, Measurement(result["score"], result["seconds_per_answer"]))
            except Exception as failure:  # Tune would wrap it in an error of its own.
                self.failure = failure

    def save(self, checkpoint_path: str) -> None:
        """The study is the checkpoint."""

    def __getstate__(self) -> dict[str, Any]:
        """Tune pickles its configuration for a restore that is never used, and a search holds an open database."""
        return {}


class _Stopper(tune.Stopper):
    def __init__(self, searcher: _Searcher) -> None:
        self._searcher = searcher

    def __call__(self, trial_id: str, result: dict[str, Any]) -> bool:
        return False

    def stop_all(self) -> bool:
        searcher = self._searcher
        return bool(searcher.failure or searcher.broken or searcher.search.job.cancel.is_set())
