"""Cuts and joins a document's blocks into the passages that are searched."""

import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence

from citewell.engine.documents.cutting import cut_sentence
from citewell.engine.documents.types import Block, Document, Passage, Sentence

_RESERVED_TOKENS = 8
"""For the embedder's own prefix and markers."""


def split_passages(
    document: Document,
    chunk_size: int,
    chunk_overlap: int,
    count_tokens: Callable[[str], int] | None = None,
    max_tokens: int | None = None,
) -> list[Passage]:
    """Passages of whole sentences, each with at most `chunk_size` characters of text.

    Given `count_tokens` and `max_tokens`, each passage's `headed_text` also fits that many tokens.
    """
    window = _Window(count_tokens, max_tokens)
    passages: list[Passage] = []
    for run in _runs(document.blocks):
        run = dataclasses.replace(run, headings=window.shorten(run.headings))
        passages += _fit(document, run, chunk_size, chunk_overlap, window)
    return passages


class _Window:
    def __init__(self, count_tokens: Callable[[str], int] | None, max_tokens: int | None) -> None:
        self._count = count_tokens
        self._room = max(max_tokens - _RESERVED_TOKENS, max_tokens // 2) if max_tokens else 0
        self._paths: dict[tuple[str, ...], tuple[str, ...]] = {}

    def load(self, text: str, share: float = 1.0) -> float:
        """Above 1 if the text overflows its share of the window."""
        room = self._room * share
        # No token is shorter than a byte.
        if not self._count or not self._room or len(text.encode()) < room:
            return 0.0
        return self._count(text) / room

    def shorten(self, headings: tuple[str, ...]) -> tuple[str, ...]:
        """Leaves most of the window to the text. The nearest headings say most, so they stay longest."""
        if headings not in self._paths:
            kept = headings
            while kept and self.load(" > ".join(kept), 0.4) > 1:
                kept = kept[1:] or tuple(filter(None, [kept[0][: len(kept[0]) * 2 // 3].rpartition(" ")[0]]))
            self._paths[headings] = kept
        return self._paths[headings]


def _runs(blocks: Sequence[Block]) -> Iterator[Block]:
    """The stretches that may share a passage: one kind, one heading path, one page."""
    runs: list[tuple[Block, list[Sentence]]] = []
    open_runs: dict[str, tuple[Block, list[Sentence]]] = {}
    for block in _without_carried_headings(blocks):
        if block.kind not in (
            "footnote",
            "caption",
            "comment",
            "margin",
        ):  # Those stand aside, and the text goes on past them.
            open_runs = {kind: run for kind, run in open_runs.items() if kind in (block.kind, "footnote", "margin")}
        for sentence in block.sentences:
            first, sentences = open_runs.get(block.kind, (block, []))
            if sentences and (first.headings, sentences[-1].page) == (block.headings, sentence.page):
                sentences.append(sentence)
            else:
                runs.append((block, [sentence]))
                open_runs[block.kind] = runs[-1]
    return (dataclasses.replace(block, sentences=tuple(sentences)) for block, sentences in runs)


def _without_carried_headings(blocks: Sequence[Block]) -> list[Block]:
    """A heading is searched as part of the path of the text below it. One with no such text stands alone."""
    kept: list[Block] = []
    below: Block | None = None
    for block in reversed(blocks):
        if block.kind != "heading":
            kept.append(below := block)
        elif below is None or not any(block.text in heading for heading in below.headings):
            kept.append(dataclasses.replace(block, headings=block.headings[:-1]))
    return kept[::-1]


def _fit(document: Document, run: Block, size: int, overlap: int, window: _Window) -> Iterator[Passage]:
    sentences = [piece for sentence in run.sentences for piece in cut_sentence(document, sentence, size)]
    # Rows stand alone, so repeating one adds nothing.
    for group in _pack(sentences, size, 0 if run.kind in ("table", "contents") else overlap):
        passage = dataclasses.replace(run, sentences=tuple(group))
        load = window.load(passage.headed_text)
        if load <= 1 or len(passage.text) <= 1:
            yield passage
        else:
            smaller = max(1, int(len(passage.text) / load * 0.9))
            yield from _fit(document, passage, smaller, overlap * smaller // size, window)


def _pack(sentences: list[Sentence], size: int, overlap: int) -> list[list[Sentence]]:
    """The fewest groups that fit, made as even as that number allows."""
    lengths = [len(sentence.text) + 1 for sentence in sentences]
    best = _fill(lengths, size + 1, overlap)
    low, high = max(*lengths, math.ceil(sum(lengths) / len(best))), size + 1
    while len(best) > 1 and low < high:
        middle = (low + high) // 2
        if len(groups := _fill(lengths, middle, overlap)) <= len(best):
            best, high = groups, middle
        else:
            low = middle + 1
    return [sentences[start:end] for start, end in best]


def _fill(lengths: list[int], size: int, overlap: int) -> list[tuple[int, int]]:
    groups = []
    start = used = 0
    for end, length in enumerate(lengths):
        if used + length > size and end > start:
            groups.append((start, end))
            earliest, start, used = start + 1, end, 0
            while start > earliest and used + lengths[start - 1] <= min(overlap + 1, size - length):
                start -= 1
                used += lengths[start]
        used += length
    return [*groups, (start, len(lengths))]
