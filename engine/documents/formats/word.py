"""Word documents, read as they look with every tracked change accepted."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from citewell.engine.documents.attachments import read_attachment
from citewell.engine.documents.builder import PAGE_BREAK, Builder, raised
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.formats import forms
from citewell.engine.documents.formats.drawing_text import paragraphs_of
from citewell.engine.documents.formats.equations import equation
from citewell.engine.documents.formats.items import (
    PAGE_NUMBER,
    Box,
    Comment,
    Embedded,
    Grid,
    Item,
    LeftOut,
    Margin,
    Picture,
    Text,
    all_text,
)
from citewell.engine.documents.formats.package import Element, Package, attribute, child, tag, whole_number
from citewell.engine.documents.formats.symbols import UNKNOWN, in_font
from citewell.engine.documents.formats.tree import WIDEST_TABLE, write
from citewell.engine.documents.formats.word_fields import control, legacy_field
from citewell.engine.documents.formats.word_styles import Styles, is_on, value
from citewell.engine.documents.identify import SUFFIXES
from citewell.engine.documents.types import Document
from citewell.engine.text.struck import struck
from citewell.resources.messages import tr

_UNSEEN = frozenset(("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "tcPr", "trPr", "tblPr", "rt"))
_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": "\n", "noBreakHyphen": "-"}
_PAGE_FIELD = re.compile(r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)
_LONGEST_ANCHOR = 500
_TYPED_HEADING_LEVEL = 10


def read(file: File) -> Document:
    with Package(file) as package:
        part = next(iter(package.related("", "officeDocument").values()), "word/document.xml")
        if (body := child(package.xml(part), "body")) is None:
            raise UnreadableDocument(file.path, tr("is damaged or cut short. Copy or download it again."))
        walker = _Walker(file, package, part, body)
        items = [*walker.margins(0), *walker.items(body)]
        title = package.xml("docProps/core.xml").findtext("{*}title") or ""
    _mark_typed_headings(items)
    recorded = body.find(".//{*}lastRenderedPageBreak") is not None
    builder = Builder(estimate_pages=not recorded, title=title if title != "Word Document" else "")
    builder.warnings += walker.warnings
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


@dataclass
class _Field:
    """One that has begun and not yet ended."""

    hides_result: bool
    is_blank: bool = False
    """A form's field in which no text has been met yet."""


