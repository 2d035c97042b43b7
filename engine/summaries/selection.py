"""Picking the sentences that are worth the model's time."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from citewell.engine.documents.types import Document, Sentence
from citewell.engine.summaries.features import Column, Features, candidates_of, describe, ranking_rules

_REPETITION_COST = 2.5
_SAME_POINT = 0.85
_SAME_SECTION_COST = 0.15


def worth_of(features: Features, fitted: Mapping[str, float] | None = None) -> Column:
    weights = {**(fitted or ranking_rules()["fitted"]), **ranking_rules()["set"]}
    return np.asarray(np.sum([weight * features.columns[name] for name, weight in weights.items()], axis=0))


def select_sentences(
    document: Document, words: int, language: str, fitted: Mapping[str, float] | None = None
) -> list[Sentence]:
    """About `words` words of high-ranking sentences that do not repeat each other, in reading order."""
    candidates = candidates_of(document, words)
    if not candidates:
        return []
    features = describe(candidates, language)
    worth = worth_of(features, fitted)
    repetition = np.zeros(len(candidates))
    chosen: list[int] = []
    room = words
    while np.isfinite(worth).any():
        best = int(np.argmax(worth - _REPETITION_COST * repetition))
        if chosen and candidates[best].words > 2 * room:
            break
        chosen.append(best)
        room -= candidates[best].words
        # A contract's clauses and a report's chapters each deserve a turn.
        worth -= _SAME_SECTION_COST * np.array([c.headings == candidates[best].headings for c in candidates])
        repetition = np.maximum(repetition, features.vectors @ features.vectors[best].toarray().ravel())
        worth[[best, *np.flatnonzero(repetition > _SAME_POINT)]] = -np.inf
    return [candidates[index].sentence for index in sorted(chosen)]
