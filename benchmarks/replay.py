"""Keeps what the model and the encoders returned for each exact input, and replays it.

Only those calls are kept. Everything else runs again, so a second run is quick and still measures today's code.
"""

import hashlib
import pickle
import sqlite3
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citewell.models import encoders, loading
from citewell.models.interface import Choice, Generation, LanguageModel, Prompt, Request


@dataclass
class Meter:
    """What the calls so far cost when they were first made."""

    replayed_seconds: float = 0.0
    tokens: int = 0

    def clock(self) -> float:
        return time.perf_counter() + self.replayed_seconds


class Recording:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._db = sqlite3.connect(path, isolation_level=None, timeout=60, check_same_thread=False)
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;")
        self._db.execute("CREATE TABLE IF NOT EXISTS calls (key TEXT PRIMARY KEY, result BLOB, seconds, tokens)")
        self.meter = Meter()

    def holds(self, maker: object, inputs: Sequence[Any]) -> bool:
        query = "SELECT 1 FROM calls WHERE key = ?"
        return all(self._db.execute(query, (key,)).fetchone() for key in _keys(maker, inputs))

    def recall(
        self, maker: object, inputs: Sequence[Any], run: Callable[[list[Any]], tuple[Sequence[Any], int]]
    ) -> list[Any]:
        """A result for each input. `run` gets the new inputs, and gives their results and the tokens that it read."""
        keys = _keys(maker, inputs)
        found = {}
        for key in keys:
            for result, seconds, tokens in self._db.execute(
                "SELECT result, seconds, tokens FROM calls WHERE key = ?", (key,)
            ):
                found[key] = pickle.loads(result)
                self.meter.replayed_seconds += seconds
                self.meter.tokens += tokens
        if new := {key: each for key, each in zip(keys, inputs, strict=True) if key not in found}:
            start = time.perf_counter()
            results, tokens = run(list(new.values()))
            cost = (time.perf_counter() - start) / len(new), round(tokens / len(new))
            self.meter.tokens += tokens
            found.update(zip(new, results, strict=True))
            rows = [(key, pickle.dumps(found[key]), *cost) for key in new]
            self._db.executemany("INSERT OR REPLACE INTO calls VALUES (?, ?, ?, ?)", rows)
        return [found[key] for key in keys]


def _keys(maker: object, inputs: Sequence[Any]) -> list[str]:
    return [hashlib.sha256(repr((maker, each)).encode(errors="replace")).hexdigest() for each in inputs]


class ReplayedModel:
    def __init__(self, model: LanguageModel, recording: Recording) -> None:
        self._model, self._recording = model, recording

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def generate(self, request: Request, *, on_text: Any = None, cancel: Any = None) -> Generation:
        return self.generate_many([request])[0]

    def generate_many(self, requests: Sequence[Request], *, cancel: Any = None) -> list[Generation]:
        return self._recall(requests, self._model.generate_many)

    def choose(self, prompt: Prompt, options: Sequence[str], *, cancel: Any = None) -> list[float]:
        return self.choose_many([Choice(prompt, tuple(options))])[0]

    def choose_many(self, choices: Sequence[Choice], *, cancel: Any = None) -> list[list[float]]:
        return self._recall(choices, self._model.choose_many)

    def _recall(self, inputs: Sequence[Any], call: Callable[[list[Any]], Sequence[Any]]) -> list[Any]:
        def run(new: list[Any]) -> tuple[Sequence[Any], int]:
            before = self._model.usage.prompt_tokens
            return call(new), self._model.usage.prompt_tokens - before

        return self._recording.recall(self._model.fingerprint, inputs, run)


def replay_from(path: Path) -> Recording:
    """From now on, every model and encoder that this process loads goes through the recording."""
    recording = Recording(path)
    load, outputs = loading.language_model, encoders._Encoder.outputs

    def replayed_outputs(encoder: Any, inputs: Sequence[tuple[str, ...]]) -> list[Any]:
        if "weights" not in vars(encoder):
            encoder.weights = loading.encoder_fingerprint(encoder.name)
        return recording.recall(encoder.weights, inputs, lambda new: (outputs(encoder, new), 0))

    setattr(loading, "language_model", lambda *args, **options: ReplayedModel(load(*args, **options), recording))  # noqa: B010
    setattr(encoders._Encoder, "outputs", replayed_outputs)  # noqa: B010
    return recording
