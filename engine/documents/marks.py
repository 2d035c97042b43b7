"""Words within a sentence that are highlighted on a page, as the changes between two versions are."""

from collections.abc import Sequence
from dataclasses import dataclass

from citewell.engine.documents.highlight import PlacedWord, Rectangle, letters, locate

_RED, _GREEN = (255, 176, 170), (150, 226, 164)


@dataclass(frozen=True)
class Mark:
    """`sentence[start:end]`. The sentence is the part of one that stands on the page."""

    page: int
    sentence: str
    start: int
    end: int
    is_deleted: bool = False

    @property
    def colour(self) -> tuple[int, int, int]:
        return _RED if self.is_deleted else _GREEN


def locate_mark(mark: Mark, words: Sequence[PlacedWord]) -> list[Rectangle]:
    """The sentence is found first, since the marked words may stand elsewhere on the page too."""
    lines = locate(mark.sentence, words)
    inside = [word for word in words if any(_holds(line, word[0]) for line in lines)]
    marked = mark.sentence[mark.start : mark.end]
    if letters("".join(text for _, text in inside)) != letters(mark.sentence):  # A row's cells, in another order.
        return locate(marked, inside) or lines
    start = len(letters(mark.sentence[: mark.start]))
    # A mark of punctuation has no letters, so the word before it is shown.
    start, end = (start, start + len(letters(marked))) if letters(marked) else (max(start - 1, 0), max(start, 1))
    chosen, offset = [], 0
    for box, text in inside:
        if offset < end and start < (offset := offset + len(letters(text))):
            chosen.append((box, text))
    return locate(" ".join(text for _, text in chosen), chosen)


def _holds(line: Rectangle, box: Rectangle) -> bool:
    return line[0] <= (box[0] + box[2]) / 2 <= line[2] and line[1] <= (box[1] + box[3]) / 2 <= line[3]
