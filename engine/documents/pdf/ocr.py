"""Reads the parts of a page that are pictures of text, with the Tesseract engine inside PyMuPDF."""

import os
import re
import statistics
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import numpy as np
import pymupdf
from PIL import Image, ImageDraw

from citewell.engine.documents.pdf.fragments import upright
from citewell.engine.documents.pdf.geometry import Fragment

MISSING_DATA = (
    "is a scan, and the OCR data is missing. Install Tesseract's English and Latvian data "
    "(tesseract-ocr-eng, tesseract-ocr-lav), or set TESSDATA_PREFIX to the folder with eng.traineddata."
)
_LANGUAGES = ("eng", "lav")
_SYSTEM_FOLDERS = (
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract-ocr/4.00/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
    r"C:\Program Files\Tesseract-OCR\tessdata",
)
_DPI, _PREVIEW_DPI, _MAX_PIXELS = 250, 100, 25e6
_WORD = re.compile(r"[(“„\"']?(?:[^\W\d_]{2,}(?:[-’'/][^\W\d_]+)*|[$€£]?\d[\d.,:/-]*\d%?|[aAI])[)”\"']?[.,;:!?]?")

Word = tuple[float, float, float, float, str, int, int, int]


@dataclass
class Recognition:
    words: list[Word]
    """In points, on the region as turned upright and levelled."""
    turn: int
    to_page: pymupdf.Matrix
    quality: float


def data_folder() -> Path | None:
    chosen = os.environ.get("TESSDATA_PREFIX")
    places = [chosen, f"{chosen}/tessdata"] if chosen else []
    places += [str(resources.files("citewell.resources") / "tessdata"), *_SYSTEM_FOLDERS]
    found = [folder for folder in map(Path, places) if languages(folder)]
    return max(found, key=lambda folder: len(languages(folder)), default=None)


def languages(folder: Path) -> list[str]:
    return [name for name in _LANGUAGES if (folder / f"{name}.traineddata").is_file()]


class Region:
    """A part of an unrotated page, with its typed text blanked out."""

    def __init__(self, page: pymupdf.Page, area: pymupdf.Rect, typed: list[pymupdf.Rect]) -> None:
        self._page, self.area, self._typed = page, area, typed
        self._preview = self._picture(_PREVIEW_DPI)[0]
        grey = np.asarray(self._preview)
        self._paper = int(np.median(grey))
        self.plain_share = float((np.abs(grey.astype(np.int16) - self._paper) < 25).mean())
        self._ink = np.abs(grey.astype(np.int16) - self._paper) > 60
        self.is_blank = self._ink.sum() < 60

    def count_lines(self) -> int:
        """How many stretches look like a line of print, in the direction that has more."""
        if self.is_blank or self.plain_share < 0.55:
            return 0
        return max(len(_print_lines(ink)) for ink in (self._ink, self._ink.T))

    def recognise(self, folder: Path) -> Recognition:
        """Tries the likeliest way up first, and the others only while the result is not words."""
        picture, scale = self._picture(_DPI)
        tried: list[Recognition] = []
        for turn, skew in self._orientations():
            tried.append(self._read(picture, scale, turn, skew, folder))
            if tried[-1].quality > 0.75 or (len(tried) > 1 and max(len(result.words) for result in tried) < 4):
                break
        return max(tried, key=lambda result: result.quality * min(len(result.words), 10))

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

    def _read(self, picture: Image.Image, scale: float, turn: int, skew: float, folder: Path) -> Recognition:
        picture = picture.rotate(-turn, expand=True)
        if abs(skew) > 0.2:
            picture = picture.rotate(skew, Image.Resampling.BICUBIC, fillcolor=self._paper)
        pixels = pymupdf.Pixmap(pymupdf.csRGB, *picture.size, picture.convert("RGB").tobytes(), False)
        dpi = max(round(scale * 72), 1)
        pixels.set_dpi(dpi, dpi)
        data = pixels.pdfocr_tobytes(compress=False, language="+".join(languages(folder)), tessdata=str(folder))
        with pymupdf.open("pdf", data) as pdf:
            words: list[Word] = pdf[0].get_text("words", flags=0)
            centre = pdf[0].rect.br / 2
        level = pymupdf.Matrix(1, 0, 0, 1, -centre.x, -centre.y) * pymupdf.Matrix(skew if abs(skew) > 0.2 else 0)
        to_page = level * pymupdf.Matrix(1, 0, 0, 1, centre.x, centre.y) * ~upright(turn, self.area)
        return Recognition(words, turn, to_page, _quality([word[4] for word in words]))


def _quality(words: list[str]) -> float:
    """The share of characters in well-formed words. Print read upside down gives "sso[aIA" and "3U1"."""

    def sound(word: str) -> bool:
        cased = word.islower() or word.isupper() or word.istitle() or not re.search(r"[^\W\d_]", word)
        spoken = re.search(r"[aeiouyāēīū\d]", word.lower()) and not re.search(
            r"q(?!u)|[bcdfghjkmpvwxz]{4}", word.lower()
        )
        return bool(_WORD.fullmatch(word) and cased and spoken)

    return sum(len(word) for word in words if sound(word)) / max(sum(map(len, words)), 1)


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
    """The recognised words as fragments. Sizes near the usual one are made equal, since OCR only guesses them."""
    fragments: list[Fragment] = []
    heights: list[list[float]] = []
    for x0, y0, x1, y1, text, *_ in result.words:
        height, x0, x1, baseline = y1 - y0, x0 + corner.x, x1 + corner.x, y1 + corner.y
        last = fragments[-1] if fragments else None
        if last and abs(baseline - last.y) < 0.6 * height and -height < x0 - last.x1 < 1.1 * height:
            last.text, last.x1 = f"{last.text} {text}", x1
            heights[-1].append(height)
        else:
            fragments.append(Fragment("•" if text in "«*¢°®©+" else text, x0, x1, baseline, height))
            heights.append([height])
    usual = statistics.median([height for line in heights for height in line] or [10])
    for fragment, line in zip(fragments, heights, strict=True):
        height = statistics.median(line)
        fragment.size = round(usual if 0.7 * usual < height < 1.35 * usual else max(height, 1), 1)
        fragment.text = re.sub(r"^[e°o] (?=[A-ZĀ-Ž])", "• ", fragment.text)
    return fragments
