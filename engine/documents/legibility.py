"""Warns of text that was garbled before it got here, by a wrong encoding in the file or in its fonts."""

import dataclasses
import re
from collections.abc import Iterator

from citewell.engine.documents.types import Document
from citewell.resources.messages import tr

_SAMPLE = 5000
_UTF_8_AS_WESTERN = re.compile("[ÃÄÅÐÑ][¡-¿‚ƒ„…†‡ˆ‰Š‹Œ‘’“”•–—˜™š›œž]|â€")
_BALTIC_AS_WESTERN = re.compile("[âçîûðþ](?![^éăı]{0,200}[éăı])")
"""How ā, ē, ī, ū, š and ž copy from old Latvian fonts. French, Romanian and Turkish mix these with é, ă and ı."""
_UNDECODED = re.compile("\ufffd")


def with_garbling_named(document: Document) -> Document:
    return dataclasses.replace(document, warnings=(*document.warnings, *_warnings(document)))


def _warnings(document: Document) -> Iterator[str]:
    def first(sign: re.Pattern[str], least: int, share: float = 0) -> int | None:
        for page in document.pages:
            text = page.text[:_SAMPLE]
            if not text.isascii() and len(sign.findall(text)) >= max(least, share * len(text)):
                return page.number
        return None

    for page, name in (
        (first(_UTF_8_AS_WESTERN, 3, 0.002), "UTF-8"),
        (first(_BALTIC_AS_WESTERN, 5, 0.05), "Windows-1257"),
    ):
        if page:
            yield tr(
                "From page {page} on, text in {name} seems to be stored as Windows-1252, so its accented letters "
                "are wrong. Get a fresh copy, or scan a printout.",
                page=page,
                name=name,
            )
    if page := first(_UNDECODED, 3):
        yield tr("From page {page} on, some letters could not be decoded, and show as �. Get a fresh copy.", page=page)
