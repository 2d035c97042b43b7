"""The number and the title that open a clause: "6.2 Renewal. This agreement renews…"."""

import re
from itertools import pairwise
from typing import NamedTuple

from citewell.engine.text.wording import listed, pattern

_NUMBER = re.compile(
    rf"(?:(?P<word>(?i:{pattern('documents.clause_words').pattern})) ?(?:(?P<roman>[IVX]+)|(?=\d))|(?=\d\d?\b))"
    r"(?(roman)|(?P<digits>\d{1,3}(?:\.\d{1,2}){0,4}))(?P<stop>\.(?!\d)|[):]|(?= |$))"
    rf"(?: (?P<word_after>(?i:{pattern('documents.clause_words_after').pattern}))\b\.?)?(?: ?[-–—:] )? ?"
)
_TITLE = re.compile(r"[^\W\d_](?:[^.:\"“„]|\.(?! |$)){1,110}?(?=[.:](?: |$)|$)")
_MOST_WORDS, _MOST_PLAIN_WORDS = 14, 4
_SKIPPED = 3
"""How many numbers an author, or a redaction, may leave out."""


class Clause(NamedTuple):
    number: tuple[int, ...]
    form: str
    """The word and the stop that go with the number, in which a nested list differs from the clauses around it."""
    label: str
    """The number as printed, with the title if there is one."""
    title: str = ""
    capitalised: bool = False
    """The title is written as titles are in English, so it is hardly a short sentence."""
    is_whole: bool = False
    """Nothing follows the label."""

    @property
    def is_bare(self) -> bool:
        """One number with no stop, which may as well begin an address or a date."""
        return not self.form and len(self.number) == 1

    def lies_in(self, other: "Clause") -> bool:
        return len(other.number) < len(self.number) and self.number[: len(other.number)] == other.number

    def steps_from(self, other: "Clause") -> int | None:
        """How far after the other it comes in one sequence, if it does."""
        step = self.number[-1] - other.number[-1]
        alike = len(self.number) > 1 or self.form.rstrip(".:") == other.form.rstrip(".:")
        return step if alike and self.number[:-1] == other.number[:-1] and 0 <= step <= _SKIPPED else None


def clause_at(text: str) -> Clause | None:
    """The clause that the text opens, if it starts with a number such as "4.", "4.2", "Article IV" or "4. pants"."""
    if not (found := _NUMBER.match(text)):
        return None
    number = tuple(map(int, found["digits"].split("."))) if found["digits"] else (roman_value(found["roman"]),)
    number = number[:-1] if number[1:] and not number[-1] else number  # "2.0" is clause 2.
    form, rest = (found["word"] or found["word_after"] or "").lower() + found["stop"], text[found.end() :]
    title = _TITLE.match(rest)
    words = re.findall(r"[^\W\d_][\w'’]*", title[0]) if title else []
    if not title or not words[0][0].isupper() or len(words) > _MOST_WORDS:
        return Clause(number, form, found[0].strip(), is_whole=not rest)
    capitalised = not any(word.islower() and word not in listed("documents.small_words") for word in words)
    is_whole = not rest[title.end() :].strip(".: ")
    if not capitalised and len(words) > _MOST_PLAIN_WORDS and rest != title[0]:
        return Clause(number, form, found[0].strip())
    return Clause(number, form, found[0] + title[0], title[0], capitalised, is_whole)


def roman_value(numeral: str) -> int:
    values = [{"i": 1, "v": 5, "x": 10}[letter] for letter in numeral.lower()]
    return sum(-value if value < following else value for value, following in pairwise([*values, 0]))
