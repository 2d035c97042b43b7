"""OpenDocument text."""

from collections.abc import Iterator

from citewell.engine.documents.builder import PAGE_BREAK, Builder, raised
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.formats import forms
from citewell.engine.documents.formats.equations import equation
from citewell.engine.documents.formats.items import (
    PAGE_NUMBER,
    Box,
    Comment,
    Grid,
    Item,
    LeftOut,
    Margin,
    Picture,
    Text,
    all_text,
)
from citewell.engine.documents.formats.package import Element, Package, attribute, child, tag, whole_number
from citewell.engine.documents.formats.symbols import in_font
from citewell.engine.documents.formats.tree import write
from citewell.engine.documents.omissions import Omission
from citewell.engine.documents.types import Document
from citewell.engine.spreadsheets.opendocument import Styles
from citewell.engine.text.struck import struck
from citewell.resources.messages import tr

_UNSEEN = frozenset(("tracked-changes", "binary-data", "table-of-content-source", "desc", "forms", "title"))
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n", "soft-page-break": PAGE_BREAK}
_NUMBERING = {"page-number": PAGE_NUMBER, "page-count": PAGE_NUMBER, "sheet-name": "", "date": "", "time": ""}
_MOST_REPEATS, _LONGEST_ANCHOR = 50, 500


def read(file: File) -> Document:
    with Package(file) as package:
        if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise UnreadableDocument(
                file.path, tr("is protected by a password. Save a copy without one in LibreOffice.")
            )
        walker = Walker(package)
        if (body := child(walker.content, "body", "text")) is None:
            raise UnreadableDocument(
                file.path, tr("is not a text document. Save it as .ods or .pptx from LibreOffice.")
            )
        recorded = attribute(body, "use-soft-page-breaks") == "true" or body.find(".//{*}soft-page-break") is not None
        builder = Builder(estimate_pages=not recorded, title=package.xml("meta.xml").findtext(".//{*}title") or "")
        deletions = [LeftOut("deletion") for _ in body.iter("{*}deletion")]
        write(builder, [*deletions, *walker.margins("Standard"), *walker.items(body)])
    return builder.finish(estimated=not recorded and not walker.has_breaks)


