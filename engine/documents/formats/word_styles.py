"""What a Word paragraph inherits from its style, and the numbers that Word puts before list items."""

import re
from collections.abc import Iterator

from citewell.engine.documents.formats.package import Element, attribute, child, whole_number
from citewell.engine.documents.types import BlockKind

_OFF = ("0", "false", "off")
_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


def value(element: Element, *path: str) -> str:
    return attribute(child(element, *path), "val")


def is_on(element: Element, *path: str) -> bool:
    found = child(element, *path)
    return found is not None and attribute(found, "val") not in _OFF


class Styles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles.iterfind("{*}style")}
        self._chains: dict[str, list[Element]] = {}
        self._lists = {attribute(entry, "numId"): entry for entry in numbering.iterfind("{*}num")}
        self._schemes = {attribute(entry, "abstractNumId"): entry for entry in numbering.iterfind("{*}abstractNum")}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def chain(self, paragraph: Element) -> list[Element]:
        """The paragraph, its style, and the styles that this is based on."""
        return [paragraph, *self._ancestry(value(paragraph, "pPr", "pStyle"))]

    def is_struck(self, run: Element, paragraph: Element) -> bool:
        """By its own look, its character style or its paragraph's style, whichever is first to say."""
        for source in (run, *self._ancestry(value(run, "rPr", "rStyle")), *self.chain(paragraph)[1:]):
            if lines := source.findall("{*}rPr/{*}strike") + source.findall("{*}rPr/{*}dstrike"):
                return any(attribute(line, "val") not in _OFF for line in lines)
        return False

    def _ancestry(self, name: str) -> list[Element]:
        if name not in self._chains:
            chain = self._chains[name] = []
            style = self._styles.get(name)
            while style is not None and style not in chain:
                chain.append(style)
                style = self._styles.get(value(style, "basedOn"))
        return self._chains[name]

    def role(self, paragraph: Element) -> tuple[BlockKind, int]:
        """Style names are stored in English, whatever language Word shows them in."""
        for source in self.chain(paragraph):
            name = value(source, "name").lower()
            if re.match(r"toc \d|table of figures", name):
                return "contents", 0
            if name == "caption":
                return "caption", 0
            if name == "title":
                return "heading", 0
            if depth := re.fullmatch(r"heading (\d)", name):
                return "heading", int(depth[1])
            if outline := value(source, "pPr", "outlineLvl"):
                return ("heading", whole_number(outline) + 1) if whole_number(outline) < 9 else ("body", 0)
        return "body", 0

    def breaks_before(self, paragraph: Element) -> bool:
        sources = (source for source in self.chain(paragraph) if child(source, "pPr", "pageBreakBefore") is not None)
        return is_on(next(sources, None), "pPr", "pageBreakBefore")

    def list_label(self, paragraph: Element) -> str:
        """Counts the paragraph, so call it once for each, in order."""
        list_id = next(self._inherited(paragraph, "numId"), "")
        depth = whole_number(next(self._inherited(paragraph, "ilvl"), ""), 0)
        if list_id not in self._lists:
            return ""
        level = self._level(list_id, depth)
        if value(level, "numFmt") == "bullet":
            return "•"
        # Lists of one scheme count on together, unless one asks to start again.
        counts = self._counts.setdefault(value(self._lists[list_id], "abstractNumId"), {})
        restart = value(self._override(list_id, depth), "startOverride") if (list_id, depth) not in self._begun else ""
        self._begun.add((list_id, depth))
        first = whole_number(restart or value(level, "start"))
        counts[depth] = counts[depth] + 1 if depth in counts and not restart else first
        for deeper in [other for other in counts if other > depth]:
            del counts[deeper]

        def number(found: re.Match[str]) -> str:
            outer = self._level(list_id, int(found[1]) - 1)
            return _spell(counts.get(int(found[1]) - 1, whole_number(value(outer, "start"))), value(outer, "numFmt"))

        return re.sub(r"%(\d)", number, value(level, "lvlText"))

    def _inherited(self, paragraph: Element, name: str) -> Iterator[str]:
        return filter(None, (value(source, "pPr", "numPr", name) for source in self.chain(paragraph)))

    def _override(self, list_id: str, depth: int) -> Element:
        return _at_depth(self._lists[list_id], "lvlOverride", depth)

    def _level(self, list_id: str, depth: int) -> Element:
        own = child(self._override(list_id, depth), "lvl")
        scheme = self._schemes.get(value(self._lists[list_id], "abstractNumId"))
        if link := value(scheme, "numStyleLink"):
            scheme = next((other for other in self._schemes.values() if value(other, "styleLink") == link), scheme)
        return own if own is not None or scheme is None else _at_depth(scheme, "lvl", depth)


def _at_depth(parent: Element, name: str, depth: int) -> Element:
    return next((level for level in parent.iterfind(f"{{*}}{name}") if attribute(level, "ilvl") == str(depth)), None)


def _spell(number: int, style: str) -> str:
    text = ""
    if style.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * min((number + 25) // 26, 4)
    elif style.endswith("Roman") and number < 400:
        for worth, letters in _ROMAN:
            times, number = divmod(number, worth)
            text += letters * times
    elif style != "none":
        text = f"{number:02}" if style == "decimalZero" else str(number)
    return text.upper() if style.startswith("upper") else text
