"""Pictures of pages."""

from collections.abc import Sequence

from citewell.engine.documents.marks import Mark
from citewell.engine.documents.render import render_page
from citewell.overviews import PageImage

__all__ = ["render"]


def render(
    path: str,
    page: int = 1,
    quote: str = "",
    zoom: float = 1.0,
    password: str | None = None,
    encoding: str | None = None,
    marks: Sequence[Mark] = (),
) -> PageImage:
    """The quote is highlighted in yellow, and `marks`, which a comparison's changes hold, in red or green."""
    drawn = render_page(path, page, quote, zoom, password, encoding, marks)
    middles = [
        ((left + right) / 2 / drawn.width, (top + bottom) / 2 / drawn.height)
        for left, top, right, bottom in drawn.highlights
    ]
    return PageImage(drawn.png, drawn.page, drawn.page_count, middles[0] if middles else None)
