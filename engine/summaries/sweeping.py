"""A sweep: encoders put a document's lines in order, and the model says of each whether it states what is sought.

A small model that is shown a whole page overlooks some items and invents others. Asked about one line, it gives a
probability that ranks well, and the source of each item is known beforehand.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from citewell.engine.base.jobs import Job
from citewell.engine.base.odds import log_odds
from citewell.engine.base.prompts import few_shot, load_prompts
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.summaries.lines import Line
from citewell.engine.text.language import content_stems
from citewell.models.interface import Choice, Embedder, Entailer, LanguageModel, Request

if TYPE_CHECKING:
    from citewell.models.interface import Vectors

Result = TypeVar("Result")

SURE = 6.0
"""The log-odds from which the model is taken to be certain. A server without probabilities gives only this."""
_SHARE_OF_BEST = 0.3
"""A model leans to yes on some subjects and to no on others, so a line is measured against the best one."""
_MOST_EMBEDDED = 600
_WORDS_WEIGHT = 1.0
"""What holding all the sought words adds, in standard deviations of nearness in meaning."""
_STEP = 8
"""Lines read between reports."""


@dataclass(frozen=True)
class Readers:
    """The models of a sweep. With `since`, what was saved before that time is worked out again."""

    model: LanguageModel
    embedder: Embedder | None = None
    entailer: Entailer | None = None
    job: Job = field(default_factory=Job)
    knows: Callable[[str], bool] = lambda language: True
    """Whether the model may write a language."""
    since: float = -math.inf

    def chances(self, name: str, options: tuple[str, ...], each: Sequence[Mapping[str, str]]) -> list[list[float]]:
        """For the prompt of that name in sweep.toml. Every result is saved, which is how a sweep resumes."""

        def choose(new: Sequence[Mapping[str, str]]) -> list[list[float]]:
            choices = [Choice(few_shot(f"sweep.{name}", **values), options) for values in new]
            return self.model.choose_many(choices, cancel=self.job.cancel)

        return self._saved(list[float], name).recall_many(choose, each, dict)

    def replies(self, name: str, each: Sequence[tuple[Mapping[str, str], int]]) -> list[str]:
        """For several sets of values, each with its most tokens. A reply that is cut short is empty."""
        saved = self._saved(str, name)
        missing = [(values, tokens) for values, tokens in each if saved.get(values) is None]
        for start in range(0, len(missing), self.model.parallel):
            batch = missing[start : start + self.model.parallel]
            requests = [Request(few_shot(f"sweep.{name}", **values), tokens) for values, tokens in batch]
            for (values, _), reply in zip(
                batch, self.model.generate_many(requests, cancel=self.job.cancel), strict=True
            ):
                saved.put(reply.text.strip() * (reply.finish != "length"), values)
        return [saved.get(values) or "" for values, _ in each]

    def _saved(self, kind: type[Result], name: str) -> Checkpoints[Result]:
        return Checkpoints("sweeps", kind, self.model.fingerprint, load_prompts("sweep")[name], since=self.since)


@dataclass(frozen=True)
class Found:
    line: Line
    sought: str
    sureness: float
    """The model's log-odds that the line states it."""


@dataclass(frozen=True)
class Step:
    found: list[Found]
    """So far, the surest first."""
    done: int
    most: int


class Sweep:
    """`promise` says which lines to embed, where there are too many for all."""

    def __init__(self, lines: Sequence[Line], readers: Readers, promise: Mapping[Line, float] | None = None) -> None:
        self.lines, self.readers, self._promise = lines, readers, promise or {}
        self.read: set[Line] = set()
        self._vectors: dict[Line, Vectors] = {}

    @property
    def share_read(self) -> float:
        return sum(len(line.text) for line in self.read) / max(sum(len(line.text) for line in self.lines), 1)

    def ranked(self, sought: str, prior: float = 0.0) -> list[Line]:
        """The likeliest first. `prior` is the weight of the lines' promise, beside their nearness to what is sought."""
        wanted = {stem: self.rarity(stem) for each in self._languages for stem in content_stems(sought, each)}
        whole = sum(wanted.values()) or 1.0
        by_words = {line: sum(wanted[stem] for stem in wanted.keys() & line.stems) / whole for line in self.lines}
        lines = sorted(self.lines, key=lambda line: -by_words[line] - self._promise.get(line, 0))
        likely, rest = lines[:_MOST_EMBEDDED], lines[_MOST_EMBEDDED:]
        scores = {
            line: nearness + _WORDS_WEIGHT * by_words[line] + prior * self._promise.get(line, 0)
            for line, nearness in zip(likely, self._nearness(sought, likely), strict=True)
        }
        return [*sorted(likely, key=lambda line: -scores[line]), *rest]

    def judge(self, lines: Sequence[Line], sought: str) -> list[Found]:
        each = [{"text": line.in_context, "sought": sought} for line in lines]
        odds = [log_odds(yes) for yes, _ in self.readers.chances("judge", ("Yes", "No"), each)]
        self.read.update(lines)
        return [Found(line, sought, min(max(own, -SURE), SURE)) for line, own in zip(lines, odds, strict=True)]

    def find(self, sought: str, lines: Sequence[Line], patience: float = math.inf) -> Iterator[Step]:
        """Reads the lines in their order, until so many in a row have had nothing."""
        judged: list[Found] = []
        step = max(_STEP, self.readers.model.parallel)
        for start in range(0, len(lines), step):
            judged += self.judge(lines[start : start + step], sought)
            least = max(_SHARE_OF_BEST * max(each.sureness for each in judged), 0)
            places = [place for place, each in enumerate(judged) if each.sureness > least]
            found = sorted((judged[place] for place in places), key=lambda each: -each.sureness)
            yield Step(found, len(judged), len(lines))
            if len(judged) - max(places, default=-1) > patience:
                return

    def rarity(self, stem: str) -> float:
        return math.log(1 + len(self.lines) / (self._spread[stem] or len(self.lines)))

    @cached_property
    def _spread(self) -> Counter[str]:
        return Counter(stem for line in self.lines for stem in line.stems)

    @cached_property
    def _languages(self) -> set[str]:
        return {line.language for line in self.lines}

    def _nearness(self, sought: str, lines: Sequence[Line]) -> list[float]:
        """In standard deviations, since each embedder has its own range of cosines."""
        embedder = self.readers.embedder
        if embedder is None or not lines:
            return [0.0] * len(lines)
        for line in (line for line in lines if line not in self._vectors):
            self.readers.job.check()
            self._vectors[line] = embedder.embed([line.in_context])[0]
        cosines = np.array([self._vectors[line] for line in lines]) @ embedder.embed([sought], "query")[0]
        return [float(each) for each in (cosines - cosines.mean()) / max(cosines.std(), 1e-6)]
