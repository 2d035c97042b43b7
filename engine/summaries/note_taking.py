"""The three strategies that read the whole document, a chunk at a time."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import pairwise

from citewell.engine.documents.types import Document
from citewell.engine.summaries.chunks import Chunk, chunks_of
from citewell.engine.summaries.features import count_words
from citewell.engine.summaries.strategy import Strategy
from citewell.engine.summaries.writer import sentences_in, whole_sentences, within
from citewell.models.interface import Generation

_NOTE_WORDS = 25
_NOTES_PER_CHUNK = 3
_WRITE = re.compile(r"\[write\] \(([^()\n]+)\) (.+)")


class NoteTaking(Strategy, ABC):
    def take_notes(self, document: Document) -> Iterator[tuple[int, int]]:
        chunks = chunks_of(document, self.writer)
        for number, chunk in enumerate(chunks[self.draft.chunks_done :], self.draft.chunks_done + 1):
            self._make_room()
            subject = f"Part {number} of {len(chunks)}, from page {chunk.page}"
            with self.notebook.sitting("Take notes on a part of the document.", subject) as keys:
                self.note(chunk, number, keys)
            self.draft.chunks_done = number
            self.draft.words_read += count_words(chunk.text)
            yield number, len(chunks)

    @abstractmethod
    def note(self, chunk: Chunk, number: int, keys: list[str]) -> None: ...

    def write(self) -> list[str]:
        self._make_room()
        with self.notebook.sitting("Write the summary.", "The notes") as keys:
            return self._from_notes(keys, self.words)

    def _from_notes(self, keys: list[str], words: int) -> list[str]:
        notes = "\n".join(self.notebook.read(key) for key in keys)
        reply = self.writer.generate(self.writer.request("from_notes", words, notes=notes))
        return within(whole_sentences(reply) or sentences_in(notes), words)

    def _make_room(self) -> None:
        """Shortens the longest note, or merges the two neighbours that stand for least, until all fit one prompt."""
        room, count = self.writer.chunk_tokens, self.writer.model.count_tokens
        while count("\n".join((notes := self.notebook.notes).values())) > room:
            keys = [max(notes, key=lambda key: count(notes[key]))]
            if count(notes[keys[0]]) <= room // 3:
                keys = list(min(pairwise(notes), key=lambda pair: sum(self.draft.coverage.get(k, 1) for k in pair)))
            with self.notebook.sitting("Shorten the notes.", ", ".join(keys)):
                shorter = " ".join(self._from_notes(keys, 2 * _NOTE_WORDS))
                self.notebook.merge(keys, self.writer.clipped(shorter, room // 6))

    def _lines(self, name: str, line: str, chunk: Chunk, **values: str) -> list[str]:
        """The model's notes on a chunk. The grammar allows a few lines of the form `line` and nothing else."""
        grammar = f'root ::= line{{1,{_NOTES_PER_CHUNK}}}\nline ::= {line} [^\\n]+ "\\n"'
        request = self.writer.request(name, _NOTES_PER_CHUNK * _NOTE_WORDS, grammar, text=chunk.text, **values)
        reply = self.writer.generate(request)
        lines = reply.text.split("\n")
        return [line for line in (lines[:-1] if reply.finish == "length" and lines[1:] else lines) if line.strip()]

    def _brief(self, note: str, chunk: Chunk) -> str:
        """Cut to the length of a note, which leaves no room to copy a passage."""
        brief = self.writer.clipped(" ".join(within(sentences_in(note), _NOTE_WORDS)), self.writer.note_tokens // 3)
        self.notebook.count_copying(brief, chunk.text)
        return brief


class Base(NoteTaking):
    def note(self, chunk: Chunk, number: int, keys: list[str]) -> None:
        listed = self.writer.clipped(", ".join(keys), self.writer.note_tokens) or "none"
        lines = self._lines("base", '"[write] (" [^(),\\n]{2,40} ") "', chunk, keys=listed)
        for line in lines[:_NOTES_PER_CHUNK]:
            call = _WRITE.search(line)
            key, text = call.groups() if call else ("notes", line)
            if brief := self._brief(text, chunk):
                self.notebook.add(key, brief)


class Bullets(NoteTaking):
    def note(self, chunk: Chunk, number: int, keys: list[str]) -> None:
        notes = [self._brief(line, chunk) for line in self._lines("bullets", '"- "', chunk)[:_NOTES_PER_CHUNK]]
        if any(notes):
            self.notebook.write(f"part {number}", "\n".join(f"- {note}" for note in dict.fromkeys(notes) if note))


class Running(NoteTaking):
    def note(self, chunk: Chunk, number: int, keys: list[str]) -> None:
        so_far = self._fitted("\n".join(self.notebook.read(key) for key in keys))
        request = self.writer.request("running", self.words, text=chunk.text, notes=so_far or "(nothing yet)")
        summary = self._rewritten(self.writer.generate(request)) or so_far
        self.notebook.count_copying(summary, chunk.text)
        if len(keys) > 1:  # Only the user's edits add keys.
            self.notebook.merge(keys, summary)
        elif summary:
            self.notebook.write(keys[0] if keys else "summary", summary)

    def write(self) -> list[str]:
        return within(sentences_in("\n".join(self.notebook.notes.values())), self.words)

    def _rewritten(self, reply: Generation) -> str:
        self.draft.failures.outgrown += reply.finish == "length"
        return self._fitted(" ".join(whole_sentences(reply)))

    def _fitted(self, notes: str) -> str:
        fitted = self.writer.clipped(notes, self.writer.note_tokens)
        self.draft.failures.outgrown += fitted != notes
        return fitted
