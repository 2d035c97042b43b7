"""Takes out the text that a file holds but does not show: painted over, or in the colour of what lies behind it.

The drawing order tells which text is in doubt. A picture of the page decides, since what is drawn
on top may be see-through or clipped.
"""

import functools
from bisect import bisect
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import pymupdf

Box = tuple[float, float, float, float]
Block = dict[str, Any]
Span = dict[str, Any]
Character = dict[str, Any]
_SCALE, _MAX_PIXELS = 2.0, 8e6
_FAINT = 16
"""Shades that differ by less than this, out of 255, look the same."""
_WHITE = 0xFFFFFF


def drop_hidden(page: pymupdf.Page, blocks: list[Block], pictures: list[Box], flags: int) -> int:
    """Changes the blocks, and gives the number of stretches that were left out."""
    doubts = list(_doubts(blocks, pictures, page.rect.get_area()))
    if not doubts:
        return 0
    view = _View(page, [span["bbox"] for span, _ in doubts])
    doubts = [(span, covers) for span, covers in doubts if covers or view.has_gap(span)]
    if not doubts:
        return 0
    characters = _characters(page, flags)
    count, hidden = 0, {}
    for span, covers in doubts:
        own = span.get("chars") or characters.get(_key(span), [])
        over = [other for other in _spans(blocks) if _is_over(other, span)]
        gone = _unseen(own, span, covers, over, view)
        if any(gone):
            hidden[id(span)] = list(_rest(span, own, gone))
            lost = "".join(character["c"] for character, is_gone in zip(own, gone, strict=True) if is_gone).strip()
            count += any(map(str.isalnum, lost)) and not any(lost in other["text"] for other in over)
    for block in blocks:
        if any(id(span) in hidden for span in _spans([block])):
            block["lines"] = [part for line in block["lines"] for part in _parted(line, hidden)]
    return count


def _spans(blocks: list[Block]) -> Iterator[Span]:
    return (span for block in blocks for line in block.get("lines", ()) for span in line["spans"])


def _doubts(blocks: list[Block], pictures: list[Box], page_area: float) -> Iterator[tuple[Span, list[Box]]]:
    """The spans that may not show, each with the fills that were drawn over it. Notes on each span how it lies."""
    fills = [
        (order, block["bbox"], block["color"])
        for order, block in enumerate(blocks)
        if block["type"] == 3 and not block["stroked"] and block["alpha"] > 240 and _height(block["bbox"]) > 3
    ]

    def is_large(box: Box) -> bool:
        return (box[2] - box[0]) * _height(box) > page_area / 4

    for order, block in enumerate(blocks):
        if "lines" not in block:
            continue
        near = [fill for fill in fills if _meet(fill[1], block["bbox"])]
        is_covered = bool(pictures) or any(at > order for at, _, _ in near)
        shades = {_WHITE, *(colour for _, _, colour in near)}
        for span in _spans([block]):
            span.update(order=order, is_faint=False)
            is_clear = span["alpha"] < _FAINT
            may_blend = any(_look_alike(span["color"], shade) for shade in shades)
            if not (is_covered or is_clear or may_blend) or span["text"].isspace():
                continue
            core = _core(span["bbox"], span)
            on_scan = any(_meet(box, core) and is_large(box) for box in pictures)
            behind = next((shade for at, box, shade in reversed(near) if at < order and _holds(box, core)), _WHITE)
            covers = [box for at, box, _ in near if at > order and _meet(box, core) and not (on_scan and is_large(box))]
            span["is_faint"] = is_clear or _look_alike(span["color"], behind)
            # The text that OCR put behind a scan lies only roughly on its letters.
            span["is_rough"] = is_clear or (on_scan and not covers)
            patched = any(_meet(box, core) and not is_large(box) for box in pictures)
            if not (is_clear and on_scan) and (covers or span["is_faint"] or patched):
                yield span, covers


class _View:
    """The part of the page that holds the boxes, as it looks."""

    def __init__(self, page: pymupdf.Page, boxes: list[Box]) -> None:
        from PIL import Image  # Most pages have no text in doubt.

        self._scale = min(_SCALE, (_MAX_PIXELS / max(page.rect.get_area(), 1)) ** 0.5)
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        clip = pymupdf.Rect(min(lefts) - 2, min(tops) - 2, max(rights) + 2, max(bottoms) + 2) & page.rect
        pixels = page.get_pixmap(matrix=pymupdf.Matrix(self._scale, self._scale), clip=None if clip.is_empty else clip)
        self._corner = (pixels.x, pixels.y) * 2
        self._picture = Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples)

    def is_blank(self, box: Box) -> bool:
        x0, y0, x1, y1 = (round(edge * self._scale) - start for edge, start in zip(box, self._corner, strict=True))
        ranges: Any = self._picture.crop((x0, y0, max(x1, x0 + 1), max(y1, y0 + 1))).getextrema()
        return all(high - low < _FAINT for low, high in ranges)

    def has_gap(self, span: Span) -> bool:
        """A quick look for a stretch with no ink: as wide as a letter, or all of a span that lies roughly."""
        x0, top, x1, bottom = _core(span["bbox"], span)
        if span["is_rough"]:
            return self.is_blank((x0, top, x1, bottom))
        steps = max(int((x1 - x0) / (0.7 * span["size"] or 1)), 1)
        width = (x1 - x0) / steps
        return span["is_faint"] or any(
            self.is_blank((x0 + step * width, top, x0 + (step + 1) * width, bottom)) for step in range(steps)
        )


