"""Reads one cell as people type it. A `ValueError` says what is wrong with it and how to write it."""

import datetime
import re
import unicodedata

from citewell.engine.spreadsheets.reading import Cell
from citewell.engine.text.folding import fold
from citewell.engine.text.numbers import read_number
from citewell.engine.text.wording import entries, listed, pattern
from citewell.resources.messages import tr

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad\x00")) | dict.fromkeys(map(ord, "\u00a0\u202f"), " ")
_BARE_BAR = re.compile(r"[^|()\[\]{}]+(\|[^|()\[\]{}]+)+")
_BETWEEN_FILES = re.compile(r"[|\n]|(?<=\.[A-Za-z]{3})[,;]\s*|(?<=\.[A-Za-z]{4})[,;]\s*|(?<=[\d.)]);\s*")
_FILE_AND_REST = re.compile(r"(.*?\.[A-Za-z]{2,4})\b(.+)")
_MOST_PAGES = 20_000


def text(cell: Cell) -> str:
    if cell.is_error:
        raise ValueError(tr("holds the error {value}. Mend the formula or type the value", value=cell.value))
    if cell.value is None and cell.formula is not None:
        raise ValueError(tr("holds a formula with no saved value. Open the workbook in Excel and save it"))
    return unicodedata.normalize("NFC", cell.text).translate(_INVISIBLE).strip()


def flag(cell: Cell) -> bool | None:
    if cell.value is None and (cell.formula or "").upper() in ("TRUE()", "FALSE()"):
        return (cell.formula or "").upper() == "TRUE()"
    word = re.sub(r"[.,]0+$", "", _word(cell))
    if _is_nothing(word):
        return None
    if word not in listed("sheets.true") | listed("sheets.false"):
        raise ValueError(tr("holds {text!r}. Write TRUE or FALSE", text=cell.text))
    return word in listed("sheets.true")


def answers(cell: Cell) -> tuple[str, ...]:
    whole = text(cell)
    parts = whole.split("|") if _BARE_BAR.fullmatch(whole) else re.split(r"\s\|(?:\s|$)", whole)
    # A dash is how people write "nothing".
    return tuple(part.strip() for part in parts if part.strip(" \n\t-–—"))


def files(cell: Cell) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name, _ in places(cell)))


def places(cell: Cell) -> list[tuple[str, tuple[int, ...]]]:
    """Each file with the pages that are written after its name, as in "terms.pdf, p. 3" or "terms.pdf#page=3"."""
    found: list[tuple[str, tuple[int, ...]]] = []
    for part in () if _is_nothing(_word(cell)) else _BETWEEN_FILES.split(text(cell)):
        written = _pages_in(part)
        if found and written:
            found[-1] = found[-1][0], found[-1][1] + written
        elif (named := _FILE_AND_REST.fullmatch(part)) and (written := _pages_in(named[2])):
            found.append((named[1].strip().strip('"“”'), written))
        elif name := part.strip().strip('"“”').rstrip("."):
            found.append((name, ()))
    return found


def _pages_in(written: str) -> tuple[int, ...]:
    try:
        return pages(Cell(re.sub(r"[():=#]", " ", written).strip(" -–—,")))
    except ValueError:
        return ()


def pages(cell: Cell) -> tuple[int, ...]:
    if isinstance(cell.value, datetime.datetime | datetime.timedelta):
        raise ValueError(tr("was turned into a date by the spreadsheet. Format the column as Text and type it again"))
    written = _word(cell)
    if _is_nothing(written):
        return ()
    written = re.sub(rf"(?<![a-z]){pattern('sheets.page_words').pattern}(?![a-z])\.?", " ", written)
    written = re.sub(rf"\s*(?:[-‐‑–—−]|\.\.|\b{pattern('sheets.range_words').pattern}\b)\s*", "-", written)
    found: list[int] = []
    for part in filter(None, re.split(r"[\s,;|&\[\]]+", written)):
        match = re.fullmatch(r"(\d{1,9})(?:\.0*)?(?:-(\d{1,9})\.?)?", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last <= first + _MOST_PAGES:
            found.clear()
            break
        found += range(first, last + 1)
    if not found or text(cell).startswith("-"):
        raise ValueError(tr("holds {text!r}. Write pages, counted from 1, as text: 3, or 3, 5, or 3-4", text=cell.text))
    return tuple(dict.fromkeys(found))


def count(cell: Cell) -> int | None:
    """A formula that was never calculated counts as empty, since the length is computed then."""
    if cell.value is None or _is_nothing(_word(cell)):
        return None
    if not (number := read_number(text(cell))) or number.value < 0 or number.value % 1:
        raise ValueError(tr("holds {text!r}. Write a whole number, or leave it empty", text=cell.text))
    return int(number.value)


def language(cell: Cell) -> str:
    word = _word(cell)
    said = re.split(r"[-_ ]", word)[0]
    for code, language in entries("language").items():
        if said in fold(f"{language['name']} {language['own_name']} {entries('sheets.called').get(code, '')}").split():
            return code
    return "" if _is_nothing(word) else said


def _is_nothing(word: str) -> bool:
    return not word or word in listed("sheets.nothing")


def _word(cell: Cell) -> str:
    return fold(unicodedata.normalize("NFKC", text(cell))).strip(" .-–—")
