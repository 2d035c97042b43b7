"""Turns PyMuPDF's spans and vectors into fragments and rules."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pymupdf

from citewell.engine.documents.builder import raised
from citewell.engine.documents.pdf.geometry import LEADER, Fragment, Rule, Shape
from citewell.engine.documents.pdf.ticks import box_in_font
from citewell.engine.documents.pdf.vocabulary import FIGURE

_TURNS = {(1, 0): 0, (0, -1): 90, (-1, 0): 180, (0, 1): 270}
_BOLD_FONT = re.compile(r"bold|black|heavy|demi|medi$|(?:CM|SF)BX|\.B$", re.IGNORECASE)
_WIDE_GAP = re.compile(rf"({LEADER}\s*|\s{{3,}}|\t)")
_GLUED_FIGURES = re.compile(r"(?<=[\d)%—])(\s+)(?=[$€£](?:\s*\(?\d|\s*—)|\$|\(?\d{1,3}(?:,\d{3})+\b|\(?\d+\.\d)")
_ONLY_FIGURES = re.compile(r"[\d\s$€£%(),.—-]+")
_DINGBATS = re.compile(r"dingbat|wingding|webding", re.IGNORECASE)


def upright(turn: int, frame: pymupdf.Rect) -> pymupdf.Matrix:
    """Turns the frame clockwise and puts its corner back at the origin."""
    rotation = pymupdf.Matrix(turn)
    corner = (frame * rotation).top_left
    return rotation * pymupdf.Matrix(1, 0, 0, 1, -corner.x, -corner.y)


def fragments_by_turn(blocks: list[dict[str, Any]], frame: pymupdf.Rect) -> dict[int, list[Fragment]]:
    """The page's text, by the turn that makes it upright. Slanted text, such as a watermark, is under -1."""
    found: dict[int, list[Fragment]] = defaultdict(list)
    for block in blocks:
        for line in block.get("lines", ()):
            across, down = line["dir"]
            turn = _TURNS.get((round(across), round(down)), -1) if abs(across * down) < 0.15 else -1
            if turn > 0:
                matrix = upright(turn, frame)
                for span in line["spans"]:
                    span["bbox"] = tuple(pymupdf.Rect(span["bbox"]) * matrix)
                    span["origin"] = tuple(pymupdf.Point(span["origin"]) * matrix)
            found[turn] += _split(line["spans"])
    return found


def _split(spans: list[dict[str, Any]]) -> list[Fragment]:
    """One of MuPDF's lines may hold several cells."""
    fragments: list[Fragment] = []
    largest = max(spans, key=lambda span: span["size"] if span["text"].strip() else 0)
    line_y = _baseline(largest)
    weight, spaced, parted = 0, False, True
    for span in spans:
        size, y = round(span["size"], 1) or 1.0, _baseline(span)
        small = size < 0.85 * largest["size"]
        lifted = small and y < line_y - 0.15 * size
        font, heavy, pictorial = _font(span["font"])
        bold, italic = heavy or bool(span["flags"] & 16), bool(span["flags"] & 2)
        for text, x0, x1 in _pieces(span):
            word = text.strip()
            if not word or (word[0] in ".·…_" and _WIDE_GAP.fullmatch(text)):
                spaced, parted = True, parted or bool(word) or x1 - x0 > 1.2 * size
                if word and fragments:
                    fragments[-1].leader = True
                continue
            last = None if parted else fragments[-1]
            apart = last and (x0 - last.x1 > 0.45 * size or word[0] == "$")
            if last and apart and not lifted and last.is_figure and _starts_figure(word):
                last = None
            if pictorial:
                word = box_in_font(font, word) or ("•" if word.isascii() else word)
            elif word == "o" and span is spans[0] and span["flags"] & 8 and not spans[-1]["flags"] & 8:
                word = "•"  # Word's second bullet is a letter in Courier.
            elif lifted:
                word = raised(word, last.text if last else "")
            is_text = not lifted and (len(word) > 1 or word.isalnum())
            if last:
                if x0 - last.x1 > 0.45 * size:
                    last.gaps += ((len(last.text.split()), last.x1, x0),)
                last.text += " " + word if spaced or text[0].isspace() else word
                last.x1 = x1
                if is_text:  # A line is bold or italic only if all its words are.
                    last.bold, last.italic = bold and (last.bold or not weight), italic and (last.italic or not weight)
            else:
                last, weight = Fragment(word, x0, x1, line_y, size, bold, italic, font), 0
                fragments.append(last)
            if is_text and len(word) > weight:
                small_capitals = word.isupper() and y == line_y and size > 0.7 * largest["size"]
                last.y, last.size = y, round(largest["size"], 1) if small_capitals else size
                last.font, weight = font, len(word)
            spaced, parted = text[-1].isspace(), False
    return fragments


