"""HTML. Nothing that a page links to is fetched, and no script is run."""

import base64
import re
from collections.abc import Callable

import lxml.html
from charset_normalizer.utils import any_specified_encoding

from citewell.engine.documents.builder import Builder, raised
from citewell.engine.documents.files import File
from citewell.engine.documents.formats import forms
from citewell.engine.documents.formats.equations import equation
from citewell.engine.documents.formats.items import (
    Box,
    Grid,
    Item,
    LeftOut,
    Picture,
    Text,
)
from citewell.engine.documents.formats.package import Element, whole_number
from citewell.engine.documents.formats.symbols import in_font
from citewell.engine.documents.formats.tree import write
from citewell.engine.documents.omissions import Omission
from citewell.engine.documents.types import BlockKind, Document
from citewell.engine.text.struck import struck
from citewell.resources.messages import tr

_UNSEEN = frozenset(("script", "style", "template", "noscript", "title", "rt", "datalist"))
_LEFT_OUT: dict[str, Omission] = {
    **dict.fromkeys(("svg", "canvas"), "picture"),
    **dict.fromkeys(("iframe", "object", "embed"), "object"),
    **dict.fromkeys(("video", "audio"), "media"),
}
_LINE_THROUGH = re.compile(r"text-decoration[\w-]*\s*:[^;}]*line-through", re.IGNORECASE)
_NO_VALUES = ("hidden", "password", "submit", "button", "reset", "image", "file", "search")
_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol p pre section summary
    td th tr ul""".split()  # noqa: SIM905
)
_KINDS: dict[str, BlockKind] = {"nav": "contents", "caption": "caption", "figcaption": "caption", "footer": "footnote"}
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def read(file: File) -> Document:
    return read_markup(file.text(any_specified_encoding(file.data())))


def read_markup(markup: str, title: str = "") -> Document:
    # What follows a closing tag is still shown by browsers.
    markup = re.sub(r"(?i)</(?:body|html)\s*>|\x00", "", markup)
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = lxml.html.document_fromstring(f"{markup}<p></p>".encode(errors="replace"), parser)
    builder = Builder(estimate_pages=True, title=title or root.findtext(".//title") or "")
    if any(error.level_name == "FATAL" for error in parser.error_log):
        builder.warnings.append(tr("Its markup is broken, so a part may be missing. Print it to PDF from a browser."))
    _pass_down_looks(root)
    write(builder, _Walker().items(root))
    return builder.finish()


def _pass_down_looks(root: Element) -> None:
    """Rewrites the text that is struck out or in a symbol font. Of a style sheet, only plain classes are followed."""
    rules = (rule.rpartition("{") for sheet in root.iter("style") for rule in (sheet.text or "").split("}"))
    selectors = (each.strip() for names, _, body in rules if _LINE_THROUGH.search(body) for each in names.split(","))
    classes = {found[1] for each in selectors if (found := re.search(r"(?:^|[\s>])\w*\.([\w-]+)$", each))}
    for element in reversed(list(root.iter())):
        style = element.get("style", "")
        font = element.get("face") or "".join(re.findall(r"font-family: *([^;,]+)", style)[:1])
        if in_font("a", font) != "a":
            _rewrite(element, lambda text, font=font: in_font(text, font))
        if element.tag in ("s", "strike", "del") or _LINE_THROUGH.search(style) or classes & set(element.classes):
            _rewrite(element, lambda text: struck(re.sub(r"\s+", " ", text)))


def _rewrite(element: Element, change: Callable[..., str]) -> None:
    for part in element.iter():
        part.text = change(_CONTROL.sub(" ", part.text or ""))
        if part is not element:
            part.tail = change(_CONTROL.sub(" ", part.tail or ""))


def _field(element: Element) -> str:
    kind = element.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return forms.box(element.get("checked") is not None)
    if element.tag == "select":
        value = ", ".join(option.text_content() for option in element.xpath(".//option[@selected]"))
    else:
        value = element.get("value", element.text or "")
    return f" {forms.field()}{value} " if value.strip() and kind not in _NO_VALUES else ""


def _picture(source: str) -> Item:
    """Only a picture that the page itself holds is read."""
    try:
        return Picture(base64.b64decode(source.partition(";base64,")[2] if source.startswith("data:") else ""))
    except ValueError:
        return LeftOut("picture")


class _Walker:
    def __init__(self) -> None:
        self._items: list[Item] = []
        self._open: Text | None = None
        self._prefix = ""

    def items(self, parent: Element) -> list[Item]:
        self._walk(parent, Text(""), False)
        return self._items

    def _walk(self, parent: Element, style: Text, verbatim: bool) -> None:
        self._add(parent.text, style, verbatim)
        number = whole_number(parent.get("start")) if parent.tag == "ol" else 0
        for element in parent:
            if element.tag == "li":
                number = whole_number(element.get("value"), number)
                self._open, self._prefix = None, f"{number}. " if parent.tag == "ol" else "• "
                number += 1
            if isinstance(element.tag, str) and not _is_hidden(element):
                self._visit(element, style, verbatim)
            if element.tag == "li":
                self._prefix = ""
            self._add(element.tail, style, verbatim)

    def _visit(self, element: Element, style: Text, verbatim: bool) -> None:
        name = element.tag
        if name == "br":
            self._add("\n", style, True)
        elif name == "sup" and self._open:
            self._open.text += raised(" ".join(element.text_content().split()), self._open.text)
        elif name in ("input", "select", "textarea"):
            self._add(_field(element), style, False)
        elif name == "math":
            self._add(equation(element), style, False)
        elif name in _LEFT_OUT:
            self._items.append(LeftOut(_LEFT_OUT[name]))
        elif name == "img":  # An e-mail's own pictures are read as its attachments.
            self._items += [] if element.get("src", "").startswith("cid:") else [_picture(element.get("src", ""))]
        elif name == "table":
            self._table(element, style)
        elif name in _BLOCKS:
            if re.fullmatch(r"h\d", name) and style.kind == "body":
                style = Text("", "heading", int(name[1]))
            elif name in _KINDS or element.get("role") == "navigation" or element.get("id") == "toc":
                style = Text("", _KINDS.get(name, "contents"))
            self._open = None
            self._walk(element, style, verbatim or name == "pre")
            self._open = None
        else:
            self._walk(element, Text("", style.kind, style.level, style.bold or name in ("b", "strong")), verbatim)

    def _add(self, text: str | None, style: Text, verbatim: bool) -> None:
        if not text or (self._open is None and text.isspace()):
            return
        if self._open is None:
            self._open = Text(self._prefix, style.kind, style.level, True)
            self._items.append(self._open)
            self._prefix = ""
        self._open.text += text.replace("\f", " ") if verbatim else re.sub(r"\s+", " ", text)
        self._open.bold &= style.bold or text.isspace()

    def _table(self, table: Element, style: Text) -> None:
        """Takes the cells out, so that the caption and any stray text are read before them."""
        rows = []
        for row in table.xpath("tr | */tr | */*[not(self::table)]/tr"):
            cells = row.xpath("td | th")
            if row.xpath("ancestor::table[1]") == [table] and not _is_hidden(row):
                rows.append([_box(cell, row.getparent().tag == "thead") for cell in cells if not _is_hidden(cell)])
                for cell in cells:
                    cell.drop_tree()
        self._open = None
        self._walk(table, style, False)
        self._items.append(Grid(rows))
        self._open = None


def _box(cell: Element, in_head: bool) -> Box:
    across, down = (max(whole_number(cell.get(name)), 1) for name in ("colspan", "rowspan"))
    return Box(_Walker().items(cell), across, down, in_head or cell.tag == "th")


def _is_hidden(element: Element) -> bool:
    return element.tag in _UNSEEN or element.get("hidden") is not None or bool(_HIDDEN.search(element.get("style", "")))
