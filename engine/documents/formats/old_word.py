"""DOC files, through office-oxide."""

import base64
import re
from collections.abc import Iterator
from typing import Any

import office_oxide

from citewell.engine.documents.builder import PAGE_BREAK, Builder, raised
from citewell.engine.documents.files import File
from citewell.engine.documents.formats.items import (
    Box,
    Comment,
    Grid,
    Item,
    Margin,
    Picture,
    Text,
    all_text,
)
from citewell.engine.documents.formats.symbols import in_font
from citewell.engine.documents.formats.tree import write
from citewell.engine.documents.types import Document
from citewell.engine.text.struck import struck
from citewell.resources.messages import tr

Node = dict[str, Any]
_CHOICE = re.compile(b"FORM(?:CHECKBOX|DROPDOWN)")


def read(file: File) -> Document:
    data = file.data()
    builder = Builder(estimate_pages=True)
    if _CHOICE.search(data.replace(b"\0", b"")):
        builder.warnings.append(tr("Its tick boxes and drop-down lists were not read. Save it as .docx to have them."))
    if b"_\0" + "ObjectPool".encode("utf-16-le") in data:
        builder.left_out("object")
    for section in office_oxide.Document.from_bytes(data, "doc").to_ir()["sections"]:
        margins = [
            Margin(_items(part["content"]), key.endswith("footer"))
            for key, part in section.items()
            if key.endswith(("header", "footer")) and part
        ]
        write(builder, [*margins, *_items(section["elements"])])
        if any(node.get("ordered") for node in section["elements"]):
            builder.warnings.append(tr("The numbers of its lists were not read. Save it as .docx to have them."))
    return builder.finish(estimated=True)


def _items(nodes: list[Node]) -> list[Item]:
    return [item for node in nodes for item in _items_of(node)]


def _items_of(node: Node) -> Iterator[Item]:
    kind, content = node.get("type", "list"), node.get("content") or []
    if kind in ("paragraph", "heading"):
        bold = all(run.get("bold") or not run.get("text", "").strip() for run in content)
        is_heading = kind == "heading" and not _line(content).rstrip().endswith(":")
        yield Text(_line(content), "heading" if is_heading else "body", node.get("level") or 0, bold)
    elif kind == "list":  # The library runs neighbouring lists together, so its numbers would be wrong.
        for entry in node["items"]:
            yield Text(f"• {all_text(_items(entry['content']))}")
            yield from _items([entry["nested"]] if entry.get("nested") else [])
    elif kind == "table":
        yield Grid(
            [
                [
                    Box(_items(cell["content"]), cell["col_span"], cell["row_span"], bool(row.get("is_header")))
                    for cell in row["cells"]
                ]
                for row in node["rows"]
            ]
        )
    elif kind in ("footnote", "endnote"):
        text = all_text(_items(content))
        yield (
            Comment(text, author=node.get("author") or "")
            if node.get("marker") == "comment"
            else Text(text, "footnote")
        )
    elif kind == "image":
        yield Picture(base64.b64decode(node.get("data") or ""))
    elif kind == "page_break":
        yield Text(PAGE_BREAK)
    else:
        yield from _items(content)


def _line(runs: list[Node]) -> str:
    line = ""
    for run in runs:
        text = "\n" if run["type"] == "line_break" else in_font(run.get("text", ""))
        text = raised(text, line) if str(run.get("vertical_align")).lower() == "superscript" else text
        line += struck(text) if run.get("strikethrough") else text
    return line
