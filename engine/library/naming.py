"""Which documents a question names, going by their cards: by file, title, party or edition."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache

from citewell.engine.library.cards import Card, capitalised, name_parts, telling_parts
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_words, stem, words
from citewell.engine.text.numbers import years_in
from citewell.engine.text.wording import NEVER, listed

Holders = Callable[[str], Collection[int]]
"""Gives the documents whose text holds a word."""

_MOST_HOLDERS = 0.25
"""The share of the documents that a party's name may stand in and still single one out."""


@dataclass(frozen=True)
class Named:
    documents: frozenset[int] = frozenset()
    firm: bool = False
    """Named by a proper name, an edition or a file, rather than by an ordinary word."""
    words: frozenset[str] = frozenset()
    """The question's words that did the naming."""

    def without_name(self, question: str) -> str:
        """Within a document, its own name says nothing about which page is meant."""
        marked = " ".join("\0" if self.words.intersection(words(piece)) else piece for piece in question.split())
        # A short word between two names, such as "and", goes with them.
        kept = " ".join(re.sub(r"\0(?: (?:\S{1,3} )?\0)*", "", marked).split())
        return kept if content_words(kept) else question


def named_in(question: str, language: str, cards: Sequence[Card], holders: Holders = lambda word: ()) -> Named:
    if cited := [card for card in cards if fold(card.file) in fold(question)]:
        return Named(_ids(cited), True, frozenset(word for card in cited for word in words(card.file)))
    asked, proper, holders = content_words(question, language), capitalised(question), cache(holders)
    in_name = {card: _words_in_name(card.name, asked, proper, language) for card in cards}
    in_card = {card: in_name[card] | (card.parties & proper & set(asked)) for card in cards}
    generic = listed("asking.generic_names")
    if len(cards) == 1:
        named = in_card[cards[0]] & proper if in_name[cards[0]] & proper - generic else set()
        return Named(_ids(cards), False, frozenset(named - generic))

    def is_rare(word: str) -> bool:
        return len(holders(word)) <= max(1, _MOST_HOLDERS * len(cards))

    matches = {card: (in_name[card] | set(filter(is_rare, in_card[card]))) - generic for card in cards}
    spread = Counter(word for matched in matches.values() for word in matched)
    telling = {word for word, count in spread.items() if count < len(cards)}
    chosen: list[Card] = []
    # The best match takes its words with it, so a party that two contracts share does not bring in the second.
    while left := telling.difference(*(matches[card] for card in chosen)):
        fit = {card: sum((1 + (w in proper)) / spread[w] for w in matches[card] & left) for card in cards}
        best = [card for card in cards if fit[card] == max(fit.values())]
        is_firm = any(matches[card] & left & proper or _is_whole_name(card, in_name[card] & left) for card in best)
        if not is_firm and not chosen:
            return Named(_ids(_of_edition(best, question) or best))
        if not is_firm or (
            chosen
            and not any(
                is_rare(w) or len(in_name[c]) == len(telling_parts(c.name)) for c in best for w in in_name[c] & left
            )
        ):
            break
        chosen += best
    if not chosen:
        # An edition picks among the editions of one document. Among unrelated ones, a year only breaks a tie.
        series = Counter(card.series for card in cards)
        editions = _of_edition([card for card in cards if series[card.series] > 1], question)
        return Named(_ids(editions or _of_edition(cards, question)), bool(editions))
    naming = {word for card in chosen for word in in_card[card] if word in proper or word in matches[card]}
    series_of = {card.series: [each for each in chosen if each.series == card.series] for card in chosen}
    meant = [card for alike in series_of.values() for card in _of_edition(alike, question) or alike]
    return Named(_ids(meant), True, frozenset(naming - generic))


def _ids(cards: Collection[Card]) -> frozenset[int]:
    return frozenset(card.id for card in cards)


def _is_whole_name(card: Card, said: set[str]) -> bool:
    """Typed without capitals, two words of a longer file name still name it. "Steam engine" is only a subject."""
    return len(said) > 1 and len(telling_parts(card.name)) > 2


def _of_edition(cards: Sequence[Card], question: str) -> list[Card]:
    """Those whose file name has a year or a version that the question gives."""
    years, versions = set(years_in(question)), set(re.findall(r"\d+\.\d+|(?<=\bv)\d+", question.lower()))
    dated = [card for card in cards if years.intersection(years_in(card.name))]
    return dated or [card for card in cards if ".".join(map(str, card.edition[1:])) in versions]


def _initials(name: str) -> re.Pattern[str]:
    """How the words that open a name are shortened: IBM, JnJ, BofA."""
    letters = [part[0] for part in telling_parts(re.split(r"\d", name)[0])]
    return re.compile("(?:n|of)?".join(letters) if len(letters) > 1 else NEVER)


def _words_in_name(name: str, asked: list[str], proper: frozenset[str], language: str) -> set[str]:
    """The question's words that stand in a document's name, even if misspelt or written apart."""
    from rapidfuzz.distance import OSA

    parts = {*name_parts(name), *(fold(part) for part in re.findall(r"[^\W\d_]{3,}", name))}
    roots = {stem(part, language) for part in parts}
    matched = {word for word in asked if stem(word, language) in roots or (word in proper and word in words(name))}
    matched.update(filter(_initials(name).fullmatch, proper.intersection(asked)))
    for word, following in zip(asked, [*asked[1:], ""], strict=False):
        if following and word + following in parts:
            matched |= {word, following}
        elif word in proper and len(word) > 5 and any(OSA.distance(word, part) == 1 for part in parts):
            matched.add(word)
    return {word for word in matched if word.isalpha()}
