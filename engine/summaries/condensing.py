"""The default strategy: the best sentences are the notes, and the model condenses them a few at a time.

Short parts are decoded together, which is faster than one long reply. They also keep a small
model close to the source and make it cover the ending as well as the opening.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from citewell.engine.documents.types import Document
from citewell.engine.summaries.features import count_words
from citewell.engine.summaries.selection import select_sentences
from citewell.engine.summaries.strategy import Strategy
from citewell.engine.summaries.support import SupportChecker
from citewell.engine.summaries.writer import sentences_in, whole_sentences, within

READ_PER_WORD_WRITTEN = 1.4
_PART_WORDS = 45


class Condensing(Strategy):
    def take_notes(self, document: Document) -> Iterator[tuple[int, int]]:
        chosen = select_sentences(document, round(READ_PER_WORD_WRITTEN * self.words), self.writer.language)
        parts = self._parts([sentence.text for sentence in chosen])
        with self.notebook.sitting("Note the sentences worth reading.", "The whole document"):
            for number, part in enumerate(parts, 1):
                self.notebook.write(f"part {number}", part)
        self.draft.words_read = sum(map(count_words, parts))
        self.draft.notes_done = True
        yield 1, 1

    def write(self) -> list[str]:
        with self.notebook.sitting("Write the summary.", "The notes") as keys:
            notes = [self.notebook.read(key) for key in keys]
        requests = [self.writer.request("condense", count_words(note), text=note) for note in notes]
        replies = self.writer.generate_many(requests, "Writing the summary")
        written = [self._faithful(whole_sentences(reply), note) for reply, note in zip(replies, notes, strict=True)]
        if strayed := sum(not sentences for sentences in written):
            self.draft.warnings.append(
                f"The model strayed from {strayed} of the {len(notes)} notes, so their own words stand there instead."
            )
        return _trimmed([new or sentences_in(note) for new, note in zip(written, notes, strict=True)], self.words)

    def _parts(self, sentences: Sequence[str]) -> list[str]:
        parts: list[str] = []
        for sentence in sentences:
            joined = f"{parts[-1]}\n{sentence}" if parts else ""
            fits = joined and self.writer.model.count_tokens(joined) <= self.writer.note_tokens
            if fits and count_words(parts[-1]) + count_words(sentence) / 2 <= _PART_WORDS:
                parts[-1] = joined
            else:
                parts.append(self.writer.clipped(sentence, self.writer.note_tokens))
        return parts

    def _faithful(self, sentences: list[str], note: str) -> list[str]:
        """Without the sentences that the note does not bear out."""
        checker = SupportChecker(sentences_in(note), self.writer.language)
        return [sentence for sentence in sentences if checker.check(sentence).supported]


def _trimmed(parts: list[list[str]], words: int) -> list[str]:
    """Drops closing sentences of the longest parts first, so that every part is heard if there is room."""
    while (excess := sum(count_words(sentence) for part in parts for sentence in part) - words) > 0:
        longer = [part for part in parts if len(part) > 1 and count_words(part[-1]) < 2 * excess]
        if not longer:
            break
        max(longer, key=lambda part: sum(map(count_words, part))).pop()
    return within(list(dict.fromkeys(sentence for part in parts for sentence in part)), words)
