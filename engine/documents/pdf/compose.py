"""Puts the pages of a PDF together as one document."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby

from citewell.engine.documents.builder import PAGE_BREAK, Builder, Row
from citewell.engine.documents.pdf.cards import cards_of
from citewell.engine.documents.pdf.columns import flows_of
from citewell.engine.documents.pdf.furniture import strip_furniture
from citewell.engine.documents.pdf.geometry import Line, Sheet, lines_of, text_of, usual_size
from citewell.engine.documents.pdf.grid import Table, table_of
from citewell.engine.documents.pdf.hyphens import Hyphens
from citewell.engine.documents.pdf.paragraphs import Paragraph, merged, paragraphs_of, usual_leading
from citewell.engine.documents.pdf.reflow import strip_old_furniture
from citewell.engine.documents.pdf.roles import BodyStyle, find_sequel, mark_headings, mark_notes, outline_key
from citewell.engine.documents.pdf.runs import contents_run, table_runs
from citewell.engine.documents.pdf.vocabulary import CONTENTS_TITLE, TABLE_CAPTION, UNIT
from citewell.engine.documents.types import BlockKind
from citewell.engine.documents.workers import beat
from citewell.engine.text.struck import has_struck
from citewell.resources.messages import later, tr

_LOOK_AHEAD = 40
_LONG_DOCUMENT = 30


@dataclass(eq=False)
class _Grid:
    page: int
    table: Table
    kind: BlockKind = "table"


Element = Paragraph | _Grid


def compose(sheets: list[Sheet], bookmarks: list[tuple[int, str, int]], title: str) -> Builder:
    """`bookmarks` are the outline's (depth, title, page). The builder is left on the last page."""
    fragments = [fragment for sheet in sheets for fragment in sheet.fragments]
    body_size = usual_size([fragment for fragment in fragments if len(fragment.text) > 30] or fragments)
    running = strip_furniture(sheets, body_size)
    strip_old_furniture(sheets)
    hyphens = Hyphens(f.text for sheet in sheets for f in sorted(sheet.fragments, key=lambda f: f.order))
    layout = _Layout(body_size, hyphens, bookmarks)
    for sheet in sheets:
        layout.add(sheet)
        beat()
    elements = _link(layout.elements)
    builder = Builder(title=title or _cover_title(elements) or running)
    _write(builder, elements, hyphens, len(sheets))
    builder.close_sections()
    problems = defaultdict(list)
    for sheet in sheets:
        for text, at_foot in sheet.margins:
            builder.margin(text, sheet.number, at_foot)
        for comment in sheet.comments:
            builder.comment(*comment, page=sheet.number)
        for kind in sheet.unread:
            builder.left_out(kind, sheet.number)
        if sheet.label:
            builder.labels[sheet.number] = sheet.label
        if sheet.state != "text":
            builder.states[sheet.number] = sheet.state
        if sheet.problem:
            problems[sheet.problem].append(sheet.number)
    for problem, pages in problems.items():
        where = tr("{first} (like {count} more)", first=pages[0], count=len(pages) - 1) if pages[1:] else pages[0]
        builder.warnings.append(tr(problem, page=where))
    builder.page = len(sheets)
    return builder


