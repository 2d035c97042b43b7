"""Collects what a format's reader finds, and keeps every sentence tied to its place in the page's text."""

import re
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from citewell.engine.documents.omissions import Omission, Omissions
from citewell.engine.documents.outline import Entry, outline
from citewell.engine.documents.types import CELL_BREAK, Block, BlockKind, Document, Page, PageState, Sentence, Span
from citewell.engine.text.struck import by_sentence, joined, live, unmarked, whole_sentence_bounds

PAGE_BREAK = "\f"
"""In text given to the builder, this starts the next page."""
LINES_PER_PAGE, CHARACTERS_PER_LINE = 50, 95
_LONGEST_HEADING = 200
_DEEPEST_PATH = 4
_LONGEST_ANCHOR = 120
_HEADER, _FOOT, _COMMENTS, _FOOTER = -0.5, 0.5, 0.6, 0.7
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*[mK]|"  # A terminal's colour codes.
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff\ufffe\uffff]"
)
_BASE = re.compile(r"(?:^|[\s\d(/×·=+])(?:[ckdm]?m|ft|[b-z]|R)$|(?:^|[\s×·x])10$")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def clean(text: str) -> str:
    """One line of composed letters and single spaces."""
    text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text))
    return joined(" ".join(text.split()))


def raised(text: str, before: str) -> str:
    """Superscript as plain text. A note's mark goes in brackets, lest it become part of a word or a sum."""
    if re.fullmatch(r"-?\d{1,2}", text) and _BASE.search(before[-6:]):
        return text.translate(_SUPERSCRIPTS)
    return f"[{text.strip('()')}]" if re.fullmatch(r"\(?\d{1,3}(?:, ?\d{1,3})*\)?|\(?[a-z]\)?", text) else text


@dataclass(eq=False)
class _Piece:
    """A stretch of one page's text."""

    page: int
    text: str
    gap: str = "\n\n"
    rank: float = 0
    """-1 opens the page and 1 closes it, so that nothing comes between the halves of a sentence."""
    offset: int = 0


@dataclass
class _Draft:
    text: str
    parts: list[tuple[_Piece, int, int]]
    place: str | None


@dataclass
class _Block:
    entry: Entry
    drafts: list[_Draft]
    context: Sequence[str] = ()


@dataclass
class Row:
    cells: Sequence[str]
    headers: Sequence[str] = ()
    """The column header of each cell; none for a row that is itself a header."""
    place: str | None = None
    page: int | None = None
    """Where the row stands, if not on the current page."""


