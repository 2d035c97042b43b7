"""Whole passages with their neighbours, for answers that explain."""

from dataclasses import dataclass
from functools import cache

from citewell.engine.documents.types import Block, Sentence
from citewell.engine.evidence.gathering import excerpt_of, readable
from citewell.engine.evidence.table_rows import reading_cost
from citewell.engine.evidence.types import Evidence, Search
from citewell.engine.library.library import Library
from citewell.engine.library.types import Hit
from citewell.engine.text.sentences import LIST_ITEM, leans_on_previous

_SCORE_RANGE = 0.3
_MOST_BEFORE = 250
"""Characters before a passage, to reach the start of the list or the thought that it opens in."""
_LEAST_AFTER = 300
_HEADING_LENGTH = 120
_APART = ("heading", "contents", "margin")


@dataclass(frozen=True)
class _Line:
    block: Block
    sentence: Sentence

    @property
    def cost(self) -> int:
        return reading_cost(self.sentence.text) if self.block.kind == "table" else len(self.sentence.text)


def gather_passages(search: Search, library: Library, size: int, reads_on: bool = False) -> Evidence:
    """Up to `size` characters. With `reads_on`, what follows the best passage comes before the other passages."""

    @cache
    def lines_of(document: int) -> list[_Line]:
        blocks = library.document(document).blocks
        return [_Line(block, sentence) for block in blocks if block.kind not in _APART for sentence in block.sentences]

    hits = [hit for hit in search.hits if hit.score >= search.hits[0].score - _SCORE_RANGE]
    taken: dict[tuple[int, Sentence], tuple[Hit, _Line]] = {}

    def room() -> int:
        return size - sum(line.cost for _, line in taken.values())

    def take(hit: Hit, lines: list[_Line], most: int) -> None:
        for line in lines:
            if (hit.document_id, line.sentence) not in taken:
                most -= line.cost
                if taken and most < 0:
                    return
                taken[hit.document_id, line.sentence] = hit, line

    following = []
    for rank, hit in enumerate(hits):
        own, before, after = _around(hit, [] if hit.passage.kind in ("table", *_APART) else lines_of(hit.document_id))
        new = sum(line.cost for line in own if (hit.document_id, line.sentence) not in taken)
        if rank and new > room():
            continue
        take(hit, own, room())
        if not rank:
            take(hit, before, min(_MOST_BEFORE, room()))
            take(hit, after, min(size // 2 if reads_on else _LEAST_AFTER, room()))
        following.append((hit, after))
    for hit, after in following[:1]:
        take(hit, after, min(_LEAST_AFTER, room()))

    order = list(dict.fromkeys(hit.document_id for hit in hits))
    excerpts = [
        excerpt_of(text, line.sentence, hit, library, heading=" ".join(line.block.headings[-1:])[-_HEADING_LENGTH:])
        for hit, line in sorted(
            taken.values(), key=lambda each: (order.index(each[0].document_id), _start(each[1].sentence))
        )
        if (text := readable(line.sentence.text, search.query))
    ]
    return Evidence.of(search, excerpts)


def _start(sentence: Sentence) -> tuple[int, int]:
    return sentence.spans[0].page, sentence.spans[0].start


def _around(hit: Hit, lines: list[_Line]) -> tuple[list[_Line], list[_Line], list[_Line]]:
    """The passage's lines, those that it depends on (the nearest first), and the rest of its section."""
    starts = {_start(sentence) for sentence in hit.passage.sentences}
    inside = [position for position, line in enumerate(lines) if _start(line.sentence) in starts]
    if len(inside) < len(starts):  # A table, or a sentence that was cut to fit.
        return [_Line(hit.passage, sentence) for sentence in hit.passage.sentences], [], []
    first, last, section = inside[0], inside[-1], lines[inside[-1]].block.headings
    start = first
    while start and lines[start - 1].block.headings == lines[first].block.headings and _depends(lines[start]):
        start -= 1
    end = next((at for at in range(last + 1, len(lines)) if lines[at].block.headings != section), len(lines))
    return [lines[position] for position in inside], lines[start:first][::-1], lines[last + 1 : end]


def _depends(line: _Line) -> bool:
    return bool(LIST_ITEM.match(line.block.sentences[0].text)) or leans_on_previous(line.sentence.text)
