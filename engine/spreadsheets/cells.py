"""A cell, and the book of sheets that it comes from, whatever the file's format."""

import datetime
import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from typing import Any, NamedTuple

from citewell.engine.spreadsheets.package import SheetEntry
from citewell.engine.text.struck import joined, struck

_DECORATION = re.compile(r'"[^"]*"|\\.|[_*].|\[(?![hms]+\])[^]]*\]|general|am/pm')
_DIGITS = re.compile(r"0(?:\.([0#]+))?(?![0#,.]|[^[]*\])")
"""The last digit of a format's whole part, and its decimals."""
_DEEPEST_MERGE = 10_000
_LONGEST_SPAN = 365
"""Days. A larger number shown as a time is a date too."""


class Cell(NamedTuple):
    value: Any = None
    """Text, a number, a bool, a datetime or a timedelta; None for a formula with no saved value."""
    formula: str | None = None
    format: str = ""
    is_error: bool = False
    bold: bool = False
    marked: str = ""
    """Where some of it is struck out: the cell as shown, with the marks of `text.struck`."""

    @property
    def text(self) -> str:
        """The whole value, in words that keep what its format says: 15% for 0.15, 007 for 7, a date for a serial."""
        if (value := self.value) is None or isinstance(value, str):
            return value or ""
        code = _code(self.format)
        if isinstance(value, bool):
            return str(value).upper()
        if isinstance(value, datetime.timedelta):
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
        if isinstance(value, datetime.datetime):
            return _date_text(value, code)
        number = _exact(value, code)
        places = re.search(r"\.(0+)", code)
        if places and number.adjusted() < 15 and -int(number.as_tuple().exponent) > 8 and "e" not in code:
            number = number.quantize(Decimal(10) ** -min(len(places[1]), 10), ROUND_HALF_UP)
        digits = f"{number.normalize():f}"
        return digits.zfill(len(code)) if set(code) == {"0"} else digits + ("%" if "%" in code else "")

    @property
    def shown(self) -> str:
        """With the format's unit, grouping and decimals, unless those would scale a figure or round it to zero.

        A date is given whole, even where the sheet hides its year.
        """
        if isinstance(self.value, datetime.datetime) and not self.marked:
            return _date_text(self.value, "")
        if self.marked or type(self.value) not in (int, float):
            return self.marked or self.text.strip()
        code = _code(self.format)
        digits = re.search(r"[#,]*0*(?:\.([0#]+))?(?<=[0#])", code)
        if not digits or re.search(r"[e/?]|[0#],(?![0#])|[0#][- ][0#]", code):
            return self.text
        exact = _exact(self.value, code)
        rounded = exact.quantize(Decimal(1).scaleb(-len(digits[1] or "")), ROUND_HALF_UP, Context(prec=700))
        text = f"{abs(rounded if rounded or not exact else exact.normalize()):{',' if ',' in digits[0] else ''}f}"
        text = text.zfill(digits[0].count("0")) if "." not in digits[0] else text
        units = re.sub(r"\[\$([^]-]*)[^]]*\]|\[[^]]*\]|[_*].|[\"\\()]", r"\1", self.format.partition(";")[0])
        before, after, *_ = *re.split(r"[#0][#0,.]*", units, maxsplit=1), ""
        return f"{'-' * (self.value < 0)}{before.lstrip(' +')}{text}{after}".strip()

    @property
    def unrounded(self) -> "Cell":
        """The same cell, in a format that shows all its decimals."""
        if type(self.value) is not float or not (digits := _DIGITS.search(self.format)):
            return self
        places = -int(_exact(self.value, _code(self.format)).normalize().as_tuple().exponent)
        if places <= len(digits[1] or ""):
            return self
        return self._replace(format=f"{self.format[: digits.start()]}0.{'0' * places}{self.format[digits.end() :]}")


Rows = dict[int, dict[int, Cell]]
"""The cells that hold something, by row and column, both counted from 1."""
Stream = Iterator[tuple[int, dict[int, Cell]]]
Area = tuple[int, int, int, int]
"""Top, left, bottom and right."""
Runs = list[tuple[str, bool | None]]
"""The stretches of a cell's text. Each is struck out, or is not, or is as the cell's style says."""


