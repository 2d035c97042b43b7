"""The few sentences of a search's passages that bear most on its question."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from citewell.engine.documents.types import Sentence
from citewell.engine.evidence.claims import list_opening
from citewell.engine.evidence.excerpts import excerpt_of, readable, reading_cost
from citewell.engine.evidence.searching import Only, search_as_typed
from citewell.engine.evidence.types import Evidence, Search, Turn
from citewell.engine.library.library import Library
from citewell.engine.library.reranking import relevance
from citewell.engine.library.types import Hit
from citewell.engine.text.language import content_stems
from citewell.engine.text.sentences import leans_on_previous

_SIZE = 700
"""Characters."""
_SCORED_SENTENCES = 14
_CAPTION_LENGTH = 120
_SCORE_RANGE = 7.0  # Sentences this far below the best only distract a small model.


@dataclass
class _Candidate:
    hit: int
    position: int
    sentence: Sentence
    overlap: float
    text: str
    """As the model is shown it."""
    caption: str | None
    """What stands over a table's rows; None for prose."""
    document_id: int
    opening: str
    """The sentence that opens its list, if it is an item."""
    score: float = 0.0
    relevance: float = 0.0

    def shares_caption(self, other: "_Candidate | None") -> bool:
        return other is not None and (self.document_id, self.caption) == (other.document_id, other.caption)


def gather_evidence(question: str, library: Library, history: Sequence[Turn] = (), only: Only = ()) -> Evidence:
    return best_sentences(search_as_typed(question, library, history, only), library)


def best_sentences(search: Search, library: Library) -> Evidence:
    kept = list({id(hit.passage): hit for hit in search.hits}.values())[: library.settings.passages_kept]
    candidates = _scored_sentences(search, kept, library)
    excerpts = []
    previous = None
    for chosen in sorted(_select(candidates), key=lambda c: (c.hit, c.position)):
        captioned = chosen.caption and not chosen.shares_caption(previous)
        text = f"{chosen.caption}:\n{chosen.text}" if captioned else chosen.text
        excerpt = excerpt_of(text, chosen.sentence, kept[chosen.hit].passage, chosen.document_id, library)
        excerpts.append(replace(excerpt, score=chosen.score, relevance=chosen.relevance))
        previous = chosen
    return Evidence(search, tuple(excerpts))


def _scored_sentences(search: Search, hits: Sequence[Hit], library: Library) -> list[_Candidate]:
    query, question = search.query, f"{search.query.context} {search.subject}".strip()
    asked = set(content_stems(question, query.language))
    unique: dict[str, _Candidate] = {}
    for number, hit in enumerate(hits):
        caption = " ".join(hit.passage.headings[-2:])[-_CAPTION_LENGTH:] if hit.passage.kind == "table" else None
        lines = [sentence.text for sentence in hit.passage.sentences]
        for position, sentence in enumerate(hit.passage.sentences):
            if not (text := readable(sentence.text)):
                continue
            overlap = len(asked.intersection(content_stems(text, query.language))) / max(len(asked), 1)
            opens_at = list_opening(lines, position) if caption is None else None
            opening = "" if opens_at is None else lines[opens_at]
            candidate = _Candidate(number, position, sentence, overlap, text, caption, hit.document_id, opening)
            unique.setdefault(sentence.text, candidate)
    candidates = sorted(unique.values(), key=lambda c: -(c.overlap + hits[c.hit].score))
    scored = candidates[:_SCORED_SENTENCES]
    texts = [candidate.text for candidate in scored]
    if reranker := library.reranker_for(query.language, [hit.text for hit in hits]):
        logits = relevance(reranker, question, texts)
    else:
        logits = [12 * candidate.overlap - 6 for candidate in scored]
    for candidate, logit in zip(scored, logits, strict=True):
        candidate.relevance = logit
        candidate.score = logit + 4 * candidate.overlap + 10 * (hits[candidate.hit].score - hits[0].score)
    for candidate in candidates[len(scored) :]:
        candidate.score = min(c.score for c in scored) - 1
    return candidates


def _select(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    by_place = {(candidate.hit, candidate.position): candidate for candidate in candidates}
    by_text = {candidate.sentence.text: candidate for candidate in candidates}
    chosen: list[_Candidate] = []
    used = 0

    def take(candidate: _Candidate | None) -> bool:
        nonlocal used
        if candidate is None or candidate in chosen:
            return False
        cost = reading_cost(candidate.text)
        if candidate.caption and not any(map(candidate.shares_caption, chosen)):
            cost += len(candidate.caption)
        taken, opening = [candidate], by_text.get(candidate.opening)
        if opening and opening not in (candidate, *chosen):
            taken.append(opening)
            cost += len(opening.text)
        if chosen and used + cost > _SIZE:
            return False
        chosen.extend(taken)
        used += cost
        return True

    for candidate in sorted(candidates, key=lambda c: -c.score):
        if chosen and candidate.score < chosen[0].score - _SCORE_RANGE:
            break
        if take(candidate) and leans_on_previous(candidate.sentence.text):
            take(by_place.get((candidate.hit, candidate.position - 1)))
    return chosen