@dataclass
class Builder:
    estimate_pages: bool = False
    """The format records no page breaks: turn the page when it is full."""
    title: str = ""
    page: int = 1
    warnings: list[str] = field(default_factory=list)
    labels: dict[int, str] = field(default_factory=dict)
    states: dict[int, PageState] = field(default_factory=dict)
    holds_tests: bool = False
    _pieces: dict[int, list[_Piece]] = field(default_factory=lambda: defaultdict(list))
    _blocks: list[_Block] = field(default_factory=list)
    _margins: set[str] = field(default_factory=set)
    _omissions: Omissions = field(default_factory=Omissions)
    _lines: float = 0
    _guessed: bool = False

    def turn_page(self) -> None:
        self.page += 1
        self._lines = 0

    def heading(self, text: str, level: float) -> None:
        """Opens a section, and closes those whose level is the same or deeper (larger)."""
        name = clean(text)
        if not live(name) or len(name) > _LONGEST_HEADING:
            self.paragraph(text)
            return
        self._make_room(3)
        before, _, after = text.rpartition(PAGE_BREAK)
        for _ in range(text.count(PAGE_BREAK) if clean(after) or not clean(before) else 0):
            self.turn_page()
        self._add_block(Entry("heading", live(name), level), [self._whole(name, name, None)])
        for _ in range(text.count(PAGE_BREAK) if clean(before) and not clean(after) else 0):
            self.turn_page()

    def close_sections(self, level: float = float("-inf")) -> None:
        self._blocks.append(_Block(Entry("heading", "", level), []))

    def paragraph(self, text: str, kind: BlockKind = "body", *, page: int | None = None) -> None:
        """Adds running text, in which a line break ends a sentence. `page` places a note on an earlier page."""
        parts = [_lines(part) for part in text.split(PAGE_BREAK)]
        pieces = []
        for index, part in enumerate(parts):
            if index and page is None:
                self.turn_page()
            if part and self.estimate_pages and page is None and sum(map(bool, parts)) == 1:
                self._flow(part, kind)
            elif part:
                pieces.append(self._put(part, page + index if page else None))
        if kind == "footnote" and len(pieces) == 1:
            pieces[0].rank = _FOOT
        self._add_text(kind, pieces)

    def table(self, rows: Sequence[Row], context: Sequence[str] = (), kind: BlockKind = "table") -> None:
        """`context`, such as the caption and the unit, joins the rows' heading path."""
        drafts: list[_Draft] = []
        for row in rows:
            cells = [clean(cell) for cell in row.cells]
            while cells and not cells[-1]:
                cells.pop()
            if not cells:
                continue
            headers = [live(clean(header)).replace("|", "/").rstrip(":, ") for header in row.headers]
            headers += [""] * (len(cells) - len(headers))
            named = (f"{name}: {cell}" if name else cell for name, cell in zip(headers, cells, strict=False) if cell)
            shown = CELL_BREAK.join(cells).strip()
            self._make_room(1 + len(shown) // CHARACTERS_PER_LINE)
            self.page = row.page or self.page
            drafts.append(self._whole(CELL_BREAK.join(named), shown, row.place, "\n" if drafts else "\n\n"))
        self._add_block(Entry(kind), drafts, context)

    def comment(
        self, text: str, about: str = "", author: str = "", page: int | None = None, place: str | None = None
    ) -> None:
        """Kept as one sentence, so that no part of it can pass for the document's own words."""
        if text := clean(text):
            about, author = textwrap.shorten(clean(unmarked(about)), _LONGEST_ANCHOR, placeholder="…"), clean(author)
            lead = "Comment" + (f" by {author}" if author else "") + (f' on "{about}"' if about else "")
            piece = self._put(f"{lead}: {text}", page)
            piece.rank = _COMMENTS
            self._add_block(Entry("comment"), [_Draft(piece.text, [(piece, 0, len(piece.text))], place)])

    def margin(self, text: str, page: int | None = None, foot: bool = False) -> None:
        """A letterhead, header or footer. Each line is kept once, where it first stands."""
        lines = [line for line in _lines(text).split("\n") if line not in self._margins and re.search(r"\w", line)]
        if lines:
            self._margins.update(lines)
            piece = self._put("\n".join(lines), page)
            piece.rank = _FOOTER if foot else _HEADER
            self._add_block(Entry("margin"), self._sentences([piece]))

    def left_out(self, kind: Omission, page: int | None = None) -> None:
        self._omissions.add(kind, page or self.page)

    def include(self, document: Document, name: str = "") -> None:
        """Adds an attachment or a scan, from the current page on."""
        pieces = {page.number: self._put(page.text, self.page + page.number - 1) for page in document.pages}
        for page in document.pages:
            if page.state in ("scanned", "unreadable"):
                self.states[pieces[page.number].page] = page.state
        for block in document.blocks:
            drafts = [
                _Draft(
                    sentence.text,
                    [(pieces[span.page], span.start, span.end) for span in sentence.spans],
                    ", ".join(filter(None, [name, sentence.place])) or None,
                )
                for sentence in block.sentences
            ]
            self._add_block(Entry(block.kind), drafts, [name, *block.headings])
        self.warnings += [f"{name}: {warning}" if name else warning for warning in document.warnings]
        self.holds_tests |= document.holds_tests
        self.page += len(document.pages) - 1

    def finish(self, page_count: int = 0, *, estimated: bool = False) -> Document:
        estimated = estimated or self._guessed
        pages = []
        for number in range(1, max(page_count, *self._pieces, 1) + 1):
            text = self._lay_out(self._pieces.get(number, []))
            label = self.labels.get(number)
            state = self.states.get(number, "text" if text else "empty")
            pages.append(Page(number, text, None if label == str(number) else label, state, estimated))
        blocks = []
        for kind, headings, drafts in self._outlined():
            section = headings[-1] if estimated and headings else None
            sentences = tuple(Sentence(draft.text, _spans(draft), draft.place or section) for draft in drafts)
            blocks.append(Block(kind, headings, sentences))
        first = [block for block in self._blocks if block.drafts and block.entry.kind != "margin"][:3]
        title = clean(self.title) or live(next((b.drafts[0].text for b in first if b.entry.kind == "heading"), ""))
        return Document(
            tuple(pages), tuple(blocks), title, (*self.warnings, *self._omissions.warnings()), self.holds_tests
        )

    def _flow(self, text: str, kind: BlockKind) -> None:
        """Breaks a paragraph that is longer than a page between its sentences."""
        page_size = LINES_PER_PAGE * CHARACTERS_PER_LINE
        cuts = [0]
        if len(text) > page_size:
            for start, end in whole_sentence_bounds(text):
                if end - cuts[-1] > 0.9 * page_size and start > cuts[-1]:
                    cuts.append(start)
        for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
            part = text[start:end].strip()
            self._make_room(1.25 + len(part) // CHARACTERS_PER_LINE)
            self._add_text(kind, [self._put(part)])

    def _make_room(self, lines: float) -> None:
        if self.estimate_pages and self._lines + lines / 2 > LINES_PER_PAGE and self._lines > LINES_PER_PAGE / 4:
            self.turn_page()
            self._guessed = True
        self._lines += lines

    def _put(self, text: str, page: int | None = None, gap: str = "\n\n") -> _Piece:
        piece = _Piece(page or self.page, text, gap)
        self._pieces[piece.page].append(piece)
        return piece

    def _whole(self, text: str, shown: str, place: str | None, gap: str = "\n\n") -> _Draft:
        return _Draft(text, [(self._put(shown, gap=gap), 0, len(shown))], place)

    def _sentences(self, pieces: list[_Piece]) -> list[_Draft]:
        if len(pieces) > 1:
            pieces = self._pin(pieces)
        text = " ".join(piece.text for piece in pieces)
        drafts = []
        first, origin = 0, 0
        for start, end in whole_sentence_bounds(text):
            while origin + len(pieces[first].text) <= start:
                origin += len(pieces[first].text) + 1
                first += 1
            parts, index, at = [], first, origin
            while at < end:
                piece = pieces[index]
                parts.append((piece, max(start - at, 0), min(end - at, len(piece.text))))
                at += len(piece.text) + 1
                index += 1
            drafts.append(_Draft(text[start:end], parts, None))
        return drafts

    def _pin(self, pieces: list[_Piece]) -> list[_Piece]:
        """Ties the parts of a paragraph to the page edges. One that fills a page opens for that page's notes."""
        pinned = [pieces[0]]
        pieces[0].rank = 1
        for piece in pieces[1:]:
            piece.rank = -1
            pinned.append(piece)
            bounds = whole_sentence_bounds(piece.text) if piece is not pieces[-1] else []
            if len(bounds) > 1 and piece.text[bounds[-2][1] : bounds[-1][0]] == " ":
                tail = self._put(piece.text[bounds[-1][0] :], piece.page, " ")
                piece.text, tail.rank = piece.text[: bounds[-2][1]], 1
                pinned.append(tail)
        return pinned

    def _add_text(self, kind: BlockKind, pieces: list[_Piece]) -> None:
        opening = " ".join(piece.text[:_LONGEST_HEADING] for piece in pieces[:2]).replace("\n", ". ")
        self._add_block(Entry(kind, live(opening)), self._sentences(pieces))

    def _add_block(self, entry: Entry, drafts: list[_Draft], context: Sequence[str] = ()) -> None:
        if drafts:
            self._blocks.append(_Block(entry, drafts, context))

    def _outlined(self) -> Iterator[tuple[BlockKind, tuple[str, ...], list[_Draft]]]:
        for block, (kind, path) in zip(self._blocks, outline([block.entry for block in self._blocks]), strict=True):
            path = path[-_DEEPEST_PATH:] + [live(clean(name))[:_LONGEST_HEADING] for name in block.context]
            if block.drafts:
                yield kind, () if kind == "margin" else tuple(dict.fromkeys(filter(None, path))), block.drafts

    @staticmethod
    def _lay_out(pieces: list[_Piece]) -> str:
        chunks: list[str] = []
        length = 0
        for index, piece in enumerate(sorted(pieces, key=lambda piece: piece.rank)):
            gap = "" if not index else "\n\n" if piece.gap == " " and index > 1 else piece.gap
            piece.offset = length + len(gap)
            length = piece.offset + len(piece.text)
            chunks += (gap, piece.text)
        return "".join(chunks)


def _lines(text: str) -> str:
    return by_sentence("\n".join(filter(None, map(clean, text.split("\n")))))


def _spans(draft: _Draft) -> tuple[Span, ...]:
    return tuple(Span(piece.page, piece.offset + start, piece.offset + end) for piece, start, end in draft.parts)
