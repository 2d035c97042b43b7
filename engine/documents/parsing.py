"""The child's side of reading a format other than PDF."""

import importlib
import tempfile
from pathlib import Path

from citewell.engine.documents.errors import NeedsPassword, UnreadableDocument
from citewell.engine.documents.identify import ENCRYPTED, identify
from citewell.engine.documents.types import Document


def parse(path: Path, kind: str, password: str | None) -> Document:
    if kind == ENCRYPTED:
        return _parse_encrypted(path, password)
    document: Document = importlib.import_module(f"citewell.engine.documents.formats.{kind}").read(path)
    return document


def _parse_encrypted(path: Path, password: str | None) -> Document:
    import msoffcrypto
    from msoffcrypto.exceptions import InvalidKeyError

    if not password:
        raise NeedsPassword.of(path, password)
    with tempfile.TemporaryDirectory() as folder, path.open("rb") as locked:
        opened = Path(folder, path.name)
        office = msoffcrypto.OfficeFile(locked)
        try:
            office.load_key(password=password, verify_password=True)
            with opened.open("wb") as output:
                office.decrypt(output)
            return parse(opened, identify(opened), None)
        except InvalidKeyError:
            raise NeedsPassword.of(path, password) from None
        except UnreadableDocument as error:
            raise UnreadableDocument(path, error.reason) from None
