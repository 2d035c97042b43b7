"""Opens any spreadsheet for its cells."""

from pathlib import Path

from citewell.engine.spreadsheets.cells import Book
from citewell.engine.spreadsheets.delimited import DelimitedBook
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.reading import Reader
from citewell.engine.text.decoding import decode_text


def open_book(path: Path, content: bytes | None = None, encoding: str | None = None) -> Book:
    """By its content, whatever its name says. Raises InputError."""
    content = path.read_bytes() if content is None else content
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return Reader(Package(content, path.name))
    return DelimitedBook(decode_text(content, encoding), path.name)
