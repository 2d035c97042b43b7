"""The child's side of reading a format other than PDF."""

import dataclasses
import importlib
import io
from pathlib import Path

from citewell.engine.documents.errors import NeedsPassword
from citewell.engine.documents.files import File
from citewell.engine.documents.identify import ENCRYPTED, identify
from citewell.engine.documents.types import Document


def parse(path: Path, kind: str, password: str | None, encoding: str | None = None) -> Document:
    return _parse(File(path, password, encoding), kind)


def _parse(file: File, kind: str) -> Document:
    if kind == ENCRYPTED:
        file = _decrypted(file)
        kind = identify(file)
    document: Document = importlib.import_module(f"citewell.engine.documents.formats.{kind}").read(file)
    return document


def _decrypted(file: File) -> File:
    import msoffcrypto
    from msoffcrypto.exceptions import InvalidKeyError

    if not file.password:
        raise NeedsPassword.of(file.path, None)
    with file.open() as locked:
        office, plain = msoffcrypto.OfficeFile(locked), io.BytesIO()
        try:
            office.load_key(password=file.password, verify_password=True)
            office.decrypt(plain)
        except InvalidKeyError:
            raise NeedsPassword.of(file.path, file.password) from None
    return dataclasses.replace(file, content=plain.getvalue())
