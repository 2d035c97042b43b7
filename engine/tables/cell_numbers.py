"""Reads a column's cells as numbers. The decimal mark and the unit are settled once, from all the cells."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from citewell.engine.spreadsheets.cells import Cell, digits_format, is_percent
from citewell.engine.tables.types import DURATION, Remark
from citewell.engine.text.folding import fold
from citewell.engine.text.lexicon import look_up
from citewell.engine.text.numbers import read_number
from citewell.engine.text.wording import listed

ASIDE = re.compile(r"(?<=[\w%])(?:\s*\([^()]*\)|\s*\[[^][]*\]|[*†‡]+)$")
"""A note's mark, or a remark in brackets, after a value."""
CODE = re.compile(r"\+?0\d[\d ]*|\d{16,}|\+\d{1,3}(?: ?\d){7,}")
"""Digits that are no amount, such as 007 or a telephone number."""
_DIGITS = re.compile(r"\d(?:[.,]?\d|[ '’]\d{3})*")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WELL_FORMED = re.compile(r"(?:\d+|\d{1,3}(?:[ ,.'’]\d{2,3})*[ ,.'’]\d{3})")
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")
_COUNTED = re.compile(r"(.*\d)\s+([^\W\d_]{1,12}\.?)")
_CLOCK = re.compile(r"(-?)(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?(?: ?(?:([ap])\.?m\.?|h))?", re.IGNORECASE)
_HOURS_AND_MINUTES = re.compile(r"(\d+) ?h(?:rs?)?\.? ?(\d+) ?(?:m|mins?)\.?", re.IGNORECASE)
_SYMBOLS = {"dollar": "USD", "euro": "EUR", "pound": "GBP", "yen": "JPY"}
_LONGEST_CELL = 60


@dataclass(frozen=True)
class Number:
    value: float
    unit: str = ""
    """As the cell writes it."""
    dimension: str = ""
    """What the unit measures. For money, the currency's code."""
    size: float = 1.0
    side: str = ""
    """ "credit" or "debit", where a ledger marks it."""


@dataclass
class Numbers:
    """A column's cells as numbers."""

    values: dict[Cell, float] = field(default_factory=dict)
    unit: str = ""
    format: str = ""
    currencies: dict[Cell, str] = field(default_factory=dict)
    """Each cell's own, where they differ."""
    remarks: list[Remark] = field(default_factory=list)


def is_stored_number(cell: Cell) -> bool:
    return type(cell.value) in (int, float)


@lru_cache(maxsize=1024)
def currency_of(text: str) -> str:
    """The code of the currency that a symbol or a word names, or nothing."""
    word = fold(text).strip(" .")
    if word in listed("tables.currencies"):
        return text.upper().strip(" .")
    return _SYMBOLS.get((look_up(word, "units") or "").partition(" ")[0], "")


def decimal_marks(texts: Iterable[str]) -> Counter[str]:
    """How many of the texts prove each mark to be the decimal one. 1,234 proves nothing."""
    found = (_DIGITS.findall(text) for text in texts if len(text) <= _LONGEST_CELL and ("," in text or "." in text))
    return Counter(mark for each in found if each and (mark := _decimal_mark(each[0])))


def is_number(cell: Cell) -> bool:
    """Under either decimal mark."""
    if not isinstance(text := cell.value, str):
        return is_stored_number(cell) or isinstance(text, datetime.timedelta)
    return bool(_is_duration(text) or _number(text, "."))


def read_numbers(cells: Mapping[Cell, int], mark: str, *, is_guess: bool) -> Numbers | None:
    """`cells` counts each distinct cell. `mark` is the decimal mark for a column whose own cells do not prove one.

    None where the cells are in units that do not convert, such as kilograms and litres.
    """
    timed = sum(count for cell, count in cells.items() if _is_duration(cell.value))
    if 2 * timed > sum(cells.values()):
        return _read_durations(cells)
    texts = [cell.value for cell in cells if isinstance(cell.value, str)]
    proven = decimal_marks(texts)
    mark, is_guess = (proven.most_common(1)[0][0], len(proven) > 1) if proven else (mark, is_guess)
    numbers = {cell: number for cell in cells if (number := _cell_number(cell, mark))}
    column = _in_one_unit(numbers, cells)
    if column is None:
        return None
    column.format = _format(cells, mark)
    _sign_ledger_entries(column, numbers)
    unsure = (text for text in texts if is_guess and (found := _DIGITS.search(text)) and _AMBIGUOUS.fullmatch(found[0]))
    if (example := next(unsure, None)) and (number := _number(example, mark)):
        column.remarks.append(Remark("decimal mark", text=example, read_as=f"{number.value:.15g}"))
    return column


