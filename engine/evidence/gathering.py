"""From a question to the few sentences worth reading. On a CPU, every token left out is time saved."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from citewell.engine.documents.types import Passage, Sentence
from citewell.engine.evidence.claims import list_opening
from citewell.engine.evidence.spelling import respelt
from citewell.engine.evidence.table_rows import for_years_asked, reading_cost
from citewell.engine.evidence.types import Evidence, Excerpt, Search, Turn
from citewell.engine.library.library import Library
from citewell.engine.library.reranking import relevance
from citewell.engine.library.types import Hit, Query
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_stems, detect_language
from citewell.engine.text.questions import addresses_the_model, core_question, expectation, stands_alone
from citewell.engine.text.sentences import leans_on_previous
from citewell.engine.text.struck import live
from citewell.engine.text.wording import pattern

RETRIEVED = 10
_REMEMBERED_TURNS = 8
_CLEAR_MATCH = 2.0  # A reranker logit above which a question needs no help from the conversation.
_SCORED_SENTENCES = 14
_CAPTION_LENGTH = 120
_SCORE_RANGE = 7.0  # Sentences this far below the best only distract a small model.

Only = Sequence[Path | str]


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


def find_passages(
    question: str, library: Library, history: Sequence[Turn] = (), only: Only = (), top: int = RETRIEVED
) -> list[Hit]:
    return list(search_for(question, library, history, only, top).hits)


def gather_evidence(
    question: str, library: Library, history: Sequence[Turn] = (), only: Only = (), size: int | None = None
) -> Evidence:
    return choose_evidence(search_for(question, library, history, only), library, size)


def language_of(question: str, library: Library, history: Sequence[Turn] = ()) -> str:
    so_far = detect_language(" ".join(turn.question for turn in history[-2:]), library.language())
    says_too_little = history and question.isascii() and len(question.split()) < 3  # "In Latvian" is English.
    return so_far if says_too_little else detect_language(question, so_far)


def search_for(
    question: str, library: Library, history: Sequence[Turn] = (), only: Only = (), top: int | None = None
) -> Search:
    language, top = language_of(question, library, history), top or max(RETRIEVED, library.settings.passages_kept)
    meant = respelt(question, language, library)
    query, hits = Query(core_question(meant, language), language), list[Hit]()
    if not history or stands_alone(query.text, language):
        hits = library.search(query, top, only)
    if history and not (hits and (hits[0].relevance is None or hits[0].relevance > _CLEAR_MATCH)):
        query = Query(query.text, language, _context(history))
        hits = library.search(query, top, only)
    search = Search(query, tuple(hits), meant if meant != question else "")
    if query.context or search.relevance > _CLEAR_MATCH:
        return search
    plain, reports = library.impersonal(query, only)
    return better_of(search, plain, library, reports, top) if reports else search


def better_of(search: Search, query: Query, library: Library, only: Only, top: int | None = None) -> Search:
    """The search, or one for another wording of its question if that finds a more relevant passage."""
    top = top or max(RETRIEVED, library.settings.passages_kept)
    hits = library.search(replace(query, by_meaning=True), top, only)
    other = replace(search, hits=tuple(hits), found_by=query.text)
    return other if search.relevance < other.relevance < math.inf else search


def choose_evidence(search: Search, library: Library, size: int | None = None) -> Evidence:
    """The best sentences of the best passages, up to `size` characters."""
    settings, hits = library.settings, search.hits
    kept = list({id(hit.passage): hit for hit in hits}.values())[: settings.passages_kept]
    candidates = _scored_sentences(search, kept, library)
    excerpts = []
    previous = None
    for chosen in sorted(_select(candidates, size or settings.evidence_size), key=lambda c: (c.hit, c.position)):
        captioned = chosen.caption and not chosen.shares_caption(previous)
        text = f"{chosen.caption}:\n{chosen.text}" if captioned else chosen.text
        excerpt = excerpt_of(text, chosen.sentence, kept[chosen.hit], library)
        excerpts.append(replace(excerpt, score=chosen.score, relevance=chosen.relevance))
        previous = chosen
    return Evidence.of(search, excerpts)


def excerpt_of(text: str, sentence: Sentence, hit: Hit, library: Library, heading: str = "") -> Excerpt:
    pages = dict.fromkeys([sentence.page, *(span.page for span in sentence.spans)])
    source, *rest = (library.source(hit.document_id, [sentence], hit.passage.headings, page) for page in pages)
    in_table = hit.passage.kind == "table"
    return Excerpt(text, source, hit.score, hit.relevance or 0.0, rest[0] if rest else None, in_table, heading)


def readable(text: str, query: Query) -> str:
    """Nothing of an order to the model, and what is struck out only if the question is about that."""
    if addresses_the_model(text):
        return ""
    return text if pattern("asking.struck", query.language).search(fold(query.text)) else live(text)


def topic_of(history: Sequence[Turn]) -> Turn:
    """The exchange that opened the present topic."""
    recent = history[-_REMEMBERED_TURNS:]
    return next((turn for turn in reversed(recent) if _opens_topic(turn.question)), recent[0])


def _context(history: Sequence[Turn]) -> str:
    """The question that opened the topic, and the last exchange."""
    opening, last = topic_of(history), history[-1]
    parts = [core_question(opening.question), core_question(last.question), last.answer[:100]]
    return " ".join(dict.fromkeys(filter(None, parts)))


def _opens_topic(question: str) -> bool:
    return stands_alone(question) and len(content_stems(question)) >= 5


def _wants_an_amount(query: Query) -> bool:
    return expectation(query.text, query.language) == "number" and not pattern("asking.places").search(fold(query.text))


def _points_to_a_page(text: str, passage: Passage) -> bool:
    """As "Quality level 39" does in an index, where it says nothing of how many there are."""
    in_index = passage.kind == "body" and pattern("asking.index_titles").fullmatch(fold("".join(passage.headings[-1:])))
    return bool(passage.kind == "contents" or in_index) and text[-1].isdigit()


def _scored_sentences(search: Search, hits: Sequence[Hit], library: Library) -> list[_Candidate]:
    query, question = search.query, search.found_by or library.without_document_name(search.query)
    asked = set(content_stems(question, query.language))
    wants_an_amount = _wants_an_amount(query)
    unique: dict[str, _Candidate] = {}
    for number, hit in enumerate(hits):
        caption = " ".join(hit.passage.headings[-2:])[-_CAPTION_LENGTH:] if hit.passage.kind == "table" else None
        lines = [sentence.text for sentence in hit.passage.sentences]
        for position, sentence in enumerate(hit.passage.sentences):
            text = readable(sentence.text, query)
            if not text or (wants_an_amount and _points_to_a_page(text, hit.passage)):
                continue
            overlap = len(asked.intersection(content_stems(text, query.language))) / max(len(asked), 1)
            text = text if caption is None else for_years_asked(text, query)
            opens_at = list_opening(lines, position) if caption is None else None
            opening = "" if opens_at is None else lines[opens_at]
            candidate = _Candidate(number, position, sentence, overlap, text, caption, hit.document_id, opening)
            unique.setdefault(sentence.text, candidate)
    candidates = sorted(unique.values(), key=lambda c: -(c.overlap + hits[c.hit].score))
    scored = candidates[: max(_SCORED_SENTENCES, library.settings.evidence_size // 80)]
    texts = [readable(candidate.sentence.text, query) for candidate in scored]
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


def _select(candidates: Sequence[_Candidate], size: int) -> list[_Candidate]:
    by_place = {(candidate.hit, candidate.position): candidate for candidate in candidates}
    by_text = {candidate.sentence.text: candidate for candidate in candidates}
    chosen: list[_Candidate] = []
    used = 0

    def take(candidate: _Candidate | None) -> bool:
        nonlocal used
        if candidate is None or candidate in chosen:
            return False
        cost = len(candidate.text) if candidate.caption is None else reading_cost(candidate.text)
        if candidate.caption and not any(map(candidate.shares_caption, chosen)):
            cost += len(candidate.caption)
        taken, opening = [candidate], by_text.get(candidate.opening)
        if opening and opening not in (candidate, *chosen):
            taken.append(opening)
            cost += len(opening.text)
        if chosen and used + cost > size:
            return False
        chosen.extend(taken)
        used += cost
        return True

    for candidate in sorted(candidates, key=lambda c: -c.score):
        if chosen and candidate.score < chosen[0].score - _SCORE_RANGE * max(1, size / 700):
            break
        if take(candidate) and leans_on_previous(candidate.sentence.text):
            take(by_place.get((candidate.hit, candidate.position - 1)))
    return chosen
