"""A quick guess at the way to answer a question, learnt from the examples in each language's routes.toml."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from citewell.engine.base.resuming import Checkpoints
from citewell.engine.text.folding import fold
from citewell.engine.text.wording import entries
from citewell.models.interface import Embedder

_COLUMNS = 2048
_MEANING_WEIGHT = 2.0
_REGULARISATION_C = 30.0
"""The inverse of the penalty on large weights."""
_FEATURES_VERSION = 2


@dataclass(frozen=True)
class Classifier:
    labels: tuple[str, ...]
    weights: list[list[float]]
    """A row for each label, with the bias last."""


def chances_of_labels(question: str, embedder: Embedder | None, topic: str = "routes") -> dict[str, float]:
    """A route's label is a way's name, with a dot and a form if it has one. Without an embedder, the wording decides.

    `topic` names the file of examples.
    """
    classifier = trained(embedder, topic)
    logits = np.array(classifier.weights) @ np.append(_features([question], embedder)[0], 1)
    return dict(zip(classifier.labels, np.exp(logits - np.logaddexp.reduce(logits)).tolist(), strict=True))


def examples(topic: str = "routes") -> list[tuple[str, str]]:
    """Each question with its label."""
    tables = entries(topic).values()
    return [(line, label) for table in tables for label, text in table.items() for line in text.strip().splitlines()]


def train(labelled: Sequence[tuple[str, str]], embedder: Embedder | None) -> Classifier:
    from sklearn.linear_model import LogisticRegression

    questions, labels = zip(*labelled, strict=True)
    fitted = LogisticRegression(C=_REGULARISATION_C, max_iter=300).fit(_features(questions, embedder), labels)
    weights = np.column_stack([fitted.coef_, fitted.intercept_])
    return Classifier(tuple(map(str, fitted.classes_)), weights.round(4).tolist())


_trained: dict[tuple[str, str], Classifier] = {}


def trained(embedder: Embedder | None, topic: str = "routes") -> Classifier:
    key = topic, embedder.fingerprint if embedder else ""
    if key not in _trained:
        saved = Checkpoints("route classifiers", Classifier, _FEATURES_VERSION, examples(topic))
        _trained[key] = saved.recall(lambda: train(examples(topic), embedder), key)
    return _trained[key]


def _features(questions: Sequence[str], embedder: Embedder | None) -> NDArray[np.float32]:
    """An embedding says most about the subject, so what gives a question its form stands beside it."""
    pieces = [re.findall(r"\w+|[?%]", re.sub(r"\d+", "0", fold(question))) for question in questions]
    parts = [
        _hashed([_phrases(each) for each in pieces]),
        _hashed(
            [{part for word in each for part in (f"{word[:4]}-", f"-{word[-2:]}", f"-{word[-3:]}")} for each in pieces]
        ),
    ]
    return np.hstack([*parts, _MEANING_WEIGHT * embedder.embed(questions, "query")] if embedder else parts)


def _phrases(pieces: Sequence[str]) -> set[str]:
    cut = [piece[:6] for piece in pieces]
    return {*cut, *map(" ".join, pairwise(cut)), *(f"^{' '.join(cut[:length])}" for length in (1, 2, 3))}


def _hashed(rows: Sequence[set[str]]) -> NDArray[np.float32]:
    table = np.zeros((len(rows), _COLUMNS), dtype=np.float32)
    for row, features in enumerate(rows):
        columns = [zlib.crc32(feature.encode()) % _COLUMNS for feature in features]
        table[row, columns] = max(len(columns), 1) ** -0.5
    return table
