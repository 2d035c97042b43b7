"""Markdown."""

from pathlib import Path

from citewell.engine.documents.builder import Builder
from citewell.engine.documents.sentences import paragraphs
from citewell.engine.documents.types import Document
from citewell.engine.tables import decode_text


def read(path: Path) -> Document:
    builder = Builder(estimate_pages=True)
    for paragraph in paragraphs(decode_text(path.read_bytes())):
        if paragraph.startswith("#"):
            line, _, paragraph = paragraph.partition("\n")
            builder.heading(line.lstrip("#"), len(line) - len(line.lstrip("#")))
        builder.paragraph(paragraph)
    return builder.finish()
