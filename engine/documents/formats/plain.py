"""Plain text. Form feeds are page breaks."""

from pathlib import Path

from citewell.engine.documents.builder import Builder
from citewell.engine.documents.sentences import paragraphs
from citewell.engine.documents.types import Document
from citewell.engine.tables import decode_text


def read(path: Path) -> Document:
    pages = decode_text(path.read_bytes()).split("\f")
    builder = Builder(estimate_pages=len(pages) == 1)
    for page in pages:
        for paragraph in paragraphs(page):
            builder.paragraph(paragraph)
        builder.turn_page()
    return builder.finish()
