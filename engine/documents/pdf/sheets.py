"""Opens a PDF and takes the text off a page, by OCR where it is only a picture."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pymupdf

from citewell.engine.documents.errors import NeedsPassword, UnreadableDocument
from citewell.engine.documents.highlight import PlacedWord
from citewell.engine.documents.pdf.fragments import fragments_by_turn, rules_of, tidy, upright
from citewell.engine.documents.pdf.geometry import Fragment, Sheet

if TYPE_CHECKING:
    from citewell.engine.documents.pdf.ocr import Recognition, Region

DAMAGED = "is damaged. Get a fresh copy of the file."
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_PRESERVE_WHITESPACE | pymupdf.TEXT_COLLECT_VECTORS
_FEW_CHARACTERS = 200
_LEAST_QUALITY = 0.5


def open_pdf(path: Path, password: str | None, in_memory: bool = False) -> pymupdf.Document:
    pymupdf.TOOLS.mupdf_display_errors(False)
    try:
        pdf = pymupdf.open("pdf", path.read_bytes()) if in_memory else pymupdf.open(path, filetype="pdf")
    except pymupdf.FileDataError:
        raise UnreadableDocument(path, "is damaged or cut short. Copy or download it again.") from None
    if pdf.needs_pass and not pdf.authenticate(password or ""):
        pdf.close()
        cause = "did not open with that password" if password else "is encrypted and needs a password"
        raise NeedsPassword(path, f"{cause}. Give the right one (on the command line, with --password).")
    return pdf


def read_sheet(page: pymupdf.Page) -> Sheet:
    page.set_rotation(0)
    frame = page.rect
    blocks = page.get_text("dict", flags=_FLAGS)["blocks"]
    sheet = Sheet(page.number + 1, frame.width, frame.height, [])
    if _is_garbled(blocks):
        blocks = [block for block in blocks if "lines" not in block]
        regions = list(picture_regions(page, blocks, whole=True))
    else:
        regions = list(picture_regions(page, blocks))
    by_turn = fragments_by_turn(blocks, frame)
    if regions:
        _add_recognised(sheet, regions, by_turn, frame)
    turn = max((turn for turn in by_turn if turn >= 0), key=lambda turn: _length(by_turn[turn]), default=0)
    if turn in (90, 270):
        sheet.width, sheet.height = frame.height, frame.width
    sheet.fragments = tidy(by_turn.pop(turn, []))
    sheet.sideways = [fragments for fragments in map(tidy, by_turn.values()) if fragments]
    sheet.rules = rules_of(blocks, upright(turn, frame), sheet.width)
    if sheet.state == "text" and not sheet.fragments and not sheet.sideways and pymupdf.TOOLS.mupdf_warnings():
        sheet.state, sheet.problem = "unreadable", DAMAGED
    return sheet


def placed_words(page: pymupdf.Page) -> list[PlacedWord]:
    """Every word, typed or scanned, with its box on the unrotated page."""
    page.set_rotation(0)
    blocks = page.get_text("dict", flags=_FLAGS)["blocks"]
    words = [(word[:4], word[4]) for word in page.get_text("words", flags=pymupdf.TEXT_MEDIABOX_CLIP)]
    for result in filter(None, map(recognise, picture_regions(page, blocks))):
        words += [(tuple(pymupdf.Rect(word[:4]) * result.to_page), word[4]) for word in result.words]
    return words


def _length(fragments: list[Fragment]) -> int:
    return sum(len(fragment.text) for fragment in fragments)


def _typed_text(blocks: list[dict[str, Any]]) -> str:
    return "".join(span["text"] for block in blocks for line in block.get("lines", ()) for span in line["spans"])


def _is_garbled(blocks: list[dict[str, Any]]) -> bool:
    """Fonts without a character map draw well but give no letters."""
    text = _typed_text(blocks).replace(" ", "")
    return text.count("\ufffd") > max(len(text) * 0.4, 10)


def picture_regions(page: pymupdf.Page, blocks: list[dict[str, Any]], whole: bool = False) -> Iterator[Region]:
    """The parts of an unrotated page that show print for which the file has no text."""
    frame = page.rect
    sparse = len(_typed_text(blocks).strip()) < _FEW_CHARACTERS
    outlined = sparse and sum(block["type"] == 3 and not block["isrect"] for block in blocks) > 100
    if whole or outlined:
        areas = [frame]
    elif sparse or page.get_images():
        areas = _merged([pymupdf.Rect(image["bbox"]) & frame for image in page.get_image_info()])
    else:
        return
    typed = [pymupdf.Rect(line["bbox"]) for block in blocks for line in block.get("lines", ())]
    for area in areas:
        if area.get_area() < frame.get_area() * (0.03 if sparse else 0.1):
            continue
        if sum((box & area).get_area() for box in typed) > 0.12 * area.get_area():
            continue
        from citewell.engine.documents.pdf.ocr import Region

        region = Region(page, area, typed)
        # Beside typed text, a picture is most often a chart or a logo, so it must show more lines.
        if ((whole or (not typed and region.plain_share > 0.8)) and not region.is_blank) or region.count_lines() >= (2 if sparse else 12):
            yield region


def _merged(boxes: list[pymupdf.Rect]) -> list[pymupdf.Rect]:
    """Scanners often store a page as strips or layers."""
    areas: list[pymupdf.Rect] = []
    for box in boxes:
        if box.is_empty:
            continue
        near = box + (-1, -1, 1, 1)  # noqa: RUF005 (a Rect, not a tuple)
        for area in [area for area in areas if area.intersects(near)]:
            areas.remove(area)
            box |= area
        areas.append(box)
    return areas


def recognise(region: Region) -> Recognition | None:
    """None where the OCR data is missing, or what it gives is not words."""
    from citewell.engine.documents.pdf import ocr

    folder = ocr.data_folder()
    result = region.recognise(folder) if folder else None
    return result if result and result.quality >= _LEAST_QUALITY else None


def _add_recognised(
    sheet: Sheet, regions: list[Region], by_turn: dict[int, list[Fragment]], frame: pymupdf.Rect
) -> None:
    from citewell.engine.documents.pdf import ocr

    sparse = sum(map(_length, by_turn.values())) < _FEW_CHARACTERS
    for region in regions:
        if result := recognise(region):
            corner = (region.area * upright(result.turn, frame)).top_left
            by_turn.setdefault(result.turn, []).extend(ocr.fragments_of(result, corner))
            sheet.state = "scanned"
    if sheet.state != "scanned" and (sparse or not ocr.data_folder()):
        sheet.problem = "is a picture in which OCR found no words. If it holds text, scan it again at 300 dpi."
        sheet.problem = sheet.problem if ocr.data_folder() else ocr.MISSING_DATA
        sheet.state = "unreadable"
