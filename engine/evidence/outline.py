"""Finds the parts of one document: the clause around a passage, a clause by its number, or a page."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

from citewell.engine.documents.clauses import clause_at
from citewell.engine.documents.types import Block, Document, Passage, Sentence
from citewell.engine.evidence.excerpts import reading_cost
from citewell.engine.text.folding import fold
from citewell.engine.text.sentences import LIST_ITEM, leans_on_previous
from citewell.engine.text.wording import pattern

Place = tuple[int, int]
"""The position of a block in its document, and of a sentence in that block."""

_LONGEST_PARAGRAPH, _LONGEST_TABLE, _LONGEST_CAPTION, _LONGEST_LIST = 1300, 2200, 300, 600
"""In characters. A longer one is not added to a passage."""
_FURTHEST_OPENING = 15
_NUMBER = r"\d{1,3}(?:\.\d{1,3})*"


def clause_numbers(text: str) -> list[str]:
    """Those that the text calls a clause, a section or the like."""
    return _numbers_called("asking.clauses", text)


def page_numbers(text: str) -> list[int]:
    return [int(number) for number in _numbers_called("asking.pages", text) if number.isdigit()]


def is_addressed(question: str) -> bool:
    return bool(clause_numbers(question) or page_numbers(question))


def _numbers_called(words: str, text: str) -> list[str]:
    """Some languages put the word after the number."""
    before, after = (pattern(f"{words}.{side}").pattern for side in ("before", "after"))
    found = re.findall(rf"(?:(?<!\w){before} ?({_NUMBER})|({_NUMBER})\.? ?{after})", fold(text))
    return list(dict.fromkeys(one or other for one, other in found))


class Outline:
    def __init__(self, document: Document) -> None:
        self.document, self.blocks = document, document.blocks

    def sentence(self, place: Place) -> Sentence:
        return self.blocks[place[0]].sentences[place[1]]

    def printed(self, place: Place) -> str:
        """A table's row without its columns' headers, which would be read again in every cell."""
        spans = self.sentence(place).spans
        return " ".join(self.document.pages[span.page - 1].text[span.start : span.end] for span in spans)

    def cost(self, places: Iterable[Place]) -> int:
        return sum(reading_cost(self.printed(place)) for place in places)

    def places_of(self, passage: Passage) -> list[Place]:
        """A long sentence may have been cut to fit the passage, so places are found by where they start."""
        starts = [sentence.spans[0] for sentence in passage.sentences]
        return [
            place
            for page in dict.fromkeys(start.page for start in starts)
            for place, span in self._spans.get(page, ())
            if any(start.page == page and span[0] <= start.start < span[1] for start in starts)
        ]

    def around(self, places: list[Place]) -> list[Place]:
        """With the rest of their paragraphs or their table, and the list that they open or stand in."""
        if not places:
            return []
        first, last = min(places)[0], max(places)[0]
        if self.blocks[first].kind == "table":
            table = self._whole(first)
            return [*self._caption(first), *(table if self.cost(table) <= _LONGEST_TABLE else [*table[:2], *places])]
        found = set(places)
        for position in {first, last}:
            if self.cost(self._whole(position)) <= _LONGEST_PARAGRAPH:
                found.update(self._whole(position))
        block, sentence = min(found)
        if sentence and leans_on_previous(self.sentence((block, sentence)).text):
            found.add((block, sentence - 1))
        return sorted({*self._list_opening(first), *found, *self._list_items(last)})

    def after(self, places: list[Place]) -> list[Place]:
        """The rest of their section."""
        last = max(places)
        following = range(last[0], len(self.blocks))
        section = takewhile(lambda at: self.blocks[at].headings == self.blocks[last[0]].headings, following)
        return [place for position in section for place in self._whole(position) if place > last]

    def clause(self, number: str) -> list[Place]:
        """Up to the next clause that is not a part of it."""
        start = next((at for at, found in self._numbers.items() if found == number), None)
        if start is None:
            return []

        def goes_on(at: int) -> bool:
            if at in self._numbers:
                return at == start or self._numbers[at].startswith(f"{number}.")
            return self.blocks[at].headings[: len(self.blocks[start].headings)] == self.blocks[start].headings

        return [place for at in takewhile(goes_on, range(start, len(self.blocks))) for place in self._whole(at)]

    def page(self, number: int) -> list[Place]:
        return [place for place, _ in self._spans.get(number, ()) if self.blocks[place[0]].kind != "margin"]

    @cached_property
    def _spans(self) -> dict[int, list[tuple[Place, tuple[int, int]]]]:
        by_page: dict[int, list[tuple[Place, tuple[int, int]]]] = {}
        for position, block in enumerate(self.blocks):
            for index, sentence in enumerate(block.sentences):
                for span in sentence.spans:
                    by_page.setdefault(span.page, []).append(((position, index), (span.start, span.end)))
        return by_page

    @cached_property
    def _numbers(self) -> dict[int, str]:
        """The number that each numbered block opens with."""
        opened = (
            (at, clause_at(block.text)) for at, block in enumerate(self.blocks) if block.kind in ("body", "heading")
        )
        return {at: ".".join(map(str, clause.number)) for at, clause in opened if clause and not clause.is_bare}

    def _whole(self, position: int) -> list[Place]:
        return [(position, index) for index in range(len(self.blocks[position].sentences))]

    def _caption(self, table: int) -> list[Place]:
        if not table or self.blocks[table - 1].kind not in ("body", "caption"):
            return []
        return [place for place in self._whole(table - 1)[-1:] if self.cost([place]) <= _LONGEST_CAPTION]

    def _list_opening(self, position: int) -> list[Place]:
        """Without "may not serve if:", an item says the opposite."""
        for before in range(position - 1, max(position - _FURTHEST_OPENING, -1), -1):
            if not _is_item(self.blocks[before + 1]):
                break
            if self.blocks[before].text.endswith(":"):
                between = [place for at in range(before + 1, position) for place in self._whole(at)]
                return [*self._whole(before)[-1:], *(between if self.cost(between) <= _LONGEST_LIST else [])]
        return []

    def _list_items(self, position: int) -> list[Place]:
        items = takewhile(lambda at: _is_item(self.blocks[at]), range(position + 1, len(self.blocks)))
        found = [place for at in items for place in self._whole(at)]
        return found if self.cost(found) <= _LONGEST_LIST else []


def continues_list(text: str) -> bool:
    """A clause with a number such as 4.2 is no item: it stands by itself."""
    return bool(LIST_ITEM.match(text)) and not re.match(r"\d+\.\d", text)


def _is_item(block: Block) -> bool:
    return block.kind == "body" and continues_list(block.text)
