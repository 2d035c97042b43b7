"""RTF files, through anydoc. What it would drop or misread is first put into words that it knows."""

import re
from collections.abc import Iterator

import anydoc

from citewell.engine.documents.builder import PAGE_BREAK, Builder
from citewell.engine.documents.files import File
from citewell.engine.documents.formats import forms
from citewell.engine.documents.formats.items import (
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
from citewell.engine.documents.formats.symbols import in_font
from citewell.engine.documents.formats.tree import write
from citewell.engine.documents.types import Document
from citewell.engine.text.struck import struck

_ASIDE = re.compile(rb"\{(?:\\\*)?\\(header|footer|annotation)[lrf]?(?![a-z])")
_DELETED = re.compile(rb"\\deleted(?![a-z])")
_PAGE = re.compile(rb"\\page(?![a-z]) ?")
_FORM_FIELD = re.compile(rb"\{\\\*\\formfield((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}([\s}]*\{\\fldrslt)")
_TAG, _BREAK = "\ue000", "\ue001"
_NOT_SET = 25


def read(file: File) -> Document:
    source = _ASIDE.sub(lambda found: b"{\\footnote " + _escaped(_TAG) + found[1] + b" ", file.data())
    source = _PAGE.sub(lambda _: _escaped(_BREAK), _FORM_FIELD.sub(_with_result, _DELETED.sub(rb"\\strike", source)))
    parsed = anydoc.to_document(source, "rtf")
    builder = Builder(estimate_pages=True)
    write(builder, _Walker(parsed).items(parsed.blocks))
    return builder.finish(estimated=True)


def _escaped(text: str) -> bytes:
    return b"{\\uc1%b}" % b"".join(b"\\u%d?" % (ord(each) - 0x10000 * (ord(each) > 0x7FFF)) for each in text)


def _with_result(field: re.Match[bytes]) -> bytes:
    """A tick or a choice is stored with the field's settings, and its result is empty."""
    settings = {name: int(number) for name, number in re.findall(rb"\\ff(type|res|defres)(\d{1,4})", field[1])}
    chosen = settings.get(b"res", _NOT_SET)
    chosen = settings.get(b"defres", 0) if chosen == _NOT_SET else chosen
    shown = b"".join(re.findall(rb"\{\\\*\\ffl ([^{}]*)\}", field[1])[chosen : chosen + 1])
    return field[2] + (_escaped(forms.box(bool(chosen))) if settings.get(b"type") == 1 else b"{%b}" % shown)


class _Walker:
    def __init__(self, parsed: anydoc.Document) -> None:
        self._notes, self._assets = {note.id: note for note in parsed.notes}, parsed.assets
        self._note_count = 0

    def items(self, blocks: list[anydoc.Block]) -> list[Item]:
        return [item for block in blocks for item in self._items_of(block)]

    def _items_of(self, block: anydoc.Block) -> Iterator[Item]:
        if block.content is not None:
            text = Text("", "heading" if block.level else "body", block.level or 0, bold=True)
            asides = list(self._gather(block.content, text))
            yield from (each for each in asides if isinstance(each, Margin))
            yield from (text, *(each for each in asides if not isinstance(each, Margin)))
        elif block.list:
            for number, entry in enumerate(block.list.items, block.list.start):
                label = entry.marker_label or (f"{number}." if block.list.marker == "decimal" else "•")
                items = self.items(entry.blocks)
                if items and isinstance(items[0], Text):
                    items[0].text = f"{label} {items[0].text}"
                yield from items
        elif block.table:
            rows = [[slot.cell for slot in row if slot.cell] for row in block.table.grid]
            yield Grid([[Box(self.items(cell.blocks), cell.col_span, cell.row_span) for cell in row] for row in rows])
        else:
            yield from self.items(block.blocks) if block.blocks else [Text(block.text or "")]

    def _gather(self, inlines: list[anydoc.Inline], text: Text) -> Iterator[Item]:
        for inline in inlines:
            if inline.content:
                yield from self._gather(inline.content, text)
            elif inline.kind == "image":
                asset = inline.source.asset_id if inline.source else None
                yield LeftOut("object") if asset is None else Picture(self._assets[asset].data)
            elif note := self._notes.pop(inline.note_id or "", None):
                yield from self._note(self.items(note.blocks), text)
            elif inline.kind == "checkbox":
                text.text += forms.box(bool(inline.checked))
            else:
                words = "\n" if inline.kind == "line_break" else in_font(inline.text or "").replace(_BREAK, PAGE_BREAK)
                text.text += struck(words) if inline.style and inline.style.strike else words
                text.bold &= not words.strip() or bool(inline.style and inline.style.bold)

    def _note(self, items: list[Item], text: Text) -> Iterator[Item]:
        words = all_text(items).strip()
        kind, _, rest = words.partition(" ")
        if kind == f"{_TAG}annotation":
            yield Comment(rest, text.text)
        elif found := re.match(f"{_TAG}(header|footer)", words):
            pictures = [item for item in items if isinstance(item, Picture)]
            yield Margin([Text(words[found.end() :]), *pictures], found[1] == "footer")
        else:
            self._note_count += 1
            text.notes.append((text.text.count(PAGE_BREAK), f"[{self._note_count}] {words}"))
            text.text += f"[{self._note_count}]"
