"""The order in which a person reads shapes that were placed freely, as on a slide."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple


class Placed(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    look: Hashable
    """Equal for shapes that are set alike."""


Extent = tuple[float, float]
_ROWS = 3
"""So many bands that are set alike are the rows of a table."""
_OVERLAP = 0.2
"""Boxes are often larger than their text, so this share of each may overlap a neighbour."""


def reading_order(boxes: Sequence[Placed]) -> list[int]:
    """Top to bottom, but each column whole, so that a heading stays with the text under it."""
    return list(_ordered(list(range(len(boxes))), boxes))


def _ordered(group: list[int], boxes: Sequence[Placed]) -> Iterator[int]:
    across = [(box.left, box.right) for box in boxes]
    parts = [
        column
        for section in _sections(_runs(group, [(box.top, box.bottom) for box in boxes]), boxes, across)
        for column in _runs(section, across)
    ]
    if len(parts) == 1:
        yield from sorted(group, key=lambda at: (boxes[at].top, boxes[at].left))
    else:
        for part in parts:
            yield from _ordered(part, boxes)


def _sections(bands: list[list[int]], boxes: Sequence[Placed], across: list[Extent]) -> Iterator[list[int]]:
    """Joins the bands that make one row of cards. A band that is set like the cards' headings starts the next row."""
    looks = [{boxes[at].look for at in band} for band in bands]
    start = 0
    while start < len(bands):
        section, end = list(bands[start]), start + 1
        while end < len(bands) and looks[end] != looks[start] and _lies_under(bands[end], section, across):
            if looks[end : end + _ROWS] == [looks[end]] * _ROWS and len(bands[end]) > 1:
                break
            section += bands[end]
            end += 1
        yield section
        start = end


def _lies_under(band: list[int], above: list[int], across: list[Extent]) -> bool:
    """It keeps to the columns above it."""
    return len(_runs(above + band, across)) >= len(_runs(above, across)) > 1


def _runs(group: list[int], extents: list[Extent]) -> list[list[int]]:
    """The group cut wherever clear space runs through it."""
    runs: list[list[int]] = []
    reach = 0.0
    for at in sorted(group, key=lambda at: extents[at]):
        start, end = extents[at]
        slack = _OVERLAP * (end - start) / 2
        if not runs or start + slack >= reach:
            runs.append([])
        runs[-1].append(at)
        reach = max(reach, end - slack) if runs[-1][1:] else end - slack
    return runs
