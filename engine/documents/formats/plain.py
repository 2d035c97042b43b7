"""Plain text. Form feeds are page breaks."""

import re

from citewell.engine.documents.builder import Builder
from citewell.engine.documents.files import File
from citewell.engine.documents.types import Document
from citewell.engine.text.sentences import paragraphs

# Only what is plainly marked: "# Title", an underlined line, or a short line in capitals that stands alone.
_HEADING = re.compile(
    r"^(#{1,6}) (\S.{0,120})$|^(\w.{0,120})\n *(=|-)\4{2,} *$|"
    r"(?:\A|(?<=\n\n))((?:\d[\d.]* )?[^\W\d_a-z][^\na-z|\t]{3,70}) *(?=\n\s*\n\s*\S)",
    re.MULTILINE,
)


def read(file: File) -> Document:
    return read_text(file.text())


def read_text(text: str) -> Document:
    pages = text.split("\f")
    builder = Builder(estimate_pages=len(pages) == 1)
    for page in pages:
        done = 0
        for found in _HEADING.finditer(page):
            hashes, marked, underlined, rule, capitals = found.groups()
            if capitals and not (capitals.isupper() and capitals.rstrip()[-1].isalpha()):
                continue
            _add(builder, page[done : found.start()])
            builder.heading(marked or underlined or capitals, len(hashes) if hashes else 1 if rule == "=" else 2)
            done = found.end()
        _add(builder, page[done:])
        builder.turn_page()
    return builder.finish()


def _add(builder: Builder, text: str) -> None:
    for paragraph in paragraphs(text):
        builder.paragraph(paragraph)
