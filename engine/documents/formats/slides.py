"""PowerPoint presentations: a page for each slide, with its speaker's notes."""

import io
from collections.abc import Iterator
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER

from citewell.engine.documents.builder import Builder
from citewell.engine.documents.files import File
from citewell.engine.documents.formats.tree import Box, Grid, Item, Text, write
from citewell.engine.documents.types import Document

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE)


def read(file: File) -> Document:
    slides = Presentation(io.BytesIO(file.data())).slides
    builder = Builder()
    for slide in slides:
        builder.close_sections()
        title = slide.shapes.title
        if title is not None and title.has_text_frame:
            builder.heading(title.text_frame.text, 1)
        write(builder, list(_items([shape for shape in slide.shapes if shape != title])))
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            builder.paragraph(notes.text.replace("\v", "\n"), "footnote")
        builder.turn_page()
    return builder.finish(len(slides))


def _items(shapes: list[Any]) -> Iterator[Item]:
    band = 200_000  # Shapes whose tops differ by less than about 5 mm stand side by side.
    for shape in sorted(shapes, key=lambda shape: ((shape.top or 0) // band, shape.left or 0)):
        if shape.is_placeholder and shape.placeholder_format.type in _FURNITURE:
            continue
        if hasattr(shape, "shapes"):
            yield from _items(list(shape.shapes))
        elif shape.has_text_frame:
            yield from _texts(shape.text_frame)
        elif getattr(shape, "has_table", False):
            yield _table(shape.table)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)


def _texts(frame: Any) -> list[Item]:
    return [Text(paragraph.text.replace("\v", " ")) for paragraph in frame.paragraphs]


def _table(table: Any) -> Grid:
    return Grid(
        [
            [
                Box(_texts(cell.text_frame), cell.span_width, cell.span_height, table.first_row and not number)
                for cell in row.cells
                if not cell.is_spanned
            ]
            for number, row in enumerate(table.rows)
        ]
    )


def _chart(chart: Any) -> Iterator[Item]:
    if chart.has_title:
        yield Text(chart.chart_title.text_frame.text, "caption")
    try:
        plots = [
            (list(plot.categories), [(series.name, series.values) for series in plot.series]) for plot in chart.plots
        ]
    except (ValueError, NotImplementedError):  # A kind of chart that the library does not know.
        return
    for categories, series in plots:
        rows = [[Box([Text(str(name))], is_header=True) for name in ["", *categories]]]
        rows += [
            [Box([Text(name)]), *(Box([Text("" if v is None else f"{v:.10g}")]) for v in values)]
            for name, values in series
        ]
        yield Grid(rows)
