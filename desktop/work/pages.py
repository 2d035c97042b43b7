"""Pictures of pages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PageImage:
    png: bytes
    page_count: int
    quote_at: tuple[float, float] | None
    """The middle of the highlight, as shares of the page's width and height."""


def render(path: str, page: int = 1, quote: str = "", zoom: float = 1.0, password: str | None = None) -> PageImage:
    from citewell.engine.documents.render import render_page

    drawn = render_page(path, page, quote, zoom, password)
    middles = [
        ((left + right) / 2 / drawn.width, (top + bottom) / 2 / drawn.height)
        for left, top, right, bottom in drawn.highlights
    ]
    return PageImage(drawn.png, drawn.page_count, middles[0] if middles else None)
