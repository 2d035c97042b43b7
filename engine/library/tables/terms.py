"""Reads a question word by word against one table: the values, columns and dates that it names, and what is left."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rapidfuzz.distance import Prefix
from sqlglot import exp

from citewell.engine.library.tables.intent import Intent, bare
from citewell.engine.library.tables.matching import named_in, values_of
from citewell.engine.library.tables.periods import parts_of_year, without_parts_of_year
from citewell.engine.library.tables.types import Column
from citewell.engine.text.folding import fold
from citewell.engine.text.language import stem, stems, words
from citewell.engine.text.lexicon import look_up
from citewell.engine.text.numbers import read_number, years_in
from citewell.engine.text.wording import entries, pattern

_LONGEST_ENDING = 4
_BOUNDS: dict[str, type[exp.Binary]] = {"over": exp.GT, "under": exp.LT, "at_least": exp.GTE, "at_most": exp.LTE}
_NUMBER = r"\d{1,3}(?:[ ,.]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)?"


@dataclass
class Terms:
    conditions: list[exp.Expr] = field(default_factory=list)
    """On the values that it names."""
    columns: list[Column] = field(default_factory=list)
    """Named by their headers, in the question's order."""
    bound: tuple[type[exp.Binary], float] | None = None
    years: list[int] = field(default_factory=list)
    months: list[int] = field(default_factory=list)
    days: list[int] = field(default_factory=list)
    cues: set[str] = field(default_factory=set)
    """Of those in each language's tables.toml, "subject" for a word of the table's name, and "part" for a quarter."""
    unread: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Phrase:
    words: tuple[str, ...]
    column: Column
    value: str | None = None
    """None for the header."""


def terms_of(intent: Intent) -> Terms:
    return _Reader(intent).read()


class _Reader:
    def __init__(self, intent: Intent) -> None:
        self._terms, self._language, self._phrases = Terms(), intent.language, [*dict.fromkeys(_phrases(intent))]
        self._subject = stems(f"{Path(intent.table.file).stem.replace('_', ' ')} {intent.table.title}", intent.language)
        self._lead_in, _, self._question = intent.question.rpartition(": ")
        # A capital marks a name or a code: the "A" of a grade is no article.
        later_words = re.findall(r"(?<=\s)[^\W\d_]+", self._question)
        self._capitalised = {fold(word) for word in later_words if word[0].isupper()}
        self._left: list[str] = []
        self._is_negated, self._previous = False, ""

    def read(self) -> Terms:
        terms, language, question = self._terms, self._language, self._question
        lead_in = (word for word in words(self._lead_in) if cue_of(word, language) != "filler")
        terms.unread += [word for word in lead_in if stem(word, language) not in self._subject]
        terms.cues.update("part" for _ in parts_of_year(question, language))
        self._left = words(_without_bound(without_parts_of_year(question, language), terms, language))
        while self._left:
            word, found = self._left[0], _longest(self._left, self._phrases, language)
            length = len(found[0].words) if found else 1
            month = self._month(word) if length == 1 else 0
            del self._left[:length]
            if len(found) + bool(month) > 1 or (self._is_negated and (month or years_in(word) or terms.bound)):
                terms.unread.append(word)
            elif found:
                self._take_phrase(found[0], word)
            else:
                self._take_word(word)
            self._previous = word
        terms.unread += ["not"] * self._is_negated + re.findall(r"[%<>=+]|\? ", question)
        return terms

    def _take_phrase(self, phrase: _Phrase, word: str) -> None:
        terms, column, following = self._terms, exp.column(phrase.column.name), "".join(self._left[:1])
        if phrase.value is not None:
            others = column.neq(phrase.value).or_(column.is_(exp.null()))
            terms.conditions.append(others if self._is_negated else column.eq(phrase.value))
            self._is_negated = False
            return
        terms.columns.append(phrase.column)
        terms.cues |= {cue_of(word, self._language)} & {"spending", "traded"}  # "Invoiced" is a form of "Invoice" too.
        if phrase.column.kind == "number" and following.isdecimal() and not years_in(following):
            terms.conditions.append(column.eq(int(self._left.pop(0))))

    def _take_word(self, word: str) -> None:
        terms, cue = self._terms, cue_of(word, self._language)
        if month := self._month(word):
            terms.months.append(month)
        elif word.isdecimal() and years_in(word):
            terms.years.append(int(word))
        elif word.isdecimal() and any(map(self._month, [self._previous, *self._left[:1]])):
            terms.days.append(int(word))
        elif cue and word not in self._capitalised:
            self._is_negated ^= cue == "negation"
            terms.cues.add(cue)
        elif stem(word, self._language) in self._subject:
            terms.cues.add("subject")
        else:
            terms.unread.append(word)

    def _month(self, word: str) -> int:
        return int(look_up(word, "months", self._language) or 0)


def cue_of(word: str, language: str) -> str:
    names = entries("tables.cues").get(language, ())
    return next((name for name in names if pattern(f"tables.cues.{name}", language).fullmatch(word)), "")


def _without_bound(question: str, terms: Terms, language: str) -> str:
    for name, kind in _BOUNDS.items():
        found = re.search(rf"\b{pattern(f'tables.bounds.{name}', language).pattern} ({_NUMBER})\b", fold(question))
        if found and not years_in(found[1]) and (number := read_number(found[1], language)):
            terms.bound = kind, number.value
            return fold(question).replace(found[0], " ", 1)
    return question


def _phrases(intent: Intent) -> Iterator[_Phrase]:
    for column in intent.table.columns:
        header = tuple(words(bare(column.header)))
        yield _Phrase(header, column)
        # "Started" names "Start date", and "school" names "School name".
        yield _Phrase(tuple(word for word in header if cue_of(word, intent.language) not in ("date", "name")), column)
        if column.kind == "text":
            values = named_in(intent.question, values_of(intent.tables, intent.table, column), intent.language)
            yield from (_Phrase(tuple(words(value)), column, value) for value in values)


def _longest(left: list[str], phrases: list[_Phrase], language: str) -> list[_Phrase]:
    """Those that open what is left. One that is spelt the same beats one that is inflected."""
    fitting = defaultdict(list)
    for phrase in phrases:
        opening = tuple(left[: len(phrase.words)])
        pairs = zip(opening, phrase.words, strict=True)
        if 0 < len(opening) == len(phrase.words) and all(_is_form_of(*pair, language) for pair in pairs):
            fitting[len(opening), opening == phrase.words].append(phrase)
    return fitting[max(fitting)] if fitting else []


def _is_form_of(word: str, other: str, language: str) -> bool:
    """A stem alone may be cut too short to tell electricity from electronics."""
    return stem(word, language) == stem(other, language) and Prefix.distance(word, other) <= _LONGEST_ENDING
