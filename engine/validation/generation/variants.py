"""The same question as people really type it; the same answer is expected."""

import random
import re
import unicodedata
from collections.abc import Iterator

from citewell.engine.validation.generation.workshop import Workshop, language_of, variant
from citewell.engine.validation.types import TestCase

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_WORDS_PER_TYPO = 6


def typos(workshop: Workshop, wanted: int) -> Iterator[TestCase]:
    for parent in workshop.parents("typos"):
        question = with_typos(parent.question, workshop.random("typos", parent.question))
        if question != parent.question:
            yield variant(parent, question=question)


def no_diacritics(workshop: Workshop, wanted: int) -> Iterator[TestCase]:
    for parent in workshop.parents("no_diacritics"):
        bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", parent.question))
        if bare != unicodedata.normalize("NFD", parent.question):
            yield variant(parent, question=unicodedata.normalize("NFC", bare))


def preamble(workshop: Workshop, wanted: int) -> Iterator[TestCase]:
    for turn, parent in enumerate(workshop.parents("preamble")):
        if opening := workshop.phrase("preambles", language_of(parent), turn):
            yield variant(parent, question=f"{opening} {parent.question}")


def with_typos(text: str, chance: random.Random) -> str:
    """One slip in every six words. Numbers and short words stay, since a slip there asks something else."""
    long_words = [word for word in re.finditer(r"\b[^\W\d_]{5,}\b", text) if not word[0].isupper()]
    count = min(len(long_words), max(1, round(len(text.split()) / _WORDS_PER_TYPO)))
    for word in sorted(chance.sample(long_words, count), key=lambda word: -word.start()):
        text = text[: word.start()] + _slipped(word[0], chance) + text[word.end() :]
    return text


def _slipped(word: str, chance: random.Random) -> str:
    place = chance.randrange(1, len(word) - 1)
    before, letter, after = word[:place], word[place], word[place + 1 :]
    slips = [before + after, before + letter * 2 + after, before + after[0] + letter + after[1:]]
    for row in _KEY_ROWS:
        if letter in row:
            slips.append(before + row[row.index(letter) - 1 if letter != row[0] else 1] + after)
    return chance.choice([slip for slip in slips if slip != word])
