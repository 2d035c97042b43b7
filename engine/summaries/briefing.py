"""A brief: a sweep for each thing that a reader of this kind of document needs to know."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from citewell.engine.base.prompts import load_prompts
from citewell.engine.documents.types import Document, Sentence
from citewell.engine.summaries.draft import Draft
from citewell.engine.summaries.features import Candidate, count_words, describe
from citewell.engine.summaries.lines import Line, lines_of
from citewell.engine.summaries.noting import Note, NoteWriter
from citewell.engine.summaries.selection import worth_of
from citewell.engine.summaries.strategy import Strategy
from citewell.engine.summaries.sweeping import Found, Readers, Sweep
from citewell.engine.summaries.types import DEFAULT_WORDS
from citewell.engine.summaries.writer import Writer, sentences_in

_NOTE_WORDS, _LONGEST_NOTE, _SHORTEST_LINE = 14, 30, 4
_OPENING_LINES, _OPENING_LENGTH = 6, 500
_FEWEST_READ, _READ_PER_NOTE, _PATIENCE = 4, 8, 32
"""In lines, for each point."""
_FOCUS_SHARE = 0.7
_CLEAR = 1.0
"""The model's log-odds from which a line is taken for a point. A document need not have every point of its kind."""
_REPETITION_COST, _SAME_HEADING_COST, _NOT_PROSE = 5.0, 0.7, -1.5
_FILLER = "the main point"


@dataclass(frozen=True)
class Length:
    words: int = DEFAULT_WORDS
    notes: int | None = None


class Brief(Strategy):
    """The default strategy. Its notes are its sentences."""

    def __init__(self, draft: Draft, writer: Writer, words: int, readers: Readers, focus: str) -> None:
        super().__init__(draft, writer, words)
        self._readers, self._focus = readers, focus

    def take_notes(self, document: Document) -> Iterator[tuple[int, int]]:
        """Steps that were done before are replayed from what was saved, and leave the user's edits alone."""
        if not (lines := lines_of(document)):
            return
        places = {each: at for at, each in enumerate(each for block in document.blocks for each in block.sentences)}
        briefing, before = Briefing(lines, self._readers, Length(self.words)), list[Note]()
        for step, notes in enumerate(briefing.notes(self._focus), 1):
            new, before = {number: note for number, note in enumerate(notes, 1) if note not in before}, notes
            if step <= self.draft.chunks_done:
                continue
            with self.notebook.sitting("Note the main points.", "The whole document"):
                for number, note in new.items():
                    self.notebook.write(f"point {number}", note.text)
                    self.draft.evidence[note.text] = [places[each] for line in note.lines for each in line.sentences]
            self.draft.chunks_done = step
            read = {*briefing.sweep.read, *(note.lines[0] for note in notes)}
            self.draft.words_read = sum(count_words(line.text) for line in read)
            yield min(_words(notes), self.words), self.words
        self.warn_of_straying(sum(note.strayed for note in before), len(before))

    def write(self) -> list[str]:
        with self.notebook.sitting("Write the summary.", "The notes") as keys:
            notes = [self.notebook.read(key) for key in keys]
        return [each for note in notes for each in ([note] if note in self.draft.evidence else sentences_in(note))]


