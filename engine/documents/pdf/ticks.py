"""Tick boxes, whether they are fields, letters of a symbol font or drawn."""

import re
from collections import defaultdict
from itertools import combinations, pairwise

import pymupdf

from citewell.engine.documents.pdf.geometry import Fragment, Line, Shape, lines_of, text_of
from citewell.engine.documents.ticks import spelled_ticks

TICKED, UNTICKED = "☒", "☐"
BOXES = (TICKED, UNTICKED)
_BOX_OR_BULLET, _TICK = "□", "✓"
_SYMBOL_FONTS = {
    r"wingdings ?-?2": {"£": _BOX_OR_BULLET, **dict.fromkeys("QRST", TICKED)},
    r"wingdings(?! ?-?3)": dict.fromkeys("opqr¨", _BOX_OR_BULLET) | dict.fromkeys("xýþ", TICKED),
    r"dingbats": dict.fromkeys("opqr", _BOX_OR_BULLET) | dict.fromkeys("34", _TICK),
}
_MARKS = frozenset("xX×✓✔✕✖✗✘•●■")
_BOX = re.compile(f"[{TICKED}{UNTICKED}]")
_LONGEST_OPTION = 60


def box_in_font(font: str, text: str) -> str | None:
    """A symbol font gives its code as a letter, or moved into Unicode's private area."""
    letters = next((letters for name, letters in _SYMBOL_FONTS.items() if re.search(name, font.lower())), {})
    return letters.get(chr(ord(text) & ~0xF000)) if len(text) == 1 else None


def drawn_boxes(fragments: list[Fragment], shapes: list[Shape]) -> list[tuple[pymupdf.Rect, str]]:
    """Small squares and rings, each with its state. Takes the letters that tick them out of `fragments`."""
    outlines = {tuple(shape.box.round()): shape for shape in shapes if _may_be_a_box(shape)}
    alike = defaultdict(list)
    for shape in outlines.values() if len(outlines) < 500 else ():
        box, around = shape.box, shape.box + (-1, -1, 1, 1)  # noqa: RUF005 (a Rect)
        letters = [f for f in fragments if box.contains((f.middle, f.y - 0.35 * f.size)) and len(f.text) < 4]
        others = [other for other in shapes if other.box.width < 30 and around.intersects(other.box)]
        inside = [other for other in others if other.box.width < box.width - 1.2 and other.box.height < box.height]
        # Neither a box for each digit of a number, nor a patch of colour in a chart's key.
        rest = [other for other in others if other not in inside and not (other.stroked and other.box in around)]
        if all(other.is_pale and other.box in around for other in rest) and all(f.text in _MARKS for f in letters):
            is_marked = bool(letters) or not all(other.is_pale for other in inside)
            alike[round(box.width), shape.is_rectangle].append((box, is_marked, letters))
    found = []
    for (_, is_square), group in alike.items():
        marked = sum(is_marked for _, is_marked, _ in group)
        in_line = any(min(abs(a.x0 - b.x0), abs(a.y0 - b.y0)) < 1 for (a, *_), (b, *_) in combinations(group, 2))
        # Icons are all marked, and ringed bullets all empty.
        is_choice = in_line and marked < len(group) and (is_square or marked)
        if is_choice or (is_square and all(letters for _, _, letters in group)):
            found += [(box, TICKED if is_marked else UNTICKED) for box, is_marked, _ in group]
            fragments[:] = [f for f in fragments if not any(f in letters for _, _, letters in group)]
    for index, tick in enumerate(fragments):
        if tick.text == _TICK and any(abs(f.y - tick.y) < 0.5 * f.size and f.x0 > tick.x1 for f in fragments[:index]):
            tick.text = TICKED  # A bullet would have been drawn before its item.
    return found


def _may_be_a_box(shape: Shape) -> bool:
    width, height = shape.box.width, shape.box.height
    return shape.stroked and not shape.is_pale and 7 <= width <= 22 and abs(width - height) < 0.15 * width


def word_ticks(fragments: list[Fragment]) -> list[Fragment]:
    """Joins each box to its option, and writes its state in words."""
    text = text_of(fragments)
    if not re.search(f"[{TICKED}☑{UNTICKED}]", text):
        return fragments
    same = str.maketrans({"☑": TICKED, _BOX_OR_BULLET: UNTICKED})
    for fragment in fragments:
        fragment.text = fragment.text.translate(same)
    return [fragment for line in lines_of(fragments) for fragment in _worded(line)]


def _worded(line: Line) -> Line:
    whole = text_of(line).rstrip(" .")
    if not _BOX.search(whole):
        return line
    # Boxes side by side are the cells of a table, which its headers name.
    in_table = any(left.text in BOXES and right.text in BOXES for left, right in pairwise(line))
    trailing = whole[-1] in BOXES
    joined = line[:1]
    for fragment in line[1:]:
        if not in_table and (fragment.text[0] if trailing else joined[-1].text[-1]) in BOXES:
            joined[-1].absorb(fragment)
        else:
            joined.append(fragment)
    for fragment in (fragment for fragment in joined if _BOX.search(fragment.text)):
        fragment.is_field = len(joined) > 1 and not in_table and len(fragment.text) < _LONGEST_OPTION
        fragment.text = " ".join(spelled_ticks(fragment.text).split())
    return joined
