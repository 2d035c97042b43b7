"""A picture of a page with a quote marked on it, for any format."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from citewell.engine.documents.files import File
from citewell.engine.documents.highlight import Rectangle
from citewell.engine.documents.identify import identify
from citewell.engine.documents.marks import Mark
from citewell.engine.documents.workers import Workers

# A child of its own, so that the viewer does not wait behind a batch that is being read.
_workers = Workers(1, idle_seconds=300)


@dataclass(frozen=True)
class RenderedPage:
    png: bytes
    """With the highlights already painted."""
    width: int
    height: int
    page: int
    page_count: int
    highlights: tuple[Rectangle, ...]
    """(left, top, right, bottom) in the picture's pixels. Empty if the quote is not on the page."""


def render_page(
    path: Path | str,
    page: int,
    quote: str = "",
    zoom: float = 1.0,
    password: str | None = None,
    encoding: str | None = None,
    marks: Sequence[Mark] = (),
) -> RenderedPage:
    """At zoom 1 a point is a pixel. PDFs and scans are drawn; other formats show their parsed text.

    Raises UnreadableDocument.
    """
    path = Path(path)
    rendered: RenderedPage = _workers.call(
        "citewell.engine.documents.drawing:draw",
        path,
        identify(File(path)),
        page,
        quote,
        zoom,
        password,
        encoding,
        marks,
    )
    return rendered