class Briefing:
    def __init__(self, lines: Sequence[Line], readers: Readers, length: Length) -> None:
        self._worth = _worth(lines)
        stating = [line for line in lines if count_words(line.text) >= _SHORTEST_LINE] or lines
        self.sweep, self._length = Sweep(stating, readers, self._worth), length
        self._expected = length.notes or max(length.words // _NOTE_WORDS, 1)
        self._writer = NoteWriter(self.sweep, min(length.words // self._expected, _LONGEST_NOTE))
        self._taken: list[Found] = []
        self._spare: list[Found] = []

    def notes(self, focus: str = "", kind: str = "") -> Iterator[list[Note]]:
        """The notes so far, the weightiest first, whenever there are more. Only the first may pass the length."""
        notes, room = list[Note](), self._length.words
        wanted = self._wanted(focus, kind)
        while room >= _NOTE_WORDS // 2 and len(notes) != self._length.notes:
            count = room // (2 * _NOTE_WORDS) + 1
            count = min(count, self._length.notes - len(notes)) if self._length.notes else count
            found, before = list(islice(wanted, count)), notes
            for note in self._writer.notes_on(found):
                longer = self._writer.merged([*notes, note])
                notes = longer if not notes or _words(longer) <= self._length.words else notes
            if notes is before:
                return
            room = self._length.words - _words(notes)
            yield notes

    def _wanted(self, focus: str, kind: str) -> Iterator[Found]:
        words, lines = load_prompts("sweep")["brief"], self.sweep.lines
        if focus:
            count = math.ceil(_FOCUS_SHARE * self._expected)
            yield from self._best(words["focus"].format(focus=focus), self.sweep.ranked(focus), count, 0)
        brief = words["kinds"][kind or self._kind(words["kinds"])]
        if opening := brief.get("opening"):
            yield from self._best(opening, lines[:_OPENING_LINES], 1, 0, _OPENING_LINES)
        for sought, count in brief["points"]:
            count = math.ceil(count * self._length.words / DEFAULT_WORDS)
            yield from self._best(sought, self.sweep.ranked(sought, brief["prior"]), count, brief["prior"])
        yield from self._varied(self._spare, brief["prior"])
        best = sorted(lines, key=lambda line: -self._worth[line])[: _READ_PER_NOTE * self._expected]
        yield from self._varied([Found(line, _FILLER, 0) for line in best], 1)

    def _kind(self, kinds: dict[str, Any]) -> str:
        opening = "\n".join(line.in_context for line in self.sweep.lines[: 2 * _OPENING_LINES])[:_OPENING_LENGTH]
        return list(kinds)[int(np.argmax(self.sweep.readers.chances("kind", tuple(kinds), [{"text": opening}])))]

    def _best(
        self, sought: str, lines: Sequence[Line], count: int, prior: float, fewest: int = _FEWEST_READ
    ) -> Iterator[Found]:
        unused = list(islice(filter(self._is_unused, lines), max(fewest, _READ_PER_NOTE * count * (count > 1))))
        found: list[Found] = []
        for step in self.sweep.find(sought, unused, _PATIENCE):
            found = [each for each in step.found if each.sureness >= _CLEAR]
        self._spare += found
        return islice(self._varied(found, prior), count)

    def _varied(self, found: Sequence[Found], prior: float) -> Iterator[Found]:
        """Takes the best first. A line that is like those already taken counts for less."""

        def merit(each: Found) -> float:
            taken = [other.line for other in self._taken]
            likeness = max((self._likeness(each.line, other) for other in taken), default=0)
            neighbours = sum(
                (other.headings, other.opening) == (each.line.headings, each.line.opening) for other in taken
            )
            cost = _REPETITION_COST * likeness + _SAME_HEADING_COST * neighbours
            return each.sureness + prior * self._worth[each.line] - cost

        while found := [each for each in found if self._is_unused(each.line)]:
            self._taken.append(max(found, key=merit))
            yield self._taken[-1]

    def _is_unused(self, line: Line) -> bool:
        return all(each.line is not line for each in self._taken)

    def _likeness(self, line: Line, other: Line) -> float:
        rarity = self.sweep.rarity
        return sum(map(rarity, sorted(line.stems & other.stems))) / (sum(map(rarity, sorted(line.stems))) or 1)


def _worth(lines: Sequence[Line]) -> dict[Line, float]:
    """By the quick strategy's ranking, in standard deviations. That is made for prose, so tables' rows get little."""
    found = dict.fromkeys(lines, _NOT_PROSE)
    if prose := [line for line in lines if line.block.kind in ("body", "heading") and count_words(line.text)]:
        candidates = [Candidate(Sentence(line.text, ()), line.block.headings) for line in prose]
        worth = worth_of(describe(candidates, prose[0].language))
        found.update(zip(prose, ((worth - worth.mean()) / max(worth.std(), 1e-6)).tolist(), strict=True))
    return found


def _words(notes: Sequence[Note]) -> int:
    return sum(count_words(note.text) for note in notes)
