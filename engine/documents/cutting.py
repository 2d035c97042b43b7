"""Cuts a sentence or table row that is too long for a passage, keeping each piece's place on the page."""

import math
from collections.abc import Iterator

from citewell.engine.documents.types import CELL_BREAK, Document, Sentence, Span
from citewell.engine.text.struck import OPENING, has_struck, is_inside, masked

_BREAKS = (CELL_BREAK, ". ", "; ", ": ", ", ", " ")


def cut_sentence(document: Document, sentence: Sentence, size: int) -> list[Sentence]:
    if len(sentence.text) <= size:
        return [sentence]
    shown = " ".join(document.pages[span.page - 1].text[span.start : span.end] for span in sentence.spans)
    text = sentence.text
    if shown == text:
        return [
            Sentence(_part(text, a, b), _within(sentence.spans, a, b), sentence.place) for a, b in _cuts(text, size)
        ]
    return list(_cut_row(sentence, shown, size))


def _cut_row(row: Sentence, shown: str, size: int) -> Iterator[Sentence]:
    """A row's text has column headers that the page lacks. Each piece repeats the row's first cell."""
    cells = _locate_cells(row.text, shown)
    label = row.text.partition(CELL_BREAK)[0] + CELL_BREAK
    if len(label) > size // 3:
        label = ""
    for start, end in _cuts(row.text, size - len(label)):
        found = [
            (at + max(start - begin, 0), at + min(end - begin, length))
            for begin, at, length in cells
            if begin < end and start < begin + length
        ]
        spans = _within(row.spans, found[0][0], found[-1][1]) if found else row.spans
        yield Sentence((label if start else "") + _part(row.text, start, end), spans or row.spans, row.place)


def _locate_cells(text: str, shown: str) -> list[tuple[int, int, int]]:
    """Each cell's start in the row's text, its start on the page, and its length."""
    cells = []
    text_end, shown_end = len(text), len(shown)
    for value in reversed([cell.strip("| ") for cell in shown.split(CELL_BREAK)]):
        begin, at = text.rfind(value, 0, text_end), shown.rfind(value, 0, shown_end)
        if value and begin >= 0 and at >= 0:
            cells.append((begin, at, len(value)))
            text_end, shown_end = max(text.rfind(CELL_BREAK, 0, begin), 0), at
    return cells[::-1]


def _cuts(text: str, size: int) -> Iterator[tuple[int, int]]:
    """Even pieces that end at the strongest break available."""
    if has_struck(text):
        text, size = masked(text), max(size - len(OPENING) - 1, 2 * len(OPENING))
    start = 0
    while len(text) - start > size:
        left = len(text) - start
        reach = min(size, int(1.25 * left / math.ceil(left / size)))
        end = following = start + reach
        for mark in _BREAKS:
            found = text.rfind(mark, start + (1 if mark == " " else max(reach // 2, 1)), start + reach + 1)
            if found > start:
                end, following = found + len(mark.rstrip("| ")), found + len(mark)
                break
        yield start, end
        start = following
    if start < len(text):
        yield start, len(text)


def _part(text: str, start: int, end: int) -> str:
    """What is struck out stays marked on both sides of a cut."""
    return OPENING * is_inside(text, start) + text[start:end] + "]" * is_inside(text, end)


def _within(spans: tuple[Span, ...], start: int, end: int) -> tuple[Span, ...]:
    """The part of `spans`, read as joined by spaces, between two offsets."""
    parts = []
    for span in spans:
        length = span.end - span.start
        if start < length and end > 0:
            parts.append(Span(span.page, span.start + max(start, 0), span.start + min(end, length)))
        start, end = start - length - 1, end - length - 1
    return tuple(parts)
