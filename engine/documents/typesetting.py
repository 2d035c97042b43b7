"""Lays a report's HTML out as a PDF."""

import io
from pathlib import Path

from citewell.engine.documents.workers import Workers

STYLE = """
body { font-family: sans-serif; font-size: 9.5pt; color: #1c2330; margin: 0 }
h1 { font-size: 17pt; margin: 0 0 8pt 0 }
h2 { font-size: 12.5pt; margin: 16pt 0 0 0; color: #24527a }
h3 { font-size: 9.5pt; margin: 11pt 0 2pt 0 }
p { margin: 3pt 0; overflow-wrap: break-word }
table { border-collapse: collapse; margin-bottom: 10pt; width: 100% }
th, td { padding: 4pt 6pt; text-align: left; font-size: 9pt; border: 0.5pt solid #d5d9e0 }
.aside { color: #5b6472; font-size: 8.5pt }
.quote { margin-left: 4pt; padding-left: 8pt; border-left: 1.5pt solid #b9c4d2; font-size: 9pt }
.variation { font-style: italic; margin-top: 6pt }
.review { color: #24527a }
"""
_MARGIN = 50


def pdf_of(path: Path, parts: list[str]) -> bytes:
    """Each part starts a page. A child process does the work, since PyMuPDF does not support threads."""
    workers = Workers(1)
    try:
        return bytes(workers.call(f"{__name__}:lay_out", path, parts))
    finally:
        workers.close_idle()


def lay_out(path: Path, parts: list[str]) -> bytes:
    import pymupdf

    paper, content = pymupdf.paper_rect("a4"), io.BytesIO()
    area = pymupdf.Rect(_MARGIN, _MARGIN, paper.width - _MARGIN, paper.height - _MARGIN)
    writer = pymupdf.DocumentWriter(content)
    for part in parts:
        story, more = pymupdf.Story(part, user_css=STYLE), True
        while more:
            device = writer.begin_page(paper)
            more, _ = story.place(area)
            story.draw(device)
            writer.end_page()
    writer.close()
    with pymupdf.open("pdf", content.getvalue()) as document:
        for number, page in enumerate(document, 1):
            place = (_MARGIN, paper.height - _MARGIN / 2)
            page.insert_text(place, f"{number} / {len(document)}", fontsize=8, color=(0.4, 0.4, 0.45))
        document.set_metadata({"title": path.stem, "creator": "Citewell"})
        document.subset_fonts()
        return bytes(document.tobytes(garbage=4, deflate=True))
