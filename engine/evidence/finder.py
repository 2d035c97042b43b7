"""What the model reads: whole clauses under their headings, and tables as printed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from citewell.engine.evidence.excerpts import excerpt_of, readable, reading_cost
from citewell.engine.evidence.outline import Outline, Place, clause_numbers, page_numbers
from citewell.engine.evidence.statements import statement_sections
from citewell.engine.evidence.types import Excerpt, Search, Section
from citewell.engine.library.library import Library
from citewell.engine.library.statements import Statements
from citewell.engine.library.types import Hit
from citewell.engine.text.accounts import figures_named
from citewell.engine.text.language import words
from citewell.engine.text.numbers import years_in

_MOST_ADDRESSED = 4500
"""Characters of a page or a clause that is asked for by its number."""
_LONGEST_REFERRED, _LONGEST_PREAMBLE = 500, 800
_SCORE_RANGE = 0.12
"""For each passage that may be read: how far one may score below the best, and not wait for the second reading."""
_HEADING_LENGTH = 120


@dataclass(frozen=True)
class _Part:
    document: int
    places: Sequence[Place]
    hit: Hit | None = None


class Finder:
    """Hands out a search's evidence a reading at a time, and never the same text twice."""

    def __init__(self, search: Search, library: Library) -> None:
        self.search, self._library = search, library
        self._outlines: dict[int, Outline] = {}
        self._read: set[tuple[int, Place]] = set()
        self.is_addressed = False
        """Whether the first reading was of a clause or page that the question gave the number of."""

    def first(self, size: int, passages: int) -> list[Section]:
        """The clause or page that the question gives the number of, or else the best passages."""
        question = self.search.subject
        if parts := list(self._addressed(clause_numbers(question), page_numbers(question))):
            self.is_addressed = True
            return [*self._contents(parts[0], page_numbers(question)), *self._sections(parts)]
        # A bare "2.5" may be an amount as well as a clause, so that clause is only read beside the best passages.
        parts = list(self._addressed(re.findall(r"(?<![\d.,$€£])\d+(?:\.\d+)+(?![\d%])", question), (), size // 2))
        hits = [hit for hit in self.search.hits if hit.score >= self.search.hits[0].score - _SCORE_RANGE * passages]
        statements = self._from_statements()
        room = size - sum(map(self._cost, parts)) - sum(reading_cost(each.text) for each in statements)
        parts += self._around(hits, room, passages)
        return [*statements, *self._sections([*parts, *self._preamble()])]

    def more(self, hits: Sequence[Hit], size: int, passages: int) -> list[Section]:
        return self._sections(self._around(hits, size, passages), with_struck=True)

    def outline(self, document: int) -> Outline:
        if document not in self._outlines:
            self._outlines[document] = Outline(self._library.document(document))
        return self._outlines[document]

    def _contents(self, part: _Part, pages: Sequence[int]) -> list[Section]:
        """Of a page that is asked for by its number. The page itself does not say what it covers."""
        outline = self.outline(part.document)
        blocks = [outline.blocks[position] for position in dict.fromkeys(place[0] for place in part.places)]
        titles = list(dict.fromkeys(block.text for block in blocks if block.kind == "heading"))
        titles = titles or list(dict.fromkeys(block.headings[-1] for block in blocks if block.headings))
        if not pages or not part.places:
            return []
        first = outline.sentence(part.places[0])
        text = f"Page {', '.join(map(str, pages))} covers: {'; '.join(titles) or first.text}"
        return [
            Section("", ((excerpt_of(text, first, replace(blocks[0], kind="body"), part.document, self._library),),))
        ]

    def _from_statements(self) -> list[Section]:
        if not self.search.hits or not (figures := figures_named(self.search.query.in_full)):
            return []
        document = self.search.hits[0].document_id
        statements = Statements(self.outline(document).document, self._library.language())
        return statement_sections(figures, years_in(self.search.query.in_full), statements, document, self._library)

    def _preamble(self) -> Iterator[_Part]:
        """Of a document that is named by its parties: the sentence that introduces them, which also dates it."""
        names = set(words(self.search.query.text)) - set(words(self.search.subject))
        for card in self._library.cards(self.search.paths)[:1] if len(self.search.paths) == 1 else ():
            outline = self.outline(card.id)
            held = {place: len(names.intersection(words(outline.printed(place)))) for place in outline.page(1)}
            if held and max(held.values()) > 1:
                part = _Part(card.id, self._unread(card.id, [max(held, key=held.__getitem__)]))
                yield from [self._take(part)] if self._cost(part) <= _LONGEST_PREAMBLE else []

    def _addressed(self, clauses: Sequence[str], pages: Sequence[int], size: int = _MOST_ADDRESSED) -> Iterator[_Part]:
        """In the first document that has it, going by the search's order."""
        if not clauses and not pages:
            return
        eligible = [card.id for card in self._library.cards(self.search.paths)]
        for document in dict.fromkeys([*(hit.document_id for hit in self.search.hits), *eligible[:1]]):
            outline = self.outline(document)
            found = [*map(outline.clause, clauses), *map(outline.page, pages)]
            if places := sorted({place for each in found for place in each}):
                yield self._take(_Part(document, self._within(outline, places, size)))
                return

    def _around(self, hits: Sequence[Hit], size: int, passages: int) -> list[_Part]:
        parts: list[_Part] = []
        for hit in hits:
            room = size - sum(map(self._cost, parts))
            own = self.outline(hit.document_id).places_of(hit.passage)
            if len(parts) == passages or not self._unread(hit.document_id, own):
                continue
            for places in (self.outline(hit.document_id).around(own), own):
                part = _Part(hit.document_id, self._unread(hit.document_id, places), hit)
                if self._cost(part) <= room or (not parts and (places is own or hit.passage.kind == "table")):
                    parts.append(self._take(part))
                    break
        for part in parts[:1]:
            parts += self._referred_to(part, size - sum(map(self._cost, parts)))
        return parts

    def _referred_to(self, part: _Part, room: int) -> Iterator[_Part]:
        """The short clauses that it names, which is how contracts state their exceptions."""
        outline = self.outline(part.document)
        for number in clause_numbers(" ".join(map(outline.printed, part.places))):
            other = _Part(part.document, self._unread(part.document, outline.clause(number)))
            if 0 < self._cost(other) <= min(room, _LONGEST_REFERRED):
                room -= self._cost(other)
                yield self._take(other)

    def _sections(self, parts: Sequence[_Part], with_struck: bool = False) -> list[Section]:
        """Parts that touch are joined. The best comes first."""
        labels = {card.id: card.label for card in self._library.cards()}
        rank = {(part.document, place): at for at, part in enumerate(parts) for place in part.places}
        runs: list[list[tuple[int, Place]]] = []
        for document, place in sorted(rank):
            if not (runs and runs[-1][-1][0] == document and self._follows(document, runs[-1][-1][1], place)):
                runs.append([])
            runs[-1].append((document, place))
        sections = []
        for run in sorted(runs, key=lambda run: min(rank[each] for each in run)):
            document, places = run[0][0], [place for _, place in run]
            paragraphs = tuple(self._paragraphs(document, places, with_struck))
            if paragraphs:
                sections.append(Section(self._heading(document, places), paragraphs, labels.get(document, "")))
        return sections

    def _paragraphs(self, document: int, places: Sequence[Place], with_struck: bool) -> Iterator[tuple[Excerpt, ...]]:
        outline = self.outline(document)
        for position, group in groupby(places, key=lambda place: place[0]):
            block, inside = outline.blocks[position], list(group)
            # Without its header rows, a table's row needs the headers in its cells.
            as_printed = block.kind == "table" and (position, 0) in inside and not block.sentences[0].place
            excerpts = [
                excerpt_of(text, outline.sentence(place), block, document, self._library)
                for place in inside
                if (
                    text := readable(
                        outline.printed(place) if as_printed else outline.sentence(place).text, with_struck
                    )
                )
            ]
            yield from ((each,) for each in excerpts) if block.kind == "table" else filter(None, [tuple(excerpts)])

    def _heading(self, document: int, places: Sequence[Place]) -> str:
        block = self.outline(document).blocks[places[0][0]]
        # A clause's title may open its text too.
        headings = [each for each in block.headings if not block.text.startswith(each)]
        path = " > ".join(headings[-2:] if len(headings) > 2 else headings[-1:])
        return path if len(path) <= _HEADING_LENGTH else path[-_HEADING_LENGTH:].partition(" ")[2]

    def _follows(self, document: int, before: Place, place: Place) -> bool:
        blocks = self.outline(document).blocks
        earlier, later = blocks[before[0]], blocks[place[0]]
        shares_heading = all(each in earlier.headings or later.text.startswith(each) for each in later.headings)
        return place[0] == before[0] or (place[0] == before[0] + 1 and (shares_heading or later.kind == "table"))

    def _within(self, outline: Outline, places: Sequence[Place], size: int) -> list[Place]:
        return [place for place in places if (size := size - reading_cost(outline.printed(place))) >= 0]

    def _unread(self, document: int, places: Sequence[Place]) -> list[Place]:
        return [place for place in places if (document, place) not in self._read]

    def _take(self, part: _Part) -> _Part:
        self._read.update((part.document, place) for place in part.places)
        return part

    def _cost(self, part: _Part) -> int:
        return self.outline(part.document).cost(part.places)
