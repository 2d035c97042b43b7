"""What a reader is given."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from citewell.engine.text.decoding import decode_text, likeliest_encoding


@dataclass(frozen=True)
class File:
    path: Path
    password: str | None = None
    encoding: str | None = None
    content: bytes | None = None
    """For what is not on disk, and must never be: an attachment, or a decrypted file."""
    depth: int = 0
    """How many messages it lies within."""
    guesses: list[str] = field(default_factory=list)
    """The old code pages that its text was taken to be in."""

    def open(self) -> BinaryIO:
        return self.path.open("rb") if self.content is None else io.BytesIO(self.content)

    def data(self) -> bytes:
        return self.path.read_bytes() if self.content is None else self.content

    def text(self, declared: str | None = None) -> str:
        data = self.data()
        encoding = self.encoding or likeliest_encoding(data, declared)
        is_declared = declared and not declared.startswith(("utf", "us-ascii", "ascii"))
        if not (self.encoding or is_declared or encoding.startswith("utf")):
            self.guesses.append(encoding)
        return decode_text(data, encoding)