@functools.cache
def _font(name: str) -> tuple[str, bool, bool]:
    """Its name without the subset's prefix, whether it is bold, and whether it holds only pictures."""
    return name.rpartition("+")[2] or "unnamed", bool(_BOLD_FONT.search(name)), bool(_DINGBATS.search(name))


def _baseline(span: dict[str, Any]) -> float:
    """A space that MuPDF adds after a superscript takes that height, and so gives it to the span that it opens."""
    y: float = span["origin"][1]
    if span["text"][:1] == " " and span["bbox"][3] - span["bbox"][1] > 1.05 * span["size"] * (
        span["ascender"] - span["descender"]
    ):
        y = max(y, span["bbox"][3] + span["descender"] * span["size"])
    return y


def _starts_figure(text: str) -> bool:
    return text in "$€£" or bool(FIGURE.fullmatch(text))


def _pieces(span: dict[str, Any]) -> Iterator[tuple[str, float, float]]:
    """The span cut at wide gaps, without the width of its padding. Places within it are estimated."""
    text, (x0, _, x1, _) = span["text"], span["bbox"]
    figures = _ONLY_FIGURES.fullmatch(text)
    parts = _GLUED_FIGURES.split(text) if figures and not _WIDE_GAP.search(text) else _WIDE_GAP.split(text)
    if len(parts) == 1 and (text.isspace() or text == text.strip()):
        yield text, x0, x1
        return
    narrow = 1.0 if span["flags"] & 8 else 0.55

    def width(part: str) -> float:
        return len(part) - (1 - narrow) * (part.count(" ") + part.count("\xa0") + part.count("."))

    unit = (x1 - x0) / (width(text) or 1)
    for index, part in enumerate(parts):
        end = x0 + unit * width(part)
        if index % 2:
            yield part, x0, end + (2 * span["size"] if figures else 0)
        elif part:
            before, after = len(part) - len(part.lstrip()), len(part) - len(part.rstrip())
            yield part, x0 + unit * narrow * before, end - unit * narrow * after
        x0 = end


def shapes_of(blocks: list[dict[str, Any]], matrix: pymupdf.Matrix) -> list[Shape]:
    """All but straight lines."""
    return [
        Shape(pymupdf.Rect(box) * matrix, block["stroked"], block["isrect"], min(block["color"].to_bytes(3)) > 0xD0)
        for block in blocks
        if block["type"] == 3 and block["alpha"] and min((box := block["bbox"])[2] - box[0], box[3] - box[1]) > 2.5
    ]


def rules_of(blocks: list[dict[str, Any]], matrix: pymupdf.Matrix, width: float) -> list[Rule]:
    """Horizontal rules from top to bottom, with the pieces of one line joined."""
    edges = set()
    straight = matrix == pymupdf.Identity
    for block in blocks:
        if block["type"] != 3:
            continue
        x0, y0, x1, y1 = block["bbox"] if straight else pymupdf.Rect(block["bbox"]) * matrix
        if x1 - x0 < 4 or not block["alpha"] or (block["color"] == 0xFFFFFF and y1 - y0 > 2.5):
            continue
        if y1 - y0 <= 2.5:
            edges.add((True, round((y0 + y1) / 2), x0, x1))
        elif block["isrect"] and y1 - y0 < width / 3:
            edges.update((block["stroked"], round(y), x0, x1) for y in (y0, y1))
    rules: list[Rule] = []
    for drawn, y, x0, x1 in sorted(edges):
        if rules and (rules[-1].y, rules[-1].drawn) == (y, drawn) and x0 <= rules[-1].x1 + 1.5:
            rules[-1] = rules[-1]._replace(x1=max(x1, rules[-1].x1))
        else:
            rules.append(Rule(y, x0, x1, drawn))
    return sorted(rules)
