"""Word documents, read as they look with every tracked change accepted."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from citewell.engine.documents.builder import PAGE_BREAK, Builder, raised
from citewell.engine.documents.files import File
from citewell.engine.documents.formats.package import Element, Package, attribute, child, tag, whole_number
from citewell.engine.documents.formats.tree import WIDEST_TABLE, Box, Grid, Item, Text, write
from citewell.engine.documents.formats.word_styles import Styles, is_on, value
from citewell.engine.documents.types import Document
from citewell.resources.messages import tr

_UNSEEN = frozenset(("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "tcPr", "trPr", "tblPr", "rt"))
_CHARACTERS = {"tab": " ", "ptab": " ", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_TYPED_HEADING_LEVEL = 10


def read(file: File) -> Document:
    with Package(file) as package:
        part = next(iter(package.related("", "officeDocument").values()), "word/document.xml")
        body = child(package.xml(part), "body")
        walker = _Walker(package, part, body)
        items = walker.items(body)
        title = package.xml("docProps/core.xml").findtext("{*}title") or ""
    _mark_typed_headings(items)
    recorded = body.find(".//{*}lastRenderedPageBreak") is not None
    builder = Builder(estimate_pages=not recorded, title=title if title != "Word Document" else "")
    if body.find(".//{*}altChunk") is not None:
        builder.warnings.append(
            tr("It embeds another document, which was not read. Open it in Word and save it again.")
        )
    write(builder, items)
    return builder.finish(estimated=not recorded and not walker.has_breaks)


def _mark_typed_headings(items: list[Item]) -> None:
    """Many authors make a heading by typing a short line in bold."""
    for item in items:
        if isinstance(item, Text) and item.kind == "body" and item.bold:
            text = item.text.strip()
            if 2 < len(text) < 100 and not text.endswith((".", ",", ";")) and not text.startswith("•"):
                item.kind, item.level = "heading", _TYPED_HEADING_LEVEL + (not text.isupper())


@dataclass
class _Content:
    text: str = ""
    plain: bool = False
    """Some of it is not bold."""
    notes: list[tuple[int, str]] = field(default_factory=list)
    boxes: list[Item] = field(default_factory=list)


class _Walker:
    def __init__(self, package: Package, part: str, body: Element) -> None:
        self._styles = Styles(package.related_xml(part, "styles"), package.related_xml(part, "numbering"))
        self._notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in package.related_xml(part, f"{kind}s")
        }
        self._diagrams = {link: package.xml(name) for link, name in package.related(part, "diagramData").items()}
        self._sections = list(body.iter("{*}sectPr"))
        self._note_count = 0
        self._in_aside = 0
        self._just_broke = False
        self.has_breaks = False

    def items(self, parent: Element) -> list[Item]:
        items: list[Item] = []
        content = _Content()
        for element in _find(parent, ("p", "tbl")):
            if tag(element) == "tbl":
                items += [*self._unfinished(content), self._grid(element)]
                content = _Content()
                continue
            if child(element, "pPr", "rPr", "del") is not None or child(element, "pPr", "rPr", "moveFrom") is not None:
                self._gather(element, content)  # Its paragraph mark was deleted, so it runs into the next.
                continue
            if self._styles.breaks_before(element) and not self._just_broke and items:
                content.text += self._hard_break()
            self._gather(element, content)
            text = Text(content.text, bold=not content.plain, notes=content.notes)
            text.kind, text.level = self._styles.role(element)
            if (label := self._styles.list_label(element)) and (words := text.text.lstrip()):
                text.text = f"{text.text[: -len(words)]}{label} {words}"
            items += [text, *content.boxes, *self._section_break(element)]
            content = _Content()
        return items + self._unfinished(content)

    @staticmethod
    def _unfinished(content: _Content) -> list[Item]:
        return [Text(content.text, notes=content.notes), *content.boxes] if content.text or content.boxes else []

    def _section_break(self, paragraph: Element) -> list[Text]:
        """How a section begins is stored with that section, at its end."""
        ending = child(paragraph, "pPr", "sectPr")
        if ending is None or ending is self._sections[-1]:
            return []
        following = self._sections[self._sections.index(ending) + 1]
        return [] if value(following, "type") in ("continuous", "nextColumn") else [Text(self._hard_break())]

    def _hard_break(self) -> str:
        if self._in_aside:
            return ""
        self._just_broke = self.has_breaks = True
        return PAGE_BREAK

    def _gather(self, parent: Element, content: _Content) -> None:
        for element in parent:
            name = tag(element)
            if name in _UNSEEN or (name == "r" and is_on(element, "rPr", "vanish")):
                continue
            if name == "t" and element.text:
                lifted = value(parent, "rPr", "vertAlign") == "superscript"
                content.text += raised(element.text, content.text) if lifted else element.text.replace("\n", " ")
                if element.text.strip():
                    content.plain |= not is_on(parent, "rPr", "b")
                    self._just_broke = False
            elif name == "br":
                content.text += self._hard_break() if attribute(element, "type") == "page" else "\n"
            elif name == "lastRenderedPageBreak":  # Word also records one after each break that the author made.
                content.text += "" if self._just_broke or self._in_aside else PAGE_BREAK
                self._just_broke = False
            elif name in _CHARACTERS:
                content.text += _CHARACTERS[name]
            elif name in ("footnoteReference", "endnoteReference"):
                self._add_note(self._notes.pop((name, attribute(element, "id")), None), content)
            elif name == "txbxContent":
                content.boxes += self._aside(element)
            elif name == "relIds" and (diagram := self._diagrams.get(attribute(element, "dm"))) is not None:
                content.boxes += [Text("".join(line.itertext())) for line in diagram.iter("{*}p")]
            else:
                self._gather(element, content)

    def _aside(self, parent: Element) -> list[Item]:
        """A note or a text box, which has no say in the page breaks."""
        just_broke = self._just_broke
        self._in_aside += 1
        items = self.items(parent)
        self._in_aside -= 1
        self._just_broke = just_broke
        return items

    def _add_note(self, note: Element, content: _Content) -> None:
        if note is not None:
            self._note_count += 1
            mark = f"[{self._note_count}]"
            content.notes.append((content.text.count(PAGE_BREAK), f"{mark} {_all_text(self._aside(note))}"))
            content.text += mark

    def _grid(self, table: Element) -> Grid:
        rows = []
        open_boxes: dict[int, Box] = {}
        for row in _find(table, ("tr",)):
            if child(row, "trPr", "del") is not None:
                continue
            column = min(whole_number(value(row, "trPr", "gridBefore"), 0), WIDEST_TABLE)
            boxes = [Box([]) for _ in range(column)]
            just_broke = self._just_broke
            for cell in _find(row, ("tc",)):
                across, merge = whole_number(value(cell, "tcPr", "gridSpan")), child(cell, "tcPr", "vMerge")
                self._just_broke = just_broke
                if merge is not None and attribute(merge, "val") != "restart" and column in open_boxes:
                    open_boxes[column].down += 1
                    open_boxes[column].items += [item for item in self._aside(cell) if _all_text([item]).strip()]
                else:
                    open_boxes[column] = Box(self.items(cell), across, is_header=is_on(row, "trPr", "tblHeader"))
                    boxes.append(open_boxes[column])
                column += across
            self._just_broke = False
            rows.append(boxes)
        return Grid(rows)


def _find(parent: Element, names: tuple[str, ...]) -> Iterator[Element]:
    """The nearest descendants of those names, through content controls and other wrappers."""
    for element in parent:
        if tag(element) in names:
            yield element
        elif tag(element) not in _UNSEEN:
            yield from _find(element, names)


def _all_text(items: list[Item]) -> str:
    return "\n".join(
        item.text
        if isinstance(item, Text)
        else "\n".join(" ".join(_all_text(box.items) for box in row) for row in item.rows)
        for item in items
    )