class _Walker:
    def __init__(self, file: File, package: Package, part: str, body: Element) -> None:
        self._file = file
        self.warnings: list[str] = []
        self._styles = Styles(package.related_xml(part, "styles"), package.related_xml(part, "numbering"))
        self._notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in package.related_xml(part, f"{kind}s")
        }
        self._package, self._part = package, part
        self._comments = {attribute(each, "id"): each for each in package.related_xml(part, "comments")}
        self._anchors: dict[str, str] = {}
        self._fields: list[_Field] = []
        self._paragraph = body
        self._facing_pages = is_on(package.related_xml(part, "settings"), "evenAndOddHeaders")
        self._sections = list(body.iter("{*}sectPr"))
        self._note_count = 0
        self._in_aside = 0
        self._in_margin = False
        self._just_broke = False
        self.has_breaks = False

    def margins(self, section: int) -> list[Item]:
        """Word also stores a first page's and an even page's, whether or not they are shown."""
        found: list[Item] = []
        for settings in self._sections[section : section + 1]:
            shown = ["first"] * is_on(settings, "titlePg") + ["default"] + ["even"] * self._facing_pages
            for kind, which in itertools.product(("header", "footer"), shown):
                links = (
                    each for each in settings.iterfind(f"{{*}}{kind}Reference") if attribute(each, "type") == which
                )
                if name := self._package.related(self._part, kind).get(attribute(next(links, None), "id")):
                    body, self._part, self._in_margin = self._part, name, True
                    found.append(Margin(self._aside(self._package.xml(name)), kind == "footer"))
                    self._part, self._in_margin = body, False
        return found

    def items(self, parent: Element) -> list[Item]:
        items: list[Item] = []
        content = _Content()
        for element in _find(parent, ("p", "tbl", "altChunk")):
            if tag(element) != "p":
                items += self._unfinished(content)
                items += [self._grid(element)] if tag(element) == "tbl" else self._chunk(element)
                content = _Content()
                continue
            self._paragraph = element
            if child(element, "pPr", "rPr", "del") is not None or child(element, "pPr", "rPr", "moveFrom") is not None:
                self._gather(element, content)  # Its paragraph mark was deleted, so it runs into the next.
                continue
            if self._styles.breaks_before(element) and not self._just_broke and items:
                content.text += self._hard_break()
            opening, is_whole = _control_around(element)
            content.text, content.plain = content.text + opening, content.plain or bool(opening)
            if not is_whole:
                self._gather(element, content)
            text = Text(content.text, bold=not content.plain, notes=content.notes)
            text.kind, text.level = self._styles.role(element)
            if (label := self._styles.list_label(element)) and (words := text.text.lstrip()):
                text.text = f"{text.text[: -len(words)]}{label} {words}"
            items += [text, *content.boxes, *self._section_break(element)]
            content = _Content()
        return items + self._unfinished(content)

    def _chunk(self, element: Element) -> list[Item]:
        """Programs that export to Word often store their text as HTML, RTF or another Word file."""
        part = self._package.related(self._part, "aFChunk").get(attribute(element, "id"), "")
        name = PurePosixPath(part or "embedded")
        name = name if name.suffix.lower() in SUFFIXES else name.with_suffix(".doc")  # Then the content decides.
        document = read_attachment(self.warnings, self._file, name.name, self._package.data(part) or None)
        return [Embedded(document)] if document else []

    @staticmethod
    def _unfinished(content: _Content) -> list[Item]:
        return [Text(content.text, notes=content.notes), *content.boxes] if content.text or content.boxes else []

    def _section_break(self, paragraph: Element) -> list[Item]:
        """How a section begins is stored with that section, at its end."""
        ending = child(paragraph, "pPr", "sectPr")
        if ending is None or ending not in self._sections[:-1]:
            return []
        following = self._sections.index(ending) + 1
        runs_on = value(self._sections[following], "type") in ("continuous", "nextColumn")
        return [Text("" if runs_on else self._hard_break()), *self.margins(following)]

    def _hard_break(self) -> str:
        if self._in_aside:
            return ""
        self._just_broke = self.has_breaks = True
        return PAGE_BREAK

    def _gather(self, parent: Element, content: _Content) -> None:
        for element in parent:
            name = tag(element)
            if name == "del" or (name == "r" and is_on(element, "rPr", "vanish")):
                if any((each.text or "").strip() for each in element.iter("{*}t", "{*}delText")):
                    content.boxes.append(LeftOut("deletion" if name == "del" else "hidden"))
            elif name == "t":
                self._add(
                    in_font(element.text or "", attribute(child(parent, "rPr", "rFonts"), "ascii")), parent, content
                )
            elif name == "sym":
                code = re.fullmatch("[0-9A-Fa-f]{2,4}", attribute(element, "char"))
                self._add(
                    in_font(chr(int(code[0], 16)), attribute(element, "font")) if code else UNKNOWN, parent, content
                )
            elif name == "oMath":
                self._add(equation(element), element, content)
            elif name == "br":
                content.text += self._hard_break() if attribute(element, "type") == "page" else "\n"
            elif name == "lastRenderedPageBreak":  # Word also records one after each break that the author made.
                content.text += "" if self._just_broke or self._in_aside else PAGE_BREAK
                self._just_broke = False
            elif name in _CHARACTERS:
                content.text += _CHARACTERS[name]
            elif name in ("footnoteReference", "endnoteReference"):
                self._add_note(self._notes.pop((name, attribute(element, "id")), None), content)
            elif name in ("fldChar", "instrText", "fldSimple", "sdt"):
                self._field(element, content)
            elif name == "commentRangeStart":
                self._anchors[attribute(element, "id")] = ""
            elif name == "commentReference":
                content.boxes += self._comment(attribute(element, "id"), content)
            elif (embedded := self._embedded(element)) is not None:
                content.boxes += embedded
            elif name not in _UNSEEN:
                self._gather(element, content)

    def _add(self, text: str, run: Element, content: _Content) -> None:
        if any(each.hides_result for each in self._fields):
            return
        text = (
            raised(text, content.text) if value(run, "rPr", "vertAlign") == "superscript" else text.replace("\n", " ")
        )
        if text.strip():
            content.plain |= not is_on(run, "rPr", "b")
            self._just_broke = False
            for each in self._fields:
                each.is_blank = False
        self._anchors = {key: (about + text)[:_LONGEST_ANCHOR] for key, about in self._anchors.items()}
        content.text += struck(text) if self._styles.is_struck(run, self._paragraph) else text

    def _field(self, element: Element, content: _Content) -> None:
        name, step, shown = tag(element), attribute(element, "fldCharType"), ""
        if name == "sdt":
            shown, is_whole = control(child(element, "sdtPr"))
        else:
            is_whole = self._in_margin and bool(_PAGE_FIELD.match(element.text or attribute(element, "instr")))
            shown = PAGE_NUMBER if is_whole else ""
        if step == "begin":
            settings = child(element, "ffData")
            shown, is_whole = ("", False) if settings is None else legacy_field(settings)
            self._fields.append(_Field(is_whole, is_blank=bool(shown) and not is_whole))
        elif step == "end" and self._fields:
            shown = forms.NOT_FILLED if self._fields.pop().is_blank else ""
        elif name == "instrText" and is_whole and self._fields:
            self._fields[-1].hides_result = True
        content.text += shown
        content.plain |= bool(shown)
        if name in ("sdt", "fldSimple") and not is_whole:
            self._gather(element, content)

    def _comment(self, key: str, content: _Content) -> list[Item]:
        about = self._anchors.pop(key, "").strip() or content.text
        if (comment := self._comments.pop(key, None)) is None:
            return []
        return [Comment(all_text(self._aside(comment)), about, attribute(comment, "author"))]

    def _embedded(self, element: Element) -> list[Item] | None:
        def part(kind: str, key: str) -> str:
            return self._package.related(self._part, kind).get(attribute(element, key), "")

        match tag(element):
            case "txbxContent":
                return self._aside(element)
            case "relIds":
                return [Text(line) for line in paragraphs_of(self._package.xml(part("diagramData", "dm")))]
            case "blip" | "imagedata":
                return [Picture(self._package.data(part("image", "embed") or part("image", "id")))]
            case "chart":
                return [LeftOut("chart")]
            case "object" | "contentPart":
                return [LeftOut("object")]
        return None

    def _aside(self, parent: Element) -> list[Item]:
        """A note or a text box, which has no say in the page breaks."""
        kept = self._just_broke, self._paragraph, self._fields, self._anchors
        self._fields, self._anchors = [], {}
        self._in_aside += 1
        items = self.items(parent)
        self._in_aside -= 1
        self._just_broke, self._paragraph, self._fields, self._anchors = kept
        return items

    def _add_note(self, note: Element, content: _Content) -> None:
        if note is not None:
            self._note_count += 1
            mark = f"[{self._note_count}]"
            content.notes.append((content.text.count(PAGE_BREAK), f"{mark} {all_text(self._aside(note))}"))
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
                    open_boxes[column].items += [
                        item for item in self._aside(cell) if not isinstance(item, Text) or item.text.strip()
                    ]
                else:
                    open_boxes[column] = Box(self.items(cell), across, is_header=is_on(row, "trPr", "tblHeader"))
                    boxes.append(open_boxes[column])
                column += across
            self._just_broke = False
            rows.append(boxes)
        return Grid(rows)


def _control_around(paragraph: Element) -> tuple[str, bool]:
    """A content control may hold whole paragraphs, or a table's cell."""
    holder = paragraph.getparent().getparent() if tag(paragraph.getparent()) == "tc" else paragraph.getparent()
    if tag(holder) != "sdtContent" or next(holder.iter("{*}p")) is not paragraph:
        return "", False
    return control(child(holder.getparent(), "sdtPr"))


def _find(parent: Element, names: tuple[str, ...]) -> Iterator[Element]:
    """The nearest descendants of those names, through content controls and other wrappers."""
    for element in parent:
        if tag(element) in names:
            yield element
        elif tag(element) not in _UNSEEN:
            yield from _find(element, names)
