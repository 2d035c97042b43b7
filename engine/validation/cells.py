"""Reads one cell as people type it. A `ValueError` says what is wrong with it and how to write it."""

import datetime
import re
import unicodedata

from citewell.engine.spreadsheets.reading import Cell
from citewell.engine.text.folding import fold

_YES = {"true", "t", "yes", "y", "1", "ja", "j", "patiess", "patiesi", "x", "✓", "✔", "wahr", "vrai", "да"}
_NO = {"false", "f", "no", "n", "0", "ne", "aplams", "aplami", "nepatiess", "falsch", "faux", "нет"}
_NOTHING = {"", "n/a", "na", "none", "null", "nan", "nav"}
_LANGUAGES = {
    **dict.fromkeys(("latvian", "latviesu", "latviski", "lav", "lat"), "lv"),
    **dict.fromkeys(("english", "anglu", "angliski", "eng"), "en"),
}
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad\x00")) | dict.fromkeys(map(ord, "\u00a0\u202f"), " ")
_BARE_BAR = re.compile(r"[^|()\[\]{}]+(\|[^|()\[\]{}]+)+")
_PAGE_WORDS = re.compile(r"(?<![a-z])(?:pages?|pp?|pgs?|lpp|lp|lappuses?|and|un)(?![a-z])\.?")
_MOST_PAGES = 20_000


def text(cell: Cell) -> str:
    if cell.is_error:
        raise ValueError(f"holds the error {cell.value}. Mend the formula or type the value")
    if cell.value is None and cell.formula is not None:
        raise ValueError("holds a formula with no saved value. Open the workbook in Excel and save it")
    return unicodedata.normalize("NFC", cell.text).translate(_INVISIBLE).strip()


def flag(cell: Cell) -> bool | None:
    if cell.value is None and (cell.formula or "").upper() in ("TRUE()", "FALSE()"):
        return (cell.formula or "").upper() == "TRUE()"
    word = re.sub(r"[.,]0+$", "", _word(cell))
    if word in _NOTHING:
        return None
    if word not in _YES | _NO:
        raise ValueError(f"holds {cell.text!r}. Write TRUE or FALSE")
    return word in _YES


def answers(cell: Cell) -> tuple[str, ...]:
    whole = text(cell)
    parts = whole.split("|") if _BARE_BAR.fullmatch(whole) else re.split(r"\s\|(?:\s|$)", whole)
    # A dash is how people write "nothing".
    return tuple(part.strip() for part in parts if part.strip(" \n\t-–—"))


def files(cell: Cell) -> tuple[str, ...]:
    if _word(cell) in _NOTHING:
        return ()
    parts = re.split(r"[|\n]|(?<=\.[A-Za-z]{3})[,;]\s*|(?<=\.[A-Za-z]{4})[,;]\s*", text(cell))
    return tuple(name for part in parts if (name := part.strip().strip('"“”').rstrip(".")))


def pages(cell: Cell) -> tuple[int, ...]:
    if isinstance(cell.value, datetime.datetime | datetime.timedelta):
        raise ValueError("was turned into a date by the spreadsheet. Format the column as Text and type it again")
    written = _word(cell)
    if written in _NOTHING:
        return ()
    written = re.sub(r"\s*(?:[-‐‑–—−]|\.\.|\bto\b|\blidz\b)\s*", "-", _PAGE_WORDS.sub(" ", written))
    found: list[int] = []
    for part in filter(None, re.split(r"[\s,;|&\[\]]+", written)):
        match = re.fullmatch(r"(\d{1,9})(?:\.0*)?(?:-(\d{1,9})\.?)?", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last <= first + _MOST_PAGES:
            found.clear()
            break
        found += range(first, last + 1)
    if not found or text(cell).startswith("-"):
        raise ValueError(f"holds {cell.text!r}. Write pages, counted from 1, as text: 3, or 3, 5, or 3-4")
    return tuple(dict.fromkeys(found))


def count(cell: Cell) -> int | None:
    """A formula that was never calculated counts as empty, since the length is computed then."""
    if cell.value is None or (word := _word(cell)) in _NOTHING:
        return None
    if not (match := re.fullmatch(r"\+?(\d{1,9})(?:[.,]00?)?", word)):
        raise ValueError(f"holds {cell.text!r}. Write a whole number, or leave it empty")
    return int(match[1])


def language(cell: Cell) -> str:
    word = _word(cell)
    code = re.split(r"[-_ ]", word)[0]
    return "" if word in _NOTHING else _LANGUAGES.get(code, code)


def _word(cell: Cell) -> str:
    return fold(unicodedata.normalize("NFKC", text(cell))).strip(" .-–—")
