"""The value of a cell: read from a text, looked for in a document, and written one way down a column."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from citewell.engine.grid.columns import Column
from citewell.engine.tables.cell_numbers import currency_of, decimal_marks
from citewell.engine.text.date_writing import written_date
from citewell.engine.text.folding import fold
from citewell.engine.text.language import yes_and_no
from citewell.engine.text.limits import in_digits, measures_in
from citewell.engine.text.negation import stated_verdict
from citewell.engine.text.numbers import quantities_in, read_days, read_number
from citewell.engine.text.tokens import read_tokens
from citewell.engine.text.values import Date
from citewell.engine.text.wording import entry

PERIODS = {"minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800, "months": 2629800, "years": 31557600}
"""In seconds, as numbers.toml has them."""
SIGNS = "$€£¥₹"

_FIGURE = re.compile(r"(?<![\d.,])(?:\d{1,3}(?:[ \u00a0\u202f'’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*)")
_BEFORE = re.compile(rf"(?:(?<!\w)([A-Z]{{3}}|[A-Z]{{0,2}}\$)|([{SIGNS}])) ?[-−(]?$")
_AFTER = re.compile(rf"\)? ?([{SIGNS}%]|[^\W\d_]+)(?: ([{SIGNS}]|[^\W\d_]+))?")
_DOLLARS = {"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "HK$": "HKD", "NZ$": "NZD", "₹": "INR"}
_SLASHED = re.compile(r"(?<![\d./-])(\d\d?)[/-](\d\d?)[/-](?:\d\d){1,2}(?![\d/-])")
_OTHER_DATES = (
    (r"(?<![\d./-])(\d{4})([./])(\d\d?)\2(\d\d?)(?!\d)", lambda m: f"{m[1]}-{m[3]:0>2}-{m[4]:0>2}"),
    (r"(?<![\d./-])(\d\d?([./-])\d\d?\2|\d\d?-[^\W\d_]{3,9}-)(\d\d)(?![\d/-]|\.\d)", lambda m: f"{m[1]}{_year(m[3])}"),
    (r"(?i)(?<=\d)(?: ?(?:st|nd|rd|th))?[ _]+day of ", lambda m: " "),
)
_LAST_SHORT_YEAR = 69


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
        amounts = list(amounts_in(text, entry("language.decimal_mark", language), language))
        unit = amounts[0].unit if len(amounts) == 1 else None
        others = [word for word in re.findall(r"[^\W\d_]+", text) if word != unit and not _currency(word)]
        is_scale = len(others) == 1 and _scale(others[0], True, language) > 1
        return amounts[0] if unit is not None and (not others or is_scale or unit == "%") else None
    if column.type == "date":
        days = read_days(_in_usual_form(text), language)
        return Value(days[0]) if len(days) == 1 else None
    if column.type == "duration":
        durations = durations_in(text, language) if len(re.split(r"(?<=\d) ?(?=[^\d.,])| ", text)) == 2 else []
        return durations[0] if len(durations) == 1 else None
    return Value(text)


def amounts_in(text: str, decimal_mark: str, language: str) -> Iterator[Value]:
    """Each figure, with its sign, its scale and the currency or unit beside it. `decimal_mark` settles 1,234."""
    for found in _FIGURE.finditer(text):
        digits = re.sub(r"[^\d.,]", "", found[0])
        mark = next(iter(decimal_marks([digits])), decimal_mark)
        if not re.fullmatch(r"\d+(?:\.\d+)?", plain := re.sub(rf"[^\d{mark}]", "", digits).replace(mark, ".")):
            continue
        before, after = text[max(found.start() - 6, 0) : found.start()], _AFTER.match(text, found.end())
        words = [word for word in after.groups() if word] if after else []
        currency = next((_currency(each[1] or each[2]) for each in [_BEFORE.search(before)] if each), "")
        scale = _scale(words[0], bool(currency), language) if words else 1
        word = "".join(words[scale > 1 :][:1])
        measure = read_number(f"2 {word}", language)
        unit = currency or _currency(word) or (word if measure and measure.dimension else "")
        is_bracketed = re.search(rf"\([{SIGNS}]?$", before) and text[found.end() :].startswith(")") and mark in digits
        is_negative = is_bracketed or re.search(rf"(?<![\w.,])[-−][{SIGNS}]?$|[{SIGNS}] ?[-−]$", before)
        value = float(f"{float(plain) * scale:.15g}")
        yield Value(
            -value if is_negative else value, "%" if measure and measure.dimension == "share" and not currency else unit
        )


def dates_in(text: str, language: str) -> list[tuple[datetime.date, ...]]:
    """The days that each whole date may mean: two for 03/04/2020, with the day first as the first."""
    dates = (token.value for token in read_tokens(_in_usual_form(text), language) if isinstance(token.value, Date))
    return [days for date in dates if (days := tuple(dict.fromkeys(_days(date))))]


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
        # A date or a clause's number has points too, so only figures with two decimals or two kinds of mark count.
        figures = [each for each in _FIGURE.findall(text) if re.fullmatch(r"[^.,]+[.,]\d\d|.*(?:\..*,|,.*\.).*", each)]
        marks = decimal_marks(figures) + Counter([entry("language.decimal_mark", language)])
        orders = {int(one) > 12 for one, other in _SLASHED.findall(text) if (int(one) > 12) != (int(other) > 12)}
        currencies = {_currency(word) for word in re.findall(rf"\b[A-Z]{{3}}\b|[A-Z]{{0,2}}\$|[{SIGNS}]", text)} - {""}
        if len(dollars := currencies.intersection(_DOLLARS.values()) - {"USD", "INR"}) == 1 and "USD" not in text:
            currencies = currencies - {"USD"} | dollars  # Its plain $ is that country's.
        day_comes_first = orders.pop() if len(orders) == 1 else None if language == "en" else True
        return cls(marks.most_common(1)[0][0], day_comes_first, currencies.pop() if len(currencies) == 1 else "")

    def with_currency(self, amount: Value, is_money: bool) -> Value:
        is_ours = (is_money and not amount.unit) or (amount.unit == "USD" and self.currency in _DOLLARS.values())
        return replace(amount, unit=self.currency) if is_ours else amount


def has_number(text: str, number: float, language: str) -> bool:
    """In words too."""
    return any(each.value == number and not each.is_loose for each in quantities_in(text, language))


def _currency(word: str) -> str:
    """A code counts only in capitals, since "try" and "pen" are codes too."""
    code = _DOLLARS.get(word) or currency_of(word)
    return code if word.isupper() or code != word.upper() or code in ("EUR", "USD", "GBP") else ""


def _scale(word: str, is_money: bool, language: str) -> float:
    """An m is a million only after money."""
    number = read_number(f"{'$' * is_money}2 {word}", language)
    return number.scale if number else 1


def _in_usual_form(text: str) -> str:
    """With each date in a form that `read_tokens` knows."""
    for written, rewritten in _OTHER_DATES:
        text = re.sub(written, rewritten, text)
    return text


def _year(short: str) -> str:
    return f"{20 if int(short) <= _LAST_SHORT_YEAR else 19}{short}"


def _days(date: Date) -> Iterator[datetime.date]:
    for year, month, day in date.readings:
        with suppress(ValueError):
            yield datetime.date(year or 0, month or 0, day or 0)