def _unseen(own: list[Character], span: Span, covers: list[Box], over: list[Span], view: _View) -> list[bool]:
    """For each character. Where other text has taken its place, that one's ink says nothing for it."""

    def is_unseen(character: Character) -> bool:
        x0, top, x1, bottom = _core(character["bbox"], span)
        inner = (x0 + (x1 - x0) / 8, top, x1 - (x1 - x0) / 8, bottom)
        is_under = span["is_faint"] or any(_meet(cover, inner) for cover in covers)
        replaced = is_under and any(_meet(_core(other["bbox"], other), inner) for other in over)
        return replaced or view.is_blank(inner)

    # Stops, spaces and thin letters have too little ink to tell, so they go by what stands beside them.
    wide = [
        at for at, each in enumerate(own) if each["c"].isalnum() and _extent(each["bbox"], span) > 0.4 * span["size"]
    ]
    told = {at: is_unseen(own[at]) for at in wide}
    gone = []
    for at, character in enumerate(own):
        after = bisect(wide, at)
        sides = [told[other] for other in wide[max(after - 1, 0) : after + 1]]
        x0, top, x1, bottom = _core(character["bbox"], span)
        covered = any(_holds(cover, ((x0 + x1) / 2, top, (x0 + x1) / 2, bottom)) for cover in covers)
        enclosed = all(sides) and (len(sides) == 2 or all(told.values()))
        gone.append(told.get(at, any(sides) and (covered or enclosed)))
    return gone


def _extent(box: Box, span: Span) -> float:
    """A character's width along its line."""
    return box[2] - box[0] if _is_upright(span) else min(box[2] - box[0], _height(box))


def _is_upright(span: Span) -> bool:
    return bool(abs(span["bbox"][0] - span["origin"][0]) < 1 and span["bbox"][1] < span["origin"][1] < span["bbox"][3])


def _rest(span: Span, own: list[Character], gone: list[bool]) -> Iterator[Span | None]:
    """The stretches of the span that show, with None for each that does not."""
    for is_gone, run in groupby(zip(gone, own, strict=True), lambda pair: pair[0]):
        characters = [character for _, character in run]
        box = pymupdf.Rect(characters[0]["bbox"]) | characters[-1]["bbox"]
        text = "".join(character["c"] for character in characters)
        yield None if is_gone else {**span, "text": text, "bbox": tuple(box), "origin": characters[0]["origin"]}


def _parted(line: dict[str, Any], hidden: dict[int, list[Span | None]]) -> list[dict[str, Any]]:
    """A line is cut where text was left out, so that what was written over that can take its place."""
    spans = [part for span in line["spans"] for part in hidden.get(id(span), [span])]
    return [{**line, "spans": list(run)} for shows, run in groupby(spans, bool) if shows]


def _characters(page: pymupdf.Page, flags: int) -> dict[tuple[object, ...], list[Character]]:
    spans = _spans(page.get_text("rawdict", flags=flags)["blocks"])
    return {_key({**span, "text": "".join(each["c"] for each in span["chars"])}): span["chars"] for span in spans}


def _key(span: Span) -> tuple[object, ...]:
    return span["origin"], span["text"]


def _is_over(other: Span, span: Span) -> bool:
    if other is span or other["alpha"] < _FAINT or other["text"].isspace() or other["is_faint"]:
        return False
    return (span["is_faint"] or other["order"] > span["order"]) and _meet(
        _core(other["bbox"], other), _core(span["bbox"], span)
    )


def _core(box: Box, span: Span) -> Box:
    """The band of the small letters, which neighbouring lines and underlines do not reach."""
    x0, y0, x1, y1 = box
    if not _is_upright(span):
        return x0 + (x1 - x0) / 4, y0 + (y1 - y0) / 4, x1 - (x1 - x0) / 4, y1 - (y1 - y0) / 4
    return x0, span["origin"][1] - 0.55 * span["size"], x1, span["origin"][1] - 0.08 * span["size"]


@functools.lru_cache(1024)
def _look_alike(one: int, other: int) -> bool:
    return all(abs(a - b) < _FAINT for a, b in zip(one.to_bytes(3), other.to_bytes(3), strict=True))


def _height(box: Box) -> float:
    return box[3] - box[1]


def _meet(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _holds(outer: Box, inner: Box) -> bool:
    return outer[0] - 1 < inner[0] and inner[2] < outer[2] + 1 and outer[1] - 1 < inner[1] and inner[3] < outer[3] + 1
