"""What a workbook holds beside its cells: comments, text boxes, pictures, charts, headers and footers."""

import re
from collections.abc import Iterator
from html import unescape

from citewell.engine.documents.files import File
from citewell.engine.documents.formats import odt
from citewell.engine.documents.formats.drawing_text import paragraphs_of
from citewell.engine.documents.formats.items import PAGE_NUMBER, Comment, Item, LeftOut, Margin, Picture, Text
from citewell.engine.documents.formats.package import Package
from citewell.engine.documents.omissions import Omission
from citewell.engine.spreadsheets.cells import Book
from citewell.engine.spreadsheets.old_excel import OldExcelBook
from citewell.engine.spreadsheets.opendocument import OpenDocumentBook
from citewell.engine.spreadsheets.reading import Reader
from citewell.engine.spreadsheets.text import address

_MARGIN = re.compile(rb"<(?:\w+:)?(?:odd|first|even)(Header|Footer)[^<>/]*>([^<]*)")
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|\d+|K[\w+-]{6}|.)')
_MARGIN_CODES = {"&&": "&", "&P": PAGE_NUMBER, "&N": PAGE_NUMBER, "&L": "\n", "&C": "\n", "&R": "\n"}
_OLD_SHAPE = re.compile(rb"\x5d\0..\x15\0\x12\0([\2\5\6\x08\x0b\x0c\x1e])\0", re.DOTALL)
"""An XLS record that opens a chart, a picture, a tick box or a shape that may hold text. xlrd passes them over."""
_OLD_KINDS: dict[bytes, Omission] = {b"\5": "chart", b"\x08": "picture"}


def extras_of(file: File, book: Book) -> Iterator[tuple[int, str, list[Item]]]:
    """With the page and the name of each sheet, among them those that are only a chart."""
    if isinstance(book, Reader):
        with Package(file) as package:
            for sheet in book.package.sheets():
                yield sheet.position + 1, sheet.name, list(_of_part(package, sheet.part, sheet.name))
    elif isinstance(book, OpenDocumentBook):
        with Package(file) as package:
            walker = odt.Walker(package)
            yield 1, "", walker.margins("Default")
            for page, name in enumerate(book.sheets, 1):
                notes = (
                    (address(rows[0], columns[0]), walker.comment(note))
                    for rows, columns, cell, _ in book.placed(name)
                    for note in cell.iterfind("{*}annotation")
                )
                frames = walker.content.findall(".//{*}spreadsheet/{*}table")[page - 1].iter(
                    "{*}frame", "{*}custom-shape"
                )
                comments = [_comment(note.text, name, cell, note.author) for cell, note in notes]
                yield page, name, [*comments, *(item for frame in frames for item in walker.frame(frame))]
    elif isinstance(book, OldExcelBook):
        for page, old in enumerate(book.workbook.sheets(), 1):
            notes = old.cell_note_map.items()
            yield (
                page,
                old.name,
                [_comment(n.text, old.name, address(row + 1, column + 1), n.author) for (row, column), n in notes],
            )
        yield 1, "", [LeftOut(_OLD_KINDS.get(kind, "object")) for kind in _OLD_SHAPE.findall(file.data())]


def _comment(text: str, sheet: str, cell: str, author: str) -> Comment:
    return Comment(text.removeprefix(f"{author}:"), cell, author, f"{sheet}, row {re.sub('[A-Z]', '', cell)}")


def _of_part(package: Package, part: str, sheet: str) -> Iterator[Item]:
    markup = package.data(part)
    for kind, text in _MARGIN.findall(markup, max(markup.rfind(b"sheetData"), 0)):
        shown = _MARGIN_CODE.sub(lambda code: _MARGIN_CODES.get(code[0], ""), unescape(text.decode(errors="replace")))
        yield Margin([Text(shown)], kind == b"Footer")
    threads = list(package.related_xml(part, "threadedComment").iter("{*}threadedComment"))
    threaded = {comment.get("ref") for comment in threads}  # Each is also stored as a note, for older programs.
    notes = package.related_xml(part, "comments")
    authors = {str(index): author.text or "" for index, author in enumerate(notes.iter("{*}author"))}
    authors |= {
        each.get("id"): each.get("displayName", "") for each in package.related_xml("xl/workbook.xml", "person")
    }
    for comment in [note for note in notes.iter("{*}comment") if note.get("ref") not in threaded] + threads:
        words = "".join(element.text or "" for element in comment.iter("{*}t", "{*}text"))
        author = authors.get(comment.get("authorId") or comment.get("personId"), "")
        yield _comment(words, sheet, comment.get("ref", ""), author)
    for kind in ("oleObject", "package", "ctrlProp", "control"):
        yield from (LeftOut("object") for _ in package.related(part, kind))
    for drawing in package.related(part, "drawing").values():
        for box in package.xml(drawing).iter("{*}txBody"):
            if not any(ancestor.tag.endswith("Fallback") for ancestor in box.iterancestors()):
                yield Text("\n".join(paragraphs_of(box)), "footnote")
        yield from (Picture(package.data(name)) for name in package.related(drawing, "image").values())
        yield from (LeftOut("chart") for kind in ("chart", "chartEx") for _ in package.related(drawing, kind))
        yield from (LeftOut("object") for _ in package.related(drawing, "diagramData"))
