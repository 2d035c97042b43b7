"""Bytes to text, by charset-normalizer."""

import os
import re

from charset_normalizer import CharsetMatch, from_bytes

from citewell.engine.text.wording import entries
from citewell.resources.messages import LANGUAGE_VARIABLE

_GARBLED = 0.2


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """The text, with "\\n" for every kind of line end."""
    text = data.decode(encoding or likeliest_encoding(data), "replace").lstrip("\ufeff").rstrip("\x1a")
    return re.sub(r"\r*\n|\r", "\n", text) if "\r" in text else text


def likeliest_encoding(data: bytes, declared: str | None = None) -> str:
    """The first of the likely encodings whose reading is not garbled. The library knows no Latvian, so order counts."""
    pages = entries("encodings.likely")
    own = pages.get(os.environ.get(LANGUAGE_VARIABLE, "en"), [])
    others = [page for each in pages.values() for page in each]
    likely = [
        "utf_8",
        "utf_16",
        "utf_32",
        *filter(None, [declared]),
        *own,
        *others,
        "utf_16_le",
        "utf_16_be",
        "latin_1",
    ]

    def rank(match: CharsetMatch) -> tuple[bool, int]:
        return match.chaos > _GARBLED, min(map(likely.index, match.could_be_from_charset))

    matches = from_bytes(data, cp_isolation=likely, threshold=float("inf"), preemptive_behaviour=False)
    return likely[min(map(rank, matches))[1]]