class _Layout:
    def __init__(self, body_size: float, hyphens: Hyphens, bookmarks: list[tuple[int, str, int]]) -> None:
        self.elements: list[Element] = []
        self._body_size, self._hyphens = body_size, hyphens
        self._outline: dict[int, dict[str, int]] = defaultdict(dict)
        for depth, title, page in bookmarks:
            self._outline[page][outline_key(title)] = depth
        self._flow = 0
        self._contents_page = -1

    def add(self, sheet: Sheet) -> None:
        start = len(self.elements)
        try:
            self._analyse(sheet)
        except (ArithmeticError, LookupError, ValueError):  # One freak page must not cost the document.
            lines = [line for group in (sheet.fragments, *sheet.sideways) for line in lines_of(group)]
            self.elements[start:] = [Paragraph(sheet.number, self._flow, [merged(line)]) for line in lines]
            sheet.problem = later("Page {page} has a layout that was not understood, and was read line by line.")

    def _analyse(self, sheet: Sheet) -> None:
        flows = [
            list(part)
            for flow in flows_of(sheet.fragments, sheet.rules)
            for _, part in groupby(flow, lambda line: bisect(sheet.breaks, line[0].y))
        ]
        leading, body = usual_leading(flows), self._body_style(sheet)
        # A page that is all in small print has no footnotes for that.
        sizes = Counter[float]()
        for fragment in sheet.fragments:
            sizes[fragment.size] += len(fragment.text)
        notes_below = min(body.size, max((size for size, count in sizes.items() if count > 40), default=0))
        titled = any(len(f.text) < 60 and CONTENTS_TITLE.fullmatch(f.text) for f in sheet.fragments)
        for lines in flows:
            start = len(self.elements)
            self._add_flow(sheet, lines, leading, titled or self._contents_page >= sheet.number - 1 > 0)
            paragraphs = [element for element in self.elements[start:] if isinstance(element, Paragraph)]
            mark_notes(paragraphs, notes_below, sheet.rules, sheet.height)
            mark_headings(paragraphs, body, self._outline[sheet.number])
            self._flow += 1
        for group in sheet.sideways:
            start = len(self.elements)
            self._add_flow(sheet, lines_of(group), leading, False)
            for element in self.elements[start:]:
                element.kind = "caption" if element.kind == "body" else element.kind

    def _body_style(self, sheet: Sheet) -> BodyStyle:
        """An appendix or a scan may be set otherwise than the rest."""
        prose = [fragment for fragment in sheet.fragments if len(fragment.text) > 40]
        size = usual_size(prose) if len(prose) > 5 else self._body_size
        if recognised := [fragment for fragment in sheet.fragments if not fragment.font]:
            size = max(size if len(recognised) < len(sheet.fragments) else 0, usual_size(recognised))
        else:
            size = max(size, self._body_size)
        font = Counter(fragment.font for fragment in prose or sheet.fragments).most_common(1)
        bold = len(prose) > 5 and sum(fragment.bold for fragment in prose) > 0.8 * len(prose)
        return BodyStyle(size, font[0][0] if font else "", bold)

    def _add_flow(self, sheet: Sheet, lines: list[Line], leading: float, expect_contents: bool) -> None:
        for is_form, group in groupby(lines, lambda line: any(fragment.is_field for fragment in line)):
            if is_form:
                rows = [Row([fragment.shown for fragment in line]) for line in group]
                self.elements.append(_Grid(sheet.number, Table(rows, [], [])))
            else:
                self._add_text(sheet, list(group), leading, expect_contents)

    def _add_text(self, sheet: Sheet, lines: list[Line], leading: float, expect_contents: bool) -> None:
        if contents := contents_run(lines, expect_contents):
            start, end = contents
            self._add_flow(sheet, lines[:start], leading, False)
            rows = [Row([text_of(line)]) for line in lines[start:end]]
            self.elements.append(_Grid(sheet.number, Table(rows, [], []), "contents"))
            self._contents_page = sheet.number
            self._add_flow(sheet, lines[end:], leading, False)
            return
        right = max((line[-1].x1 for line in lines), default=0)
        done = 0
        for start, end in [*table_runs(lines, sheet.rules), (len(lines), len(lines))]:
            self.elements += paragraphs_of(lines[done:start], sheet.number, self._flow, leading, right)
            if start < end and not any(
                re.search(r"[^\W\d_]{2}|\d\d\d|\d[.,]\d", text_of(line)) for line in lines[start:end]
            ):
                end = start  # Labels on a map or a chart.
            if start < end and (cards := cards_of(lines[start:end], sheet.rules)):
                self.elements += [Paragraph(sheet.number, self._flow, card, is_card=True) for card in cards]
            elif start < end:
                table = table_of(lines[start:end], sheet.rules, self._hyphens, self._open_table(sheet.number))
                self.elements.append(_Grid(sheet.number, table))
            done = end

    def _open_table(self, page: int) -> Table | None:
        """The table just before, if at most a note or a short label came after it."""
        for element in reversed(self.elements[-3:]):
            if isinstance(element, _Grid):
                return element.table if element.table.columns and element.page >= page - 1 else None
            if element.kind != "footnote" and (len(element.lines) > 1 or _leads_in(element)):
                break
        return None


