"""Writes a date as its language does."""

import datetime

from citewell.engine.text.wording import entry

_FIRST_REAL_YEAR = 1000
_COMMON_YEAR, _LEAP_YEAR = 402, 404
"""They stand in for the year of a date that has none."""


def without_year(month: int, day: int) -> datetime.date:
    return datetime.date(_LEAP_YEAR if (month, day) == (2, 29) else _COMMON_YEAR, month, day)


def has_year(day: datetime.date) -> bool:
    return day.year >= _FIRST_REAL_YEAR


def written_date(day: datetime.date, language: str) -> str:
    if language != "en":
        return f"{day:%d.%m.%Y}" if has_year(day) else f"{day:%d.%m.}"
    # The calendar module's names follow the computer's language.
    month = entry("language.months", "en").split()[day.month - 1]
    return f"{day.day} {month} {day.year}" if has_year(day) else f"{day.day} {month}"
