"""The child's side of rendering. It keeps the last files open, so that scrolling is quick."""

import contextlib
import functools
import html
import io
import itertools
from collections.abc import Sequence
from pathlib import Path

import pymupdf
from PIL import Image, ImageChops

from citewell.engine.documents import limits
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.formats.picture import without_ocr
from citewell.engine.documents.highlight import PlacedWord, Rectangle, letters, locate
from citewell.engine.documents.identify import identify
from citewell.engine.documents.marks import Mark, locate_mark
from citewell.engine.documents.parsing import parse
from citewell.engine.documents.pdf.picture import picture_as_pdf
from citewell.engine.documents.pdf.sheets import open_pdf, placed_words
from citewell.engine.documents.render import RenderedPage
from citewell.engine.documents.types import CELL_BREAK, Document
from citewell.engine.text.struck import OPENING, unmarked
from citewell.resources.messages import tr

_MARKER = (255, 232, 110)
_MAX_PIXELS = 30e6
_KEPT_BYTES = 200 * limits.MEGABYTE
_WIDTH, _HEIGHT, _MARGIN = 595, 842, 48
_SHOWN_CHARACTERS, _SHOWN_LINES, _TABLE_COLUMNS = 12_000, 150, 8
_STYLE = """
* {font-family: sans-serif; font-size: 10pt} body {margin: 0} p {margin: 0 0 7pt 0; overflow-wrap: break-word}
h1 {font-size: 12pt; margin: 6pt 0} i {color: #555}
table {border-collapse: collapse; margin-bottom: 7pt}
td {font-size: 8pt; border: 0.5pt solid #bbb; padding: 2pt 3pt; vertical-align: top}
"""
Version = tuple[Path, int, int]


def draw(
    path: Path,
    kind: str,
    number: int,
    quote: str,
    zoom: float,
    password: str | None,
    encoding: str | None,
    marks: Sequence[Mark] = (),
) -> RenderedPage:
    version = (path, path.stat().st_mtime_ns, path.stat().st_size)
    source = (
        _pdf(version, password) if kind in ("pdf", "picture") else _parsed(version, kind, password, encoding, quote)
    )
    count = len(source.pages) if isinstance(source, Document) else source.page_count
    if kind == "pdf" and number > count:  # The pages of its attachments follow its own.
        source = _parsed(version, kind, password, encoding, quote)
        count = len(source.pages)
    if not 1 <= number <= count:
        raise UnreadableDocument(
            path,
            tr("has no page {page}; its last is {last}. If it has changed, add it again.", page=number, last=count),
        )
    if isinstance(source, Document):
        number = _page_with(quote, source, number)
        page = _typeset(source, number, quote)[0]
        words = [(word[:4], word[4]) for word in page.get_text("words") if word[4] not in OPENING.split()]
    else:
        words = _words(version, password, number) if quote or marks else []
        page = source[number - 1]
    zoom = min(max(zoom, 0.05), (_MAX_PIXELS / max(page.rect.get_area(), 1)) ** 0.5)
    pixels = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom))
    picture = Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples)
    to_pixels = page.rotation_matrix * pymupdf.Matrix(zoom, zoom)
    unpainted = picture.copy() if marks else picture

    def paint(places: list[Rectangle], colour: tuple[int, int, int]) -> tuple[Rectangle, ...]:
        boxes = [(pymupdf.Rect(box) * to_pixels).round() & pixels.irect for box in places]
        painted = tuple((box.x0, box.y0, box.x1, box.y1) for box in boxes if not box.is_empty)
        for box in painted:
            part = unpainted.crop(box)
            picture.paste(ImageChops.darker(part, Image.new("RGB", part.size, colour)), box)
        return painted

    highlights = paint(locate(unmarked(quote), words), _MARKER)
    for mark in (each for each in marks if each.page == number):
        paint(locate_mark(mark, words), mark.colour)
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=1)
    return RenderedPage(png.getvalue(), *picture.size, number, count, highlights)


@functools.lru_cache(2)
def _pdf(version: Version, password: str | None) -> pymupdf.Document:
    if identify(File(version[0])) == "picture":
        return picture_as_pdf(version[0].read_bytes())
    # From memory, because Windows would not let the user replace a file that is held open.
    return open_pdf(version[0], password, in_memory=version[2] < _KEPT_BYTES)


