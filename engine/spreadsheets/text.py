"""Cell addresses, and text made safe for a cell."""

import re
from functools import cache

LONGEST_TEXT = 32_767
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_ADDRESS = re.compile(r"\$?([A-Za-z]+)\$?(\d+)")


def cell_text(text: str) -> str:
    """Without the characters that XML forbids, and short enough for Excel, which counts in UTF-16."""
    text = _ILLEGAL.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n"))
    if len(text) * 2 > LONGEST_TEXT and len(units := text.encode("utf-16-le")) > 2 * LONGEST_TEXT:
        return units[: 2 * (LONGEST_TEXT - 1)].decode("utf-16-le", errors="ignore") + "…"
    return text


def escaped(text: str) -> str:
    return _ESCAPE.sub(r"_x005F_x\1_", text)


def unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return text.encode("utf-16", errors="surrogatepass").decode("utf-16", errors="replace")


@cache
def column_letters(column: int) -> str:
    """Columns and rows count from 1."""
    rest, last = divmod(column - 1, 26)
    return (column_letters(rest) if rest else "") + chr(ord("A") + last)


@cache
def column_number(letters: str) -> int:
    return (26 * column_number(letters[:-1]) if letters[:-1] else 0) + ord(letters[-1].upper()) - ord("A") + 1


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row}"


def corners(area: str) -> tuple[int, int, int, int] | None:
    """Top, left, bottom and right of "A1:C9" or "B2"."""
    found = [(int(row), column_number(letters)) for letters, row in _ADDRESS.findall(area)]
    return (*found[0], *found[-1]) if found else None


def quoted(sheet: str) -> str:
    """A sheet's name as a formula spells it."""
    return "'" + sheet.replace("'", "''") + "'"
