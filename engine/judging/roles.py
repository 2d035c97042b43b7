"""What a sentence of a reply does, told by its meaning: a classifier learns it from each language's examples."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from citewell.engine.base.errors import ModelError
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.runtime import embedder_fingerprint
from citewell.engine.base.settings import Settings
from citewell.engine.judging.meaning import StoredVectors
from citewell.engine.text.wording import entries

if TYPE_CHECKING:
    from citewell.models.interface import Vectors

_REGULARISATION_C = 20.0
_STAKE_OF_GUIDANCE = 0.35


class Roles(NamedTuple):
    """Probabilities that sum to 1. Each language's judging.toml says what each means."""

    courtesy: float
    refusal: float
    guidance: float
    promise: float
    claim: float

    @property
    def stake(self) -> float:
        """How much it matters that the sentence is true, from 0 to 1."""
        return self.claim + self.promise + _STAKE_OF_GUIDANCE * self.guidance


class _Fitted(NamedTuple):
    centres: list[list[float]]
    weights: list[list[float]]
    biases: list[float]


_FITTED: dict[str, _Fitted] = {}
"""By the embedders' fingerprint, since tuning makes a scorer for every trial."""


class SentenceSpace:
    """An embedder made of those installed, side by side.

    Each is counted from the middle of the examples, since some put even unrelated sentences at a cosine of 0.8.
    """

    def __init__(self, settings: Settings, since: float) -> None:
        self._settings, self._since = settings, since
        self._known: dict[str, Vectors] = {}

    def embed(self, texts: Sequence[str]) -> Vectors:
        import numpy as np

        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known |= zip(
                new, _joined([part.embed(new) for part in self._parts], self._fitted.centres), strict=True
            )
        return np.array([self._known[text] for text in texts])

    def roles(self, text: str) -> Roles:
        import numpy as np

        odds = np.exp(np.array(self._fitted.weights) @ self.embed([text])[0] + self._fitted.biases)
        return Roles(*(odds / odds.sum()).tolist())

    def nearness(self, text: str, others: Sequence[str]) -> list[float]:
        vectors = self.embed([text, *others])
        return list((vectors[1:] @ vectors[0]).tolist())

    @cached_property
    def fingerprint(self) -> str:
        return " ".join(part.fingerprint for part in self._parts)

    @cached_property
    def _parts(self) -> list[StoredVectors]:
        parts = [self._settings]
        # The bridge embedder was trained on translations, so it knows a greeting best. It need not be installed.
        if (bridge := Settings().bridge_embedder) != self._settings.embedder:
            with contextlib.suppress(ModelError):
                embedder_fingerprint(bridged := self._settings.changed(embedder=bridge))
                parts.append(bridged)
        return [StoredVectors(settings, self._since) for settings in parts]

    @cached_property
    def _fitted(self) -> _Fitted:
        examples = [
            (text, label)
            for label, role in enumerate(Roles._fields)
            for texts in entries(f"judging.examples.{role}").values()
            for text in texts
        ]

        def fit() -> _Fitted:
            from sklearn.linear_model import LogisticRegression

            texts, labels = zip(*examples, strict=True)
            vectors = [part.embed_once(texts) for part in self._parts]
            centres = [each.mean(axis=0).tolist() for each in vectors]
            model = LogisticRegression(C=_REGULARISATION_C, max_iter=1000).fit(_joined(vectors, centres), labels)
            return _Fitted(centres, model.coef_.tolist(), model.intercept_.tolist())

        if (key := self.fingerprint) not in _FITTED:
            _FITTED[key] = Checkpoints("scoring", _Fitted).recall(fit, "roles", key, examples, _REGULARISATION_C)
        return _FITTED[key]


def _joined(vectors: Sequence[Vectors], centres: Sequence[Sequence[float]]) -> Vectors:
    import numpy as np

    moved = [each - np.array(centre, dtype=np.float32) for each, centre in zip(vectors, centres, strict=True)]
    return np.hstack([each / np.linalg.norm(each, axis=1, keepdims=True) / len(moved) ** 0.5 for each in moved])
