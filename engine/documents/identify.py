"""Tells what a file really is, and refuses quickly what cannot be read."""

import re
import zipfile
from pathlib import Path

from citewell.engine.documents import limits
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.spreadsheets.delimited import decode_text

_READERS = {
    ".pdf": "pdf",
    ".docx": "word",
    ".docm": "word",
    ".odt": "odt",
    ".pptx": "slides",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".html": "web",
    ".htm": "web",
    ".xhtml": "web",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "plain",
}
_TEXTUAL = ("delimited", "web", "markdown", "plain")
_CONVERT = {
    ".doc": "docx",
    ".rtf": "docx",
    ".xls": "xlsx",
    ".xlsb": "xlsx",
    ".ods": "xlsx",
    ".ppt": "pptx",
    ".odp": "pptx",
}
_PROGRAMS = {"docx": "Word", "xlsx": "Excel", "pptx": "PowerPoint"}
_PARTS = {"word/document": ".docx", "xl/workbook.xml": ".xlsx", "ppt/presentation.xml": ".pptx"}
_MODERN = {"word": "docx", "workbook": "xlsx", "slides": "pptx"}
_OLE = b"\xd0\xcf\x11\xe0"

ENCRYPTED = "encrypted"
SUFFIXES = frozenset(_READERS) | {".doc", ".xls", ".ppt"}
"""What to pick up from a folder. The old Office formats are included so that the user learns how to convert them."""


def identify(path: Path) -> str:
    """The name of the reader for this file. Raises UnreadableDocument."""
    suffix = path.suffix.lower()
    try:
        if not path.is_file():
            raise UnreadableDocument(
                path, "is not a file. Name a document." if path.exists() else "was not found. Check the path."
            )
        if suffix in _CONVERT:
            raise UnreadableDocument(
                path, f"is in a format that is not read ({suffix}). {_conversion(_CONVERT[suffix])}"
            )
        if suffix not in _READERS:
            raise UnreadableDocument(path, f"is of a type that is not read. Save it as one of {', '.join(_READERS)}.")
        reader = _READERS[suffix]
        _check_size(path, limits.MAX_TEXT_BYTES if reader in _TEXTUAL else limits.MAX_FILE_BYTES)
        with path.open("rb") as file:
            head = file.read(4096)
        if reader in _MODERN and head.startswith(_OLE) and "EncryptedPackage".encode("utf-16-le") in path.read_bytes():
            return ENCRYPTED
        actual = _true_suffix(path, head, reader)
    except OSError as error:
        reason = f"cannot be opened ({error.strerror}). Close it in other programs and check its permissions."
        raise UnreadableDocument(path, reason) from None
    if _READERS[actual] == reader or (actual == ".txt" and reader in _TEXTUAL):
        return reader
    raise UnreadableDocument(
        path,
        f"is named {suffix} but its content is {actual[1:].upper()}. "
        f"Rename it to end in {actual}, or get the real file again.",
    )


def _conversion(target: str) -> str:
    return f"To convert it, open it in {_PROGRAMS[target]} or LibreOffice and save it as .{target}."


def _check_size(path: Path, limit: int) -> None:
    size = path.stat().st_size
    if not size:
        raise UnreadableDocument(path, "is empty (0 bytes). Copy or download it again.")
    if size > limit:
        raise UnreadableDocument(
            path, f"is larger than the limit of {limit // limits.MEGABYTE:,} MB. Split it into smaller files."
        )


def _true_suffix(path: Path, head: bytes, reader: str) -> str:
    if head.startswith(b"%PDF-") or (reader == "pdf" and b"%PDF-" in head):
        return ".pdf"
    if head.startswith(b"PK\x03\x04"):
        return _package_suffix(path)
    if head.startswith(_OLE):
        target = _MODERN.get(reader, "docx")
        raise UnreadableDocument(path, f"is an old Office file under a new name, or is damaged. {_conversion(target)}")
    if head.startswith(b"{\\rtf"):
        raise UnreadableDocument(path, f"is really an RTF file. {_conversion('docx')}")
    text = decode_text(head)
    if len(re.findall("[\x00-\x08\x0e-\x19\x1c-\x1f]", text)) > max(len(text) / 40, 1):
        raise UnreadableDocument(path, f"is damaged, or is not really a {path.suffix} file. Get a fresh copy.")
    is_page = reader not in _TEXTUAL and re.search(r"<!doctype html|<html", text, re.IGNORECASE)
    return ".html" if is_page else ".txt"


def _package_suffix(path: Path) -> str:
    try:
        with zipfile.ZipFile(path) as package:
            members = package.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise UnreadableDocument(path, "is damaged or cut short. Copy or download it again.") from None
    markup = sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
    for size, limit in (
        (sum(member.file_size for member in members), limits.MAX_UNPACKED_BYTES),
        (markup, limits.MAX_UNPACKED_XML_BYTES),
    ):
        if size > limit:
            raise UnreadableDocument(
                path, f"unpacks to more than the limit of {limit // limits.MEGABYTE:,} MB. Split it into smaller files."
            )
    names = [member.filename for member in members]
    for part, suffix in _PARTS.items():
        if any(name.startswith(part) for name in names):
            return suffix
    if "content.xml" in names and path.suffix.lower() == ".odt":
        return ".odt"
    raise UnreadableDocument(
        path, f"is a ZIP archive, not a {path.suffix} file. Unpack it, or save it again from its own program."
    )
