"""Search: keywords and vectors propose passages, and the reranker orders the best of them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from citewell.engine.base.settings import Settings
from citewell.engine.documents.types import Passage
from citewell.engine.library.cut import Cut, searched_text
from citewell.engine.library.keywords import neighbour_pairs, single_terms
from citewell.engine.library.naming import Named
from citewell.engine.library.reranking import RerankerChoice, relevance
from citewell.engine.library.types import Query

_POOL = 50
_RARE = 200
"""The most passages that a word may stand in and still single a document out."""
_NAME_WEIGHT = 3
_TWIN = 0.7


@dataclass(frozen=True)
class Weights:
    """On the scale where the best keyword and vector match together score 1."""

    neighbour_pairs: float = 0.25
    context: float = 0.8
    reranker: float = 0.12
    firmly_named: float = 0.7
    loosely_named: float = 0.1
    contents_page: float = -0.5
    repeated_page: float = -0.3
    other_party: float = -2.0


WEIGHTS = Weights()


@dataclass
class Ranked:
    document: int
    passage: Passage
    score: float
    relevance: float | None = None


def rank(
    query: Query,
    cut: Cut,
    named: Named,
    documents: Collection[int],
    only: Collection[int],
    settings: Settings,
    reranker_for: RerankerChoice,
) -> list[Ranked]:
    """Every candidate, best first."""
    meant = named.documents if named.firm else _singled_out(query, cut, only or documents)
    scores = _first_stage(query, cut, named, [only, *filter(None, {named.documents, meant})], settings.keyword_weight)
    bonus = WEIGHTS.firmly_named if named.firm else WEIGHTS.loosely_named
    ranked = [
        Ranked(
            document,
            passage,
            scores[identity]
            + bonus * (document in named.documents)
            + WEIGHTS.contents_page * (passage.kind == "contents"),
        )
        for identity, (document, passage) in cut.passages(scores).items()
        if document in documents
    ]
    _demote_twins(ranked, meant)
    ranked.sort(key=lambda candidate: -candidate.score)
    head, tail = ranked[: settings.rerank_depth], ranked[settings.rerank_depth :]
    texts = [searched_text(candidate.passage) for candidate in head]
    if head and (reranker := reranker_for(query.language, texts)):
        logits = relevance(reranker, query.in_full, texts)
        for candidate, logit in zip(head, logits, strict=True):
            candidate.relevance = logit
            candidate.score += WEIGHTS.reranker * logit
        for candidate in tail:
            candidate.score += WEIGHTS.reranker * min(logits)
    pages = set()
    for candidate in sorted(ranked, key=lambda candidate: -candidate.score):
        page = candidate.document, candidate.passage.sentences[0].page
        candidate.score = 1 / (1 + math.exp(2 - 2 * (candidate.score + WEIGHTS.repeated_page * (page in pages))))
        pages.add(page)
    return sorted(ranked, key=lambda candidate: -candidate.score)


def _singled_out(query: Query, cut: Cut, documents: Collection[int]) -> frozenset[int]:
    """The few documents whose text holds most of the question's rare words, names above all."""
    held = Counter[int]()
    for word in set(query.in_full.split()) if len(documents) > 1 else ():
        for forms in cut.keywords.terms(word, query.language, cut.languages()):
            if sum(map(cut.keywords.frequency, forms)) <= _RARE:
                holders = cut.keywords.documents_with(forms).intersection(documents)
                for document in holders if len(holders) < len(documents) else ():
                    held[document] += 1 if word.islower() else _NAME_WEIGHT
    best = frozenset(document for document, count in held.items() if count == max(held.values()))
    return best if len(best) <= len(documents) / 2 else frozenset()


def _demote_twins(ranked: Sequence[Ranked], meant: Collection[int]) -> None:
    """Among near-identical contracts, the same clause of another party's is the worst thing to answer from."""
    wording = [frozenset(re.findall(r"[^\W\d]+", candidate.passage.text)) for candidate in ranked] if meant else []
    theirs = [words for words, candidate in zip(wording, ranked, strict=False) if candidate.document in meant]
    for words, candidate in zip(wording, ranked, strict=False):
        if candidate.document not in meant and any(len(words & own) > _TWIN * len(words | own) for own in theirs):
            candidate.score += WEIGHTS.other_party


def _first_stage(
    query: Query, cut: Cut, named: Named, scopes: Sequence[Collection[int]], keyword_weight: float
) -> dict[int, float]:
    embedder = cut.embedder if keyword_weight < 1 and cut.has_vectors() else None
    keyword_weight = keyword_weight if embedder else 1
    languages = cut.languages()
    asked = named.without_name(query.text)
    terms = cut.keywords.terms(asked, query.language, languages) or cut.keywords.terms(
        query.text, query.language, languages
    )
    context = single_terms(cut.keywords.terms(query.context, query.language, languages))
    vector = _query_vector(embedder.embed, query.in_full) if embedder else None

    pool: set[int] = set()
    for scope in scopes:
        if keyword_weight > 0:
            pool.update(cut.keywords.search([*single_terms(terms), *context], _POOL, scope))
        if vector is not None:
            pool.update(cut.nearest(vector, _POOL, scope))
    if not pool:
        return {}
    identities = sorted(pool)

    def bm25(phrases: Sequence[str]) -> NDArray[np.float64]:
        found = cut.keywords.search(phrases, len(pool), among=pool)
        return np.array([found.get(identity, 0.0) for identity in identities])

    by_keyword = (
        bm25(single_terms(terms))
        + WEIGHTS.neighbour_pairs * bm25(neighbour_pairs(terms))
        + WEIGHTS.context * bm25(context)
    )
    by_keyword /= by_keyword.max() or 1
    by_meaning = by_keyword.copy()  # It stands in for vectors that are still pending.
    if vector is not None and (vectors := cut.vectors(identities)):
        cosines = np.stack(list(vectors.values())) @ vector
        by_meaning[np.searchsorted(identities, list(vectors))] = (cosines - cosines.min() + 1e-6) / (
            np.ptp(cosines) + 1e-6
        )
    if embedder and query.by_meaning:
        keyword_weight /= 2
    if embedder and query.language not in languages:
        keyword_weight /= 3  # Across languages only names and numbers can match.
    return dict(
        zip(identities, (keyword_weight * by_keyword + (1 - keyword_weight) * by_meaning).tolist(), strict=True)
    )


@lru_cache(maxsize=2048)
def _query_vector(embed: Callable[..., NDArray[np.float32]], text: str) -> NDArray[np.float32]:
    return embed([text], "query")[0]