def _leads_in(paragraph: Paragraph) -> bool:
    return paragraph.text.endswith(":") and len(paragraph.text) > 30


def _link(elements: list[Element]) -> list[Element]:
    """Moves each continuation into the paragraph that it continues."""
    taken: set[Element] = set()
    for index, element in enumerate(elements):
        if element in taken or not isinstance(element, Paragraph) or element.kind not in ("body", "footnote"):
            continue
        part, at = element, index
        while sequel := find_sequel(
            part, [other for other in elements[at + 1 : at + _LOOK_AHEAD] if other not in taken]
        ):
            if sequel.kind == "footnote" and sequel.page != element.page:
                break  # The page's edges are kept for the body.
            element.sequels.append(sequel)
            taken.add(sequel)
            part, at = sequel, elements.index(sequel, at)
    return [element for element in elements if element not in taken]


def _cover_title(elements: list[Element]) -> str:
    headings = [
        e for e in elements[:60] if isinstance(e, Paragraph) and e.kind == "heading" and e.page == elements[0].page
    ]
    return max(headings, key=lambda heading: heading.size).text if headings else ""


def _text(paragraph: Paragraph, hyphens: Hyphens) -> str:
    text, page = hyphens.join(line.shown for line in paragraph.lines), paragraph.page
    for sequel in paragraph.sequels:
        rest = hyphens.join(line.shown for line in sequel.lines)
        text = hyphens.ending(text, rest)
        if sequel.page != page:
            # A word broken over the page stays whole, on the page where it began.
            is_whole = text.endswith(" ") or has_struck(rest)
            ending, _, remainder = ("", "", rest) if is_whole else rest.partition(" ")
            rest, page = ending + PAGE_BREAK + remainder, sequel.page
        text += rest
    return text


def _write(builder: Builder, elements: list[Element], hyphens: Hyphens, page_count: int) -> None:
    context: list[str] = []
    above: Element | None = None
    for index, element in enumerate(elements):
        if page_count > _LONG_DOCUMENT and above and above.page == 1 < element.page:
            builder.close_sections()  # A cover's large print heads nothing.
        builder.page = element.page
        if isinstance(element, _Grid):
            if not isinstance(above, _Grid):
                context = _table_context(elements, index, hyphens)
            builder.table(element.table.rows, context + element.table.context, element.kind)
        elif element.kind == "heading":
            if isinstance(above, Paragraph) and above.kind == "heading" and abs(above.level - element.level) < 0.05:
                element.level = above.level + 0.01  # A title in two parts.
            builder.heading(_text(element, hyphens), element.level)
        else:
            builder.paragraph(_text(element, hyphens), element.kind)
        above = element


def _table_context(elements: list[Element], index: int, hyphens: Hyphens) -> list[str]:
    """The caption, the unit and the sentence that leads in to a table."""
    context: list[str] = []
    page = elements[index].page
    for element in reversed(elements[max(index - 3, 0) : index]):
        if not isinstance(element, Paragraph) or element.page != page or element.kind not in ("body", "caption"):
            break
        text = _text(element, hyphens)
        if element.kind == "caption" or text.endswith(":"):
            lead = text if element.kind == "caption" else re.split(r"(?<=[a-z)])\. (?=[A-Z])", text)[-1]
            return [_shortened(lead.rstrip(":")), *context]
        if not UNIT.fullmatch(text) and (len(element.lines) > 3 or text.endswith(".") or len(text) > 90):
            break
        context[:0] = [text] if re.search(r"[^\W\d_]{4}", text) else []
    below = elements[index + 1] if index + 1 < len(elements) else None
    if (
        isinstance(below, Paragraph)
        and below.kind == "caption"
        and below.page == page
        and TABLE_CAPTION.search(below.text[:12])
    ):
        labels_next = index + 2 < len(elements) and isinstance(elements[index + 2], _Grid)
        context += [] if labels_next else [_shortened(_text(below, hyphens))]
    return context


def _shortened(text: str, size: int = 160) -> str:
    return text if len(text) <= size else text[:size].rpartition(" ")[0] + " …"
