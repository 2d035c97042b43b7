"""Settles what each column holds, and reads its cells as values."""

import datetime
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from citewell.engine.documents.builder import clean
from citewell.engine.library.tables.types import Column, Value
from citewell.engine.spreadsheets.cells import Cell
from citewell.engine.spreadsheets.text import LONGEST_TEXT
from citewell.engine.text.folding import fold
from citewell.engine.text.language import detect_language
from citewell.engine.text.numbers import read_days, read_number
from citewell.engine.text.struck import live
from citewell.engine.text.values import Quantity
from citewell.engine.text.wording import entries, listed

_ENOUGH = 2 / 3
_ASIDE = re.compile(r"(?<=[\w%])(?:\s*\([^()]*\)|\s*\[[^][]*\]|[*†‡]+)$")
_COUNTED = re.compile(r"(.*\d)\s+([^\W\d_]{1,12}\.?)")
_CODE = re.compile(r"\+?0\d[\d ]*|\d{16,}")
_DECIMAL_MARK = re.compile(r"\d([.,])(?:\d\d?|\d{4,})(?![\d.,])")
_NOT_IN_SQL = frozenset(
    [
        "add",
        "all",
        "and",
        "as",
        "between",
        "by",
        "case",
        "check",
        "collate",
        "commit",
        "create",
        "default",
        "delete",
        "distinct",
        "drop",
        "else",
        "end",
        "escape",
        "except",
        "exists",
        "from",
        "full",
        "group",
        "having",
        "in",
        "index",
        "insert",
        "intersect",
        "into",
        "is",
        "join",
        "left",
        "like",
        "limit",
        "not",
        "null",
        "on",
        "or",
        "order",
        "references",
        "right",
        "rowid",
        "select",
        "set",
        "table",
        "then",
        "to",
        "transaction",
        "union",
        "unique",
        "update",
        "using",
        "values",
        "when",
        "where",
        "with",
    ]
)


@dataclass(frozen=True, eq=False)
class Reading:
    """How one column's cells become values."""

    column: Column
    language: str = "en"
    """Whose decimal mark it uses."""
    dimension: str = ""
    size: float = 1.0
    month_first: bool = False

    def read(self, cell: Cell | None) -> tuple[Value, str | None]:
        """The value, and the cell's text where that says more. Text with no value is a cell that was not understood."""
        if cell is None:
            return None, None
        if self.column.kind == "number" and _is_stored_number(cell):
            return (round(cell.value * 100, 12) if "%" in cell.format else cell.value), None
        return _read_text(self, cell, isinstance(cell.value, bool))


def sql_name(text: str, taken: Collection[str], fallback: str, most_words: int = 6) -> str:
    name = "_".join(re.findall(r"[^\W_]+", fold(text).replace("%", " percent "))[:most_words]) or fallback
    name = f"{fallback[0]}_{name}" if name[0].isdigit() else f"{name}_" if name in _NOT_IN_SQL else name
    return next(each for each in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 3))) if each not in taken)


def readings_for(headers: Sequence[str], sample: Sequence[Sequence[Cell | None]], language: str) -> list[Reading]:
    """A column's own cells settle whether 1,234 has decimals; failing that the table's do, and then its language."""
    cells = [[cell for cell in column if cell and not _is_blank(_text(cell))] for column in zip(*sample, strict=True)]
    language = detect_language(" ".join([*headers, *(_text(cell) for each in cells for cell in each[:5])]), language)
    language = _by_decimal_mark([cell for column in cells for cell in column], language)
    readings: list[Reading] = []
    for header, own in zip(headers, cells, strict=True):
        name = sql_name(header, [reading.column.name for reading in readings], "column" if readings else "item")
        plain = Reading(Column(name, header or name), _by_decimal_mark(own, language))
        readings.append((own and (_as_dates(plain, own) or _as_numbers(plain, own))) or plain)
    return readings


def _as_dates(plain: Reading, cells: Sequence[Cell]) -> Reading | None:
    """Where nothing tells 03/04 from 04/03, the column stays text."""
    days = {text: _days(text, plain.language) for text in map(_text, cells)}
    if sum(bool(days[_text(cell)]) for cell in cells) < _ENOUGH * len(cells):
        return None
    telling = [(text, each[0]) for text, each in days.items() if len(each) == 1 and each[0].day > 12]
    orders = {not text.startswith(str(day.day)) for text, day in telling if re.match(r"\d\d?[/-]", text)}
    if len(orders) != 1 and any(len(each) > 1 for each in days.values()):
        return None
    return replace(plain, column=replace(plain.column, kind="date"), month_first=True in orders)


