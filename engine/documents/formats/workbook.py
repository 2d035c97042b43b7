"""Spreadsheets and CSV files: a page for each sheet, with values as they are shown. Macros are never run.

Of a hidden sheet or column the text keeps only the name. Its cells are in the typed tables, for whoever asks by name.
"""

import contextlib
import itertools
from collections.abc import Iterator

from citewell.engine.base.errors import InputError
from citewell.engine.documents import limits
from citewell.engine.documents.builder import Builder, Row
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.formats.picture import without_ocr
from citewell.engine.documents.formats.records import Records, records_of, split_tables, write_records
from citewell.engine.documents.formats.sheet_extras import extras_of
from citewell.engine.documents.formats.tree import write
from citewell.engine.documents.grids import Cell, column_names, find_header, header_depth
from citewell.engine.documents.registry import OLE, ZIP
from citewell.engine.documents.types import Document
from citewell.engine.spreadsheets.answer_keys import HEADER_DEPTH, is_test_header
from citewell.engine.spreadsheets.books import open_book
from citewell.engine.spreadsheets.cells import Book, Layout, Stream
from citewell.engine.spreadsheets.delimited import DelimitedBook
from citewell.engine.spreadsheets.text import column_letters
from citewell.resources.messages import tr

_ROWS_BESIDE_A_SCAN = 5
"""Beside more rows than this, a picture only illustrates, and OCR would take far longer than the cells."""


class _Unrounded(Book):
    """For a decrypted or attached workbook. It cannot be opened again, so its tables are typed from its text."""

    def __init__(self, book: Book) -> None:
        self._book, self.sheets = book, book.sheets

    def stream(self, sheet: str) -> Stream:
        for number, cells in self._book.stream(sheet):
            yield number, {column: cell.unrounded for column, cell in cells.items()}

    def layout(self, sheet: str) -> Layout:
        return self._book.layout(sheet)

    def sizes(self) -> Iterator[int]:
        return self._book.sizes()


def read(file: File) -> Document:
    try:
        data = file.data()
        is_text = not data.startswith((ZIP, OLE))
        return _read(file, DelimitedBook(file.text(), file.path.name) if is_text else open_book(file.path, data))
    except InputError as error:
        raise UnreadableDocument(file.path, str(error).removeprefix(f"{file.path.name}: ")) from None


def _read(file: File, book: Book) -> Document:
    if any(count > limits.MAX_CELLS for count in itertools.accumulate(book.sizes())):
        raise InputError(
            tr("has more than the limit of {count:,} cells. Split it into smaller files.", count=limits.MAX_CELLS)
        )
    builder = Builder()
    filled_pages: set[int] = set()
    cells = book if file.content is None else _Unrounded(book)
    hidden = {name for name, sheet in book.sheets.items() if sheet.hidden}
    for name, sheet in book.sheets.items():
        builder.page = sheet.position + 1
        if name:
            builder.labels[builder.page] = name
        uncalculated: list[str] = []
        records = records_of(cells, name, limits.LONG_SHEET_ROWS + 1, uncalculated)
        builder.holds_tests |= any(is_test_header(cell.text for cell in line) for _, line in records[:HEADER_DEPTH])
        if name in hidden:
            if records:
                builder.table([Row([f"Hidden sheet: {name}"], place=name)], [name])
                builder.warnings.append(
                    tr("Sheet {sheet} is hidden. Only a question that names it reads it.", sheet=name)
                )
            continue
        if len(records) > limits.LONG_SHEET_ROWS:
            del records[limits.LONG_SHEET_OPENING :]
            builder.warnings.append(
                tr(
                    "Sheet {sheet} is long, so its rows after {row:,} are not searched as text. Questions that count, "
                    "add up or look up its rows still cover them all.",
                    sheet=name or file.path.name,
                    row=records[-1][0],
                )
            )
        if uncalculated:
            builder.warnings.append(
                tr(
                    "Sheet {sheet} has {count} formula(s) with no stored result, the first in {cell}. "
                    "Open the file in Excel and save it to have them read.",
                    sheet=name,
                    count=len(uncalculated),
                    cell=uncalculated[0],
                )
            )
        _write_visible(builder, records, name, book.layout(name).hidden_columns)
        if len(records) > _ROWS_BESIDE_A_SCAN:
            filled_pages.add(builder.page)
    for page, name, extras in extras_of(file, book):
        if name in hidden:
            continue
        builder.page = page
        builder.labels.setdefault(page, name)
        with without_ocr() if page in filled_pages else contextlib.nullcontext():
            write(builder, extras)
    return builder.finish(max(builder.labels, default=1))


def _write_visible(builder: Builder, records: Records, sheet: str, hidden: set[int]) -> None:
    names = ", ".join(dict.fromkeys(_headers(records, hidden))) if hidden else ""
    write_records(builder, _without(records, hidden) if names else records, sheet)
    if names:
        builder.table([Row([f"Hidden columns: {names}"], place=sheet)], [sheet])
        message = tr(
            "Sheet {sheet} has hidden columns: {names}. Only a question that names one reads it.",
            sheet=sheet,
            names=names,
        )
        builder.warnings.append(message)


def _headers(records: Records, columns: set[int]) -> Iterator[str]:
    """Of those of the columns that hold something. One with no header goes by its letter."""
    for table in split_tables(records):
        grid = [line for _, line in table]
        start = find_header(grid)
        names = dict(enumerate(column_names(grid[start : start + header_depth(grid[start:], True)]), 1))
        used = {column for line in grid for column, cell in enumerate(line, 1) if cell.shown}
        yield from (names.get(column) or column_letters(column) for column in sorted(used & columns))


def _without(records: Records, columns: set[int]) -> Records:
    lines = [
        (number, [Cell("") if at in columns else cell for at, cell in enumerate(line, 1)]) for number, line in records
    ]
    return [(number, line) for number, line in lines if any(cell.shown for cell in line)]
