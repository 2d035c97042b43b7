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

    return render_page(path, page, quote, zoom, password)
