"""Chooses a question's route by its meaning, from the examples in each language's routes.toml."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from citewell.engine.base.resuming import Checkpoints
from citewell.engine.text.folding import fold
from citewell.engine.text.language import detect_language, language_called, words
from citewell.engine.text.lexicon import is_in
from citewell.engine.text.numbers import years_in
from citewell.engine.text.questions import expectation, offers_alternatives
from citewell.engine.text.wording import entries, entry
from citewell.models.interface import Embedder

_COLUMNS = 2048
_KINDS_WEIGHT = 0.6
_MEANING_WEIGHT = 2.0
_FREEDOM = 10.0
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


def rank_routes(question: str, embedder: Embedder | None) -> list[Choice]:
    """Without an embedder, the wording alone decides."""
    return trained(embedder).rank(question, embedder)


def examples() -> list[tuple[str, str]]:
    """Each question with its label."""
    tables = entries("routes").values()
    return [(line, label) for table in tables for label, text in table.items() for line in text.strip().splitlines()]


def train(labelled: Sequence[tuple[str, str]], embedder: Embedder | None) -> Classifier:
    from sklearn.linear_model import LogisticRegression

    questions, labels = zip(*labelled, strict=True)
    fitted = LogisticRegression(C=_FREEDOM, class_weight="balanced", max_iter=300).fit(
        _features(questions, embedder), labels
    )
    weights = np.column_stack([fitted.coef_, fitted.intercept_])
    return Classifier(tuple(map(str, fitted.classes_)), weights.round(4).tolist())


_trained: dict[str, Classifier] = {}


def trained(embedder: Embedder | None) -> Classifier:
    key = embedder.fingerprint if embedder else ""
    if key not in _trained:
        saved = Checkpoints("route classifiers", Classifier, _FEATURES_VERSION, examples(), entries("asking"))
        _trained[key] = saved.recall(lambda: train(examples(), embedder), key)
    return _trained[key]


def _features(questions: Sequence[str], embedder: Embedder | None) -> NDArray[np.float32]:
    """An embedding says most about the subject, so what gives a question its form stands beside it."""
    pieces = [re.findall(r"\w+|[?%]", re.sub(r"\d+", "0", fold(question))) for question in questions]
    parts = [
        _hashed([_phrases(each) for each in pieces]),
        _hashed(
            [{part for word in each for part in (f"{word[:4]}-", f"-{word[-2:]}", f"-{word[-3:]}")} for each in pieces]
        ),
        _KINDS_WEIGHT * _hashed([_kinds(question) for question in questions], unit=False),
    ]
    return np.hstack([*parts, _MEANING_WEIGHT * embedder.embed(questions, "query")] if embedder else parts)


def _phrases(pieces: Sequence[str]) -> set[str]:
    cut = [piece[:6] for piece in pieces]
    return {*cut, *map(" ".join, pairwise(cut)), *(f"^{' '.join(cut[:length])}" for length in (1, 2, 3))}


def _kinds(question: str) -> set[str]:
    language, said = detect_language(question), words(question)
    groups = {name: f"asking.kinds.{name}" for name in entry("asking.kinds", "en")} | {"document": "asking.documents"}
    found = {name for name, group in groups.items() if any(is_in(word, group, language) for word in said)}
    found |= {expectation(question, language), f"{min(len(years_in(question)), 2)} years"}
    marks = {
        "or": offers_alternatives(question, language),
        "language": language_called(question),
        "terse": len(said) < 5,
    }
    return found | {name for name, holds in marks.items() if holds}


def _hashed(rows: Sequence[set[str]], unit: bool = True) -> NDArray[np.float32]:
    table = np.zeros((len(rows), _COLUMNS), dtype=np.float32)
    for row, features in enumerate(rows):
        columns = [zlib.crc32(feature.encode()) % _COLUMNS for feature in features]
        table[row, columns] = max(len(columns), 1) ** -0.5 if unit else 1
    return table
