"""The quick strategy: the best sentences are the notes, and the model condenses each.

Short replies are decoded together, which is faster than one long one. They also keep a small
model close to the source: shown sentences from different places at once, it fuses their facts.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from citewell.engine.documents.types import Document
from citewell.engine.evidence.claims import ClaimChecker
from citewell.engine.summaries.features import count_words
from citewell.engine.summaries.selection import select_sentences
from citewell.engine.summaries.strategy import Strategy
from citewell.engine.summaries.writer import sentences_in, whole_sentences, within
from citewell.resources.messages import tr

_READ_PER_WORD_WRITTEN = 1.15
_CLOSE_TO_SOURCE = 0.8
"""Stricter than the flag on a finished sentence, since here the document's own words can stand in."""
_CITATION = re.compile(r"\s*(?:\[\d[\d,–\- ]*\]|[@\\]\w*cite\w*(?:\{[^}]*\})?|\([^()]*\bet al\b[^()]*\))")


class Condensing(Strategy):
    def take_notes(self, document: Document) -> Iterator[tuple[int, int]]:
        chosen = select_sentences(document, round(_READ_PER_WORD_WRITTEN * self.words), self.writer.language)
        with self.notebook.sitting("Note the sentences worth reading.", "The whole document"):
            for number, sentence in enumerate(chosen, 1):
                note = self.writer.clipped(_CITATION.sub("", sentence.text), self.writer.note_tokens)
                self.notebook.write(f"point {number}", note)
        self.draft.words_read = sum(map(count_words, self.draft.notes.values()))
        self.draft.notes_done = True
        yield 1, 1

    def write(self) -> list[str]:
        with self.notebook.sitting("Write the summary.", "The notes") as keys:
            notes = [self.notebook.read(key) for key in keys]
        requests = [self.writer.request("condense", count_words(note), text=note) for note in notes]
        replies = self.writer.generate_many(requests, tr("Writing the summary"))
        written = [self._faithful(whole_sentences(reply), note) for reply, note in zip(replies, notes, strict=True)]
        self.warn_of_straying(sum(not sentences for sentences in written), len(notes))
        parts = [new or sentences_in(note) for new, note in zip(written, notes, strict=True)]
        return _trimmed(list(dict.fromkeys(sentence for part in parts for sentence in part)), self.words)

    def _faithful(self, sentences: list[str], note: str) -> list[str]:
        checker = ClaimChecker(sentences_in(note), self.writer.language, self.writer.entailer)
        return [sentence for sentence in sentences if checker.check(sentence).share >= _CLOSE_TO_SOURCE]


def _trimmed(sentences: list[str], words: int) -> list[str]:
    """Shortens from the middle, since the opening says what a document is and the ending what came of it."""
    while len(sentences) > 2:
        middle = len(sentences) // 2
        if 2 * (sum(map(count_words, sentences)) - words) <= count_words(sentences[middle]):
            return sentences
        del sentences[middle]
    return within(sentences, words)
