"""Cells with their values, formulas and number formats, in one pass.

openpyxl gives a formula or its value but not both, and without the value it cannot tell an empty cell from a
formula that was never calculated.
"""

from __future__ import annotations

import datetime
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, cached_property
from typing import Any

from lxml import etree

from citewell.engine.spreadsheets.package import Element, Package, tag
from citewell.engine.spreadsheets.text import column_number, corners, unescaped

_ROW, _CELL, _VALUE, _FORMULA, _INLINE, _TEXT, _RUN, _MERGE = map(
    tag, ("row", "c", "v", "f", "is", "t", "r", "mergeCell")
)
_BUILT_IN_FORMATS = {
    **{2: "0.00", 4: "0.00", 9: "0%", 10: "0.00%", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 22: "d-m-yy h:mm"},
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "d-m-yy"),
    **dict.fromkeys((18, 19, 20, 21, 32, 33, 45, 47), "h:mm:ss"),
    46: "[h]:mm:ss",
}
_DECORATION = re.compile(r'"[^"]*"|\\.|[_*].|\[(?![hms]+\])[^]]*\]|general|am/pm')
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


@dataclass(frozen=True, slots=True)
class Cell:
    value: Any = None
    """Text, a number, a bool, a datetime or a timedelta; None for a formula with no saved value."""
    formula: str | None = None
    format: str = ""
    is_error: bool = False

    @property
    def text(self) -> str:
        """The value in words that keep what its format says: 15% for 0.15, 007 for 7, a date for a serial."""
        value, code = self.value, _code(self.format)
        if value is None or isinstance(value, str):
            return value or ""
        if isinstance(value, bool):
            return str(value).upper()
        if isinstance(value, datetime.timedelta):
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
        if isinstance(value, datetime.datetime):
            return _date_text(value, code)
        # Excel keeps 15 digits; the rest is the noise of binary fractions.
        number = Decimal(value if isinstance(value, int) else f"{value:.15g}") * (100 if "%" in code else 1)
        places = re.search(r"\.(0+)", code)
        if places and number.adjusted() < 15 and -int(number.as_tuple().exponent) > 8 and "e" not in code:
            number = number.quantize(Decimal(10) ** -min(len(places[1]), 10), ROUND_HALF_UP)
        digits = f"{number.normalize():f}"
        return digits.zfill(len(code)) if set(code) == {"0"} else digits + ("%" if "%" in code else "")


Rows = dict[int, dict[int, Cell]]
"""The cells that hold something, by row and column, both counted from 1."""


