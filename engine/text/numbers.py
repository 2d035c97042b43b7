"""The numbers and dates of a text or a cell, however they are written."""

import dataclasses
import datetime
import re

from citewell.engine.text.language import detect_language
from citewell.engine.text.tokens import Token, read_tokens
from citewell.engine.text.values import Date, Quantity

_YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?!\d)")
_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:[ \u00a0]\d{3})+)(?:[.,](?:\d\d?|\d{4,}))?")
_LONGEST_CELL = 60


def quantities_in(text: str, language: str | None = None) -> list[Quantity]:
    """Without dates and times of day. Those marked `is_loose`, such as "one" or "first", may be no numbers."""
    values = (token.value for token in read_tokens(text, language or detect_language(text)))
    return [value for value in values if isinstance(value, Quantity) and value.dimension != "clock"]


def numbers_in(text: str, language: str | None = None) -> list[float]:
    """Each with its sign and scale: "2,5 miljoni" is 2500000, and "25%" is 25."""
    return [quantity.value for quantity in quantities_in(text, language) if not quantity.is_loose]


def years_in(text: str) -> list[int]:
    return [int(year) for year in _YEAR.findall(text)]


def read_number(cell: str, language: str | None = None) -> Quantity | None:
    """A cell that is one number, with its unit. With no language, "1,234" and "1.234" are ambiguous."""
    text = cell.strip()
    if _PLAIN.fullmatch(text):  # Most cells are, and a sheet may have millions.
        digits = "".join(text.split()).replace(",", ".")
        slack = 0.5 / 10 ** len(digits.partition(".")[2].rstrip("0"))
        return Quantity((float(digits),), slack, is_year=len(text) == 4 and "1000" <= text <= "2100" and text.isdigit())
    in_brackets = text.startswith("(") and text.endswith(")")  # As accountants write a loss.
    token = _only_token(text[1:-1] if in_brackets else text, language)
    if token is None or not isinstance(number := token.value, Quantity) or number.dimension == "clock":
        return None
    if not any(map(str.isdigit, text)) and (number.is_loose or text.isupper()):
        return None
    if in_brackets or "(" in token.text:
        return dataclasses.replace(number, readings=tuple(-abs(each) for each in number.readings), is_year=False)
    return number


def read_days(cell: str, language: str | None = None) -> tuple[datetime.date, ...]:
    """The days that a cell may mean: two for 03/04/2020, with the day first as the first."""
    token = _only_token(cell, language)
    return token.value.days if token and isinstance(token.value, Date) else ()


def read_day(cell: str, language: str | None = None) -> datetime.date | None:
    """None where the cell is no whole date, or may be either of two."""
    days = read_days(cell, language)
    return days[0] if len(days) == 1 else None


def _only_token(cell: str, language: str | None) -> Token | None:
    if len(cell) > _LONGEST_CELL or re.match(r"\s*[<>≤≥#]", cell):
        return None
    tokens = read_tokens(cell, language or "")
    return tokens[0] if len(tokens) == 1 else None