def hours_in(text: str) -> float | None:
    """7:30 and 7h 30m are 7.5. So is 7:30 am, counted from midnight."""
    if spelled := _HOURS_AND_MINUTES.fullmatch(text):
        return int(spelled[1]) + int(spelled[2]) / 60
    if not (clock := _CLOCK.fullmatch(text)):
        return None
    sign, hours, minutes, seconds, fraction, half = clock.groups()
    whole = int(hours) % 12 + 12 * (half.lower() == "p") if half else int(hours)
    last = float(f"{seconds or minutes}{(fraction or '').replace(',', '.')}")
    return (-1 if sign else 1) * (whole + (int(minutes) + last / 60 if seconds else last) / 60)


def _is_duration(value: object) -> bool:
    return isinstance(value, datetime.timedelta) or (isinstance(value, str) and hours_in(value) is not None)


def _read_durations(cells: Iterable[Cell]) -> Numbers:
    """Beside 1:02:03, a time such as 59:30 is in minutes and seconds."""
    hours = {
        cell: found for cell in cells if isinstance(cell.value, str) and (found := hours_in(cell.value)) is not None
    }
    short = [cell for cell in hours if cell.value.count(":") == 1]
    has_seconds = any(cell.value.count(":") == 2 for cell in hours)
    if has_seconds and 24 <= max((hours[cell] for cell in short), default=0) < 60:
        hours |= {cell: hours[cell] / 60 for cell in short}
    hours |= {cell: cell.value.total_seconds() / 3600 for cell in cells if isinstance(cell.value, datetime.timedelta)}
    return Numbers(hours, format=DURATION)


def _decimal_mark(digits: str) -> str:
    marks = [each for each in digits if each in ".,"]
    if not marks or _AMBIGUOUS.fullmatch(digits):
        return ""
    if marks.count(marks[-1]) == 1:
        return marks[-1]
    return {".": ",", ",": "."}[marks[-1]] if _WELL_FORMED.fullmatch(digits) else ""


def _with_point(digits: str, mark: str) -> str:
    """Without grouping, and with a decimal point. Digits that are grouped in no known way stay as they are."""
    whole, found, decimals = digits.partition(_decimal_mark(digits) or mark)
    if not _WELL_FORMED.fullmatch(whole) or (found and not decimals.isdigit()):
        return digits
    return re.sub(r"\D", "", whole) + (f".{decimals}" if found else "")


def _cell_number(cell: Cell, mark: str) -> Number | None:
    if not is_stored_number(cell):
        return _number(cell.value, mark) if isinstance(cell.value, str) and not cell.is_error else None
    scaled = round(cell.value * 100, 12) if is_percent(cell.format) else cell.value
    return Number(scaled, *_unit_of_format(cell.format))


@lru_cache(maxsize=1024)
def _unit_of_format(number_format: str) -> tuple[str, str, float]:
    shown = Cell(1, format=number_format).shown
    if not (number := _number(shown, ".")):
        return "", "", 1.0
    return number.unit, number.dimension, number.size


def _number(text: str, mark: str) -> Number | None:
    if len(text) > _LONGEST_CELL or not (digits := _DIGITS.search(text)):
        return None
    text = f"{text[: digits.start()]}{_with_point(digits[0], mark)}{text[digits.end() :]}".lstrip("'")
    if _PLAIN.fullmatch(text):  # Most cells are, and a sheet may have millions.
        return Number(float(text))
    return _marked_number(text) or _marked_number(ASIDE.sub("", text))


