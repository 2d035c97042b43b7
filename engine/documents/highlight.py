"""Finds a quote among the words of a page.

Only letters and digits are compared, so hyphenation, ligatures and spacing do not matter. What is
not there in one piece (a row's cells, a sentence that goes on overleaf) is found part by part.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from citewell.engine.documents.types import CELL_BREAK

Rectangle = tuple[float, float, float, float]
PlacedWord = tuple[Rectangle, str]
_SHORTEST_PART = 14
_MOST_PLACES = 200


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


def locate(quote: str, words: Sequence[PlacedWord]) -> list[Rectangle]:
    """One rectangle for each stretch of a line that holds the quote."""
    page = _Page(words)
    places = [page.places(letters(quote))]
    if not places[0]:
        cells = re.split(rf"{re.escape(CELL_BREAK)}|\n", quote)
        places = [found for cell in cells for found in page.parts(cell, whole=CELL_BREAK in quote)]
    if not places and ": " in quote:  # A form's label and its value stand apart.
        places = [found for part in quote.split(": ") for found in page.parts(part, whole=True)]
    if not places:
        return []
    rarest = min(places, key=lambda options: (len(options), -len(options[0])))
    # Of the rows that repeat a cell, the right one has the other cells nearest.
    choices = [
        [min(options, key=lambda option: page.distance(anchor, option)) for options in places] for anchor in rarest
    ]
    best = min(
        zip(rarest, choices, strict=True), key=lambda pair: sum(page.distance(pair[0], other) for other in pair[1])
    )[1]
    return _joined([words[index][0] for index in sorted({index for place in best for index in place})])


class _Page:
    def __init__(self, words: Sequence[PlacedWord]) -> None:
        self._words = words
        texts = [letters(text) for _, text in words]
        self._text = "".join(texts)
        self._sideways = sum((y1 - y0) - (x1 - x0) for (x0, y0, x1, y1), text in words if len(text) > 3) > 0
        self._owners = [index for index, text in enumerate(texts) for _ in text]

    def places(self, wanted: str) -> list[range]:
        """The ranges of words that spell it. A short text must be whole words."""
        found: list[range] = []
        start = self._text.find(wanted) if wanted else -1
        while start >= 0 and len(found) < _MOST_PLACES:
            end = start + len(wanted)
            if len(wanted) >= _SHORTEST_PART or (self._is_edge(start) and self._is_edge(end)):
                found.append(range(self._owners[start], self._owners[end - 1] + 1))
            start = self._text.find(wanted, start + 1)
        return found

    def parts(self, text: str, whole: bool) -> Iterator[list[range]]:
        """The places of each longest run of the text's words. `whole`: a short text counts if all of it is there."""
        if whole and (places := self.places(letters(text)) or self.places(letters(text.rpartition(": ")[2]))):
            yield places
            return
        words = list(filter(None, map(letters, text.split())))
        found, start = [], 0
        while start < len(words):
            end, run = start, ""
            while end < len(words) and run + words[end] in self._text:
                run, end = run + words[end], end + 1
            if len(run) >= _SHORTEST_PART:
                found.append((start, end, run))
            start = end if len(run) >= _SHORTEST_PART else start + 1
        # A few words in common are chance, unless they begin or end the quote, which then crosses the page.
        most = sum(len(run) for _, _, run in found) > sum(map(len, words)) / 3
        yield from (self.places(run) for start, end, run in found if most or start == 0 or end == len(words))

    def distance(self, one: range, other: range) -> float:
        """Small along a row, whichever way the page is turned."""
        (ax0, ay0, _, _), (bx0, by0, _, _) = self._words[one[0]][0], self._words[other[0]][0]
        across, down = abs(ax0 - bx0), abs(ay0 - by0)
        return across * 50 + down if self._sideways else down * 50 + across

    def _is_edge(self, offset: int) -> bool:
        return offset in (0, len(self._text)) or self._owners[offset] != self._owners[offset - 1]


def _joined(boxes: list[Rectangle]) -> list[Rectangle]:
    joined: list[Rectangle] = []
    for box in boxes:
        if joined and _in_line(last := joined[-1], box):
            joined[-1] = (min(last[0], box[0]), min(last[1], box[1]), max(last[2], box[2]), max(last[3], box[3]))
        else:
            joined.append(box)
    return joined


def _in_line(one: Rectangle, other: Rectangle) -> bool:
    for along, across in ((0, 1), (1, 0)):
        level = abs(one[across] - other[across]) < 2 and abs(one[across + 2] - other[across + 2]) < 2
        gap = max(one[along], other[along]) - min(one[along + 2], other[along + 2])
        if level and gap < other[across + 2] - other[across]:
            return True
    return False
