"""Writes a date as its language does."""

import datetime

from citewell.engine.text.wording import entry

NO_YEAR = 1904
"""Stands in for the year of a date that has none. It is a leap year, so any day exists in it."""


def written_date(day: datetime.date, language: str) -> str:
    if language != "en":
        return f"{day:%d.%m.}" if day.year <= NO_YEAR + 20 else f"{day:%d.%m.%Y}"
    # The calendar module's names follow the computer's language.
    month = entry("language.months", "en").split()[day.month - 1]
    return f"{day.day} {month}" if day.year <= NO_YEAR + 20 else f"{day.day} {month} {day.year}"
