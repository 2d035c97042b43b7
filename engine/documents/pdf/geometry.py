"""What is known of a page before its structure is: runs of text and ruled lines, in upright coordinates."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import pymupdf

from citewell.engine.documents.omissions import Omission
from citewell.engine.documents.pdf.vocabulary import FIGURE
from citewell.engine.documents.types import PageState

LEADER = r"(?:[.·…_] ?){4,}"


@dataclass(slots=True, eq=False)
class Fragment:
    """Text on one baseline with no wide gap in it: a line of a column, or of a cell."""

    text: str
    x0: float
    x1: float
    y: float
    """The baseline."""
    size: float
    bold: bool = False
    italic: bool = False
    font: str = ""
    """Empty for what OCR read."""
    order: int = 0
    """Its place in the file's drawing order, which usually follows the reading order."""
    leader: bool = False
    """A row of dots followed it."""
    gaps: tuple[tuple[int, float, float], ...] = ()
    """Spaces wide enough to part crowded cells: the number of words before each, and its two edges."""
    marked: str = ""
    """The text with what is struck out marked, if any is. The layout goes by the plain text."""
    is_field: bool = False
    """A form's label with its value, which is a row of its own."""

    @property
    def shown(self) -> str:
        return self.marked or self.text

    @property
    def middle(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def is_figure(self) -> bool:
        return bool(FIGURE.fullmatch(self.text))

    def absorb(self, other: "Fragment", gap: str = " ") -> None:
        if len(other.text) > len(self.text):
            self.y, self.size, self.bold, self.italic = other.y, other.size, other.bold, other.italic
            self.font = other.font
        self.marked = self.shown + gap + other.shown if self.marked or other.marked else ""
        self.text += gap + other.text
        self.gaps = ()
        self.x1, self.leader = max(self.x1, other.x1), other.leader


Line = list[Fragment]
"""Fragments that share a baseline, from left to right."""


class Rule(NamedTuple):
    """A horizontal line, or the edge of a shaded band."""

    y: float
    x0: float
    x1: float
    drawn: bool


class Shape(NamedTuple):
    """A drawn or filled path."""

    box: pymupdf.Rect
    stroked: bool
    is_rectangle: bool
    is_pale: bool


class Comment(NamedTuple):
    text: str
    about: str
    author: str


@dataclass
class Sheet:
    number: int
    width: float
    height: float
    fragments: list[Fragment]
    rules: list[Rule] = field(default_factory=list)
    sideways: list[list[Fragment]] = field(default_factory=list)
    """Text that runs in other directions than most of the page, a list for each."""
    state: PageState = "text"
    problem: str = ""
    """A phrase for `tr`, with {page} in it."""
    label: str | None = None
    comments: list[Comment] = field(default_factory=list)
    margins: list[tuple[str, bool]] = field(default_factory=list)
    """Its headers and footers, each with whether it is at the foot."""
    unread: list[Omission] = field(default_factory=list)
    attachments: list[tuple[str, bytes | None]] = field(default_factory=list)
    breaks: list[float] = field(default_factory=list)
    """The heights at which a page of an earlier printing ended."""


def lines_of(fragments: Iterable[Fragment]) -> list[Line]:
    lines: list[Line] = []
    baseline = size = 0.0
    for fragment in sorted(fragments, key=lambda fragment: fragment.y):
        if lines and fragment.y - baseline <= 0.4 * min(size, fragment.size):
            lines[-1].append(fragment)
        else:
            lines.append([fragment])
            baseline, size = fragment.y, fragment.size
    for line in lines:
        line.sort(key=lambda fragment: fragment.x0)
    return lines


def text_of(line: Iterable[Fragment]) -> str:
    return " ".join(fragment.text for fragment in line)


def usual_size(fragments: Iterable[Fragment]) -> float:
    sizes: Counter[float] = Counter()
    for fragment in fragments:
        sizes[fragment.size] += len(fragment.text)
    return sizes.most_common(1)[0][0] if sizes else 10.0


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= 0.07 * max(one, other)
