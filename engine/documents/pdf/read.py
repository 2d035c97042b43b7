"""The steps of reading a PDF, each of which runs in a child."""

import pickle
from collections.abc import Iterator
from pathlib import Path

import pymupdf

from citewell.engine.documents import limits
from citewell.engine.documents.attachments import Attachment, add_attachments
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.pdf.compose import compose
from citewell.engine.documents.pdf.geometry import Sheet
from citewell.engine.documents.pdf.glyphs import GlyphKey
from citewell.engine.documents.pdf.sheets import DAMAGED, open_pdf, read_sheet
from citewell.engine.documents.pdf.vocabulary import NOT_A_TITLE
from citewell.engine.documents.types import Document
from citewell.engine.documents.workers import beat
from citewell.resources.messages import later, tr

_LARGEST_SHARE = 100
_DYNAMIC_FORM = later(
    "Page {page} stands in for a dynamic (XFA) form, which was not read. Print it to a new PDF in Adobe Reader."
)


def read_pdf(path: Path, content: bytes, password: str | None = None, depth: int = 0) -> Document:
    """All the steps at once, for a file that is not on disk."""
    parts = [extract(path, password, pages, content) for pages in share_out(path, password, content)]
    return combine(path, password, parts, content, depth)


def share_out(path: Path, password: str | None, content: bytes | None = None) -> list[range]:
    """Ranges of pages for the children. Even a short file is halved, since it may be a slow scan."""
    with open_pdf(path, password, content=content) as pdf:
        count = pdf.page_count
    if not count:
        raise UnreadableDocument(path, tr("is damaged: it has no pages. Copy or download it again."))
    if count > limits.MAX_PAGES:
        raise UnreadableDocument(
            path,
            tr(
                "has {count:,} pages; the limit is {limit:,}. Split it into parts.", count=count, limit=limits.MAX_PAGES
            ),
        )
    share = min((count + 1) // 2, max(_LARGEST_SHARE, count // 20))
    return [range(start, min(start + share, count)) for start in range(0, count, share)]


def extract(path: Path, password: str | None, pages: range, content: bytes | None = None) -> bytes:
    """The pages' sheets, already pickled: the parent only passes them on."""
    sheets, key = [], GlyphKey()
    with open_pdf(path, password, content=content) as pdf:
        for number in pages:
            pymupdf.TOOLS.reset_mupdf_warnings()
            try:
                sheets.append(read_sheet(pdf[number], key))
            except (pymupdf.mupdf.FzErrorBase, RuntimeError, ValueError):
                sheets.append(Sheet(number + 1, 1, 1, [], state="unreadable", problem=DAMAGED))
            beat()
    return pickle.dumps(sheets)


def combine(
    path: Path, password: str | None, parts: list[bytes], content: bytes | None = None, depth: int = 0
) -> Document:
    sheets: list[Sheet] = [sheet for part in parts for sheet in pickle.loads(part)]
    with open_pdf(path, password, content=content) as pdf:
        title = (pdf.metadata or {}).get("title") or ""
        attachments = [*_embedded(pdf), *(each for sheet in sheets for each in sheet.attachments)]
        try:
            if pdf.xref_get_key(pdf.pdf_catalog(), "NeedsRendering")[1] == "true":
                sheets[0].problem = _DYNAMIC_FORM
            bookmarks, rules = pdf.get_toc(), pdf.get_page_labels()
            labels = [pdf[index].get_label() for index in range(len(sheets))] if rules else []
        except (pymupdf.mupdf.FzErrorBase, RuntimeError, ValueError, IndexError):
            bookmarks, labels = [], []  # The text is worth more than these.
    for sheet, label in zip(sheets, labels, strict=False):
        sheet.label = label if label not in ("", "0") and not label.startswith("<") else None
    builder = compose(sheets, bookmarks, "" if NOT_A_TITLE.fullmatch(title.strip()) else title)
    add_attachments(builder, File(path, password, depth=depth), dict.fromkeys(attachments))
    return builder.finish(builder.page)


def _embedded(pdf: pymupdf.Document) -> Iterator[Attachment]:
    try:
        for index in range(pdf.embfile_count()):
            about = pdf.embfile_info(index)
            yield about["ufilename"] or about["filename"] or about["name"], pdf.embfile_get(index)
    except (pymupdf.mupdf.FzErrorBase, RuntimeError, ValueError):
        yield "attachment", None
