"""Quarters, half-years and the change between two periods, which small models do not get right on a column of dates."""

import re
from dataclasses import dataclass

from sqlglot import exp

from citewell.engine.library.tables.intent import Intent
from citewell.engine.library.tables.reshaping import (
    columns_in,
    conditions_of,
    date_part,
    in_percent,
    keep_only,
    only_over,
    sole_aggregate,
)
from citewell.engine.text.folding import fold
from citewell.engine.text.language import words
from citewell.engine.text.lexicon import look_up
from citewell.engine.text.numbers import years_in
from citewell.engine.text.wording import pattern
from citewell.resources.messages import tr

_MONTHS = {"Q1": (1, 3), "Q2": (4, 6), "Q3": (7, 9), "Q4": (10, 12), "H1": (1, 6), "H2": (7, 12)}


@dataclass(frozen=True, order=True)
class Period:
    year: int
    """0 for any."""
    part: str
    """Empty for the whole year."""

    def holds(self, date: exp.Expr) -> exp.Expr:
        in_year = date_part("year", date).eq(self.year) if self.year else None
        return exp.and_(in_year, date_part("month", date).between(*_MONTHS[self.part]) if self.part else None)


def parts_of_year(question: str, language: str) -> list[str]:
    """In the question's order."""
    found = {part: _wording(part, language).search(fold(question)) for part in _MONTHS}
    starts = {part: match.start() for part, match in found.items() if match}
    return sorted(starts, key=starts.__getitem__)


def without_parts_of_year(question: str, language: str) -> str:
    for part in parts_of_year(question, language):
        question = _wording(part, language).sub("", fold(question))
    return question


def names_a_month(text: str) -> bool:
    return any(look_up(word, "months") for word in words(text))


def _wording(part: str, language: str) -> re.Pattern[str]:
    return pattern(f"tables.parts_of_year.{part}", language)


def fit_periods(select: exp.Select, intent: Intent) -> list[str]:
    """Puts the question's periods in place of the query's conditions on the date. Gives notes on how they were read."""
    periods, date = _periods(intent), _date_column(select, intent)
    if not periods or not date or _names_another_period(intent):
        return []
    others = [each for each in conditions_of(select) if columns_in(each) != {date.name}]
    picks_years = any(years_in(each.sql()) for each in others)
    if len(periods) == 2 and intent.says("change") and not picks_years and (amount := sole_aggregate(select)):
        earlier, later = (only_over(amount, period.holds(date)) for period in sorted(periods))
        change = later - earlier
        select.set("expressions", [in_percent(change, earlier) if intent.says("percent") else change])
    elif len(periods) > 1 or not periods[0].part:
        return []
    keep_only(select, [*others, exp.or_(*(period.holds(date) for period in periods))])
    return [
        tr("{name} was read as the months {first} to {last}.", name=part, first=_MONTHS[part][0], last=_MONTHS[part][1])
        for part in dict.fromkeys(period.part for period in periods if period.part)
    ]


def _names_another_period(intent: Intent) -> bool:
    return intent.says("other_period") or names_a_month(intent.question)


def _periods(intent: Intent) -> list[Period]:
    """A year or a part that is named once holds for each of the others."""
    years = list(dict.fromkeys(years_in(intent.question))) or [0]
    parts = parts_of_year(intent.question, intent.language) or [""]
    if len(years) == len(parts):
        return [Period(year, part) for year, part in zip(years, parts, strict=True) if year or part]
    return [Period(year, part) for year in years for part in parts]


def _date_column(select: exp.Select, intent: Intent) -> exp.Column | None:
    """The one that the query uses, or the only one. None where the table has its own quarters."""
    if any(pattern("tables.period_headers").search(fold(column.header)) for column in intent.table.columns):
        return None
    dates = [column.name for column in intent.table.columns if column.kind == "date"]
    used = [name for name in dates if name in columns_in(select)] or dates
    return exp.column(used[0]) if len(used) == 1 else None
