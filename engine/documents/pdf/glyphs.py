"""Recovers text whose fonts have no character map, so that it draws well but copies as nonsense.

Such a font is a substitution cipher. OCR of a few lines gives the key, which then decodes every
page: several times faster than OCR of them all, and a glyph that was misread once is outvoted.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pymupdf

UNKNOWN = "\ufffd"
_VOTES, _TRIES = 3, 5
_STRETCH = 24
_SCALE, _PADDING = 3.5, 24
_LIGATURES = ("ffi", "ffl", "fi", "fl", "ff")

Glyph = tuple[str, int, int]
"""Its font, its number, and its width as a check that two fonts of one name are the same."""
Stretch = list[dict[str, Any]]
"""The characters of a few neighbouring words."""


class GlyphKey:
    """What has been learned of one file's fonts."""

    def __init__(self) -> None:
        self._votes: dict[Glyph, Counter[str]] = defaultdict(Counter)
        self._tries: Counter[Glyph] = Counter()

    def decode(self, page: pymupdf.Page, flags: int) -> list[dict[str, Any]]:
        """The page's blocks as `rawdict` gives them, with a `text` for each span."""
        blocks: list[dict[str, Any]] = page.get_text("rawdict", flags=flags)["blocks"]
        lines = [line for block in blocks for line in block.get("lines", ())]
        glyphs = {
            _spot(origin): (span["font"], number, round(50 * (box[2] - box[0]) / (span["size"] or 1)))
            for span in page.get_texttrace()
            for code, number, origin, box in span["chars"]
            if code == ord(UNKNOWN)
        }
        for line in lines:
            _label(line, glyphs)
        stretches = [stretch for line in lines if line["dir"][0] > 0.99 for stretch in _stretches(line)]
        for _ in range(2):  # The second round is for glyphs whose words did not line up.
            chosen, stretches = self._choose(stretches)
            if chosen:
                self._learn(page, chosen)
        for span in (span for line in lines for span in line["spans"]):
            for character in span["chars"]:
                if votes := self._votes.get(character["glyph"]):
                    character["c"] = votes.most_common(1)[0][0]
            span["text"] = "".join(character["c"] for character in span["chars"])
        return blocks

    def _choose(self, stretches: list[Stretch]) -> tuple[list[Stretch], list[Stretch]]:
        """A few stretches that show each doubtful glyph often enough, and the rest."""
        planned: Counter[Glyph] = Counter()

        def is_doubtful(glyph: Glyph) -> bool:
            lead = [count for _, count in self._votes[glyph].most_common(2)] + [0, 0]
            return lead[0] - lead[1] + planned[glyph] < _VOTES and self._tries[glyph] < _TRIES

        chosen, rest = [], []
        for stretch in sorted(stretches, key=lambda stretch: -len({character["glyph"] for character in stretch})):
            glyphs = [character["glyph"] for character in stretch if character["glyph"]]
            if doubtful := set(filter(is_doubtful, set(glyphs))):
                chosen.append(stretch)
                planned.update(glyphs)
                self._tries.update(doubtful)
            else:
                rest.append(stretch)
        return chosen, rest

    def _learn(self, page: pymupdf.Page, stretches: list[Stretch]) -> None:
        """Stacks the stretches on one picture, each as dark print on white, and reads that."""
        from PIL import Image, ImageOps, ImageStat

        from citewell.engine.documents.pdf.tesseract import read_words

        drawing = page.get_displaylist()
        strips = []
        for stretch in stretches:
            largest = max(stretch, key=lambda character: character["size"])
            baseline, size = largest["origin"][1], largest["size"]
            left, right = stretch[0]["bbox"][0] - 0.1 * size, stretch[-1]["bbox"][2] + 0.1 * size
            scale = _SCALE * 10 / max(size, 4)
            box = pymupdf.Rect(left, baseline - 0.88 * size, right, baseline + 0.27 * size)
            pixels = drawing.get_pixmap(pymupdf.Matrix(scale, scale), pymupdf.csGRAY, False, box)
            if pixels.width and pixels.height:
                strip = ImageOps.autocontrast(Image.frombytes("L", (pixels.width, pixels.height), pixels.samples))
                strip = ImageOps.invert(strip) if ImageStat.Stat(strip).median[0] < 128 else strip
                strips.append((stretch, strip, pixels.x - _PADDING, scale))
        pitch = int(_SCALE * 11.5) + _PADDING
        width = max((strip.width for _, strip, _, _ in strips), default=0)
        sheet = Image.new("L", (width + 2 * _PADDING, pitch * len(strips) + _PADDING), 255)
        for row, (_, strip, _, _) in enumerate(strips):
            sheet.paste(strip, (_PADDING, _PADDING + row * pitch))
        found = defaultdict(list)
        for x0, _, x1, baseline, text in read_words(sheet, _SCALE, find_columns=False):
            found[int((baseline * _SCALE - _PADDING) // pitch)].append((x0 * _SCALE, x1 * _SCALE, text))
        for row, (stretch, _, left, scale) in enumerate(strips):
            self._vote(stretch, [((x0 + left) / scale, (x1 + left) / scale, text) for x0, x1, text in found[row]])

    def _vote(self, characters: Stretch, words: list[tuple[float, float, str]]) -> None:
        """A word counts only if it has as many letters as there are glyphs under it."""
        middles = [(character, (character["bbox"][0] + character["bbox"][2]) / 2) for character in characters]
        pairs: list[tuple[dict[str, Any], str]] = []
        for x0, x1, text in words:
            under = [character for character, middle in middles if x0 - 0.5 <= middle <= x1 + 0.5]
            letters = list(text)
            for ligature in _LIGATURES:
                if ligature in text and len(text) - len(ligature) + 1 == len(under):
                    before, _, after = text.partition(ligature)
                    letters = [*before, ligature, *after]
                    break
            if len(letters) == len(under):
                pairs += zip(under, letters, strict=True)
        for (_, end, _), (start, _, _) in pairwise(words):
            between = [character for character, middle in middles if end + 0.5 < middle < start - 0.5]
            pairs += [(between[0], " ")] if len(between) == 1 else []
        for character, letter in pairs:
            if character["glyph"]:
                self._votes[character["glyph"]][letter] += 1


def _spot(origin: tuple[float, float]) -> tuple[int, int]:
    return round(origin[0] * 4), round(origin[1] * 4)


def _label(line: dict[str, Any], glyphs: dict[tuple[int, int], Glyph]) -> None:
    """Gives each character its glyph, and adds the spaces that MuPDF leaves out after unknown ones."""
    last = None
    for span in line["spans"]:
        characters = []
        for character in span["chars"]:
            glyph = glyphs.get(_spot(character["origin"])) if character["c"] == UNKNOWN else None
            character.update(glyph=glyph, size=span["size"])
            if last and last["c"] == UNKNOWN and character["bbox"][0] - last["bbox"][2] > 0.11 * span["size"]:
                characters.append({**character, "c": " ", "glyph": None})
            characters.append(last := character)
        span["chars"] = characters


def _stretches(line: dict[str, Any]) -> Iterator[Stretch]:
    stretch: Stretch = []
    for character in (character for span in line["spans"] for character in span["chars"]):
        if character["c"] != " ":
            stretch.append(character)
        elif len(stretch) >= _STRETCH:
            yield stretch
            stretch = []
    if stretch:
        yield stretch
