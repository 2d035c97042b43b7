"""Opens any spreadsheet for its cells."""

from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.spreadsheets.cells import Book
from citewell.engine.spreadsheets.delimited import DelimitedBook
from citewell.engine.spreadsheets.old_excel import OldExcelBook
from citewell.engine.spreadsheets.opendocument import OpenDocumentBook
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.reading import Reader
from citewell.engine.text.decoding import decode_text
from citewell.resources.messages import tr


def open_book(path: Path, content: bytes | None = None, encoding: str | None = None) -> Book:
    """By its content, whatever its name says. Raises InputError."""
    content = path.read_bytes() if content is None else content
    is_zip, is_old = content.startswith(b"PK\x03\x04"), content.startswith(b"\xd0\xcf\x11\xe0")
    if is_zip and b"xl/workbook" in content:
        return Reader(Package(content, path.name))
    if not is_zip and not is_old:
        return DelimitedBook(decode_text(content, encoding), path.name)
    try:
        return OldExcelBook(content) if is_old else OpenDocumentBook(content)
    except Exception as error:  # Parsers raise nearly anything on a damaged file.
        raise InputError(
            tr(
                "{file}: is damaged, or has a password ({cause}). Save a fresh copy as .xlsx.",
                file=path.name,
                cause=error,
            )
        ) from error
