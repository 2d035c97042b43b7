"""Reads a picture of print, as a PDF with a scanned page for each of its frames."""

import io

import pymupdf
from PIL import Image, ImageOps, ImageSequence

from citewell.engine.documents import limits
from citewell.engine.documents.pdf.compose import compose
from citewell.engine.documents.pdf.glyphs import GlyphKey
from citewell.engine.documents.pdf.sheets import read_sheet
from citewell.engine.documents.types import Document
from citewell.engine.documents.workers import beat

_SCREEN_DPI, _LONGEST_INCHES, _LEAST_PIXELS = 96, 17, 24


def read_picture(data: bytes) -> Document | None:
    """None for bytes that are no picture. A photograph gives no blocks."""
    try:
        pdf = picture_as_pdf(data)
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    sheets = []
    with pdf:
        for page in pdf:
            sheets.append(read_sheet(page, GlyphKey()))
            beat()
    return compose(sheets, [], "").finish(len(sheets)) if sheets else None


def picture_as_pdf(data: bytes) -> pymupdf.Document:
    pdf = pymupdf.open()
    with Image.open(io.BytesIO(data)) as picture:
        # The other frames of an animation or a camera's file are not pages.
        for frame in ImageSequence.Iterator(picture) if picture.format == "TIFF" else [picture]:
            if min(frame.size) >= _LEAST_PIXELS and pdf.page_count < limits.MAX_PAGES:
                _add_page(pdf, frame)
    return pdf


def _add_page(pdf: pymupdf.Document, frame: Image.Image) -> None:
    across, down = (float(dpi) if dpi > _SCREEN_DPI else _SCREEN_DPI for dpi in frame.info.get("dpi", (0, 0)))
    frame = ImageOps.exif_transpose(frame)
    if frame.mode.startswith("I"):
        frame = frame.convert("I").point(lambda value: value / 256)
    elif frame.has_transparency_data:
        frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
    # A fax has pixels that are not square, and a camera states no true size.
    width, height = frame.width / across, frame.height / down
    scale = 72 if max(width, height) <= _LONGEST_INCHES else 842 / max(width, height)
    page = pdf.new_page(width=width * scale, height=height * scale)
    pixels = pymupdf.Pixmap(pymupdf.csGRAY, *frame.size, frame.convert("L").tobytes(), False)
    page.insert_image(page.rect, pixmap=pixels, keep_proportion=False)
