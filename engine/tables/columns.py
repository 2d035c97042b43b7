"""Settles what each column holds, and reads its cells as values."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from citewell.engine.spreadsheets.cells import Cell
from citewell.engine.spreadsheets.text import LONGEST_TEXT
from citewell.engine.tables import cell_dates, cell_numbers
from citewell.engine.tables.finding import Found
from citewell.engine.tables.names import is_id_header, says, sql_name
from citewell.engine.tables.types import DAY, MOMENT, Column, Remark, Value
from citewell.engine.text.folding import fold
from citewell.engine.text.language import detect_language
from citewell.engine.text.numbers import read_number
from citewell.engine.text.wording import entry, listed, pattern

_ENOUGH = 2 / 3
_FEW, _SAMPLE = 0.05, 1000
_LETTERED = re.compile(r"[A-Z]-?\d|\d[A-Z]")


@dataclass
class Typed:
    """A column with a value for each row, total rows included."""

    column: Column
    values: list[Value]
    texts: list[str | None]
    """A cell's text, where that says more than its value. Text with no value is a cell that was not understood."""
    currencies: list[Value] = field(default_factory=list)
    """Each row's own, where the cells differ in that."""


@dataclass(frozen=True)
class _Conventions:
    """What holds for a column whose own cells prove nothing."""

    decimal_mark: str
    mark_is_guess: bool
    month_first: bool
    order_is_guess: bool


def typed_columns(found: Found, language: str) -> list[Typed]:
    counts = list(map(_counted, found.cells))
    kinds = [_kind(each, header) for each, header in zip(counts, found.headers, strict=True)]
    conventions = _conventions(found, counts, kinds, language)
    typed: list[Typed] = []
    for position, (header, cells) in enumerate(zip(found.headers, found.cells, strict=True)):
        unnamed = "item" if not position and any(found.headers) else f"column_{position + 1}"
        name = sql_name(header if re.search(r"[^\W_]|%", header) else unnamed, [each.column.name for each in typed])
        column = Column(name, header or name.replace("_", " ").capitalize(), hidden=position in found.hidden_columns)
        read = {"date": _as_dates, "number": _as_numbers}.get(kinds[position])
        typed.append((read and read(column, cells, counts[position], conventions)) or _as_text(column, cells))
    return typed


def _counted(cells: Sequence[Cell | None]) -> Counter[Cell]:
    return Counter({cell: count for cell, count in Counter(cells).items() if cell and not _is_blank(cell)})


