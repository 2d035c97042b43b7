"""CSV and Excel files as sheets of tidy text cells."""

import re
import unicodedata
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.spreadsheets.books import open_book
from citewell.engine.spreadsheets.reading import Cell
from citewell.resources.messages import tr

Rows = list[list[str]]
UNCALCULATED = "#UNCALCULATED"
"""Stands for a formula whose value was never saved."""
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*m")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\ufeff]")


class NumberCell(str):
    """The text of a cell that Excel holds as a number, whose point is therefore a decimal point."""


def tidy(text: str) -> str:
    visible = _INVISIBLE.sub("", _TERMINAL_CODES.sub("", unicodedata.normalize("NFC", text)))
    return re.sub(r"[^\S ]+", " ", visible).strip()


def read_sheets(path: Path) -> dict[str, Rows]:
    """Rows by sheet name, padded to one width. A CSV file is one sheet with no name."""
    if not path.is_file():
        raise InputError(tr("{path}: there is no such file. Check the path.", path=path))
    book = open_book(path)
    return {name: _texts(book.rows(name)) for name, sheet in book.sheets.items() if not sheet.hidden}


def _texts(cells: dict[int, dict[int, Cell]]) -> Rows:
    width = max(map(max, cells.values()), default=0)
    rows = (cells.get(number, {}) for number in range(1, max(cells, default=0) + 1))
    return [[_text_of(row.get(column)) for column in range(1, width + 1)] for row in rows]


def _text_of(cell: Cell | None) -> str:
    if cell is None:
        return ""
    if cell.value is None:
        return UNCALCULATED
    if isinstance(cell.value, bool) or not isinstance(cell.value, int | float):
        return tidy(cell.text)
    # The code 1.10 is stored as 1.1; only its format keeps the difference.
    places = re.fullmatch(r"0\.(0+)", cell.format)
    shown = f"{cell.value:.{len(places[1])}f}" if places else ""
    return NumberCell(shown if shown and float(shown) == cell.value else cell.text)
