"""Chooses a question's route by its meaning, from the examples in each language's routes.toml."""

import importlib
import pkgutil
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from citewell.engine.asking import routes
from citewell.engine.asking.asked import Asked, Outcome
from citewell.engine.base.errors import InputError
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.text.folding import fold
from citewell.engine.text.questions import expectation
from citewell.engine.text.wording import entries
from citewell.models.interface import Embedder
from citewell.resources.messages import tr

_WORDING_FEATURES = 2048
_MEANING_WEIGHT = 2.0
_FREEDOM = 30.0
"""The inverse of the penalty on large weights."""
_FEATURES_VERSION = 1


@dataclass(frozen=True)
class Choice:
    route: str
    form: str = ""
    chance: float = 1.0


@dataclass(frozen=True)
class Classifier:
    labels: tuple[str, ...]
    weights: list[list[float]]
    """A row for each label, with the bias last."""

    def rank(self, question: str, embedder: Embedder | None) -> list[Choice]:
        """Every route in its likeliest form, the likeliest first."""
        logits = np.array(self.weights) @ np.append(_features([question], embedder)[0], 1)
        chances = np.exp(logits - np.logaddexp.reduce(logits))
        found: dict[str, Choice] = {}
        for position in np.argsort(-chances):
            route, _, form = self.labels[position].partition(".")
            so_far = found.get(route, Choice(route, form, 0.0))
            found[route] = Choice(route, so_far.form, so_far.chance + float(chances[position]))
        return sorted(found.values(), key=lambda choice: -choice.chance)


@cache
def route_names() -> tuple[str, ...]:
    return tuple(module.name for module in pkgutil.iter_modules(routes.__path__))


def route_named(name: str) -> Callable[[Asked], Outcome]:
    if name not in route_names():
        raise InputError(
            tr("There is no route named {name}. The routes are: {all}.", name=name, all=", ".join(route_names()))
        )
    return importlib.import_module(f"{routes.__name__}.{name}").answer


def rank_routes(question: str, embedder: Embedder | None) -> list[Choice]:
    """Without an embedder, the wording alone decides."""
    return [choice for choice in _classifier(embedder).rank(question, embedder) if choice.route in route_names()]


def examples() -> list[tuple[str, str]]:
    """Each question with its label."""
    tables = entries("routes").values()
    return [(line, label) for table in tables for label, text in table.items() for line in text.strip().splitlines()]


def train(labelled: Sequence[tuple[str, str]], embedder: Embedder | None) -> Classifier:
    from sklearn.linear_model import LogisticRegression

    questions, labels = zip(*labelled, strict=True)
    fitted = LogisticRegression(C=_FREEDOM, max_iter=300).fit(_features(questions, embedder), labels)
    weights = np.column_stack([fitted.coef_, fitted.intercept_])
    return Classifier(tuple(map(str, fitted.classes_)), weights.round(4).tolist())


_trained: dict[str, Classifier] = {}


def _classifier(embedder: Embedder | None) -> Classifier:
    key = embedder.fingerprint if embedder else ""
    if key not in _trained:
        saved = Checkpoints("route classifiers", Classifier, _FEATURES_VERSION, examples())
        _trained[key] = saved.recall(lambda: train(examples(), embedder), key)
    return _trained[key]


def _features(questions: Sequence[str], embedder: Embedder | None) -> NDArray[np.float32]:
    """An embedding says most about the subject, so the words that give a question its form stand beside it."""
    wording = np.zeros((len(questions), _WORDING_FEATURES), dtype=np.float32)
    for row, question in enumerate(questions):
        pieces = [piece[:6] for piece in re.findall(r"\w+|[?%]", re.sub(r"\d+", "0", fold(question)))]
        openings = [f"^{' '.join(pieces[:length])}" for length in (1, 2, 3)]
        for feature in (*pieces, *map(" ".join, pairwise(pieces)), *openings, f"={expectation(question)}"):
            wording[row, zlib.crc32(feature.encode()) % _WORDING_FEATURES] = 1
    wording /= np.linalg.norm(wording, axis=1, keepdims=True)
    return np.hstack([wording, _MEANING_WEIGHT * embedder.embed(questions, "query")]) if embedder else wording