def _as_numbers(plain: Reading, cells: Sequence[Cell]) -> Reading | None:
    texts = [cell.shown if _is_stored_number(cell) else _text(cell) for cell in cells]
    if any(map(_CODE.fullmatch, texts)):
        return None
    languages = ["en" if _is_stored_number(cell) else plain.language for cell in cells]
    numbers = [number for pair in zip(texts, languages, strict=True) if (number := _number(*pair))]
    stored = sum(map(_is_stored_number, cells))
    units = Counter((number.dimension, number.size, number.unit) for number in numbers if number.unit)
    # Euros and dollars in one column cannot be added up.
    if max(len(numbers), stored) < _ENOUGH * len(cells) or len({unit[0] for unit in units} - {"share"}) > 1:
        return None
    dimension, size, unit = "", 1.0, _unit_in(plain.column.header)
    for own, count in units.most_common(1):
        # A statement gives the currency only now and then, but a few percentages among sums are no unit of theirs.
        if own[0] != "share" or 2 * count > len(numbers):
            dimension, size, unit = own
    unit = next((found[0] for text in texts if (found := re.search(re.escape(unit), text, re.IGNORECASE))), unit)
    return replace(plain, column=replace(plain.column, kind="number", unit=unit), dimension=dimension, size=size)


@lru_cache(maxsize=8192)
def _read_text(reading: Reading, cell: Cell, _is_bool: bool) -> tuple[Value, str | None]:
    """The flag keeps TRUE apart from 1 in the cache, since Python holds them equal."""
    text = _text(cell)
    if reading.column.kind == "text":
        return (text[:LONGEST_TEXT] if text.strip("-–— ") else None), None
    if _is_blank(text):
        return None, None
    value: Value = None
    if reading.column.kind == "date" and (days := _days(text, reading.language)):
        value = days[-reading.month_first].isoformat()
    elif reading.column.kind == "number" and (number := _number(text, reading.language)):
        if number.dimension == reading.dimension:
            value = float(f"{number.value * number.size / reading.size:.15g}")
        elif not number.dimension:
            value = number.value
    return value, None if text == value else text[:LONGEST_TEXT]


def _number(text: str, language: str) -> Quantity | None:
    """Past a note's mark or a remark in brackets, and with any one word for its unit: "12 boxes"."""
    if not re.search(r"\d", text):
        return None
    if number := read_number(text, language) or read_number(text := _ASIDE.sub("", text), language):
        return number
    counted = _COUNTED.fullmatch(text)
    if counted and (number := read_number(counted[1], language)):
        return replace(number, dimension=fold(counted[2])[:3], unit=counted[2])
    return None


def _days(text: str, language: str) -> tuple[datetime.date, ...]:
    return read_days(re.sub(r"[ T]\d\d?:\d\d(?::\d\d)?$", "", _ASIDE.sub("", text)), language)


def _unit_in(header: str) -> str:
    """As in "Length (km)" and "Viewers, millions"."""
    ending = re.search(r"(?:[(\[]|, )([^\d(\[,]{1,20}?)[)\]]?$", header)
    return ending[1] if ending and read_number(f"1 {ending[1]}") else ""


def _by_decimal_mark(cells: Sequence[Cell], language: str) -> str:
    texts = (cell.value for cell in cells if isinstance(cell.value, str))
    marks = Counter(found[1] for text in texts if (found := _DECIMAL_MARK.search(text)) and _number(text, language))
    known = entries("language.decimal_mark")
    if not marks or known.get(language) == (mark := marks.most_common(1)[0][0]):
        return language
    return next(code for code, own in known.items() if own == mark)


def _is_stored_number(cell: Cell) -> bool:
    return type(cell.value) in (int, float) and not cell.marked


def _is_blank(text: str) -> bool:
    return not any(map(str.isalnum, text)) or fold(text) in listed("tables.nothing")


def _text(cell: Cell) -> str:
    return live(cell.marked) if cell.marked else clean(cell.text)
