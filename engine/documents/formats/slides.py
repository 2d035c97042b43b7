"""PowerPoint presentations: a page for each slide, with its speaker's notes."""

import io
from collections.abc import Iterator
from typing import Any

from lxml import etree
from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER

from citewell.engine.documents.builder import Builder
from citewell.engine.documents.files import File
from citewell.engine.documents.formats.drawing_text import paragraphs_of
from citewell.engine.documents.formats.items import (
    Box,
    Grid,
    Item,
    LeftOut,
    Margin,
    Picture,
    Text,
)
from citewell.engine.documents.formats.package import Element, attribute, tag
from citewell.engine.documents.formats.placement import Placed, reading_order
from citewell.engine.documents.formats.tree import write
from citewell.engine.documents.types import Document

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)
_PARSER = etree.XMLParser(resolve_entities=False)


def read(file: File) -> Document:
    deck = Presentation(io.BytesIO(file.data()))
    people = (each for kind in ("commentAuthors", "authors") for part in _related(deck.part, kind) for each in part)
    authors = {person.get("id"): person.get("name", "") for person in people}
    builder = Builder()
    for number, slide in enumerate(deck.slides, 1):
        builder.page = number
        builder.close_sections()
        for wrapper in slide.element.findall(".//{*}spTree/{*}AlternateContent"):  # A shape with an equation, say.
            wrapper.getparent()[(at := wrapper.getparent().index(wrapper)) : at + 1] = wrapper.findall("{*}Choice/*")
        title = slide.shapes.title
        heading = " ".join(paragraphs_of(title.element)) if title is not None else ""
        builder.heading(heading, 1)
        write(builder, list(_items([shape for shape in slide.shapes if shape != title])))
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
            builder.paragraph("\n".join(paragraphs_of(notes.element)), "footnote", page=number)
        for comment in (each for part in _related(slide.part, "comments") for each in part.iter("{*}cm", "{*}reply")):
            body = comment.find("{*}txBody")
            text = comment.findtext("{*}text") or "" if body is None else " ".join(paragraphs_of(body))
            builder.comment(text, heading, authors.get(comment.get("authorId"), ""), number)
    return builder.finish(len(deck.slides))


def _related(part: Any, kind: str) -> list[Element]:
    links = (link for link in part.rels.values() if link.reltype.endswith(f"/{kind}") and not link.is_external)
    return [etree.fromstring(link.target_part.blob, _PARSER) for link in links]


def _items(shapes: list[Any]) -> Iterator[Item]:
    shapes = [shape for shape in shapes if tag(shape.element) != "contentPart"]
    read = [(shape, items) for shape in shapes if (items := list(_shape_items(shape))) and _says_something(items)]
    # A backdrop or an icon would bridge the gaps between columns, so only what has words gives the order.
    worded = [(shape, items) for shape, items in read if any(isinstance(item, Text | Grid) for item in items)]
    for index in reading_order([_place(shape) for shape, _ in worded]):
        yield from worded[index][1]
    yield from (item for shape, items in read if (shape, items) not in worded for item in items)


def _says_something(items: list[Item]) -> bool:
    return any(not isinstance(item, Text) or item.text.strip() for item in items)


def _place(shape: Any) -> Placed:
    left, top = shape.left or 0, shape.top or 0
    font = shape.element.find(".//{*}rPr")
    look = attribute(font, "sz"), attribute(font, "b"), len(paragraphs_of(shape.element)) > 1
    return Placed(left, top, left + (shape.width or 0), top + (shape.height or 0), (look, shape.height))


def _shape_items(shape: Any) -> Iterator[Item]:
    role = shape.placeholder_format.type if shape.is_placeholder else None
    if role == PP_PLACEHOLDER.FOOTER:
        yield Margin([Text(line) for line in paragraphs_of(shape.element, in_margin=True)], foot=True)
    elif hasattr(shape, "shapes"):
        yield from _items(list(shape.shapes))
    elif shape.has_text_frame:
        yield from _texts(shape.element) if role not in _FURNITURE else []
    elif getattr(shape, "has_table", False):
        yield _table(shape.table)
    elif getattr(shape, "has_chart", False):
        yield from _chart(shape.chart)
    elif tag(shape.element) != "cxnSp":
        yield from _embedded(shape)


def _embedded(shape: Any) -> list[Item]:
    def blob(element: str, key: str) -> bytes:
        link = shape.part.rels.get(attribute(shape.element.find(f".//{{*}}{element}"), key))
        return b"" if link is None or link.is_external else bytes(link.target_part.blob)

    if next(shape.element.iter("{*}videoFile", "{*}audioFile"), None) is not None:
        return [LeftOut("media")]
    if tag(shape.element) == "pic":
        return [Picture(blob("blip", "embed"))]
    diagram = blob("relIds", "dm")
    return _texts(etree.fromstring(diagram, _PARSER)) if diagram else [LeftOut("object")]


def _texts(shape: Element) -> list[Item]:
    return [Text(line) for line in paragraphs_of(shape)]


def _table(table: Any) -> Grid:
    return Grid(
        [
            [
                Box(_texts(cell._tc), cell.span_width, cell.span_height, table.first_row and not number)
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
        yield LeftOut("chart")
        return
    for categories, series in plots:
        rows = [[Box([Text(str(name))], is_header=True) for name in ["", *categories]]]
        rows += [
            [Box([Text(name)]), *(Box([Text("" if v is None else f"{v:.10g}")]) for v in values)]
            for name, values in series
        ]
        yield Grid(rows)
