"""Reads a column's cells as dates. The order of day and month is settled once, from all the cells."""

import datetime
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

from citewell.engine.spreadsheets.cells import Cell, typed
from citewell.engine.tables.cell_numbers import ASIDE, hours_in
from citewell.engine.tables.types import DAY, Remark
from citewell.engine.text.dates import whole_year
from citewell.engine.text.folding import fold
from citewell.engine.text.lexicon import look_up
from citewell.engine.text.numbers import read_days

_TIME = re.compile(r"(?i)(?:,? |T)(\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[ap]\.?m\.?)?) ?(?:Z|UTC|GMT|[-+]\d\d:?\d\d)?$")
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)\.?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
_SHORT_YEAR = re.compile(r"(\d\d?[- ][^\W\d]{3,9}[- ])(\d\d)")
_MONTH = re.compile(r"([^\W\d]{3,10})\.?[- ](\d{4})")
_WEEKDAY = re.compile(r"^[^\W\d]+\.?, ")
_LONGEST_CELL = 60
_SERIALS = 10_000, 80_000


def is_date(cell: Cell) -> bool:
    return isinstance(cell.value, datetime.datetime) or (isinstance(cell.value, str) and bool(readings(cell.value)))


@lru_cache(maxsize=50_000)
def readings(text: str) -> tuple[datetime.datetime, ...]:
    """What a cell may mean: two days for 03/04/2020, with the day first as the first."""
    if len(text) > _LONGEST_CELL or not re.search(r"\d\d", text := ASIDE.sub("", text)):
        return ()
    time = _TIME.search(text)
    span = datetime.timedelta(seconds=round(3600 * (hours_in(time[1]) or 0)) % 86_400 if time else 0)
    days = dict.fromkeys(_days(text[: time.start()] if time else text))
    return tuple(datetime.datetime.combine(day, datetime.time()) + span for day in days)


def month_in(text: str) -> str:
    """2024-03 for "March 2024", or nothing."""
    found = _MONTH.fullmatch(text)
    month = found and look_up(fold(found[1]), "months")
    return f"{found[2]}-{int(month):02}" if found and month else ""


def orders(texts: Iterable[str]) -> Counter[bool]:
    """How many of the texts prove that the month comes first (True), or that the day does (False)."""
    found = (_YEAR_LAST.match(text) for text in texts)
    pairs = ((int(each[1]), int(each[3])) for each in found if each)
    return Counter(second > 12 for first, second in pairs if (first > 12) != (second > 12))


def read_dates(cells: Collection[Cell], month_first: bool, *, is_guess: bool) -> tuple[dict[Cell, str], list[Remark]]:
    """`cells` are distinct, in the table's order. `month_first` holds where they prove no order themselves."""
    texts = {cell: found for cell in cells if isinstance(cell.value, str) and (found := readings(cell.value))}
    unsure = [cell for cell, found in texts.items() if len(found) > 1]
    if proven := orders(cell.value for cell in texts):
        month_first, is_guess = proven.most_common(1)[0][0], len(proven) > 1
    elif unsure and all("." in cell.value[:3] for cell in unsure):
        month_first = is_guess = False
    elif is_guess:
        sorted_by = [order for order in (False, True) if _is_sorted([found[-order] for found in texts.values()])]
        month_first = sorted_by[0] if len(sorted_by) == 1 else month_first
    moments = {cell: found[-month_first] for cell, found in texts.items()}
    moments |= {cell: cell.value for cell in cells if isinstance(cell.value, datetime.datetime)}
    values = {cell: as_stored(moment) for cell, moment in moments.items()}
    return values, [Remark("date order", text=cell.value, read_as=values[cell]) for cell in unsure[:1] if is_guess]


def from_serials(numbers: Mapping[Cell, float]) -> dict[Cell, str]:
    """Dates that lost their format, if all the numbers are such: Excel's count of days, or digits as in 20240315."""
    if all(_SERIALS[0] < number < _SERIALS[1] for number in numbers.values()):
        return {cell: as_stored(typed(int(number), DAY)) for cell, number in numbers.items()}
    days = {
        cell: readings(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", f"{number:.15g}"))
        for cell, number in numbers.items()
    }
    return {cell: as_stored(found[0]) for cell, found in days.items()} if all(days.values()) else {}


def as_stored(moment: datetime.datetime) -> str:
    return moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")


def _is_sorted(moments: list[datetime.datetime]) -> bool:
    return moments in (sorted(moments), sorted(moments, reverse=True))


def _days(text: str) -> list[datetime.date]:
    if found := _YEAR_FIRST.fullmatch(text):
        return _real_days([(int(found[1]), int(found[3]), int(found[4]))])
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), whole_year(found[4])
        is_version = len(found[4]) == 2 and found[2] != "/" and len(text.rstrip(".")) < len("01.01.24")
        return [] if is_version else _real_days([(year, second, first), (year, first, second)])
    if month := month_in(text):
        return _real_days([(int(month[:4]), int(month[5:]), 1)])
    if found := _SHORT_YEAR.fullmatch(text):
        text = f"{found[1]}{whole_year(found[2])}"
    return (
        list(read_days(_WEEKDAY.sub("", text))) if re.search(r"\d{4}", text) and re.search(r"[^\W\d]{3}", text) else []
    )


def _real_days(candidates: Iterable[tuple[int, int, int]]) -> list[datetime.date]:
    days = []
    for candidate in candidates:
        with suppress(ValueError):
            days.append(datetime.date(*candidate))
    return days