def _kind(counts: Mapping[Cell, int], header: str) -> str:
    """By a sample from all over the column. A formula that failed, or has no result, says nothing of its kind."""
    known = [cell for cell in counts if cell.value is not None and not cell.is_error]
    sample = known[:: len(known) // _SAMPLE + 1]
    sample = [cell for cell in sample if not pattern("tables.totals").search(fold(str(cell.value)))] or sample
    needed = _ENOUGH * sum(counts[cell] for cell in sample)

    def are_mostly(test: Callable[[Cell], object]) -> bool:
        return sum(counts[cell] for cell in sample if test(cell)) >= needed

    if not known:
        return "number" if counts else "text"
    if are_mostly(cell_dates.is_date):
        return "date"
    return "number" if are_mostly(cell_numbers.is_number) and not _are_codes(known, sample, header) else "text"


def _are_codes(cells: Sequence[Cell], sample: Sequence[Cell], header: str) -> bool:
    """Such as 007, rooms among which is 224B, and the numbers 2.1 and 2.10 of a list."""
    written = (cell.text for cell in cells if isinstance(cell.value, str) or cell.format.startswith("00"))
    if any(map(cell_numbers.CODE.fullmatch, written)):
        return True
    texts = [cell for cell in sample if isinstance(cell.value, str) and re.search(r"\d", cell.value)]
    texts = [cell for cell in texts if not re.fullmatch(r"\d+(?:[.,]0+)?", cell.value)]
    lettered = [cell for cell in texts if _LETTERED.search(cell.value) and not cell_numbers.is_number(cell)]
    is_grouped = any(re.search(r"\d[ ,.]\d{3}", cell.value) for cell in texts)
    return len(lettered) > _FEW * len(sample) or (is_id_header(header) and bool(texts) and not is_grouped)


def _conventions(found: Found, counts: Sequence[Counter[Cell]], kinds: Sequence[str], language: str) -> _Conventions:
    """The table's other columns tell; failing that its delimiter, its currency or its language."""

    def texts(kind: str) -> list[str]:
        cells = (cell for own, each in zip(kinds, counts, strict=True) if own == kind for cell in each)
        return [cell.value for cell in cells if isinstance(cell.value, str)]

    figures = texts("number")
    marks, orders = cell_numbers.decimal_marks(figures), cell_dates.orders(texts("date"))
    words = [cell.value for each in counts for cell in islice(each, 5) if isinstance(cell.value, str)]
    usual = entry("language.decimal_mark", detect_language(" ".join([*found.headers, *words]), language))
    delimited = {";": ",", ",": "."}.get(found.delimiter)
    is_day_first = marks.keys() == {","}  # Whoever writes a decimal comma does so.
    return _Conventions(
        marks.most_common(1)[0][0] if marks else delimited or usual,
        len(marks) > 1 or (not marks and found.sheet is not None and delimited != usual),
        orders.most_common(1)[0][0] if orders else not is_day_first and any("$" in text for text in figures),
        len(orders) != 1 and not is_day_first,
    )


def _as_text(column: Column, cells: Sequence[Cell | None]) -> Typed:
    texts = {cell: text[:LONGEST_TEXT] for cell in set(cells) if cell and (text := cell.text).strip("-–— ")}
    return Typed(column, [texts.get(cell) if cell else None for cell in cells], [None] * len(cells))


def _as_dates(column: Column, cells: Sequence[Cell | None], counts: Counter[Cell], usual: _Conventions) -> Typed:
    values, remarks = cell_dates.read_dates(counts, usual.month_first, is_guess=usual.order_is_guess)
    has_times = any(" " in value for value in values.values())
    column = replace(column, kind="date", format=MOMENT if has_times else DAY, remarks=tuple(remarks))
    return _typed(column, cells, counts, values)


def _as_numbers(
    column: Column, cells: Sequence[Cell | None], counts: Counter[Cell], usual: _Conventions
) -> Typed | None:
    numbers = cell_numbers.read_numbers(counts, usual.decimal_mark, is_guess=usual.mark_is_guess)
    if numbers is None:
        return None
    unit = "" if numbers.currencies else numbers.unit or _unit_in(column.header)
    column = replace(column, kind="number", unit=unit, format=numbers.format, remarks=tuple(numbers.remarks))
    if says(column.header, "date") and (days := cell_dates.from_serials(numbers.values)) and not column.unit:
        first = next(iter(days))
        read = Remark("read as", text=first.text, read_as=days[first])
        typed = _typed(replace(column, kind="date", format=DAY, remarks=(read,)), cells, counts, days)
        return replace(
            typed, texts=[None if value else text for value, text in zip(typed.values, typed.texts, strict=True)]
        )
    typed = _typed(column, cells, counts, numbers.values)
    if numbers.currencies:
        typed.currencies = [(cell and numbers.currencies.get(cell)) or None for cell in cells]
    return typed


def _typed(column: Column, cells: Sequence[Cell | None], counts: Counter[Cell], values: Mapping[Cell, Value]) -> Typed:
    texts = {
        cell: cell.text[:LONGEST_TEXT]
        for cell in counts
        if cell not in values or (isinstance(cell.value, str) and cell.value != values[cell])
    }
    return Typed(column, [cell and values.get(cell) for cell in cells], [cell and texts.get(cell) for cell in cells])


def _unit_in(header: str) -> str:
    """As in "Length (km)", "Viewers, millions" and "Amount EUR"."""
    ending = re.search(r"(?:[(\[]|, )([^\d(\[,]{1,20}?)[)\]]?$", header)
    if ending and (read_number(f"1 {ending[1]}") or cell_numbers.currency_of(ending[1])):
        return ending[1]
    last = re.split("[ _]", header)[-1]
    return (
        last if last != header and not last.islower() and not last.istitle() and cell_numbers.currency_of(last) else ""
    )


def _is_blank(cell: Cell) -> bool:
    if not isinstance(text := cell.value, str):
        return False
    return not cell.is_error and (not any(map(str.isalnum, text)) or fold(text) in listed("tables.nothing"))
