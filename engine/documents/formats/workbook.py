"""Spreadsheets and CSV files: a page for each sheet, with values as they are shown. Macros are never run."""

import itertools
import re
from collections.abc import Iterator

from citewell.engine.base.errors import InputError
from citewell.engine.documents import limits
from citewell.engine.documents.builder import Builder, Row
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.formats.grids import Cell
from citewell.engine.documents.formats.package import Package
from citewell.engine.documents.formats.records import Records, write_records
from citewell.engine.documents.formats.tree import WIDEST_TABLE
from citewell.engine.documents.types import Document
from citewell.engine.documents.workers import beat
from citewell.engine.spreadsheets.answer_keys import HEADER_DEPTH, is_test_header
from citewell.engine.spreadsheets.books import open_book
from citewell.engine.spreadsheets.cells import Area, Book
from citewell.engine.spreadsheets.text import address
from citewell.resources.messages import tr

_EMPTY = Cell("")


def read(file: File) -> Document:
    try:
        return _read(file, open_book(file.path, file.data(), file.encoding))
    except InputError as error:
        raise UnreadableDocument(file.path, str(error).removeprefix(f"{file.path.name}: ")) from None


def _read(file: File, book: Book) -> Document:
    if any(count > limits.MAX_CELLS for count in itertools.accumulate(book.sizes())):
        raise InputError(
            tr("has more than the limit of {count:,} cells. Split it into smaller files.", count=limits.MAX_CELLS)
        )
    builder = Builder()
    for name, sheet in book.sheets.items():
        builder.page = sheet.position + 1
        if name:
            builder.labels[builder.page] = name
        records = _records(book, name, builder)
        builder.holds_tests |= any(is_test_header(cell.text for cell in line) for _, line in records[:HEADER_DEPTH])
        _spread_merges(records, book.merges(name))
        write_records(builder, records, name)
        if sheet.part:
            with Package(file) as package:
                builder.table(list(_remarks(package, sheet.part, name)), [name], "footnote")
    return builder.finish(builder.page)


def _records(book: Book, sheet: str, builder: Builder) -> Records:
    records, uncalculated = [], []
    for number, cells in book.stream(sheet):
        if not number % 10_000:
            beat()
        uncalculated += [address(number, column) for column, cell in cells.items() if cell.value is None]
        if found := {column: Cell(text, cell.bold) for column, cell in cells.items() if (text := cell.shown)}:
            records.append((number, [found.get(column, _EMPTY) for column in range(1, max(found) + 1)]))
    if uncalculated:
        builder.warnings.append(
            tr(
                "Sheet {sheet} has {count} formula(s) with no stored result, the first in {cell}. "
                "Open the file in Excel and save it to have them read.",
                sheet=sheet,
                count=len(uncalculated),
                cell=uncalculated[0],
            )
        )
    return records


def _spread_merges(records: Records, merges: list[Area]) -> None:
    lines = dict(records)
    for top, left, bottom, right in merges:
        if len(lines.get(top, ())) < left or not (first := lines[top][left - 1]).text:
            continue
        for number in filter(lines.__contains__, range(top, min(bottom, records[-1][0]) + 1)):
            line, end = lines[number], min(right, left + WIDEST_TABLE)
            line += [_EMPTY] * (end - len(line))
            for column in range(left, end + 1):
                line[column - 1] = Cell(first.text, first.bold, from_left=column > left, from_above=number > top)


def _remarks(package: Package, part: str, sheet: str) -> Iterator[Row]:
    """Comments and text boxes. A threaded comment is also stored as a note, for older programs."""
    threads = list(package.related_xml(part, "threadedComment").iter("{*}threadedComment"))
    threaded = {comment.get("ref") for comment in threads}
    notes = [
        note for note in package.related_xml(part, "comments").iter("{*}comment") if note.get("ref") not in threaded
    ]
    for comment in notes + threads:
        address = comment.get("ref", "")
        text = "".join(element.text or "" for element in comment.iter("{*}t", "{*}text"))
        yield Row([text], [f"Comment on {address}"], f"{sheet}, row {re.sub('[A-Z]', '', address)}")
    for box in package.related_xml(part, "drawing").iter("{*}txBody"):
        if not any(ancestor.tag.endswith("Fallback") for ancestor in box.iterancestors()):
            yield Row(
                [" ".join("".join(run.text or "" for run in line.iter("{*}t")) for line in box.iter("{*}p"))],
                place=sheet,
            )
