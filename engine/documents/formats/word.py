"""Word documents."""

from pathlib import Path

import docx

from citewell.engine.documents.builder import Builder
from citewell.engine.documents.types import Document


def read(path: Path) -> Document:
    builder = Builder(estimate_pages=True)
    for paragraph in docx.Document(str(path)).element.xpath("//w:p"):
        builder.paragraph(paragraph.text)
    return builder.finish(estimated=True)
