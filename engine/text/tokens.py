"""Reads a text into words, quantities and dates."""

from __future__ import annotations

import dataclasses
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from citewell.engine.text.dates import YEAR_FIRST, read_date, read_time
from citewell.engine.text.folding import fold
from citewell.engine.text.language import stem as stem_of
from citewell.engine.text.lexicon import is_in
from citewell.engine.text.quantities import read_quantity
from citewell.engine.text.values import Date, Quantity
from citewell.engine.text.wording import entries

_PIECE = re.compile(
    rf"(?<![\d./-]){YEAR_FIRST}(?![./]?\d) | "
    r"""\b\d{1,2}(?:[:.]\d\d)?\s?(?i:[ap]\.?m)\b | \b\d{1,2}:\d\d(?::00)?(?![\d:])
    | \d{4}-\d\d-\d\d(?:[T ]00:00(?::00)?)? | \d{1,2}(?P<between>[./-])\d{1,2}(?P=between)\d{4}(?!\d)
    | \b\d+(?:\.\d+)?[eE][-+]?\d\d?\b
    | (?<![\d.,])\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?(?!\d) | \d+(?:[.,]\d+)* | (?<![\w.)\]%])\.\d+
    | °\s?[CF]\b | \b[A-Z](?:\+\+|\#) | [\u3040-\u30ff\u3400-\u9fff]
    | \bk?m2\b | (?:[^\W\d_]\.){2,} | [^\W\d_]+ | [^\w\s]""",
    re.VERBOSE,
)
_CLEANINGS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[‘’`´]", "'"),
        (r"[‐‑‒–—−]", "-"),
        (r"⁄", "/"),
        (r"((?<=[a-z] )\d\d?),(?=(?:19|20)\d\d\b)", r"\1, "),  # June 1,1999
        (r"(?<=\d)\*+(?=\d)", " × "),
        (r"(?<=\S)\[\d{1,2}\]|[*_\u00ad\u200b]", ""),
        (r"\n+", " ; "),
        # Text copied from a web page loses the spaces around its links.
        (r"(?<=[a-z]{2})(?<!\bMac)(?=[A-Z][a-z]{2})", " "),
    )
)
_BREAKS = frozenset(",;:.!?()/|")


@dataclass(frozen=True)
class Token:
    text: str
    """Folded; a value's pieces are joined by spaces."""
    stem: str
    value: Quantity | Date | None
    is_filler: bool
    is_capitalised: bool
    is_label: bool
    """A capital letter that names one of a series, as in "Annex B" or "A12"."""
    before: str
    """The punctuation between it and the token before."""


@lru_cache(maxsize=4096)
def read_tokens(text: str, language: str) -> tuple[Token, ...]:
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[¼-¾])", " ", text))
    for pattern, replacement in _CLEANINGS:
        text = pattern.sub(replacement, text)
    for code in dict.fromkeys(("en", language)):
        for written_as, meant in entries("numbers.rewritings").get(code, ()):
            text = re.sub(written_as, meant, text, flags=re.IGNORECASE)
    found = list(_PIECE.finditer(text))
    written = [piece[0] for piece in found]
    pieces = [fold(piece) for piece in written]
    glued = [index > 0 and found[index - 1].end() == piece.start() for index, piece in enumerate(found)]
    tokens: list[Token] = []
    index, before = 0, ""
    while index < len(pieces):
        read = (
            read_date(pieces, index)
            or read_time(pieces, index)
            or read_quantity(pieces, written, glued, index, language)
        )
        value, end = read or (None, index + 1)
        word = " ".join(pieces[index:end]) if value else pieces[index].replace(".", "")
        if value or word[:1].isalnum():
            # US and WHO are names, though us and who say nothing.
            is_acronym = len(word) > 1 and written[index].isupper() and not text.isupper()
            is_label = not value and _is_label(written, index, opens=not tokens or "." in before)
            is_filler = not (value or is_acronym or is_label) and is_in(word, "fillers", language)
            stem = word if value else stem_of(word, language)
            tokens.append(Token(word, stem, value, is_filler, written[index][0].isupper(), is_label, before))
            before = ""
        elif pieces[index] in _BREAKS:
            before += pieces[index]
        index = end
    return tuple(_join_parts(_complete_year_ranges(tokens)))


def _is_label(written: list[str], index: int, opens: bool) -> bool:
    letter, following = written[index], "".join(written[index + 1 : index + 3]).lstrip(".")
    if len(letter) > 1 or not letter.isupper() or letter == "I":
        return False
    is_initial, is_article = following[:1].isupper(), opens and letter == "A" and following[:1].isalpha()
    return not is_initial and not is_article


def _join_parts(tokens: list[Token]) -> list[Token]:
    """1 hour 30 minutes is one quantity."""
    joined: list[Token] = []
    for token in tokens:
        whole, part = joined[-1].value if joined else None, token.value
        if (
            isinstance(whole, Quantity)
            and isinstance(part, Quantity)
            and not token.before
            and whole.dimension == part.dimension
            and whole.size > part.size
        ):
            total = whole.readings[0] * whole.size / part.size + part.readings[0]
            text = f"{joined[-1].text} {token.text}"
            value = dataclasses.replace(part, readings=(total,))
            joined[-1] = dataclasses.replace(joined[-1], text=text, stem=text, value=value)
        else:
            joined.append(token)
    return joined


def _complete_year_ranges(tokens: list[Token]) -> list[Token]:
    """1877-78 ends in 1878."""
    for index, (first, second) in enumerate(zip(tokens, tokens[1:], strict=False), 1):  # noqa: RUF007
        start, is_short = first.value, re.fullmatch(r"\d\d", second.text) and second.before in ("", "/")
        if is_short and isinstance(start, Quantity) and start.is_year:
            year = start.readings[0] // 100 * 100 + int(second.text)
            if year > start.readings[0]:
                tokens[index] = dataclasses.replace(second, value=Quantity((year,), is_year=True))
    return tokens
