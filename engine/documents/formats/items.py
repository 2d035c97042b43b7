"""What the formats with markup have in common: paragraphs and tables, whose cells hold more of the same."""

from __future__ import annotations

from dataclasses import dataclass, field

from citewell.engine.documents.omissions import Omission
from citewell.engine.documents.types import BlockKind, Document

PAGE_NUMBER = "\ufdd0"
"""In a margin, this stands for a page's number or the count of pages."""


@dataclass
class Text:
    """A paragraph. It may hold page breaks."""

    text: str
    kind: BlockKind = "body"
    level: float = 0
    bold: bool = False
    notes: list[tuple[int, str]] = field(default_factory=list)
    """Its footnotes, each with the number of page breaks before its mark."""


@dataclass
class Box:
    """A table's cell."""

    items: list[Item]
    across: int = 1
    down: int = 1
    is_header: bool = False

    @property
    def texts(self) -> list[Text]:
        return [item for item in self.items if isinstance(item, Text)]


@dataclass
class Grid:
    rows: list[list[Box]]
    """Without the cells that a cell from a row above covers."""


@dataclass
class Comment:
    text: str
    about: str = ""
    author: str = ""
    place: str | None = None


@dataclass
class Picture:
    data: bytes


@dataclass
class Embedded:
    """Another document, shown as a part of this one."""

    document: Document


@dataclass
class LeftOut:
    kind: Omission


@dataclass
class Margin:
    items: list[Item]
    foot: bool = False


Aside = Comment | Picture | Embedded | LeftOut | Margin
Item = Text | Grid | Aside


def all_text(items: list[Item]) -> str:
    lines = []
    for item in items:
        if isinstance(item, Text):
            lines.append(item.text)
        elif isinstance(item, Grid):
            lines += [" ".join(all_text(box.items) for box in row) for row in item.rows]
    return "\n".join(lines)


def asides_of(items: list[Item]) -> list[Aside]:
    found: list[Aside] = []
    for item in items:
        if isinstance(item, Grid):
            found += [aside for row in item.rows for box in row for aside in asides_of(box.items)]
        elif not isinstance(item, Text):
            found.append(item)
    return found
