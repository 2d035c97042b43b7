"""Mends a question's typos and missing diacritics, which keyword search forgives but the encoders do not.

A word that the dictionary knows keeps its letters, so a question about something else stays one.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property

from citewell.engine.library.library import Library
from citewell.engine.library.types import Query
from citewell.engine.text.folding import fold
from citewell.engine.text.language import stem, stop_words

_WORD = re.compile(r"\b[^\W\d_]+\b")
_QUOTED_OR_WORD = re.compile(r"\"[^\"]*\"|(?<![\w'’./@])([^\W\d_]{2,})(?![\w/@]|['’]t\b|\.\w)")
_PASSAGES = 20
_SHORTEST_MENDED = 5
_SHORTEST_GUESSED = 6  # With no passage to bear it out. Jargon such as "capex" is often short.
_COMMON = 2e-6  # A word's share of the dictionary's corpus.
_ENDING = 2


class _Dictionary:
    def __init__(self, language: str) -> None:
        from spellchecker import SpellChecker

        self._checker = SpellChecker(language, distance=1)
        self.share: Callable[[str], float] = self._checker.word_usage_frequency

    def __contains__(self, word: str) -> bool:
        return word in self._checker

    @cached_property
    def accented(self) -> Mapping[str, str]:
        """The commonest spelling of each word that has diacritics, by its bare form."""
        return {fold(word): word for word in sorted((w for w in self._checker if not w.isascii()), key=self.share)}

    def near(self, word: str) -> set[str]:
        return self._checker.candidates(word) or set()


@cache
def dictionary(language: str) -> _Dictionary | None:
    from spellchecker import SpellChecker

    return _Dictionary(language) if language in SpellChecker.languages() else None


def respelt(question: str, language: str, library: Library) -> str:
    """Text in "straight quotes", abbreviations, and languages with no dictionary stay as typed."""
    if (known := dictionary(language)) is None:
        return question
    speller = _Speller(Query(question, language), known, library)
    return _QUOTED_OR_WORD.sub(lambda found: speller.mended(found[1]) if found[1] else found[0], question)


class _Speller:
    def __init__(self, query: Query, known: _Dictionary, library: Library) -> None:
        self._query, self._known, self._library = query, known, library
        # Typed bare, one form of a word can pass for another: "gada" for "gadā".
        self._may_be_bare = query.language != "en" and not any(
            letter.isalpha() and not letter.isascii() for letter in query.text
        )

    def mended(self, typed: str) -> str:
        word = typed.lower()
        is_known = word in self._known or f"{word[:-1]}'{word[-1]}" in self._known
        if typed[1:] != word[1:] or (is_known and not self._may_be_bare) or word in self._nearby:
            return typed
        meant = self._with_diacritics(word)
        if not meant and not is_known:
            meant = self._without_slip(word, is_name=typed != word and not self._query.text.startswith(typed))
        if not meant:
            return typed
        return meant if typed == word else meant.capitalize()

    @cached_property
    def _nearby(self) -> Mapping[str, int]:
        """The words of the passages that share most with the question, each with its best passage's rank."""
        texts = list(enumerate(self._library.texts_with_keywords(self._query, _PASSAGES)))
        return {word: rank for rank, text in reversed(texts) for word in _WORD.findall(text.lower())}

    def _with_diacritics(self, word: str) -> str | None:
        accented = [other for other in self._nearby if not other.isascii()]
        if same := self._likeliest([other for other in accented if fold(other) == word]):
            return same
        if not self._may_be_bare:
            return None
        if (listed := self._known.accented.get(word)) and self._known.share(listed) > self._known.share(word):
            return listed
        root, ending = word[:-_ENDING], word[-_ENDING:]
        inflected = [other[: len(root)] for other in accented if fold(other).startswith(root)]
        marked = [each for each in inflected if len(each) >= _SHORTEST_MENDED and not each.isascii()]
        return marked[0] + ending if marked else None

    def _without_slip(self, word: str, is_name: bool) -> str | None:
        if len(word) < _SHORTEST_MENDED - 1:
            return None
        guesses = self._one_slip_from(word, self._known.near(word))
        grammatical = [guess for guess in guesses if fold(guess) in stop_words(self._query.language)]
        guesses = [guess for guess in guesses if len(guess) >= _SHORTEST_MENDED and self._known.share(guess) >= _COMMON]
        in_passages = [other for other in self._one_slip_from(word, self._nearby) if len(other) >= _SHORTEST_MENDED]
        meant = self._likeliest(in_passages if is_name else in_passages + grammatical)
        meant = meant or self._likeliest([guess for guess in guesses if self._is_indexed(guess)])
        if self._is_indexed(word):
            # No dictionary lists every inflection.
            another_ending = meant and meant.startswith(word[:-_ENDING])
            return None if another_ending and self._query.language != "en" else meant
        meant = meant or self._with_root_mended(word)
        if meant or is_name or len(word) < _SHORTEST_GUESSED:
            return meant
        return self._likeliest(guesses)

    def _with_root_mended(self, word: str) -> str | None:
        """For an inflection that neither the passages nor the dictionary hold."""
        for root in (word[:-_ENDING], word[: -_ENDING - 1]) if self._query.language != "en" else ():
            starts = [other[: len(root) + extra] for other in self._nearby for extra in (0, 1, -1)]
            near = [start for start in self._one_slip_from(root, starts) if start[-1:] == root[-1:]]
            if near and len(root) >= _SHORTEST_MENDED:
                return near[0] + word[len(root) :]
        return None

    def _is_indexed(self, word: str) -> bool:
        return self._library.has_term(stem(fold(word), self._query.language))

    def _likeliest(self, candidates: Sequence[str]) -> str | None:
        return min(
            candidates, key=lambda word: (self._nearby.get(word, 0), -self._known.share(word), word), default=None
        )

    def _one_slip_from(self, word: str, others: Iterable[str]) -> list[str]:
        """People seldom miss a word's first letter."""
        from rapidfuzz.distance import OSA

        def is_near(other: str) -> bool:
            return other[:1] == word[:1] and OSA.distance(word, other, score_cutoff=1) <= 1

        return [other for other in others if is_near(fold(other) if self._may_be_bare else other)]
