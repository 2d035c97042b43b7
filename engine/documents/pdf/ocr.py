"""Reads the parts of a page that are pictures of text, whichever way up they were scanned."""

import re
import statistics
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pymupdf
from PIL import Image, ImageDraw

from citewell.engine.documents.pdf.fragments import upright
from citewell.engine.documents.pdf.geometry import Fragment
from citewell.engine.documents.pdf.ruling import Stroke, is_ruled, without_rules
from citewell.engine.documents.pdf.tesseract import Word, quality, read_words
from citewell.engine.text.folding import fold
from citewell.engine.text.language import stop_words
from citewell.engine.text.wording import entries

_DPI, _PREVIEW_DPI, _MAX_PIXELS = 300, 100, 25e6
_SURE, _USABLE = 0.72, 0.5
_HIGHEST_ROW = 110
"""In pixels."""
_MISREAD_BULLET = re.compile(r"^(?:[«»*¢°®©=]{1,2}(?: |$)|[emo+] (?=[A-ZĀ-Ž\d])|[eo]$)")


@dataclass
class Recognition:
    words: list[Word]
    """In points, on the region as turned upright and levelled."""
    turn: int
    to_page: pymupdf.Matrix
    quality: float
    rules: list[Stroke]

    @property
    def is_doubtful(self) -> bool:
        """Another script comes out as well-formed nonsense, which lacks the small words of any text."""
        words = [fold(word[4]) for word in self.words if len(word[4]) > 1 and word[4].isalpha()]
        small = set().union(*map(stop_words, entries("pdf.ocr_data")))
        is_nonsense = len(words) >= 15 and not self.rules and sum(word in small for word in words) < 0.02 * len(words)
        return is_nonsense or (self.quality < _SURE and len(words) > 10)