@functools.lru_cache(16)
def _words(version: Version, password: str | None, number: int) -> list[PlacedWord]:
    page = _pdf(version, password)[number - 1]
    rotation = page.rotation
    try:
        return placed_words(page)
    finally:
        page.set_rotation(rotation)


def _parsed(version: Version, kind: str, password: str | None, encoding: str | None, quote: str) -> Document:
    """Pasted scans take seconds each, so they are read only for a quote that stands nowhere else."""
    document, wanted = _document(version, kind, password, encoding, False), letters(unmarked(quote))
    if any(page.text and wanted in letters(unmarked(page.text)) for page in document.pages):
        return document
    return _document(version, kind, password, encoding, True)


@functools.lru_cache(4)
def _document(version: Version, kind: str, password: str | None, encoding: str | None, with_ocr: bool) -> Document:
    with contextlib.nullcontext() if with_ocr else without_ocr():
        return parse(version[0], kind, password, encoding)


def _page_with(quote: str, document: Document, number: int) -> int:
    """A guessed page may have moved since the quote was taken, when the file was read differently."""
    wanted = letters(unmarked(quote))
    nearest = (
        sorted(document.pages, key=lambda page: abs(page.number - number))[:5] if document.pages[0].estimated else []
    )
    return next((page.number for page in nearest if wanted in letters(unmarked(page.text))), number)


def _typeset(document: Document, number: int, quote: str) -> pymupdf.Document:
    """One page that is as long as its text."""
    page = document.pages[number - 1]
    kinds = {
        span.start: block.kind
        for block in document.blocks
        for sentence in block.sentences
        for span in sentence.spans
        if span.page == number
    }
    lines = page.text.split("\n")
    starts = [0, *itertools.accumulate(len(line) + 1 for line in lines)]
    shown = _window(lines, quote)
    markup = [f"<h1>{html.escape(page.label)}</h1>" if page.label else ""]
    markup.append(_aside(tr("… {count:,} lines above", count=shown.start)) if shown.start else "")
    for kind, group in itertools.groupby(shown, lambda index: kinds.get(starts[index])):
        markup.append(_markup(kind, [lines[index][:_SHOWN_CHARACTERS] for index in group]))
    markup.append(_aside(tr("… {count:,} lines below", count=below)) if (below := len(lines) - shown.stop) else "")
    story = pymupdf.Story("".join(markup), _STYLE)
    _, (_, _, right, bottom) = story.place(pymupdf.Rect(_MARGIN, _MARGIN, _WIDTH - _MARGIN, 14_000))
    output = io.BytesIO()
    writer = pymupdf.DocumentWriter(output)
    story.draw(writer.begin_page(pymupdf.Rect(0, 0, max(_WIDTH, right + _MARGIN), max(_HEIGHT, bottom + _MARGIN))))
    writer.end_page()
    writer.close()
    return pymupdf.open("pdf", output.getvalue())


def _aside(text: str) -> str:
    return f"<p><i>{html.escape(text)}</i></p>"


def _markup(kind: str | None, lines: list[str]) -> str:
    rows = [[cell.strip() for cell in line.split(CELL_BREAK.strip())] for line in lines]
    rows = [[cell.replace(" ", "\xa0") if len(cell) < 16 else cell for cell in row] for row in rows]
    fits = max(sum(max(map(len, cell.split(" "))) + 2 for cell in row) for row in rows) < 90
    if kind == "table" and fits and 1 < max(map(len, rows)) <= _TABLE_COLUMNS:
        wide = f'<td colspan="{max(map(len, rows))}">'
        cells = ("".join(f"{'<td>' if row[1:] else wide}{html.escape(cell)}</td>" for cell in row) for row in rows)
        return f"<table><tr>{'</tr><tr>'.join(cells)}</tr></table>"
    tag = "h1" if kind == "heading" else "p"
    return "".join(f"<{tag}>{html.escape(line)}</{tag}>" for line in lines if line)


def _window(lines: list[str], quote: str) -> range:
    """A worksheet is one page however long it is, so only the part around the quote is shown."""
    wanted = letters(quote.partition("\n")[0])
    start = end = next((index for index, line in enumerate(lines) if wanted in letters(line)), 0)
    size = 0
    while size < _SHOWN_CHARACTERS and end - start < _SHOWN_LINES and (start or end < len(lines)):
        if end < len(lines):
            size, end = size + len(lines[end]), end + 1
        if start and size < _SHOWN_CHARACTERS:
            size, start = size + len(lines[start - 1]), start - 1
    return range(start, end)
