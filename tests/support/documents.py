"""Makes small documents for the reading tests, and looks into what was read."""

import io
import textwrap
import zipfile
from pathlib import Path

import pymupdf
from PIL import Image

from citewell.engine.documents.files import File
from citewell.engine.documents.identify import identify
from citewell.engine.documents.parsing import parse

FIXTURES = Path(__file__).parents[1] / "engine" / "documents" / "fixtures"
"""Saved by LibreOffice, but for the MSG file, which was put together from the format's specification."""
PROSE = (
    "The harbour board met on a wet morning to weigh the cost of dredging the northern channel, and after "
    "a long debate it asked the engineer to survey the silt again before any contract was signed with the yard"
)
_FONTS = {False: pymupdf.Font("helv"), True: pymupdf.Font("hebo")}


def put(page, x, y, text, size=10, bold=False, right=False):
    font = _FONTS[bold]
    writer = pymupdf.TextWriter(page.rect)
    writer.append((x - font.text_length(text, size) * right, y), text, font=font, fontsize=size)
    writer.write_text(page)


def put_lines(page, x, y, text, width=90, size=10):
    """Gives the baseline after the last line."""
    for line in textwrap.wrap(text, width) if isinstance(text, str) else text:
        put(page, x, y, line, size)
        y += size * 1.25
    return y


def put_rows(page, y, rows, columns, bold_first=False, step=15):
    """A negative column is right-aligned at that place."""
    for number, row in enumerate(rows):
        for x, cell in zip(columns, row, strict=True):
            if cell:
                put(page, abs(x), y, cell, bold=bold_first and not number, right=x < 0)
        y += step
    return y


def save_pdf(path, *painters, **options):
    """One page for each function."""
    with pymupdf.open() as pdf:
        for paint in painters:
            paint(pdf.new_page())
        pdf.save(path, **options)
    return path


def scan_of(lines, turn=0, size=(400, 130)):
    """A PNG of the lines, turned anticlockwise."""
    with pymupdf.open() as pdf:
        page = pdf.new_page(width=size[0], height=size[1])
        put_lines(page, 20, 35, lines, size=12)
        pixels = page.get_pixmap(dpi=200)
    png = io.BytesIO()
    picture = Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples)
    picture.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white").save(png, "PNG")
    return png.getvalue()


def save_zip(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return path


def read(path, encoding=None):
    """In this process, which is quicker than a child and sees what a test has patched."""
    return parse(path, identify(File(path)), None, encoding)


def sentences(document, kind=None):
    return [sentence for block in document.blocks if kind in (None, block.kind) for sentence in block.sentences]


def texts(document, kind=None):
    return [sentence.text for sentence in sentences(document, kind)]


def find(document, words):
    """The block and the sentence that hold the words; there must be just one."""
    [found] = [(block, sentence) for block in document.blocks for sentence in block.sentences if words in sentence.text]
    return found


def quoted(document, sentence):
    return " ".join(document.pages[span.page - 1].text[span.start : span.end] for span in sentence.spans)