@dataclass
class Layout:
    """How a sheet is arranged, apart from what its cells hold."""

    merges: list[Area] = field(default_factory=list)
    hidden_columns: set[int] = field(default_factory=set)
    levels: dict[int, int] = field(default_factory=dict)
    """The outline level of each row that is grouped under another."""
    pivots: list[Area] = field(default_factory=list)
    tables: list[Area] = field(default_factory=list)
    """Those that were formatted as tables, each with its header as its first row."""


class Book(ABC):
    sheets: dict[str, SheetEntry]

    @abstractmethod
    def stream(self, sheet: str) -> Stream:
        """The rows that are not empty, each with its number. Raises InputError."""

    def layout(self, sheet: str) -> Layout:
        """Whole once the sheet has been streamed to its end. All but its merges and levels is known at once."""
        return Layout()

    def merges(self, sheet: str) -> list[Area]:
        return self.layout(sheet).merges

    @abstractmethod
    def sizes(self) -> Iterator[int]:
        """Counts of cells that add up to the whole, found quickly and keeping no cell."""

    def rows(self, sheet: str, limit: int | None = None) -> Rows:
        """The first `limit` rows that are not empty, or all. A cell merged downwards repeats in each of its rows."""
        rows = dict(itertools.islice(self.stream(sheet), limit))
        for top, left, bottom, _ in self.merges(sheet):
            if cell := rows.get(top, {}).get(left):
                for row in filter(rows.__contains__, range(top + 1, min(bottom, top + _DEEPEST_MERGE) + 1)):
                    rows[row][left] = cell
        return rows


def is_percent(number_format: str) -> bool:
    """Whether the format shows a hundred times what is stored. A percent sign in quotes is only a unit."""
    return "%" in _code(number_format)


def digits_format(number_format: str) -> str:
    """Only the grouping and the decimals of a format, such as #,##0.00. Empty where it fixes neither."""
    found = re.search(r"(#,#*)?0(\.0+)?", code := _code(number_format))
    return f"{'#,##' * bool(found[1])}0{found[2] or ''}" if found and not re.search("[e/?]", code) else ""


def typed(number: float, number_format: str, from_1904: bool = False) -> Any:
    """What a stored number stands for under its format."""
    if number_format and 0 <= number < 2_900_000 and re.search("[dmyhs]", code := _code(number_format)):
        span = datetime.timedelta(seconds=round(number * 86_400))
        if re.search("[hs]", code) and not re.search("[dy]", code) and (number < _LONGEST_SPAN or "[" in code):
            return span
        # Excel counts a 29 February 1900 that never was.
        start = (1904, 1, 1) if from_1904 else (1899, 12, 31 if number < 60 else 30)
        return datetime.datetime(*start) + span
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def with_marks(cell: Cell, is_struck: bool, runs: Runs | None) -> Cell:
    stretches = [(text, is_struck if own is None else own) for text, own in runs or [(cell.shown, None)]]
    if not any(is_out for _, is_out in stretches):
        return cell
    return cell._replace(marked=joined("".join(struck(text) if is_out else text for text, is_out in stretches)).strip())


@cache
def _code(number_format: str) -> str:
    """A number format without its literal text, colours and locale."""
    return _DECORATION.sub("", number_format.lower()).split(";")[0]


def _exact(value: float, code: str) -> Decimal:
    """Excel keeps 15 digits; the rest is the noise of binary fractions."""
    return Decimal(value if isinstance(value, int) else f"{value:.15g}") * (100 if "%" in code else 1)


def _date_text(moment: datetime.datetime, code: str) -> str:
    """A whole date is given year first, so that no reader has to guess."""
    if "y" in code and "d" not in code:
        return f"{moment:%B %Y}" if "m" in code else str(moment.year)
    if "d" in code and "y" not in code:
        return f"{moment.day} {moment:%B}"
    if moment.time() == datetime.time() or (code and "h" not in code):
        return moment.date().isoformat()
    return moment.isoformat(" ", "seconds" if moment.second else "minutes")
