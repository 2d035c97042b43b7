"""Tells what a file really is, and refuses quickly what cannot be read."""

import re
import zipfile

from citewell.engine.documents import limits
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.registry import FORMATS, OLE, ZIP, Format
from citewell.engine.text.decoding import decode_text
from citewell.resources.messages import tr

_NAMED = {suffix: each for each in FORMATS for suffix in each.suffixes}
_CONVERT = {".xlsb": ".xlsx", ".numbers": ".xlsx", ".ppt": ".pptx", ".odp": ".pptx", ".pages": ".docx"}

ENCRYPTED = "encrypted"
SUFFIXES = frozenset(_NAMED)


def identify(file: File) -> str:
    """The name of the reader for this file. Raises UnreadableDocument."""
    try:
        return _reader(file)
    except _Refusal as refusal:
        raise UnreadableDocument(file.path, str(refusal)) from None
    except OSError as error:
        raise UnreadableDocument.of_error(file.path, error) from None


class _Refusal(Exception):
    pass


def _reader(file: File) -> str:
    suffix = file.path.suffix.lower()
    if file.content is None and not file.path.is_file():
        raise _Refusal(
            tr("is not a file. Name a document.") if file.path.exists() else tr("was not found. Check the path.")
        )
    if suffix not in _NAMED:
        if suffix in _CONVERT:
            raise _Refusal(tr("is of a type that is not read. Open it and save it as {type}.", type=_CONVERT[suffix]))
        raise _Refusal(tr("is of a type that is not read. If it holds text, save it as PDF, Word, Excel or text."))
    named = _NAMED[suffix]
    with file.open() as stream:
        head, size = stream.read(4096), stream.seek(0, 2)
    limit = limits.MAX_FILE_BYTES if named.signatures else limits.MAX_TEXT_BYTES
    if not size:
        raise _Refusal(tr("is empty (0 bytes). Copy or download it again."))
    if size > limit:
        raise _Refusal(
            tr("is larger than the limit of {size:,} MB. Split it into smaller files.", size=limit // limits.MEGABYTE)
        )
    if head.startswith(OLE) and _is_encrypted(file):
        return ENCRYPTED
    actual = _true_format(file, head, named)
    if named.lends_name:
        return named.reader if named.reader == "workbook" and actual.reader == "plain" else actual.reader
    if actual != named:
        true = actual.suffixes[0]
        raise _Refusal(
            tr(
                "is named {suffix} but its content is {kind}. Rename it to end in {true}, or get the real file again.",
                suffix=suffix,
                kind=true[1:].upper(),
                true=true,
            )
        )
    return named.reader


def _is_encrypted(file: File) -> bool:
    import msoffcrypto

    try:
        with file.open() as stream:
            return bool(msoffcrypto.OfficeFile(stream).is_encrypted())
    except Exception:  # Not an Office file, or damaged: its reader will say which.
        return False


def _true_format(file: File, head: bytes, named: Format) -> Format:
    if named.reader == "pdf" and b"%PDF-" in head and not head.startswith(ZIP):
        return named
    parts = _parts(file) if head.startswith(ZIP) else [""]
    for each in (named, *(other for other in FORMATS if OLE not in other.signatures)):  # Those all start alike.
        if head.startswith(each.signatures) and any(part.startswith(each.part) for part in parts):
            return each
    suffix = file.path.suffix
    if head.startswith(ZIP):
        raise _Refusal(
            tr(
                "is a ZIP archive, not a {suffix} file. Unpack it, or save it again from its own program.",
                suffix=suffix,
            )
        )
    if head.startswith(OLE):
        raise _Refusal(tr("is an old Office file under a new name, or is damaged. Open it and save it again."))
    text = decode_text(head, file.encoding)
    if len(re.findall("[\x00-\x08\x0e-\x19\x1c-\x1f]", text)) > max(len(text) / 40, 1):
        raise _Refusal(tr("is damaged, or is not really a {suffix} file. Get a fresh copy.", suffix=suffix))
    if not named.signatures:
        return named
    if "<?mso-application" in text or text.lstrip().startswith("{\\rtf"):
        raise _Refusal(tr("is saved in a form that is not read. Open it and save it as .docx or .xlsx."))
    if re.search(r"(?im)^MIME-Version:", text):  # A web page with its pictures, as wikis export to Word.
        return _NAMED[".eml"]
    return _NAMED[".html" if re.search(r"<!doctype html|<html|<table", text, re.IGNORECASE) else ".txt"]


def _parts(file: File) -> list[str]:
    try:
        with file.open() as stream, zipfile.ZipFile(stream) as package:
            members = package.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise _Refusal(tr("is damaged or cut short. Copy or download it again.")) from None
    for endings, limit in ((("",), limits.MAX_UNPACKED_BYTES), ((".xml", ".rels"), limits.MAX_UNPACKED_XML_BYTES)):
        if sum(member.file_size for member in members if member.filename.endswith(endings)) > limit:
            raise _Refusal(
                tr(
                    "unpacks to more than the limit of {size:,} MB. Split it into smaller files.",
                    size=limit // limits.MEGABYTE,
                )
            )
    return [member.filename for member in members]
