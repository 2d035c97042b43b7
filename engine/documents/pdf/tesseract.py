"""The Tesseract engine inside PyMuPDF, and its language data."""

import os
import re
import sys
from importlib import resources
from pathlib import Path

import pymupdf
from PIL import Image
from pymupdf import mupdf

from citewell.engine.base.files import let_c_libraries_open
from citewell.engine.text.language import detect_language
from citewell.engine.text.wording import entries
from citewell.resources.messages import later

MISSING_DATA = later(
    "Page {page} needs OCR, whose data is missing. Install Tesseract's English and Latvian data "
    "(tesseract-ocr-eng, tesseract-ocr-lav), or set TESSDATA_PREFIX to the folder with eng.traineddata."
)
_LANGUAGES = tuple(entries("pdf.ocr_data").values())
_SPOKEN = re.compile(rf"[{''.join(entries('pdf.vowels').values())}\d]")
SYSTEM_FOLDERS = (
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract-ocr/4.00/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
    r"C:\Program Files\Tesseract-OCR\tessdata",
)
_WORD = re.compile(
    r"[(“„\"']?(?:[^\W\d_]{2,}(?:[-’'/_][^\W\d_]+)*|[$€£]?\d(?:[\d.,:/-]*\d)?%?|[aAI])[)”\"']?[%.,;:!?]?"
)

Word = tuple[float, float, float, float, str]
"""Left, top, right, baseline and text."""


def data_folder() -> Path | None:
    chosen = os.environ.get("TESSDATA_PREFIX")
    places = [chosen, f"{chosen}/tessdata"] if chosen else []
    places += [str(resources.files("citewell.resources") / "tessdata"), *SYSTEM_FOLDERS]
    found = [folder for folder in map(Path, places) if _languages(folder)]
    return max(found, key=lambda folder: len(_languages(folder)), default=None)


def _languages(folder: Path) -> list[str]:
    return [name for name in _LANGUAGES if (folder / f"{name}.traineddata").is_file()]


def read_words(picture: Image.Image, scale: float, *, find_columns: bool) -> list[Word]:
    """The words in points, where `scale` is pixels to a point. Nothing if the data is missing."""
    folder = data_folder()
    if not folder:
        return []
    let_c_libraries_open(folder)
    if sys.platform == "win32" and not os.environ.get("TESSDATA_PREFIX", "").isascii():
        os.unsetenv("TESSDATA_PREFIX")  # Tesseract would get it in the code page, and fail. os.environ keeps it.
    languages = _languages(folder)
    words = _read(picture, scale, find_columns, folder, languages)
    text = " ".join(word[4] for word in words)
    # The engine favours its first language, English, which costs the others their accents.
    if not text.isascii() and (own := entries("pdf.ocr_data").get(detect_language(text))) in languages[1:]:
        return _read(picture, scale, find_columns, folder, [own, languages[0]])
    return words


def _read(picture: Image.Image, scale: float, find_columns: bool, folder: Path, languages: list[str]) -> list[Word]:
    pixels = pymupdf.Pixmap(pymupdf.csRGB, *picture.size, picture.convert("RGB").tobytes(), False)
    dpi = max(round(scale * 72), 1)
    pixels.set_dpi(dpi, dpi)
    # Pixmap.pdfocr_tobytes cannot set the mode, and its default takes a page for one block and loses ruled rows.
    mode = mupdf.fz_new_options(f"tessedit_pageseg_mode={3 if find_columns else 6}")
    options = mupdf.FzPdfocrOptions()
    options.options = mode.m_internal
    options.language_set2("+".join(languages))
    options.datadir_set2(str(folder))
    buffer = mupdf.FzBuffer(1024)
    output = mupdf.FzOutput(buffer)
    try:
        mupdf.fz_write_pixmap_as_pdfocr(output, pixels.this, options)
    finally:
        output.fz_close_output()
    exact = dpi / 72 / scale
    with pymupdf.open("pdf", buffer.fz_buffer_extract()) as pdf:
        return [
            (x0 * exact, y0 * exact, x1 * exact, y1 * exact, text)
            for x0, y0, x1, y1, text, *_ in pdf[0].get_text("words", flags=0)
        ]


def quality(words: list[str]) -> float:
    """The share of characters in well-formed words. Print read upside down gives "sso[aIA" and "3U1"."""

    def is_sound(word: str) -> bool:
        cased = word.islower() or word.isupper() or word.istitle() or not re.search(r"[^\W\d_]", word)
        spoken = _SPOKEN.search(word.lower()) and not re.search(r"q(?!u)|[bcdfghjkmpvwxz]{4}", word)
        return bool(_WORD.fullmatch(word) and cased and spoken)

    return sum(len(word) for word in words if is_sound(word)) / max(sum(map(len, words)), 1)
