"""OpenDocument text."""

from collections.abc import Iterator

from citewell.engine.documents.builder import PAGE_BREAK, Builder
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.formats.package import Element, Package, attribute, child, tag, whole_number
from citewell.engine.documents.formats.tree import Box, Grid, Item, Text, write
from citewell.engine.documents.types import Document
from citewell.resources.messages import tr

_UNSEEN = frozenset(("tracked-changes", "annotation", "binary-data", "table-of-content-source", "desc", "forms"))
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n", "soft-page-break": PAGE_BREAK}
_MOST_REPEATS = 50


def read(file: File) -> Document:
    with Package(file) as package:
        if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise UnreadableDocument(
                file.path, tr("is protected by a password. Save a copy without one in LibreOffice.")
            )
        content = package.xml("content.xml")
        walker = _Walker([*package.xml("styles.xml").iter("{*}style"), *content.iter("{*}style")])
        title = package.xml("meta.xml").findtext(".//{*}title") or ""
    body = child(content, "body", "text")
    if body is None:
        raise UnreadableDocument(file.path, tr("is not a text document. Save it as .xlsx or .pptx from LibreOffice."))
    recorded = attribute(body, "use-soft-page-breaks") == "true" or body.find(".//{*}soft-page-break") is not None
    builder = Builder(estimate_pages=not recorded, title=title)
    write(builder, list(walker.items(body)))
    return builder.finish(estimated=not recorded and not walker.has_breaks)


class _Walker:
    def __init__(self, styles: list[Element]) -> None:
        self._styles = {attribute(style, "name"): style for style in styles}
        self._begun = self.has_breaks = False

    def items(self, parent: Element, in_contents: bool = False) -> Iterator[Item]:
        for element in parent:
            name = tag(element)
            if name in ("p", "h"):
                yield from self._paragraph(element, in_contents)
            elif name == "soft-page-break":
                yield Text(PAGE_BREAK)
            elif name == "table":
                yield Grid(list(self._rows(element)))
            elif name == "list-item":
                items = list(self.items(element, in_contents))
                if (
                    items
                    and isinstance(first := items[0], Text)
                    and first.kind == "body"
                    and (words := first.text.lstrip())
                ):
                    first.text = first.text if words.startswith("•") else f"{first.text[: -len(words)]}• {words}"
                yield from items
            elif name not in _UNSEEN:
                yield from self.items(element, in_contents or name == "table-of-content")

    def _paragraph(self, element: Element, in_contents: bool) -> Iterator[Item]:
        name = attribute(element, "style-name")
        style = self._styles.get(name)
        names = (name, attribute(style, "parent-style-name"))
        text = Text(
            "", bold=attribute(child(style, "text-properties"), "font-weight") == "bold" or "Table_20_Heading" in names
        )
        if tag(element) == "h" or "Title" in names:
            text.kind, text.level = (
                "heading",
                whole_number(attribute(element, "outline-level"), int(tag(element) == "h")),
            )
        elif in_contents or {"Caption", "Table", "Figure", "Illustration"} & set(names):
            text.kind = "contents" if in_contents else "caption"
        frames: list[Item] = []
        self._gather(element, text, frames)
        breaks = [
            attribute(child(style, "paragraph-properties"), f"break-{side}") == "page" for side in ("before", "after")
        ]
        if breaks[0] and self._begun and not text.text.startswith(PAGE_BREAK):
            yield Text(PAGE_BREAK)
        self._begun, self.has_breaks = True, self.has_breaks or any(breaks)
        yield from (text, *frames, Text(PAGE_BREAK)) if breaks[1] else (text, *frames)

    def _gather(self, parent: Element, text: Text, frames: list[Item]) -> None:
        text.text += (parent.text or "").replace("\n", " ")
        for element in parent:
            name = tag(element)
            if name in _CHARACTERS:
                text.text += _CHARACTERS[name]
            elif name == "note":
                mark = f"[{element.findtext('{*}note-citation') or '*'}]"
                note = "\n".join(item.text for item in self.items(element) if isinstance(item, Text))
                text.notes.append((text.text.count(PAGE_BREAK), f"{mark} {note}"))
                text.text += mark
            elif name in ("frame", "custom-shape", "g"):
                frames += self.items(element)
            elif name not in _UNSEEN:
                self._gather(element, text, frames)
            text.text += (element.tail or "").replace("\n", " ")

    def _rows(self, parent: Element, is_header: bool = False) -> Iterator[list[Box]]:
        turned = False
        for element in parent:
            if tag(element) == "table-row":
                boxes = [box for cell in element.iterfind("{*}table-cell") for box in self._boxes(cell, is_header)]
                if turned and boxes:
                    boxes[0].items.insert(0, Text(PAGE_BREAK))
                yield boxes
            else:
                yield from self._rows(element, tag(element) == "table-header-rows")
            turned = tag(element) == "soft-page-break"

    def _boxes(self, cell: Element, is_header: bool) -> list[Box]:
        across, down, repeats = (
            whole_number(attribute(cell, f"number-{what}"))
            for what in ("columns-spanned", "rows-spanned", "columns-repeated")
        )
        return [Box(list(self.items(cell)), across, down, is_header) for _ in range(min(repeats, _MOST_REPEATS))]
