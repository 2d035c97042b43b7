"""Finds the documents that may answer a question differently from the best one: its editions, and its look-alikes."""

import re
from itertools import pairwise

from citewell.engine.evidence.types import Search
from citewell.engine.library.cards import Card
from citewell.engine.library.library import Library
from citewell.engine.library.types import Hit
from citewell.engine.text.language import words

_SHARED_WORDING = 0.35
"""The share of its pairs of neighbouring words that an edition has in common with another."""
_TWIN = 0.7
"""The share of their words that two passages have in common if they are one clause in two documents."""
_AS_GOOD = 0.1
"""A passage that scores within this of the best fits the question as well."""
_SAMPLED_PAGES = 10


def editions_of(card: Card, among: list[Card], library: Library) -> list[Card]:
    """The latest first, with the document itself. They share a name and much of their text, and differ in date."""
    dated = [other for other in among if other.series == card.series and other.edition not in ((), card.edition)]
    if not card.edition or not dated:
        return [card]

    def wording(of: Card) -> set[tuple[str, str]]:
        return set(pairwise(words(" ".join(page.text for page in library.document(of.id).pages[:_SAMPLED_PAGES]))))

    own = wording(card)
    alike = [other for other in dated if len(own & wording(other)) >= _SHARED_WORDING * len(own)]
    return sorted([card, *alike], key=lambda each: each.edition, reverse=True)


def look_alikes(search: Search, among: list[Card]) -> list[Card]:
    """The best passage's document, and those that have the same clause with other figures."""
    best, cards = search.hits[0], {card.id: card for card in among}
    twins = (hit for hit in search.hits if hit.score >= best.score - _AS_GOOD and _are_twins(best, hit))
    return [cards[each] for each in dict.fromkeys(hit.document_id for hit in (best, *twins)) if each in cards]


def _are_twins(one: Hit, other: Hit) -> bool:
    first, second = (set(re.findall(r"[^\W\d]+", hit.text)) for hit in (one, other))
    differ = re.findall(r"\d+", one.text) != re.findall(r"\d+", other.text)
    return differ and len(first & second) > _TWIN * len(first | second)
