"""The child's side of reading a format other than PDF."""

import dataclasses
import importlib
import io
from pathlib import Path

from citewell.engine.documents.errors import NeedsPassword, UnreadableDocument
from citewell.engine.documents.files import File
from citewell.engine.documents.identify import ENCRYPTED, identify
from citewell.engine.documents.types import Document
from citewell.resources.messages import tr


def parse(path: Path, kind: str, password: str | None, encoding: str | None = None) -> Document:
    return _parse(File(path, password, encoding), kind)


def parse_in_memory(file: File) -> Document:
    """For an attachment. Raises only UnreadableDocument, so that the message is still read."""
    try:
        return with_text(file.path, _parse(file, identify(file)))
    except UnreadableDocument:
        raise
    except Exception as error:
        raise UnreadableDocument.of_error(file.path, error) from None


def with_text(path: Path, document: Document) -> Document:
    if not document.blocks:
        raise UnreadableDocument(
            path, " ".join([tr("holds no text. Check that it is the right file."), *document.warnings])
        )
    return document


def _parse(file: File, kind: str) -> Document:
    if kind == ENCRYPTED:
        file = _decrypted(file)
        kind = identify(file)
    document: Document = importlib.import_module(f"citewell.engine.documents.formats.{kind}").read(file)
    return dataclasses.replace(document, warnings=(*document.warnings, *file.guesses))


def _decrypted(file: File) -> File:
    import msoffcrypto
    from msoffcrypto.exceptions import InvalidKeyError

    if not file.password:
        raise NeedsPassword.of(file.path, None)
    with file.open() as locked:
        office, plain = msoffcrypto.OfficeFile(locked), io.BytesIO()
        try:
            office.load_key(password=file.password, **({"verify_password": True} if office.format == "ooxml" else {}))
            office.decrypt(plain)
        except InvalidKeyError:
            raise NeedsPassword.of(file.path, file.password) from None
    return dataclasses.replace(file, content=plain.getvalue())