class Reader:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.sheets = {sheet.name: sheet for sheet in package.sheets() if sheet.has_cells}

    def rows(self, sheet: str, limit: int | None = None) -> Rows:
        """The first `limit` rows that are not empty, or all. A cell merged downwards repeats in each of its rows."""
        rows: Rows = {}
        number = 0
        try:
            for element in self._elements(self.sheets[sheet].part, _ROW, _MERGE):
                if element.tag == _MERGE:
                    _repeat_downwards(rows, element.get("ref", ""))
                    continue
                number = int(element.get("r") or number + 1)
                cells = {column: found for column, cell in numbered_cells(element) if (found := self._cell(cell))}
                if cells:
                    rows[number] = cells
                if len(rows) == limit:
                    break
        except (etree.XMLSyntaxError, ValueError, IndexError) as error:
            raise self.package.damaged(f"sheet {sheet}, near row {number}: {error}") from error
        return rows

    @cached_property
    def strings(self) -> list[str]:
        part = self.package.linked(self.package.workbook, "sharedStrings")
        return [_joined(item) for item in self._elements(part, tag("si"))] if part else []

    @cached_property
    def _formats(self) -> dict[str, str]:
        part = self.package.linked(self.package.workbook, "styles")
        if not part:
            return {}
        styles = self.package.xml(part)
        codes = {str(number): code for number, code in _BUILT_IN_FORMATS.items()}
        for entry in styles.iterfind(f"{tag('numFmts')}/{tag('numFmt')}"):
            codes[entry.get("numFmtId")] = entry.get("formatCode", "")
        formats = styles.iterfind(f"{tag('cellXfs')}/*")
        return {str(index): codes.get(entry.get("numFmtId"), "") for index, entry in enumerate(formats)}

    @cached_property
    def _counts_from_1904(self) -> bool:
        options = self.package.xml(self.package.workbook).find(tag("workbookPr"))
        return options is not None and options.get("date1904") in ("1", "true")

    def _elements(self, part: str, *tags: str) -> Iterator[Element]:
        content = io.BytesIO(self.package.read(part))
        for _, element in etree.iterparse(content, tag=tags, resolve_entities=False, huge_tree=True):
            yield element
            element.clear()

    def _cell(self, element: Element) -> Cell | None:
        kind, saved, formula = element.get("t", "n"), None, None
        for part in element:
            if part.tag == _VALUE:
                saved = part.text or ("" if kind == "str" else None)
            elif part.tag == _INLINE:
                saved = _joined(part)
            elif part.tag == _FORMULA:
                formula = part.text or ""
        if saved is None:
            return None if formula is None else Cell(None, formula)
        if kind in ("s", "str", "inlineStr", "e"):
            text = self.strings[int(saved)] if kind == "s" else unescaped(saved) if kind == "str" else saved
            return Cell(text, formula, is_error=kind == "e") if text.strip() or formula is not None else None
        if kind == "b":
            return Cell(saved in ("1", "true"), formula)
        number_format = self._formats.get(element.get("s", "0"), "")
        if kind == "d":
            return Cell(datetime.datetime.fromisoformat(saved) if "-" in saved else saved, formula, number_format)
        number = float(saved)
        if number - number != 0:
            return Cell("#NUM!", formula, is_error=True)
        return Cell(self._typed(number, _code(number_format)), formula, number_format)

    def _typed(self, number: float, code: str) -> Any:
        if code and 0 <= number < 2_900_000 and re.search("[dmyhs]", code):
            span = datetime.timedelta(seconds=round(number * 86_400))
            if re.search("[hs]", code) and not re.search("[dy]", code):
                return span
            # Excel counts a 29 February 1900 that never was.
            start = (1904, 1, 1) if self._counts_from_1904 else (1899, 12, 31 if number < 60 else 30)
            return datetime.datetime(*start) + span
        return int(number) if number.is_integer() and abs(number) < 1e15 else number


def numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    """A cell with no address follows the one before it."""
    column = 0
    for cell in row.iterchildren(_CELL):
        letters = (cell.get("r") or "").rstrip("0123456789")
        column = column_number(letters) if letters else column + 1
        yield column, cell


def _joined(item: Element) -> str:
    runs = [item, *item.iterchildren(_RUN)]
    return unescaped("".join(text.text or "" for run in runs for text in run.iterchildren(_TEXT)))


def _repeat_downwards(rows: Rows, area: str) -> None:
    top, left, bottom, _ = corners(area) or (0, 0, 0, 0)
    if cell := rows.get(top, {}).get(left):
        for row in range(top + 1, min(bottom, top + 10_000) + 1):
            if row in rows:
                rows[row][left] = cell


@cache
def _code(number_format: str) -> str:
    """A number format without its literal text, colours and locale."""
    return _DECORATION.sub("", number_format.lower()).split(";")[0]


def _date_text(moment: datetime.datetime, code: str) -> str:
    month = _MONTHS[moment.month - 1]
    if "y" in code and "d" not in code:
        return f"{month} {moment.year}" if "m" in code else str(moment.year)
    if "d" in code and "y" not in code:
        return f"{moment.day} {month}"
    if moment.time() == datetime.time() or (code and "h" not in code):
        return moment.date().isoformat()
    return moment.isoformat(" ", "seconds" if moment.second else "minutes")
