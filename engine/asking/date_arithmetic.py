"""Adds a period to a date, and counts the days between two. What has no clear result raises ValueError.

A date with no year is taken to lie in one whose February has 28 days.
"""

import datetime

import numpy as np
from dateutil.relativedelta import relativedelta

from citewell.engine.text.date_writing import has_year

PERIODS = ("days", "working days", "weeks", "months", "years")
_WORKING_WEEK = 5
_YEAR = 365


def shifted(day: datetime.date, count: float, period: str) -> datetime.date:
    """Backwards for a negative count. Working days are Monday to Friday, with no holidays."""
    if period == "years":
        count, period = 12 * count, "months"
    elif period == "working days" and not has_year(day):  # Its weekday is unknown, so only whole weeks can be counted.
        count, period = count / _WORKING_WEEK, "weeks"
    if count != (whole := round(count)):  # Half a month has no fixed length.
        raise ValueError(count)
    if period == "working days":
        return datetime.date.fromisoformat(str(np.busday_offset(day, whole, "backward" if whole > 0 else "forward")))
    result = day + relativedelta(**{period: whole})
    if not has_year(day) and abs((result - day).days) >= _YEAR:  # Its year would matter, but cannot be named.
        raise ValueError(result)
    return result


def days_between(start: datetime.date, end: datetime.date) -> int:
    """A date with no year takes the other's, or lies just across the New Year from it."""
    if has_year(start) and has_year(end):
        return abs((end - start).days)
    crosses = (end.month, end.day) < (start.month, start.day)
    # The start's year. A real year is later than any that stands in for a missing one.
    year = end.year - crosses if end.year > start.year else start.year
    days = (end.replace(year=year + crosses) - start.replace(year=year)).days
    if crosses and days > _YEAR / 2:  # They may as well have been named in the wrong order.
        raise ValueError(days)
    return days
