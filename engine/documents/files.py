"""What a reader is given."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from citewell.engine.text.decoding import decode_text, likeliest_encoding, rival_encoding
from citewell.resources.messages import tr


@dataclass(frozen=True)
class File:
    path: Path
    password: str | None = None
    encoding: str | None = None
    content: bytes | None = None
    """For what is not on disk, and must never be: an attachment, or a decrypted file."""
    depth: int = 0
    """How many files it lies within."""
    guesses: list[str] = field(default_factory=list)
    """Warnings about the encodings that its text was taken to be in."""

    def open(self) -> BinaryIO:
        return self.path.open("rb") if self.content is None else io.BytesIO(self.content)

    def data(self) -> bytes:
        return self.path.read_bytes() if self.content is None else self.content

    def text(self, declared: str | None = None) -> str:
        data = self.data()
        encoding = self.encoding or likeliest_encoding(data, declared)
        is_declared = declared and not declared.startswith(("utf", "us-ascii", "ascii"))
        if not self.encoding and not is_declared and encoding not in ("utf_8", "utf_16", "utf_32"):
            self.guesses.extend(_doubts(data, encoding))
        return decode_text(data, encoding)


def _doubts(data: bytes, encoding: str) -> Iterator[str]:
    if rival := rival_encoding(data, encoding):
        yield tr(
            "It was read as {name}, but seems to be in the encoding {other}, so it may be garbled. Save it as UTF-8.",
            name=encoding,
            other=rival,
        )
    elif not encoding.startswith("utf"):
        yield tr(
            "It names no encoding, and was read as {name}. If letters look wrong, name its encoding.", name=encoding
        )