def _marked_number(text: str) -> Number | None:
    """With a ledger's mark, a currency on either side, or any one word for its unit: "12 boxes"."""
    if ledger := _ledger_mark().fullmatch(text):
        number = _marked_number(ledger[1])
        return number and replace(number, side="credit" if ledger[2].lower() in listed("tables.credit") else "debit")
    text = re.sub(r"^(.*\d) ?[-−](\s*\D*)$", r"-\1\2", text) if not re.search(r"-[^\W\d]", text) else text
    text = re.sub(r"(?<=\d)[.,]-+", "", text)
    money = _currency().search(text)
    bare = _currency().sub("", text, count=1).strip() if money else text
    # With a euro sign, "3.4m" is read as millions and not as metres.
    quantity = read_number(re.sub(r"\s*(?=\.?\d)", "€", bare, count=1) if money else bare, "en")
    if quantity and money:
        return Number(quantity.value, money[0], currency_of(money[0]))
    if quantity:
        written = re.search(re.escape(quantity.unit), text, re.IGNORECASE)
        dimension = _SYMBOLS.get(quantity.dimension, quantity.dimension)
        return Number(quantity.value, written[0] if written else quantity.unit, dimension, quantity.size)
    counted = _COUNTED.fullmatch(text)
    if counted and not look_up(fold(counted[2]).strip("."), "months") and (quantity := read_number(counted[1], "en")):
        return Number(quantity.value, counted[2], fold(counted[2])[:3])
    return None


@cache
def _ledger_mark() -> re.Pattern[str]:
    return re.compile(rf"(.*\d\W*?) ?({'|'.join(listed('tables.credit') | listed('tables.debit'))})\.?", re.IGNORECASE)


@cache
def _currency() -> re.Pattern[str]:
    names = sorted({*listed("tables.currencies"), "kč", "us$", *"$€£¥"}, key=lambda name: (-len(name), name))
    return re.compile(rf"(?<![^\W\d])(?:{'|'.join(map(re.escape, names))})(?![^\W\d])", re.IGNORECASE)


def _in_one_unit(numbers: Mapping[Cell, Number], counts: Mapping[Cell, int]) -> Numbers | None:
    units = Counter[tuple[str, float, str]]()
    for cell, number in numbers.items():
        if number.unit:
            units[number.dimension, number.size, number.unit] += counts[cell]
    dimensions = {dimension for dimension, _, _ in units} - {"share"}
    if len(dimensions) > 1:
        if not all(currency_of(unit) for dimension, _, unit in units if dimension != "share"):
            return None
        money = {cell: number for cell, number in numbers.items() if number.dimension != "share"}
        currencies = {cell: number.dimension for cell, number in money.items()}
        return Numbers({cell: number.value for cell, number in money.items()}, currencies=currencies)
    dimension, size, unit = "", 1.0, ""
    for own, count in units.most_common():
        # A statement gives the currency only now and then, but a few percentages among sums are no unit of theirs.
        if not unit and (own[0] != "share" or 2 * count > sum(map(counts.__getitem__, numbers))):
            dimension, size, unit = own
    values = {
        cell: float(f"{number.value * number.size / size:.15g}")
        if number.unit and number.size != size
        else number.value
        for cell, number in numbers.items()
        if number.dimension in (dimension, "")
    }
    return Numbers(values, unit)


def _sign_ledger_entries(column: Numbers, numbers: Mapping[Cell, Number]) -> None:
    """A credit is negative. Where only debits are marked, as on a bank statement, they are."""
    sides = {number.side for number in numbers.values()}
    if len(sides) > 1:
        negative = "credit" if "credit" in sides else "debit"
        entries = [cell for cell in column.values if numbers[cell].side == negative]
        column.values |= {cell: -abs(column.values[cell]) for cell in entries}
        column.remarks += [
            Remark("read as", text=cell.value, read_as=f"{column.values[cell]:.15g}") for cell in entries[:1]
        ]


def _format(cells: Mapping[Cell, int], mark: str) -> str:
    """That of most stored cells. Text has one where all its fractions have as many decimals."""
    stored, written = Counter[str](), set[tuple[bool, int]]()
    for cell, count in cells.items():
        if is_stored_number(cell):
            stored[cell.format] += count
        elif isinstance(cell.value, str) and (digits := _DIGITS.search(cell.value)):
            whole, _, decimals = digits[0].partition(_decimal_mark(digits[0]) or mark)
            written.add((not whole.isdigit(), len(decimals)))
    if stored:
        return digits_format(stored.most_common(1)[0][0])
    grouping, places = "#,##" * any(grouped for grouped, _ in written), {count for _, count in written if count}
    if len(places) == 1 and (count := places.pop()):
        return f"{grouping}0.{'0' * count}"
    return grouping and f"{grouping}0"
