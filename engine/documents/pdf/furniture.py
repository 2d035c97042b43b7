"""Sets running headers and footers apart, drops page and line numbers, and notes each page's printed number."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from citewell.engine.documents.clauses import roman_value
from citewell.engine.documents.pdf.geometry import Fragment, Line, Sheet, lines_of, text_of
from citewell.engine.documents.pdf.vocabulary import CONTENTS_TITLE, COUNTED, PAGE_NUMBER, PAGE_PHRASE, ROMAN, UNIT

_MARGIN = 0.15
_NUMBER = re.compile(rf"(?<![\d.,])[1-9]\d{{0,4}}(?![.,]?\d)|\b{ROMAN}$|^{ROMAN}\b")
Key = tuple[str, int]


def strip_furniture(sheets: list[Sheet], body_size: float) -> str:
    """Gives the commonest running text, which often names the document."""
    edges = {sheet.number: _edge_lines(sheet) for sheet in sheets}
    margins = {sheet.number: _in_side_margins(sheet) for sheet in sheets}
    seen = _Repeats(len(sheets))
    for sheet in sheets:
        for fragment in margins[sheet.number] + [f for side in edges[sheet.number] for line in side[:3] for f in line]:
            seen.note(fragment, sheet.number)
    body = _Body(sheets, edges, seen, body_size)
    doomed = {
        sheet.number: [line for side in edges[sheet.number] for line in _peel(side, sheet, seen, body)]
        for sheet in sheets
    }
    # A header that names the section changes too often to repeat, but it keeps its slot.
    slots = Counter(_slot(line) for lines in doomed.values() for line in lines if re.search(r"\w{4}", text_of(line)))
    running: Counter[str] = Counter()
    for sheet in sheets:
        lines = doomed[sheet.number]
        for side in edges[sheet.number]:
            in_slot = slots[_slot(side[0])] >= max(4, 0.4 * len(sheets)) and side[0][0].size <= 1.1 * body_size
            if in_slot and len(side) > 1 and _gap(side[0], side[1]) > 2 and not body.holds(side[0][0].y, sheet):
                lines.append(side[0])
        gone = {fragment for line in lines for fragment in line}
        gone.update(fragment for fragment in margins[sheet.number] if seen.is_common(fragment, sheet.number))
        for fragment in sorted(gone, key=lambda fragment: fragment.order):
            sheet.label = seen.page_number(fragment, sheet.number) or sheet.label
        for fragment in (fragment for line in lines_of(gone) for fragment in line):
            if text := _without_page_number(fragment.shown, seen.page_number(fragment, sheet.number)):
                sheet.margins.append((text, fragment.y > sheet.height / 2))
        running.update(fragment.text for line in lines_of(gone) for fragment in line if len(fragment.text.split()) > 2)
        sheet.fragments = _without_line_numbers([fragment for fragment in sheet.fragments if fragment not in gone])
    _strip_sideways(sheets)
    return next((text for text, _ in running.most_common(3) if not CONTENTS_TITLE.fullmatch(text)), "")


class _Repeats:
    """Where each text stands. A number in it may count up with the page; any other change makes it another text."""

    def __init__(self, page_count: int) -> None:
        self._places: dict[Key, dict[int, float]] = defaultdict(dict)
        self._page_count = page_count
        self.alone = page_count == 1

    def note(self, fragment: Fragment, page: int) -> None:
        for key, _ in _keys(fragment.text, page):
            self._places[key][page] = fragment.y

    def repeats(self, fragment: Fragment, page: int) -> bool:
        needed = 1 if self._page_count <= 4 else 2
        return any(
            sum(abs(self._places[key].get(other, -99) - fragment.y) < 5 for other in range(page - 4, page + 5)) > needed
            for key, _ in _keys(fragment.text, page)
        )

    def is_first(self, fragment: Fragment, page: int) -> bool:
        places = self._places[fragment.text, 0]
        return page - 1 not in places and page - 2 not in places

    def is_common(self, fragment: Fragment, page: int) -> bool:
        common = any(len(self._places[key]) > 0.3 * self._page_count for key, _ in _keys(fragment.text, page))
        return common and self.repeats(fragment, page)

    def page_number(self, fragment: Fragment, page: int) -> str | None:
        for key, number in _keys(fragment.text, page):
            if number and any(page + step in self._places[key] for step in (-2, -1, 1, 2)):
                alone = PAGE_NUMBER.fullmatch(fragment.text)
                return alone[1] if alone else number
        return None


class _Body:
    """How near the page's edges the running text comes. What repeats within that is text too, such as a heading."""

    def __init__(self, sheets: list[Sheet], edges: dict[int, list[list[Line]]], seen: _Repeats, size: float) -> None:
        self.size = size
        reaches: tuple[list[float], list[float]] = [], []
        for sheet in sheets:
            for side, reach in zip(edges[sheet.number], reaches, strict=False):
                for line, inner in pairwise(side):
                    if len(text_of(line)) > 50 and _gap(line, inner) < 1.7 and not seen.repeats(line[0], sheet.number):
                        reach.append(min(line[0].y, sheet.height - line[0].y))
                        break
        usual = max(1, len(sheets) // 10)
        self._top, self._bottom = (sorted(reach)[usual] if len(reach) > usual else float("inf") for reach in reaches)

    def holds(self, y: float, sheet: Sheet) -> bool:
        return y > self._top - 3 if y < sheet.height / 2 else sheet.height - y > self._bottom - 3


def _without_page_number(text: str, number: str | None) -> str:
    if number:
        phrases = [found for found in PAGE_PHRASE.finditer(text) if found[1] == number]
        for found in sorted(phrases, key=lambda found: len(found[0]))[-1:]:
            text = f"{text[: found.start()]} {text[found.end() :]}".strip(" -–—|·•,")
    return "" if PAGE_NUMBER.fullmatch(text) or CONTENTS_TITLE.fullmatch(text) else text


def _keys(text: str, page: int) -> Iterator[tuple[Key, str]]:
    yield (text, 0), ""
    for found in list(_NUMBER.finditer(text))[-6:]:
        if COUNTED.search(text, 0, found.start()):
            continue
        value = int(found[0]) if found[0].isdigit() else roman_value(found[0])
        yield (f"{text[: found.start()]}\0{text[found.end() :]}", value - page), found[0]


def _edge_lines(sheet: Sheet) -> list[list[Line]]:
    """The lines at the top and at the foot, each from the outside in."""
    lines = lines_of(sheet.fragments)
    return [lines[:4], lines[:-5:-1]] if lines else []


def _gap(line: Line, other: Line) -> float:
    return abs(line[0].y - other[0].y) / min(max(f.size for f in line), max(f.size for f in other))


def _slot(line: Line) -> tuple[int, int]:
    return round(line[0].y / 3), round(line[0].size)


def _peel(side: list[Line], sheet: Sheet, seen: _Repeats, body: _Body) -> list[Line]:
    """The outer lines that are furniture. They must stand clear of the text, unlike a table's repeated header."""
    count = 0
    for index, line in enumerate(side[:3]):
        inner = side[index + 1] if index + 1 < len(side) else []
        edge = min(line[0].y, sheet.height - line[0].y) / sheet.height
        gap = _gap(line, inner) if inner else 0
        counting = any(seen.page_number(fragment, sheet.number) for fragment in line)
        number = PAGE_NUMBER.fullmatch(text_of(line)) if len(line) == 1 else None
        if number and (counting or (edge < _MARGIN and gap > 2 and _is_plain(line[0], body.size))):
            sheet.label = sheet.label or number[1]
            count = index + 1
            continue
        repeated = sum(len(fragment.text) for fragment in line if seen.repeats(fragment, sheet.number))
        # A lone page has no neighbours to compare with.
        numbered = _ends_in_page_number(line, body.size) and (counting or (seen.alone and gap > 2))
        if edge > _MARGIN or not (numbered or repeated > 0.5 * len(text_of(line))):
            break
        if (not counting and body.holds(line[0].y, sheet)) or UNIT.fullmatch(text_of(line)):
            break
        if line[0].y < sheet.height / 2 and seen.is_first(line[0], sheet.number) and not numbered:
            is_title = line[0].size > 1.15 * body.size or (
                line[0].bold and counting and edge > 0.075 and len(line) == 1
            )
            if is_title or not (counting or seen.is_common(line[0], sheet.number)):
                break
        if _share_columns(line, inner) and gap < (2 if counting else 3):
            break
        if gap > 1.7 or (edge < 0.06 and gap):
            count = index + 1
    return side[:count]


def _ends_in_page_number(line: Line, body_size: float) -> bool:
    numbers = [fragment for fragment in line if PAGE_NUMBER.fullmatch(fragment.text)]
    at_end = len(numbers) == 1 and numbers[0] in (line[0], line[-1]) and _is_plain(numbers[0], body_size)
    return at_end and 1 < len(line) <= 3 and all(fragment.size <= 1.15 * body_size for fragment in line)


def _is_plain(number: Fragment, body_size: float) -> bool:
    """Not a chapter's large number, nor the year on a cover."""
    return number.size <= 1.3 * body_size and not re.fullmatch(r"(?:19|20)\d\d\.?", number.text)


def _share_columns(line: Line, other: Line) -> bool:
    return len(other) > 1 and sum(any(a.x0 < b.x1 and b.x0 < a.x1 for b in other) for a in line) >= max(
        2, len(line) - 1
    )


def _in_side_margins(sheet: Sheet) -> list[Fragment]:
    prose = [fragment for fragment in sheet.fragments if len(fragment.text) > 45]
    if len(prose) < 4:
        return []
    left = min(min(fragment.x0 for fragment in prose), 0.25 * sheet.width)
    right = max(max(fragment.x1 for fragment in prose), 0.75 * sheet.width)
    outside = [fragment for fragment in sheet.fragments if fragment.x1 < left or fragment.x0 > right]
    return (
        outside if len(outside) <= 5 else [f for f in outside if f.y < sheet.height / 4 and len(outside) < len(prose)]
    )


def _strip_sideways(sheets: list[Sheet]) -> None:
    """Watermarks and printers' marks."""

    def key(fragment: Fragment) -> tuple[str, int]:
        return fragment.text, round(fragment.y / 10)

    counts = Counter(key(fragment) for sheet in sheets for group in sheet.sideways for fragment in group)
    most = max(1, len(sheets) / 2)
    for sheet in sheets:
        sheet.margins += [(f.text, True) for group in sheet.sideways for f in group if counts[key(f)] > most]
        sheet.sideways = [kept for group in sheet.sideways if (kept := [f for f in group if counts[key(f)] <= most])]


def _without_line_numbers(fragments: list[Fragment]) -> list[Fragment]:
    """Transcripts and drafts number every line. A table's first column differs: its rows do not run on."""
    if sum(fragment.text.isdecimal() for fragment in fragments) < 8:
        return fragments
    lines = lines_of(fragments)
    left = min((line[0].x0 for line in lines if not line[0].text.isdecimal()), default=float("inf"))
    numbered = [line for line in lines if line[0].text.isdecimal() and len(line[0].text) < 6 and line[0].x1 < left]
    steps = [int(below[0].text) - int(above[0].text) for above, below in pairwise(numbered)]
    if len(numbered) < max(8, 0.7 * len(lines)) or steps.count(1) < 0.9 * len(steps):
        return fragments
    running = sum(len(line) == 1 or line[1].text[0].islower() for line in numbered)
    if running < 0.2 * len(numbered) or sum(len(line) > 2 for line in numbered) > len(numbered) / 2:
        return fragments
    numbers = {line[0] for line in numbered}
    return [fragment for fragment in fragments if fragment not in numbers]
