"""Opens a PDF and takes the text off a page, by OCR where it is only a picture."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pymupdf

from citewell.engine.documents.errors import NeedsPassword, UnreadableDocument
from citewell.engine.documents.highlight import PlacedWord
from citewell.engine.documents.pdf.annotations import lift_overlay
from citewell.engine.documents.pdf.charts import has_chart
from citewell.engine.documents.pdf.forms import Field, fill_in
from citewell.engine.documents.pdf.fragments import fragments_by_turn, rules_of, shapes_of, upright
from citewell.engine.documents.pdf.geometry import Fragment, Rule, Sheet
from citewell.engine.documents.pdf.glyphs import UNKNOWN, GlyphKey
from citewell.engine.documents.pdf.hidden import drop_hidden
from citewell.engine.documents.pdf.mending import lift_typed_rules, mend
from citewell.engine.documents.pdf.scripts import NOT_LATIN, script_problem
from citewell.engine.documents.pdf.strikes import mark_struck
from citewell.engine.documents.pdf.ticks import drawn_boxes, word_ticks
from citewell.resources.messages import later, tr

if TYPE_CHECKING:
    from citewell.engine.documents.pdf.ocr import Region

DAMAGED = later("Page {page} is damaged. Get a fresh copy of the file.")
_NO_WORDS = later(
    "Page {page} is a picture in which OCR found no words. If it holds text, scan it again at 300 dpi. "
    "Scripts such as Cyrillic and Greek are not recognised."
)
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_PRESERVE_WHITESPACE | pymupdf.TEXT_COLLECT_VECTORS
_FEW_CHARACTERS = 200
_ICON = 30
"""The side, in points, up to which a picture is taken for an ornament."""

Blocks = list[dict[str, Any]]


def open_pdf(
    path: Path, password: str | None, in_memory: bool = False, content: bytes | None = None
) -> pymupdf.Document:
    """`content` is that of a file that is not on disk."""
    pymupdf.TOOLS.mupdf_display_errors(False)
    pymupdf.TOOLS.set_subset_fontnames(True)  # Two subsets of a font number their glyphs differently.
    content = path.read_bytes() if in_memory else content
    try:
        pdf = pymupdf.open(path, filetype="pdf") if content is None else pymupdf.open("pdf", content)
    except pymupdf.FileDataError:
        raise UnreadableDocument(path, tr("is damaged or cut short. Copy or download it again.")) from None
    if pdf.needs_pass and not pdf.authenticate(password or ""):
        pdf.close()
        raise NeedsPassword.of(path, password)
    return pdf


def read_sheet(page: pymupdf.Page, key: GlyphKey) -> Sheet:
    if page.rotation:
        page.set_rotation(0)
    overlay = lift_overlay(page)
    blocks, pictures, regions, hidden = _contents(page, key)
    frame = page.rect
    sheet = Sheet(page.number + 1, frame.width, frame.height, [], comments=overlay.comments, unread=overlay.unread)
    sheet.unread += ["hidden" for _ in range(hidden)]
    sheet.attachments = overlay.attachments
    sheet.state = "scanned" if any("chars" in span for span in _spans(blocks)) else "text"
    by_turn = fragments_by_turn(blocks, frame)
    read = _add_recognised(sheet, regions, by_turn, frame) if regions else []
    turn = max((turn for turn in by_turn if turn >= 0), key=lambda turn: _length(by_turn[turn]), default=0)
    if turn in (90, 270):
        sheet.width, sheet.height = frame.height, frame.width
    matrix, fragments = upright(turn, frame), by_turn.pop(turn, [])
    shapes = shapes_of(blocks, matrix)
    fields = [field._replace(box=field.box * matrix) for field in overlay.fields]
    fields += [
        Field(*box) for box in drawn_boxes(fragments, shapes) if not any(f.box.intersects(box[0]) for f in fields)
    ]
    fragments, typed_rules = lift_typed_rules(mend(fragments))
    sheet.rules = sorted(rules_of(blocks, matrix, sheet.width) + typed_rules + sheet.rules)
    sheet.fragments = word_ticks(fill_in(fragments, fields, sheet.rules))
    sheet.sideways = [fragments for fragments in map(mend, by_turn.values()) if fragments]
    mark_struck(sheet, page, [area * matrix for area in overlay.struck], matrix)
    if sheet.problem in ("", NOT_LATIN):
        sheet.unread += ["picture" for area in pictures if area not in read]
        sheet.unread += ["chart"] if not read and has_chart(shapes, sheet.fragments) else []
    text = _typed_text(blocks)
    sheet.problem = sheet.problem or script_problem(blocks, text)
    sheet.unread += ["symbol"] if re.search(rf"\w{UNKNOWN}+\w", text) else []
    if sheet.state == "text" and not sheet.fragments and not sheet.sideways and _had_errors():
        sheet.state, sheet.problem = "unreadable", DAMAGED
    return sheet


def _had_errors() -> bool:
    return bool(re.search(r"error|cannot|corrupt|non-page|not a stream", pymupdf.TOOLS.mupdf_warnings()))


def placed_words(page: pymupdf.Page) -> list[PlacedWord]:
    """Every word, typed or scanned, with its box on the unrotated page."""
    page.set_rotation(0)
    blocks, _, regions, _ = _contents(page, GlyphKey())
    words: list[PlacedWord] = []
    for span in _spans(blocks):
        for is_space, run in itertools.groupby(span.get("chars", ()), lambda character: character["c"].isspace()):
            if not is_space and (characters := list(run)):
                box = pymupdf.Rect(characters[0]["bbox"]) | characters[-1]["bbox"]
                words.append((tuple(box), "".join(character["c"] for character in characters)))
    words = words or [(word[:4], word[4]) for word in page.get_text("words", flags=pymupdf.TEXT_MEDIABOX_CLIP)]
    for result in filter(None, (region.recognise() for region in regions)):
        for x0, top, x1, baseline, text in result.words:
            box = pymupdf.Rect(x0, top, x1, baseline + (baseline - top) / 4)
            words.append((tuple(box * result.to_page), text))
    return words


def _contents(page: pymupdf.Page, key: GlyphKey) -> tuple[Blocks, list[pymupdf.Rect], list[Region], int]:
    """An unrotated page's visible text and vectors, its pictures, the regions for OCR, and how much text is hidden."""
    blocks = page.get_text("dict", flags=_FLAGS)["blocks"]
    if _typed_text(blocks).count(UNKNOWN * 4) > 2:
        blocks = key.decode(page, _FLAGS)
    text = _typed_text(blocks)
    undecoded = text.count(UNKNOWN) > max(len(text) * 0.2, 10)
    if undecoded:
        blocks = [block for block in blocks if "lines" not in block]
    images = page.get_image_info() if len(text.strip()) < _FEW_CHARACTERS or page.get_images() else []
    hidden = drop_hidden(page, blocks, [tuple(area) for area in _merged(page.rect, images)], _FLAGS)
    pictures = list(_pictures(page, blocks, images, undecoded))
    return blocks, [area for area, _ in pictures], [region for _, region in pictures if region], hidden


