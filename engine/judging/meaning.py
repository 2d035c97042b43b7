"""The metrics that come from the embedder and the cross-encoder."""

from __future__ import annotations

import base64
import itertools
import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from citewell.engine.base.errors import ModelError
from citewell.engine.base.prompts import load_prompts
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.runtime import embedder_fingerprint, load_embedder, load_reranker
from citewell.engine.base.settings import Settings
from citewell.engine.judging.columns import Row
from citewell.engine.judging.comparison import Comparison
from citewell.engine.judging.focus import clip

if TYPE_CHECKING:
    from citewell.models.interface import Reranker, Vectors

_LONGEST_EMBEDDED = 120


class StoredVectors:
    """The settings' embedder, loaded only for a text whose vector is not stored."""

    def __init__(self, settings: Settings, since: float) -> None:
        self._settings, self._saved = settings, Checkpoints("scoring", str, since=since)

    @cached_property
    def fingerprint(self) -> str:
        """Not the embedder's name, which may come to stand for other weights."""
        return embedder_fingerprint(self._settings)

    def embed_once(self, texts: Sequence[str]) -> Vectors:
        """For texts whose vectors will not be asked for again."""
        return load_embedder(self._settings).embed(texts, "query")

    def embed(self, texts: Sequence[str]) -> Vectors:
        import numpy as np

        kept = {text: self._saved.get("vector", self.fingerprint, text) or "" for text in texts}
        if new := [text for text, vector in kept.items() if not vector]:
            for text, vector in zip(new, self.embed_once(new), strict=True):
                kept[text] = base64.b64encode(vector.astype("<f4").tobytes()).decode()
                self._saved.put(kept[text], "vector", self.fingerprint, text)
        return np.array([np.frombuffer(base64.b64decode(kept[text]), "<f4") for text in texts])


class Meaning:
    def __init__(self, settings: Settings, since: float) -> None:
        # A run with no reranker is still scored with one, so that its score compares with other runs'.
        self._settings = settings.changed(reranker=Settings().reranker) if settings.reranker == "none" else settings
        self._is_reranker_optional = settings.reranker == "none"
        self._numbers = Checkpoints("scoring", float, since=since)
        self._vectors = StoredVectors(settings, since)

    def metrics(self, comparison: Comparison) -> Row:
        # The gist, since an answer that repeats the question is near whatever else does.
        cosine = self._cosine(comparison.gist, comparison.references)
        return {
            "metric_semantic_distance": self.distance(comparison.answer, comparison.references),
            "metric_semantic_similarity": max(0.0, (cosine - self._floor) / (1 - self._floor)),
            "metric_ranking_score": self._ranking(comparison),
        }

    def distance(self, answer: str, references: Sequence[str]) -> float:
        return 1 - self._cosine(answer, references)

    def _cosine(self, answer: str, references: Sequence[str]) -> float:
        texts = [clip(text, _LONGEST_EMBEDDED) for text in (answer, *references)]

        def work_out() -> float:
            vectors = self._vectors.embed(texts)
            return min(1.0, float((vectors[1:] @ vectors[0]).max()))

        return self._numbers.recall(work_out, "cosine", self._vectors.fingerprint, texts)

    def _ranking(self, comparison: Comparison) -> float | None:
        pair = clip(comparison.references[0], _LONGEST_EMBEDDED), comparison.gist
        logit = self._numbers.get("ranking", self._settings.reranker, pair)
        if logit is None and self._reranker:
            logit = self._numbers.put(self._reranker.score([pair])[0], "ranking", self._settings.reranker, pair)
        # Halved, since a cross-encoder's logits are so wide that nearly all would read as 0 or 1.
        return None if logit is None else (1 + math.tanh(logit / 4)) / 2

    @cached_property
    def _reranker(self) -> Reranker | None:
        try:
            return load_reranker(self._settings)
        except ModelError:
            if self._is_reranker_optional:
                return None
            raise

    @cached_property
    def _floor(self) -> float:
        """Some embedders put even unrelated texts at a cosine of 0.8, so similarity is counted from their level."""
        pairs = itertools.combinations(load_prompts("judge")["unrelated"], 2)
        cosines = [self._cosine(first, [second]) for first, second in pairs]
        return min(0.95, sum(cosines) / len(cosines))
