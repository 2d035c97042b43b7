"""From a question to the passages that may answer it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from citewell.engine.evidence.spelling import respelt
from citewell.engine.evidence.types import Search, Turn
from citewell.engine.library.library import Library
from citewell.engine.library.types import Hit, Query
from citewell.engine.text.language import detect_language

RETRIEVED = 10
_CLEAR_MATCH = 2.0
"""The reranker's logit above which a question needs no help from the conversation."""
_EARLIER_ANSWER = 100
"""Characters."""
_ACRONYM = re.compile(r"\b[A-Z]{2,6}\b")

Only = Sequence[Path | str]


def language_of(question: str, library: Library, history: Sequence[Turn] = ()) -> str:
    """A conversation keeps its language, unless a question is plainly in another."""
    so_far = detect_language(" ".join(turn.question for turn in history[-2:]), library.language())
    says_too_little = history and question.isascii() and len(question.split()) < 3
    return so_far if says_too_little else detect_language(question, so_far)


def find_passages(question: str, library: Library, history: Sequence[Turn] = (), only: Only = ()) -> list[Hit]:
    return list(search_as_typed(question, library, history, only).hits)


def search_as_typed(question: str, library: Library, history: Sequence[Turn] = (), only: Only = ()) -> Search:
    """For callers that have no plan."""
    language = language_of(question, library, history)
    return search_for(Query(respelt(question, language, library), language), library, history, only)


def search_for(query: Query, library: Library, history: Sequence[Turn] = (), only: Only = ()) -> Search:
    """With `history`, a question that finds little alone is searched together with the turns before it."""
    search = _search(query, library, only)
    if history and not (search.hits and _CLEAR_MATCH < search.relevance < float("inf")):
        earlier = [*(turn.question for turn in (history[0], *history[-2:])), history[-1].answer[:_EARLIER_ANSWER]]
        return _search(replace(query, context=" ".join(dict.fromkeys(filter(None, earlier)))), library, only)
    return search


def also_for(wording: str, search: Search, library: Library) -> Search:
    """With the passages first that the question and another wording of it find together, in the same documents."""
    query = replace(search.query, text=f"{search.subject} {wording}", by_meaning=True)
    found = library.search(query, len(search.hits), search.paths)
    return replace(search, hits=_in_turns([*found, *search.hits]))


def _search(query: Query, library: Library, only: Only) -> Search:
    top, named = max(RETRIEVED, 2 * library.settings.passages_kept), library.named(query, only)
    query = replace(query, text=_spelt_out(query, library))
    subject, cards = named.without_name(query.text), library.cards(only)
    if not named.firm and len(cards) > 1:
        return Search(query, tuple(library.search(query, top, only)), tuple(map(str, only)), query.text)
    paths = tuple(card.path for card in cards if card.id in named.documents)
    # Another party's document is no evidence, unless it too speaks of all that was named.
    holders = [found for word in named.words if (found := library.documents_with(word, query.language))]
    related = [card.path for card in cards if holders and all(card.id in each for each in holders)]
    hits = library.search(query, top, [*paths, *related])
    # Names pull a search to the first page, where they stand. Without them, it finds the subject.
    without_names = library.search(replace(query, text=subject), top, paths) if subject != query.text else []
    return Search(query, _in_turns(without_names, hits), paths, subject)


def _spelt_out(query: Query, library: Library) -> str:
    """With the meaning of each acronym that the documents define, as in "Service Quality Audit (SQA)"."""

    def with_meaning(acronym: re.Match[str]) -> str:
        initials = r"[ -](?:\w{1,3} )?".join(rf"{letter}\w+" for letter in acronym[0])
        definition = re.compile(rf"((?i:{initials})) \(\W?{acronym[0]}\W?\)|\b{acronym[0]} \(((?i:{initials}))\)")
        texts = library.texts_with_keywords(Query(acronym[0], query.language), RETRIEVED)
        meaning = next((found[1] or found[2] for text in texts if (found := definition.search(text))), "")
        return f"{acronym[0]} ({meaning})" if meaning and meaning.lower() not in query.text.lower() else acronym[0]

    return _ACRONYM.sub(with_meaning, query.text)


def _in_turns(*rankings: Iterable[Hit]) -> tuple[Hit, ...]:
    """The first of each, then the second of each, and so on. Scores of different searches cannot be compared."""
    merged: dict[tuple[object, ...], Hit] = {}
    for hit in (hit for rank in zip_longest(*rankings) for hit in rank if hit):
        merged.setdefault((hit.document_id, hit.passage, hit.page), hit)
    return tuple(merged.values())
