"""A document as read: pages of clean text, and the sentences that lie on them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from citewell.engine.base.records import Record

BlockKind = Literal["body", "heading", "table", "footnote", "caption", "contents", "comment", "margin"]
"""A `margin` is a letterhead, header or footer."""
PageState = Literal["text", "scanned", "unreadable", "empty"]
CELL_BREAK = " | "


@dataclass(frozen=True)
class Page:
    number: int
    """The 1-based position in the file."""
    text: str
    label: str | None = None
    """The printed number or the sheet's name, where it differs from `number`."""
    state: PageState = "text"
    estimated: bool = False
    """The file records no page breaks, so `number` is a guess."""


@dataclass(frozen=True)
class Span:
    """`pages[page - 1].text[start:end]`."""

    page: int
    start: int
    end: int


@dataclass(frozen=True)
class Sentence(Record):
    """A sentence or a table row: the smallest thing that is quoted."""

    text: str
    """As a model should read it: whole across a page break, a row with its column headers."""
    spans: tuple[Span, ...]
    """Where it stands; two spans when it crosses a page."""
    place: str | None = None
    """A finer address than the page, such as "Budget, row 7"."""

    @property
    def page(self) -> int:
        return max(self.spans, key=lambda span: span.end - span.start).page


@dataclass(frozen=True)
class Block(Record):
    """A paragraph, table or note under its heading path."""

    kind: BlockKind
    headings: tuple[str, ...]
    sentences: tuple[Sentence, ...]

    @property
    def text(self) -> str:
        return ("\n" if self.kind == "table" else " ").join(sentence.text for sentence in self.sentences)

    @property
    def headed_text(self) -> str:
        """The heading path and the text: what `split_passages` fits into the embedder's window."""
        return f"{' > '.join(self.headings)}\n{self.text}" if self.headings else self.text


Passage = Block
"""A block cut or joined to the size that is searched."""


@dataclass(frozen=True)
class Document(Record):
    pages: tuple[Page, ...]
    blocks: tuple[Block, ...]
    title: str = ""
    warnings: tuple[str, ...] = ()
    holds_tests: bool = False
    """It has a sheet of tests, with their true answers."""