class Walker:
    def __init__(self, package: Package) -> None:
        self._package, self.content, shared = package, package.xml("content.xml"), package.xml("styles.xml")
        self._styles, self._margin_styles = Styles(shared, self.content), Styles(shared)
        self._masters = {attribute(master, "name"): master for master in shared.iter("{*}master-page")}
        self._controls = {attribute(each, "id"): each for each in self.content.iterfind(".//{*}form/*")}
        self._open_comments: dict[str, Comment] = {}
        self._begun = self.has_breaks = self._in_margin = False

    def margins(self, name: str) -> list[Item]:
        """Those of a kind of page, and of the kind that follows it. Each is given once."""
        if (master := self._masters.pop(name, None)) is None:
            return []
        kept, self._styles, self._in_margin = (self._styles, self._begun), self._margin_styles, True
        parts = [
            part
            for part in master
            if tag(part).startswith(("header", "footer")) and attribute(part, "display") != "false"
        ]
        found: list[Item] = [Margin(list(self.items(part)), tag(part).startswith("footer")) for part in parts]
        (self._styles, self._begun), self._in_margin = kept, False
        return found + self.margins(attribute(master, "next-style-name"))

    def comment(self, element: Element) -> Comment:
        lines = [item for line in element.iterfind("{*}p") for item in self._paragraph(line, False)]
        return Comment(all_text(lines), author=element.findtext("{*}creator") or "")

    def frame(self, element: Element) -> Iterator[Item]:
        """An object comes with a picture of itself, and a picture may come in two formats."""
        if (embedded := next(element.iterchildren("{*}object", "{*}object-ole", "{*}plugin"), None)) is not None:
            root = self._package.xml(f"{attribute(embedded, 'href').removeprefix('./').rstrip('/')}/content.xml")
            kind: Omission = "chart" if root.find(".//{*}chart") is not None else "object"
            yield (
                Text(equation(root)) if tag(root) == "math" else LeftOut("media" if tag(embedded) == "plugin" else kind)
            )
        elif images := element.findall("{*}image"):
            yield Picture(self._package.data(attribute(images[-1], "href").removeprefix("./")))
        else:
            yield from self.items(element)

    def items(self, parent: Element, in_contents: bool = False) -> Iterator[Item]:
        for element in parent:
            name = tag(element)
            if name in ("p", "h"):
                yield from self._paragraph(element, in_contents)
            elif name == "soft-page-break":
                yield Text(PAGE_BREAK)
            elif name == "table":
                yield Grid(list(self._rows(element)))
            elif name == "frame":
                yield from self.frame(element)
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
        chain = self._styles.chain(name)[:2]
        names = (name, *(attribute(style, "parent-style-name") for style in chain[:1]))
        text = Text("", bold=self._styles.value(name, "font-weight") == "bold" or "Table_20_Heading" in names)
        if tag(element) == "h" or "Title" in names:
            text.kind, text.level = (
                "heading",
                whole_number(attribute(element, "outline-level"), int(tag(element) == "h")),
            )
        elif in_contents or {"Caption", "Table", "Figure", "Illustration"} & set(names):
            text.kind = "contents" if in_contents else "caption"
        frames: list[Item] = []
        self._gather(element, text, frames, False)
        for comment in frames:
            if isinstance(comment, Comment) and comment not in self._open_comments.values():
                comment.about = comment.about or text.text
        breaks = [self._styles.value(name, f"break-{side}", "paragraph") == "page" for side in ("before", "after")]
        if breaks[0] and self._begun and not text.text.startswith(PAGE_BREAK):
            yield Text(PAGE_BREAK)
        for style in chain:
            yield from self.margins(attribute(style, "master-page-name"))
        self._begun, self.has_breaks = True, self.has_breaks or any(breaks)
        yield from (text, *frames, Text(PAGE_BREAK)) if breaks[1] else (text, *frames)

    def _gather(self, parent: Element, text: Text, frames: list[Item], is_struck: bool) -> None:
        style = attribute(parent, "style-name")
        is_struck = is_struck if (own := self._styles.is_struck(style)) is None else own
        self._add(parent.text and parent.text.replace("\n", " "), text, style, is_struck)
        for element in parent:
            name = tag(element)
            if name in _CHARACTERS:
                self._add(_CHARACTERS[name], text)
            elif self._in_margin and name in _NUMBERING:
                text.text += _NUMBERING[name]
            elif name == "annotation":
                frames.append(comment := self.comment(element))
                if attribute(element, "name"):
                    self._open_comments[attribute(element, "name")] = comment
            elif name == "annotation-end":
                self._open_comments.pop(attribute(element, "name"), None)
            elif name in ("control", "fieldmark"):
                text.text += _value(self._controls.get(attribute(element, "control"), element))
            elif name == "note":
                mark = f"[{element.findtext('{*}note-citation') or '*'}]"
                note = "\n".join(item.text for item in self.items(element) if isinstance(item, Text))
                text.notes.append((text.text.count(PAGE_BREAK), f"{mark} {note}"))
                text.text += mark
            elif name in ("frame", "custom-shape", "g"):
                frames += self.frame(element)
            elif name not in _UNSEEN:
                text.text += forms.field() if name in ("text-input", "drop-down") else ""
                self._gather(element, text, frames, is_struck)
            self._add(element.tail and element.tail.replace("\n", " "), text, style, is_struck)

    def _add(self, words: str | None, text: Text, style: str = "", is_struck: bool = False) -> None:
        if not words:
            return
        words = in_font(words, self._styles.value(style, "font-name").rstrip("1"))
        if self._styles.value(style, "text-position").startswith(("super", "33%")):
            words = raised(words, text.text)
        for comment in self._open_comments.values():
            comment.about += words if len(comment.about) < _LONGEST_ANCHOR else ""
        text.text += struck(words) if is_struck else words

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


def _value(control: Element) -> str:
    """Of a form's control, or of a field that came from Word."""
    settings = [(attribute(each, "name"), attribute(each, "value")) for each in control.iterfind("{*}param")]
    if tag(control) in ("checkbox", "radio") or attribute(control, "type").endswith("CHECKBOX"):
        states = (
            attribute(control, "current-state"),
            attribute(control, "current-selected"),
            dict(settings).get("Checkbox_Checked"),
        )
        return forms.box("checked" in states or "true" in states) + " " + attribute(control, "label")
    chosen = whole_number(dict(settings).get("Dropdown_Selected"), 0)
    values = [entry for name, entry in settings if name == "Dropdown_ListEntry"][chosen : chosen + 1]
    values += [attribute(option, "label") for option in control if attribute(option, "current-selected") == "true"]
    return forms.field() + (", ".join(values) or attribute(control, "current-value") or forms.NOT_FILLED)
