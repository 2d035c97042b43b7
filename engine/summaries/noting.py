"""Turns the lines that a sweep found into short notes, and merges those that repeat one another."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from citewell.engine.base.prompts import load_prompts
from citewell.engine.evidence.claims import ClaimChecker, unlisted
from citewell.engine.summaries.features import count_words
from citewell.engine.summaries.lines import Line
from citewell.engine.summaries.sweeping import Found, Sweep
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_stems, language_name
from citewell.engine.text.negation import is_negative
from citewell.engine.text.numbers import numbers_in, read_days
from citewell.engine.text.sentences import ends_sentence
from citewell.engine.text.wording import listed

_LONGEST_LABEL, _LONGEST_QUOTE = 6, 45
"""In words."""
_SLACK = 1.3
"""A line that is at most this many times a note's length is its own note."""
_SAME_POINT = 0.7
"""The share of a note's words, rare ones counting more, from which another says the same."""


@dataclass(frozen=True)
class Note:
    text: str
    lines: tuple[Line, ...]
    """Its sources. The first is the one that it was written from."""
    sureness: float
    strayed: bool = False
    """The model's words were not borne out, so these are the line's own."""

    @property
    def key(self) -> str:
        line = self.lines[0]
        return f"page {line.sentences[0].page} line {line.position + 1}" + f" of file {line.document}" * bool(
            line.document
        )


class NoteWriter:
    """Where the model may not write a language, or strays from a line, the line's own words are the note."""

    def __init__(self, sweep: Sweep, length: int, with_headings: bool = False) -> None:
        """`length` is a note's, in words. A line's own words get their heading even without `with_headings`."""
        self._sweep, self._length, self._with_headings = sweep, length, with_headings
        self._notes: dict[Line, Note] = {}

    def notes_on(self, found: Sequence[Found]) -> list[Note]:
        new = [each for each in found if each.line not in self._notes]
        long = [each for each in new if self._needs_shortening(each.line)]
        replies = self._sweep.readers.replies("note", [self._request(each) for each in long])
        written = {each.line: reply for each, reply in zip(long, replies, strict=True)}
        for each in new:
            said = " ".join(unlisted(written.get(each.line, "")).replace("**", "").split())
            is_kept = bool(said) and self._is_borne_out(said, each.line)
            text = said if is_kept else _own_words(each.line)
            if self._with_headings or not (is_kept or each.line.opening):
                text = _under_heading(text, each.line)
            text += "." * (not ends_sentence(text)) + _date_of(each.line)
            self._notes[each.line] = Note(text, (each.line,), each.sureness, bool(said) and not is_kept)
        return [self._notes[each.line] for each in found]

    def merged(self, notes: Sequence[Note]) -> list[Note]:
        """A repeat adds its source to the note that says as much. Of two that say the same, the later one stands."""
        kept: list[Note] = []
        for note in notes:
            for place, other in enumerate(kept):
                if covering := [each for each, rest in ((note, other), (other, note)) if self._covers(each, rest)]:
                    best = max(covering, key=lambda each: each.lines[0].order)
                    lines = tuple(dict.fromkeys([*best.lines, *other.lines, *note.lines]))
                    kept[place] = replace(best, lines=lines, sureness=max(note.sureness, other.sureness))
                    break
            else:
                kept.append(note)
        return kept

    def _needs_shortening(self, line: Line) -> bool:
        room = _SLACK * self._length * (2 if _referent(line) else 1)
        return count_words(_own_words(line)) > room and self._sweep.readers.knows(line.language)

    def _request(self, found: Found) -> tuple[dict[str, str], int]:
        line = found.line
        language = load_prompts("sweep")["note"]["language"].format(language=language_name(line.language))
        # A line that lists things needs room for them all.
        length = self._length + 3 * line.text.count(";")
        values = {"text": _context(line), "sought": found.sought, "words": str(length)}
        return {**values, "language": language * (line.language != "en")}, (
            3 if line.language == "en" else 6
        ) * length + 16

    def _is_borne_out(self, note: str, line: Line) -> bool:
        checker = ClaimChecker([_context(line)], line.language, self._sweep.readers.entailer)
        return checker.check(note).supported

    def _covers(self, note: Note, other: Note) -> bool:
        language = other.lines[0].language
        ours, theirs = (each.text.removesuffix(_date_of(each.lines[0])) for each in (note, other))
        weights = {stem: self._sweep.rarity(stem) for stem in content_stems(theirs, language)}
        held = sum(weights[stem] for stem in weights.keys() & content_stems(ours, language))
        return (
            held >= _SAME_POINT * sum(weights.values())
            and set(numbers_in(theirs, language)) <= set(numbers_in(ours, language))
            and is_negative(ours, language) == is_negative(theirs, language)
        )


def _referent(line: Line) -> str:
    """The line before, where a short one speaks of it, as "Agreed to postpone this discussion" does."""
    is_short = count_words(f"{line.previous} {line.text}") <= _LONGEST_QUOTE and line.previous != line.opening
    points_back = any(
        fold(word) in listed("summaries.pointing") and not following[:1].isupper()
        for word, following in pairwise([*re.findall(r"\w+", line.text), ""])
    )
    return f"{line.previous.rstrip('.')}." if line.previous and is_short and points_back else ""


def _context(line: Line) -> str:
    return replace(line, opening=f"{line.opening} {_referent(line)}".strip()).in_context


def _own_words(line: Line) -> str:
    said = f"{line.opening} {_referent(line)} {line.text}".split()
    return " ".join(said[:_LONGEST_QUOTE]).rstrip(",;:") + " …" * bool(said[_LONGEST_QUOTE:])


def _under_heading(text: str, line: Line) -> str:
    """Unless the text names that subject itself."""
    heading = "".join(each for each in line.headings[-1:] if count_words(each) <= _LONGEST_LABEL and not _is_date(each))
    is_named = set(content_stems(heading, line.language)) <= set(content_stems(text, line.language))
    return text if is_named else f"{heading}: {text}"


def _date_of(line: Line) -> str:
    return next((f" ({each})" for each in reversed(line.headings) if _is_date(each)), "")


def _is_date(heading: str) -> bool:
    return bool(read_days(heading))
