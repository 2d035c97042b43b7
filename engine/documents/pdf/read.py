"""The steps of reading a PDF, each of which runs in a child."""

from pathlib import Path

import pymupdf

from citewell.engine.documents import limits
from citewell.engine.documents.builder import Builder
from citewell.engine.documents.errors import NeedsPassword, UnreadableDocument
from citewell.engine.documents.types import Document

_SHARE = 60


def open_pdf(path: Path, password: str | None) -> pymupdf.Document:
    pdf = pymupdf.open(path, filetype="pdf")
    if pdf.needs_pass and not pdf.authenticate(password or ""):
        raise NeedsPassword(path, "needs a password.")
    return pdf


def share_out(path: Path, password: str | None) -> list[range]:
    with open_pdf(path, password) as pdf:
        count = pdf.page_count
    if count > limits.MAX_PAGES:
        raise UnreadableDocument(path, "has too many pages.")
    return [range(start, min(start + _SHARE, count)) for start in range(0, count, _SHARE)]


def extract(path: Path, password: str | None, pages: range) -> list[list[str]]:
    with open_pdf(path, password) as pdf:
        return [[" ".join(block[4].split()) for block in pdf[number].get_text("blocks")] for number in pages]


def combine(path: Path, password: str | None, parts: list[list[list[str]]]) -> Document:
    builder = Builder()
    for page in (page for part in parts for page in part):
        for text in page:
            builder.paragraph(text)
        builder.turn_page()
    return builder.finish(builder.page - 1)
