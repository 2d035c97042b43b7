"""A scan saved as a picture: a page for each of its frames."""

import contextlib
import functools
from collections.abc import Iterator
from contextvars import ContextVar

from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.types import Document
from citewell.resources.messages import tr

_is_off = ContextVar("is_off", default=False)


def read(file: File) -> Document:
    if (document := text_in(file.data())) is None:
        raise UnreadableDocument(file.path, tr("is a picture with no legible text. Scan it at 300 dpi."))
    return document


@contextlib.contextmanager
def without_ocr() -> Iterator[None]:
    """Pasted pictures are passed over, which leaves the rest of the text and its pages as they are."""
    token = _is_off.set(True)
    try:
        yield
    finally:
        _is_off.reset(token)


def text_in(picture: bytes) -> Document | None:
    return _recognised(picture) if picture and not _is_off.get() else None


@functools.lru_cache(8)  # A logo may stand on every slide.
def _recognised(picture: bytes) -> Document | None:
    from citewell.engine.documents.pdf.picture import read_picture  # Slow to import, and most files need none.

    document = read_picture(picture)
    has_news = document and (document.blocks or any(page.state == "unreadable" for page in document.pages))
    return document if has_news else None