class Region:
    """A part of an unrotated page, with its typed text blanked out."""

    def __init__(self, page: pymupdf.Page, area: pymupdf.Rect, typed: list[pymupdf.Rect], own_dpi: float) -> None:
        self._page, self.area, self._typed, self._own_dpi = page, area, typed, own_dpi
        preview, scale = self._picture(_PREVIEW_DPI)
        grey = np.asarray(preview)
        self._paper = int(np.median(grey))
        self.plain_share = float((np.abs(grey.astype(np.int16) - self._paper) < 25).mean())
        self._ink = np.abs(grey.astype(np.int16) - self._paper) > 60
        self.is_blank = self._ink.sum() < 60
        self.is_ruled = self.plain_share > 0.55 and is_ruled(grey, scale)

    def count_lines(self) -> int:
        """How many stretches look like a line of print, in the direction that has more."""
        if self.is_blank or self.plain_share < 0.55:
            return 0
        return max(len(_print_lines(ink)) for ink in (self._ink, self._ink.T))

    def recognise(self) -> Recognition | None:
        """Tries the likeliest way up first, and the others only while the result is not words."""
        picture, scale = self._picture(round(min(max(self._own_dpi, 72), _DPI)))
        if self._own_dpi < 200:  # MuPDF enlarges in blocks, which OCR misreads.
            factor = min(_DPI / 72 / scale, (_MAX_PIXELS / picture.width / picture.height) ** 0.5)
            size = round(picture.width * factor), round(picture.height * factor)
            picture, scale = picture.resize(size, Image.Resampling.LANCZOS), scale * factor
        orientations = self._orientations()
        if self.area.get_area() < self._page.rect.get_area() / 4:  # An illustration stands as the page does.
            orientations = sorted(orientations, key=lambda orientation: orientation[0] != 0)[: 1 if self._typed else 4]
        tried: list[Recognition] = []
        for turn, skew in orientations:
            tried.append(self._read(picture, scale, turn, skew))
            if tried[-1].quality > _SURE:
                break
        best = max(tried, key=lambda result: result.quality * min(len(result.words), 10))
        return best if best.quality >= _USABLE else None

    def _picture(self, dpi: int) -> tuple[Image.Image, float]:
        scale = min(dpi / 72, (_MAX_PIXELS * (dpi / _DPI) ** 2 / self.area.get_area()) ** 0.5)
        pixels = self._page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=self.area, colorspace="gray")
        picture = Image.frombytes("L", (pixels.width, pixels.height), pixels.samples)
        paper = int(np.median(np.asarray(picture)[::8, ::8]))
        draw = ImageDraw.Draw(picture)
        for box in self._typed:
            x0, y0, x1, y1 = box * scale
            draw.rectangle((x0 - pixels.x - 1, y0 - pixels.y - 1, x1 - pixels.x + 1, y1 - pixels.y + 1), fill=paper)
        return picture, scale

    def _orientations(self) -> list[tuple[int, float]]:
        """Each quarter turn with its skew in degrees, the likeliest first."""
        ranked = []
        for turn in (0, 90):
            ink = np.rot90(self._ink, -turn // 90)
            skew = _skew(ink)
            lines = _print_lines(np.asarray(Image.fromarray(ink).rotate(skew)))
            # Latin script has more ink above its small letters than below them.
            weight = sum(_ascent(profile) for profile in lines)
            ranked += [(len(lines), weight + 1e-6, turn, skew), (len(lines), -weight, turn + 180, skew)]
        return [(turn, skew) for _, _, turn, skew in sorted(ranked, key=lambda entry: (-entry[0], -entry[1]))]

    def _read(self, picture: Image.Image, scale: float, turn: int, skew: float) -> Recognition:
        skew = skew if abs(skew) > 0.2 else 0
        picture = picture.rotate(-turn, expand=True).rotate(skew, Image.Resampling.BICUBIC, fillcolor=self._paper)
        rules: list[Stroke] = []
        if self.is_ruled:
            grey, rules = without_rules(np.asarray(picture), scale)
            picture = Image.fromarray(grey)
        # Looking for columns, the engine drops the lone figures of a table.
        is_table = len(rules) > 2 and (rules[-1][0] - rules[0][0]) * scale > 0.6 * picture.height
        row = min((b[0] - a[0] for a, b in pairwise(rules) if b[0] - a[0] > 8), default=0) * scale
        if is_table and row > _HIGHEST_ROW:  # It misreads digits that are very large, as in an enlarged screenshot.
            factor = _HIGHEST_ROW / row
            size = round(picture.width * factor), round(picture.height * factor)
            picture, scale = picture.resize(size, Image.Resampling.LANCZOS), scale * factor
        words = read_words(picture, scale, find_columns=not is_table)
        # Looking for columns, the engine now and then gives a line's words the height of the whole picture.
        if not words or any(y1 - y0 > 0.95 * picture.height / scale for _, y0, _, y1, _ in words):
            words = read_words(picture, scale, find_columns=False)
        x, y = picture.width / scale / 2, picture.height / scale / 2
        tilt = pymupdf.Matrix(1, 0, 0, 1, -x, -y) * pymupdf.Matrix(skew) * pymupdf.Matrix(1, 0, 0, 1, x, y)
        # The engine also reads print that runs down the page, but then the places are of no use.
        level = sum((x1 - x0) - (y1 - y0) for x0, y0, x1, y1, text in words if len(text) > 3) >= 0
        return Recognition(
            words, turn, tilt * ~upright(turn, self.area), quality([word[4] for word in words]) * level, rules
        )


def _skew(ink: np.ndarray) -> float:
    """The angle at which the ink falls into the sharpest rows."""
    ys, xs = (axis[::3] for axis in np.nonzero(ink))

    def sharpness(angle: float) -> float:
        rows = np.bincount((ys - xs * np.tan(np.radians(angle)) + ink.shape[1]).astype(int))
        return float((np.diff(rows.astype(float)) ** 2).sum())

    return max(sorted((step / 5 for step in range(-25, 26)), key=abs), key=sharpness)


def _print_lines(ink: np.ndarray) -> list[np.ndarray]:
    """The ink per row of each band that is as high as print and as busy. Strips keep columns and skew apart."""
    found = []
    for left in range(0, ink.shape[1], 120):
        strip = ink[:, left : left + 120]
        strokes = (strip[:, 1:] & ~strip[:, :-1]).sum(axis=1)
        edges = np.flatnonzero(np.diff(np.concatenate(([0], strokes > 1, [0])).astype(np.int8)))
        for top, bottom in zip(edges[::2], edges[1::2], strict=True):
            if (
                5 <= bottom - top <= 32
                and strokes[top:bottom].max() * (bottom - top) >= 110
                and strokes[top:bottom].mean() >= 7
            ):
                found.append(strip[max(top - 1, 0) : bottom + 1].sum(axis=1))
    return found


def _ascent(profile: np.ndarray) -> float:
    core = np.flatnonzero(profile >= profile.max() * 0.45)
    return float(profile[: core[0]].sum() - profile[core[-1] + 1 :].sum())


def fragments_of(result: Recognition, corner: pymupdf.Point) -> list[Fragment]:
    fragments: list[Fragment] = []
    heights: list[list[float]] = []
    for x0, y0, x1, y1, text in result.words:
        height, x0, x1, baseline = y1 - y0, x0 + corner.x, x1 + corner.x, y1 + corner.y
        last = fragments[-1] if fragments else None
        level = last is not None and abs(baseline - last.y) < 0.6 * height
        if last and level and -height < x0 - last.x1 < min(1.1 * height, 3 * _letter_width(last)):
            last.text, last.x1 = f"{last.text} {text}", x1
            heights[-1].append(height)
            continue
        if last and level and x0 < last.x0:  # The engine gave two lines of a title one box.
            last.y -= height
        fragments.append(Fragment(text, x0, x1, baseline, height))
        heights.append([height])
    _settle_sizes(fragments, list(map(statistics.median, heights)))
    for fragment in fragments:
        fragment.text = _MISREAD_BULLET.sub("• ", fragment.text)
    # Parts of a drawing are read as a few stray marks.
    return [
        f for f in fragments if len(f.text) > 12 or re.search(r"[•\d]|\w{4}", f.text) or quality(f.text.split()) > 0.6
    ]


def _letter_width(fragment: Fragment) -> float:
    letters = sum(1.4 if letter.isupper() else 1.15 if letter.isdigit() else 1 for letter in fragment.text)
    return max(fragment.x1 - fragment.x0, 1) / letters


def _settle_sizes(fragments: list[Fragment], heights: list[float]) -> None:
    """OCR only guesses sizes, so a line differs from the rest only if its height and its letters' width agree."""
    weights = [len(fragment.text) for fragment in fragments]
    widths = list(map(_letter_width, fragments))
    height, width = (float(np.median(np.repeat(values, weights))) for values in (heights, widths))
    for fragment, own_height, own_width in zip(fragments, heights, widths, strict=True):
        less, more = sorted((own_height / height, own_width / width))
        ratio = less if less > 1.25 else more if more < 0.88 else 1
        fragment.size = max(round(2.2 * width * ratio, 1), 1)