def _spans(blocks: Blocks) -> Iterator[dict[str, Any]]:
    return (span for block in blocks for line in block.get("lines", ()) for span in line["spans"])


def _typed_text(blocks: Blocks) -> str:
    return "".join(span["text"] for span in _spans(blocks))


def _length(fragments: list[Fragment]) -> int:
    return sum(len(fragment.text) for fragment in fragments)


def _pictures(
    page: pymupdf.Page, blocks: Blocks, images: list[dict[str, Any]], whole: bool
) -> Iterator[tuple[pymupdf.Rect, Region | None]]:
    """The parts of the page for which the file has no text, each with a region if it seems to show print."""
    frame = page.rect
    sparse = len(_typed_text(blocks).strip()) < _FEW_CHARACTERS
    outlined = sparse and sum(block["type"] == 3 and not block["isrect"] for block in blocks) > 100
    images = [] if whole or outlined else images
    areas = [frame] if whole or outlined else _merged(frame, images)
    if not areas:
        return
    typed = [pymupdf.Rect(line["bbox"]) for block in blocks for line in block.get("lines", ())]
    for area in areas:
        if area.get_area() < frame.get_area() * (0.02 if sparse else 0.06):
            if min(area.width, area.height) > _ICON:  # It may be a stamp or a signature.
                yield area, None
            continue
        if sum((box & area).get_area() for box in typed) > 0.12 * area.get_area():
            continue
        from citewell.engine.documents.pdf.ocr import Region

        region = Region(page, area, typed, max((_dpi(i) for i in images if area.intersects(i["bbox"])), default=600))
        is_page = whole or (not typed and (region.plain_share > 0.8 or region.is_ruled))
        # Beside typed text, a picture is most often a chart or a logo, so it must show more lines.
        if not region.is_blank:
            yield area, region if is_page or region.count_lines() >= (2 if sparse or region.is_ruled else 8) else None


def _dpi(image: dict[str, Any]) -> float:
    return float(72 * (image["width"] * image["height"] / max(pymupdf.Rect(image["bbox"]).get_area(), 1)) ** 0.5)


def _merged(frame: pymupdf.Rect, images: list[dict[str, Any]]) -> list[pymupdf.Rect]:
    """Scanners often store a page as strips or layers."""
    areas: list[pymupdf.Rect] = []
    for box in (pymupdf.Rect(image["bbox"]) & frame for image in images):
        if box.is_empty:
            continue
        near = pymupdf.Rect(box.x0 - 1, box.y0 - 1, box.x1 + 1, box.y1 + 1)
        for area in [area for area in areas if area.intersects(near)]:
            areas.remove(area)
            box |= area
        areas.append(box)
    return areas


def _add_recognised(
    sheet: Sheet, regions: list[Region], by_turn: dict[int, list[Fragment]], frame: pymupdf.Rect
) -> list[pymupdf.Rect]:
    """Gives the areas in which it found words."""
    from citewell.engine.documents.pdf import ocr, tesseract

    read = []
    sparse = sum(map(_length, by_turn.values())) < _FEW_CHARACTERS
    for region in regions:
        if result := region.recognise():
            corner = (region.area * upright(result.turn, frame)).top_left
            fragments = by_turn.setdefault(result.turn, [])
            at = next((index for index, fragment in enumerate(fragments) if fragment.y > corner.y), len(fragments))
            fragments[at:at] = ocr.fragments_of(result, corner)
            sheet.rules += [Rule(y + corner.y, x0 + corner.x, x1 + corner.x, True) for y, x0, x1 in result.rules]
            sheet.state = "scanned"
            sheet.problem = NOT_LATIN if result.is_doubtful else sheet.problem
            read.append(region.area)
    if not tesseract.data_folder():
        sheet.state, sheet.problem = "unreadable" if sparse else sheet.state, tesseract.MISSING_DATA
    elif sparse and sheet.state != "scanned":
        sheet.state, sheet.problem = "unreadable", _NO_WORDS
    return read
