"""Marks the text that a line or an annotation strikes out."""

from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

import pymupdf

from citewell.engine.documents.pdf.geometry import Fragment, Rule, Sheet
from citewell.engine.text.struck import struck

_OVERSHOOT = 2.5
"""How far past the text a line may run, in sizes. A table's rule or a chart's grid runs further."""


class _Letter(NamedTuple):
    text: str
    x: float
    baseline: float
    size: float


def mark_struck(sheet: Sheet, page: pymupdf.Page, areas: list[pymupdf.Rect], upright: pymupdf.Matrix) -> None:
    """`areas` are those of the strike-out annotations. Lines that strike out are taken from the sheet's rules."""
    typed = [fragment for fragment in sheet.fragments if fragment.font]
    strokes = [
        rule
        for rule in sheet.rules
        if rule.drawn and any(_crosses(rule, f.y, f.size) and f.x0 < rule.x1 and rule.x0 < f.x1 for f in typed)
    ]
    if not strokes and not areas:
        return
    letters = _letters(page, upright)
    gone = {each for area in areas for each in letters if area.contains((each.x, each.baseline - 0.3 * each.size))}
    for rule in strokes:
        under = [each for each in letters if rule.x0 < each.x < rule.x1 and _crosses(rule, each.baseline, each.size)]
        if any(letter.text.isalnum() for letter in under):
            overshoot = max(under[0].x - rule.x0, rule.x1 - under[-1].x) / under[0].size
            if overshoot < _OVERSHOOT:
                gone.update(under)
                sheet.rules.remove(rule)
    for fragment in typed:
        if any(_is_in(letter, fragment) for letter in gone):
            fragment.marked = _marked(fragment.text, [each for each in letters if _is_in(each, fragment)], gone)


def _crosses(rule: Rule, baseline: float, size: float) -> bool:
    return 0.12 < (baseline - rule.y) / size < 0.55


def _is_in(letter: _Letter, fragment: Fragment) -> bool:
    return abs(letter.baseline - fragment.y) < 0.5 * fragment.size and fragment.x0 - 2 < letter.x < fragment.x1 + 2


def _letters(page: pymupdf.Page, upright: pymupdf.Matrix) -> list[_Letter]:
    """From left to right."""
    letters = []
    for block in page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for span in (span for line in block.get("lines", ()) for span in line["spans"]):
            for character in span["chars"]:
                if not character["c"].isspace():
                    box, origin = (
                        pymupdf.Rect(character["bbox"]) * upright,
                        pymupdf.Point(character["origin"]) * upright,
                    )
                    letters.append(_Letter(character["c"], (box.x0 + box.x1) / 2, origin.y, span["size"] or 1))
    return sorted(letters, key=lambda letter: letter.x)


def _marked(text: str, letters: list[_Letter], gone: set[_Letter]) -> str:
    """The text has been cleaned since it was drawn. What that added, spaces too, goes with the letter before it."""
    flags: list[bool] = []
    matcher = SequenceMatcher(None, [letter.text for letter in letters], text, autojunk=False)
    for _, first, last, start, end in matcher.get_opcodes():
        flags += [letters[max(min(first + step, last - 1), 0)] in gone for step in range(end - start)]
    runs = groupby(zip(flags, text, strict=True), lambda pair: pair[0])
    return "".join((struck if is_gone else str)("".join(letter for _, letter in run)) for is_gone, run in runs)
