"""A document as lines that can each be read alone: a sentence or two, or a table's row, with what it stands under."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten, wrap

from citewell.engine.documents.types import Block, Document, Sentence
from citewell.engine.evidence.claims import list_opening, unlisted
from citewell.engine.evidence.excerpts import readable
from citewell.engine.text.language import content_stems, detect_language
from citewell.engine.text.sentences import leans_on_previous
from citewell.engine.text.tokens import read_tokens
from citewell.engine.text.values import Date

_SHORT_LINE, _LONGEST_LINE, _LONGEST_CONTEXT, _LONGEST_HEADING = 160, 1200, 200, 70
"""In characters. Sentences are joined up to the first length, and text without full stops is cut at the second."""
_LONGEST_TITLE = 6
"""In words. A sentence this short may be the title of a clause, so it is joined to the next."""
_TITLE_WITHIN = 4
"""Blocks. The first heading among these is the title."""
_LONGEST_DATE = 30
_NUMBERING = re.compile(r"^\d{1,3}(?:\.\d{1,3})*\.? +(?=[^\W\d_]|[\"“„])")


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    sentences: tuple[Sentence, ...]
    block: Block
    language: str
    headings: tuple[str, ...] = ()
    """The nearest two, without their numbers or the document's title."""
    opening: str = ""
    """The words that open its list or table, or the sentence that it leans on."""
    previous: str = ""
    """The line before it under the same heading."""
    document: int = 0
    """Its document's id in the library, where there is one."""
    position: int = 0

    @property
    def order(self) -> tuple[int, int]:
        return self.document, self.position

    @cached_property
    def in_context(self) -> str:
        heading = " > ".join(each for each in self.headings if not f"{self.opening}{self.text}".startswith(each))
        return f"{heading}: " * bool(heading) + f"{self.opening} {self.text}".strip()

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(content_stems(self.in_context, self.language))


def unnumbered(text: str) -> str:
    """The day that opens a date is no numbering."""
    first = next(iter(read_tokens(text[:_LONGEST_DATE], detect_language(text))), None) if text[:1].isdigit() else None
    return text if first and isinstance(first.value, Date) else _NUMBERING.sub("", unlisted(text))


def title_of(document: Document) -> str:
    return next((block.text for block in document.blocks[:_TITLE_WITHIN] if block.kind == "heading"), document.title)


def lines_of(document: Document, identity: int = 0) -> list[Line]:
    """All of its text but the contents page, what is struck out, and headers and footers that repeat."""
    sample = " ".join(block.text[:400] for block in document.blocks[:: len(document.blocks) // 40 + 1])
    lines, language = list[Line](), detect_language(sample)
    earlier: list[str] = []  # Under the present heading.
    margins = {block.text: block for block in reversed(document.blocks) if block.kind == "margin"}
    title = title_of(document)
    for block, following in zip(document.blocks, [*document.blocks[1:], None], strict=False):
        if block.kind == "contents" or (block.kind == "margin" and margins[block.text] is not block):
            continue
        if block.kind == "heading":
            earlier = []
            if following and following.kind != "heading" and block.text in following.headings and block.text != title:
                continue  # It is read with the lines under it.
        above = (unnumbered(each).rstrip(".:")[:_LONGEST_HEADING] for each in block.headings if each != title)
        headings = tuple(dict.fromkeys(above))[-2:]
        caption = earlier[-1] if block.kind == "table" and earlier and earlier[-1].endswith(":") else ""
        for text, sentences in _pieces(block):
            previous = earlier[-1] if earlier else ""
            earlier.append(text)
            opens_at = list_opening(earlier, len(earlier) - 1)
            opening = caption or (
                previous if leans_on_previous(text) else "" if opens_at is None else earlier[opens_at]
            )
            context = (_ending(opening), _ending(previous))
            lines.append(Line(unnumbered(text), sentences, block, language, headings, *context, identity, len(lines)))
    return [
        line
        for line, following in zip(lines, [*lines[1:], None], strict=False)
        if any(map(str.isalnum, line.text)) and not (following and _is_label(line, following))
    ]


def part_called(name: str, lines: Sequence[Line]) -> list[Line]:
    """The lines under the headings that have all the words of `name`. Of those, the headings with the fewest others."""
    if not lines or not (wanted := set(content_stems(name, lines[0].language))):
        return []
    headings = {heading for line in lines for heading in line.block.headings}
    terms = {heading: set(content_stems(unnumbered(heading), lines[0].language)) for heading in headings}
    others = {heading: len(own - wanted) for heading, own in terms.items() if wanted <= own}
    best = {heading for heading, count in others.items() if count == min(others.values())}
    return [line for line in lines if not best.isdisjoint(line.block.headings)]


def _pieces(block: Block) -> Iterator[tuple[str, tuple[Sentence, ...]]]:
    groups: list[list[tuple[str, Sentence]]] = []
    for sentence in block.sentences:
        if text := " ".join(readable(sentence.text).split()):
            so_far = _joined(groups[-1]) if groups else ""
            is_short = len(so_far.split()) <= _LONGEST_TITLE or len(so_far) + len(text) <= _SHORT_LINE
            if not (groups and is_short and block.kind != "table"):
                groups.append([])
            groups[-1].append((text, sentence))
    for group in groups:
        whole, sentences = _joined(group), tuple(sentence for _, sentence in group)
        yield from ((text, sentences) for text in (wrap(whole, _LONGEST_LINE) if whole[_LONGEST_LINE:] else [whole]))


def _joined(group: Sequence[tuple[str, Sentence]]) -> str:
    return " ".join(text for text, _ in group)


def _ending(text: str) -> str:
    """The end of a long opening is what its items go on from."""
    return shorten(unnumbered(text)[::-1], _LONGEST_CONTEXT, placeholder=" …")[::-1]


def _is_label(line: Line, following: Line) -> bool:
    """It only opens a list, and is read whole with the items."""
    return line.text.endswith(":") and following.opening == line.text
