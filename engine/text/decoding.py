"""Bytes to text, by charset-normalizer."""

import os
import re

from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import iana_name

from citewell.engine.base.errors import InputError
from citewell.engine.text.language import detect_language
from citewell.engine.text.wording import entries
from citewell.resources.messages import LANGUAGE_VARIABLE, tr

_OPENING, _TELLS_LANGUAGE, _SAMPLE = 2000, 40, 20_000
_GARBLED, _GARBLED_UTF_8 = 0.2, 3.0
"""Emoji and symbols look like a mess to the library, but bytes are hardly ever valid UTF-8 by chance."""


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """The text, with "\\n" for every kind of line end."""
    text = data.decode(encoding or likeliest_encoding(data), "replace").lstrip("\ufeff").rstrip("\x1a")
    return re.sub(r"\r*\n|\r", "\n", text) if "\r" in text else text


def known_encoding(name: str | None) -> str | None:
    try:
        b"a".decode(name or "utf-8", "replace")
    except (LookupError, ValueError):
        raise InputError(
            tr("--encoding {name}: there is no such encoding. Try utf-8, cp1257 or cp1252.", name=name)
        ) from None
    return name


def likeliest_encoding(data: bytes, declared: str | None = None) -> str:
    """A few wrong letters hardly hide a text's language, and the language says which code page is likely."""
    expected = os.environ.get(LANGUAGE_VARIABLE, "en")
    encoding = _first_fitting(data, declared, expected)
    if encoding.startswith("utf") or len(opening := data[:_OPENING].decode(encoding, "replace")) < _TELLS_LANGUAGE:
        return encoding
    return _first_fitting(data, declared, detect_language(opening, expected))


def rival_encoding(data: bytes, taken: str) -> str | None:
    """An encoding of none of the known languages, if the text reads clearly better in that one."""
    sample = data[:_SAMPLE]
    own, best = from_bytes(sample, cp_isolation=[taken], threshold=float("inf")).best(), from_bytes(sample).best()
    known = {taken, *(page for pages in entries("encodings.likely").values() for page in pages)}
    if own is None or best is None or known.intersection(best.could_be_from_charset):
        return None
    less_garbled = own.chaos - best.chaos > (0.15 if best.coherence else 1)
    return best.encoding if less_garbled or best.coherence - own.coherence > 0.05 else None


def _first_fitting(data: bytes, declared: str | None, language: str) -> str:
    """The first of the likely encodings whose reading is not garbled. The library knows no Latvian, so order counts."""
    declared = declared and iana_name(declared, strict=False).replace("latin_1", "cp1252")  # As browsers read it.
    pages = entries("encodings.likely")
    own = pages.get(language, [])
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
        place = min(map(likely.index, match.could_be_from_charset))
        return match.chaos > (_GARBLED if place else _GARBLED_UTF_8), place

    matches = from_bytes(data, cp_isolation=likely, threshold=float("inf"), preemptive_behaviour=False)
    return likely[min(map(rank, matches))[1]]
