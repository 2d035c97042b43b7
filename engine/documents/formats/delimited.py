"""CSV and TSV files: one page, cited by row."""

from pathlib import Path

from citewell.engine.documents.builder import Builder
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.formats.grids import Cell
from citewell.engine.documents.formats.records import check_cell_count, write_records
from citewell.engine.documents.types import Document
from citewell.engine.spreadsheets.delimited import decode_text, parse_csv


def read(path: Path) -> Document:
    try:
        rows = parse_csv(decode_text(path.read_bytes()))
    except ValueError as error:
        raise UnreadableDocument(path, str(error)) from None
    check_cell_count(path, sum(map(len, rows)))
    records = [
        (number, [Cell(text.strip()) for text in row]) for number, row in enumerate(rows, 1) if "".join(row).strip()
    ]
    builder = Builder()
    write_records(builder, records)
    return builder.finish()
