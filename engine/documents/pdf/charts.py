"""Tells whether a page has a drawn chart or diagram, whose labels are read but not what it shows."""

from collections import defaultdict

import pymupdf

from citewell.engine.documents.pdf.geometry import Fragment, Shape


def has_chart(shapes: list[Shape], fragments: list[Fragment]) -> bool:
    """Curves, slices or bars that hold no text, as a table's cells and a rounded frame do."""

    def is_empty(box: pymupdf.Rect) -> bool:
        x0, y0, x1, y1 = box
        inked = sum((f.x1 - f.x0) * f.size for f in fragments if x0 < f.middle < x1 and y0 < f.y < y1)
        return bool(inked < 0.04 * box.get_area())

    inked = [shape for shape in shapes if not shape.is_pale]
    curves = [s.box for s in inked if not s.is_rectangle and s.box.width > 40 and s.box.height > 12]
    if sum(map(is_empty, curves[:40])) >= 2:
        return True
    bars = defaultdict(list)
    for box in (s.box for s in inked if s.is_rectangle and not s.stroked and min(s.box.width, s.box.height) > 4):
        bars["up", round(box.y1), round(box.width)].append((round(box.height), box))
        bars["across", round(box.x0), round(box.height)].append((round(box.width), box))
    return any(
        len({length for length, box in group if is_empty(box)}) >= max(3, 0.7 * len(group))
        for group in bars.values()
        if 3 <= len(group) <= 60
    )
