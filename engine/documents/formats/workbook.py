"""Spreadsheets and CSV files: a page for each sheet, with values as they are shown. Macros are never run."""

import contextlib
import itertools

from citewell.engine.base.errors import InputError
from citewell.engine.documents import limits
from citewell.engine.documents.builder import Builder
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.formats.picture import without_ocr
from citewell.engine.documents.formats.records import records_of, write_records
from citewell.engine.documents.formats.sheet_extras import extras_of
from citewell.engine.documents.formats.tree import write
from citewell.engine.documents.registry import OLE, ZIP
from citewell.engine.documents.types import Document
from citewell.engine.spreadsheets.answer_keys import HEADER_DEPTH, is_test_header
from citewell.engine.spreadsheets.books import open_book
from citewell.engine.spreadsheets.cells import Book
from citewell.engine.spreadsheets.delimited import DelimitedBook
from citewell.resources.messages import tr

_ROWS_BESIDE_A_SCAN = 5
"""Beside more rows than this, a picture only illustrates, and OCR would take far longer than the cells."""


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
    for name, sheet in book.sheets.items():
        builder.page = sheet.position + 1
        if name:
            builder.labels[builder.page] = name
        uncalculated: list[str] = []
        records = records_of(book, name, limits.LONG_SHEET_ROWS + 1, uncalculated)
        builder.holds_tests |= any(is_test_header(cell.text for cell in line) for _, line in records[:HEADER_DEPTH])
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
        write_records(builder, records, name)
        if len(records) > _ROWS_BESIDE_A_SCAN:
            filled_pages.add(builder.page)
    for page, name, extras in extras_of(file, book):
        builder.page = page
        builder.labels.setdefault(page, name)
        with without_ocr() if page in filled_pages else contextlib.nullcontext():
            write(builder, extras)
    return builder.finish(max(builder.labels, default=1))
