"""The value of a cell: read from a text, looked for in a document, and written one way down a column."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from citewell.engine.evidence.amounts import DOLLARS, SIGNS, amounts_in, currency_code, decimal_mark_in, scale_of
from citewell.engine.grid.columns import Column
from citewell.engine.tables.cell_numbers import currency_of
from citewell.engine.text.date_writing import written_date
from citewell.engine.text.dates import whole_year
from citewell.engine.text.folding import fold
from citewell.engine.text.language import yes_and_no
from citewell.engine.text.limits import in_digits, measures_in
from citewell.engine.text.negation import stated_verdict
from citewell.engine.text.numbers import quantities_in, read_days
from citewell.engine.text.tokens import read_tokens
from citewell.engine.text.values import Date
from citewell.engine.text.wording import entry

PERIODS = {"minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800, "months": 2629800, "years": 31557600}
"""In seconds, as numbers.toml has them."""

_SLASHED = re.compile(r"(?<![\d./-])(\d\d?)[/-](\d\d?)[/-](?:\d\d){1,2}(?![\d/-])")
_SHORT_YEAR = re.compile(r"(?<![\d./-])(\d\d?([./-])\d\d?\2|\d\d?-[^\W\d_]{3,9}-)(\d\d)(?![\d/-]|\.\d)")


@dataclass(frozen=True)
class Value:
    """What Excel gets. `unit` is a currency's code, a period such as "days", or another unit as it was written."""

    content: str | float | bool | datetime.date
    unit: str = ""

    def written(self, language: str) -> str:
        if isinstance(self.content, bool):
            return yes_and_no(language)[not self.content]
        if isinstance(self.content, datetime.date):
            return written_date(self.content, language)
        if isinstance(self.content, str):
            return self.content
        digits = f"{self.content:,.6f}".rstrip("0").rstrip(".")
        if self.is_money and round(self.content, 2) == self.content:
            digits = f"{self.content:,.2f}"
        if (mark := entry("language.decimal_mark", language)) != ".":
            digits = digits.replace(",", "\u00a0").replace(".", mark)
        unit = entry(f"columns.periods.{self.unit}", language)[self.content != 1] if self.unit in PERIODS else self.unit
        return f"{digits}{unit}" if unit == "%" else f"{digits} {unit}".strip()

    @property
    def rank(self) -> tuple[bool, float, str]:
        """For sorting a column. Text comes after its figures and dates."""
        if isinstance(self.content, str):
            return True, 0, fold(self.content)
        size = self.content.toordinal() if isinstance(self.content, datetime.date) else self.content
        return False, size * PERIODS.get(self.unit, 1), ""

    @property
    def is_money(self) -> bool:
        return bool(currency_of(self.unit))


def read_value(text: str, column: Column, language: str) -> Value | None:
    """None where the text is more than a value of the column's type, or may be either of two."""
    if column.type == "yes/no":
        return None if (verdict := stated_verdict(text)) is None else Value(verdict)
    if column.type == "choice":
        return next((Value(each) for each in column.choices if fold(each) == fold(text.strip(" ."))), None)
    if column.type == "amount":
        amounts = list(values_in(text, entry("language.decimal_mark", language), language))
        unit = amounts[0].unit if len(amounts) == 1 else None
        others = [word for word in re.findall(r"[^\W\d_]+", text) if word != unit and not currency_code(word)]
        is_scale = len(others) == 1 and scale_of(others[0], True, language) > 1
        return amounts[0] if unit is not None and (not others or is_scale or unit == "%") else None
    if column.type == "date":
        days = read_days(_with_centuries(text), language)
        return Value(days[0]) if len(days) == 1 else None
    if column.type == "duration":
        durations = durations_in(text, language) if len(re.split(r"(?<=\d) ?(?=[^\d.,])| ", text)) == 2 else []
        return durations[0] if len(durations) == 1 else None
    return Value(text)


def values_in(text: str, decimal_mark: str, language: str) -> Iterator[Value]:
    return (Value(each.value, each.unit) for each in amounts_in(text, decimal_mark, language))


def dates_in(text: str, language: str) -> list[tuple[datetime.date, ...]]:
    """The days that each whole date may mean: two for 03/04/2020, with the day first as the first."""
    dates = (token.value for token in read_tokens(_with_centuries(text), language) if isinstance(token.value, Date))
    return [days for date in dates if (days := date.days)]


def durations_in(text: str, language: str) -> list[Value]:
    """A word may stand between the number and the period, as in "30 calendar days"."""
    text = in_digits(text)
    qualified = [f"{number} {period}" for number, period in re.findall(r"(\w+)[ -][^\W\d]+[ -](?=([^\W\d]+))", text)]
    measures = measures_in(" ; ".join([text, *qualified]), language)
    found = (
        Value(each.value, name)
        for each in measures
        for name, seconds in PERIODS.items()
        if each.dimension == "time" and each.size == seconds
    )
    return list(dict.fromkeys(found))


@dataclass(frozen=True)
class Habits:
    """How a document writes its figures, as far as those that can be read only one way show it."""

    decimal_mark: str
    day_comes_first: bool | None
    currency: str
    """The only one that it names."""

    @classmethod
    def of(cls, text: str, language: str) -> "Habits":
        orders = {int(one) > 12 for one, other in _SLASHED.findall(text) if (int(one) > 12) != (int(other) > 12)}
        named = re.findall(rf"\b[A-Z]{{3}}\b|[A-Z]{{0,2}}\$|[{SIGNS}]", text)
        currencies = set(filter(None, map(currency_code, named)))
        if len(dollars := currencies.intersection(DOLLARS.values()) - {"USD"}) == 1 and "USD" not in text:
            currencies = currencies - {"USD"} | dollars  # Its plain $ is that country's.
        day_comes_first = orders.pop() if len(orders) == 1 else None if language == "en" else True
        return cls(decimal_mark_in(text, language), day_comes_first, currencies.pop() if len(currencies) == 1 else "")

    def with_currency(self, amount: Value, is_money: bool) -> Value:
        is_ours = (is_money and not amount.unit) or (amount.unit == "USD" and self.currency in DOLLARS.values())
        return replace(amount, unit=self.currency) if is_ours else amount


def has_number(text: str, number: float, language: str) -> bool:
    """In words too."""
    return any(each.value == number and not each.is_loose for each in quantities_in(text, language))


def _with_centuries(text: str) -> str:
    """Writes 01.02.21 as 01.02.2021. It is not for any text, where such figures are more often a clause's number."""
    return _SHORT_YEAR.sub(lambda found: f"{found[1]}{whole_year(found[3])}", text)
