"""Finds a number, with its sign, scale and unit, at a place in a text's pieces."""

import dataclasses
import re
from collections.abc import Sequence

from citewell.engine.text.lexicon import is_in, look_up, side_of
from citewell.engine.text.values import Quantity
from citewell.engine.text.wording import entries

_DIGITS = re.compile(r"\.?[0-9][0-9., ']{0,30}")
_SCIENTIFIC = re.compile(r"[0-9]{1,20}(?:\.[0-9]+)?e[-+]?[0-9]{1,2}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
_ROMAN = re.compile(r"(?=[XVI])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})|L[XVI]+")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50}
_CURRENCIES = frozenset(("$", "€", "£", "¥", "usd", "eur", "gbp"))


def read_quantity(
    pieces: Sequence[str], written: Sequence[str], glued: Sequence[bool], start: int, language: str
) -> tuple[Quantity, int] | None:
    """The quantity that starts there, and the index after it. `glued` marks pieces with no space before them."""
    index, currency, negative, bracketed = start, "", False, False
    while index < len(pieces) - 1:
        piece, follows_word = pieces[index], glued[index] and pieces[index - 1][-1:] not in "($€£¥:=~"
        if piece in _CURRENCIES and not currency:
            currency = piece
        elif piece == "-" and glued[index + 1] and not follows_word and not negative:
            negative = True
        elif piece == "(" and currency and not bracketed:
            bracketed = True
        else:
            break
        index += 1
    read = _in_digits(pieces, index, language) or _in_words(pieces, index, language) or _in_roman(written, index)
    if not read:
        return None
    quantity, end = read
    if _at(pieces, end) == ")" and (bracketed or (_at(pieces, start - 1) == "(" and _at(pieces, end + 1) == "%")):
        bracketed, end = True, end + 1
    if (
        end < len(pieces)
        and glued[end]
        and any(is_in(pieces[end], f"numbers.{kind}_endings", None) for kind in ("ordinal", "plural"))
    ):
        end += 1
    else:
        quantity, end = _with_scale_and_unit(quantity, pieces, end, currency, language)
    earlier = pieces[max(0, start - 4) : start]
    is_approximate = any(is_in(word, "numbers.approximations", language) for word in earlier[-2:])
    digits = pieces[index]
    is_footnote = glued[index] and index == start and len(digits) == 1 and len(pieces[index - 1]) > 2
    return dataclasses.replace(
        quantity,
        readings=tuple(-value if negative else value for value in quantity.readings),
        slack=_trailing_zero_slack(quantity) if is_approximate else quantity.slack,
        is_year=quantity.is_year and not (quantity.dimension or negative or quantity.scale > 1),
        is_loose=(quantity.is_loose or is_footnote) and not quantity.dimension,
        is_approximate=is_approximate,
        sign_is_loose=bracketed or any(side_of(word) in (("change", 1), ("sign", 1)) for word in earlier),
    ), end


def _at(pieces: Sequence[str], index: int) -> str:
    return pieces[index] if 0 <= index < len(pieces) else ""


def _in_digits(pieces: Sequence[str], index: int, language: str) -> tuple[Quantity, int] | None:
    text, decimal_mark = pieces[index], entries("language.decimal_mark").get(language)
    if _SCIENTIFIC.fullmatch(text):
        return Quantity((float(text),)), index + 1
    if not _DIGITS.fullmatch(text):
        return None
    below = _at(pieces, index + 2)
    if _at(pieces, index + 1) == "/" and re.fullmatch(r"[0-9]{1,2}/[1-9][0-9]?", f"{text}/{below}"):  # noqa: SIM102
        if int(text) < int(below) and _at(pieces, index + 3) != "/":
            return Quantity((int(text) / int(below),)), index + 3
    text = text.replace(" ", "").replace("'", "")
    whole, mark, decimals = text.rpartition(max(",.", key=text.rfind))
    is_grouped = bool(_GROUPED.fullmatch(text))
    if not mark or (is_grouped and (text.count(mark) > 1 or (mark, decimal_mark) == (",", "."))):
        value = float(re.sub("[.,]", "", text))
        if re.fullmatch(r"(?:1[5-9]|20)\d\d[1-9]", pieces[index]) and _at(pieces, index + 1) in (".", ","):
            # Perhaps a year with a footnote's mark.
            return Quantity((value, value // 10), 0.5), index + 1
        return Quantity((value,), 0.5, is_year=len(pieces[index]) == 4 and 1000 <= value <= 2100), index + 1
    if mark in whole:
        return None
    value = float(f"{re.sub('[.,]', '', whole)}.{decimals}")
    readings = (value, float(round(value * 1000))) if is_grouped and decimal_mark != "." else (value,)
    readings = readings if mark == (decimal_mark or ".") else readings[::-1]
    return Quantity(readings, 0.5 / 10 ** len(decimals.rstrip("0"))), index + 1


def _in_words(pieces: Sequence[str], start: int, language: str) -> tuple[Quantity, int] | None:
    """Such as "two hundred and five", "divdesmit viens" or "two thirds"."""
    total, group, room, index, end = 0.0, 0.0, float("inf"), start, start
    after_article = is_in(_at(pieces, start - 1), "numbers.articles", None)
    while index < len(pieces):
        word = pieces[index]
        spelled, scale, denominator = (
            look_up(word, table, language) for table in ("numbers", "scales", "denominators")
        )
        value = float(spelled) if spelled else None
        if denominator and (0 < group < int(denominator) or (end == start and after_article)):
            return Quantity(((group or 1) / int(denominator),), is_loose=not group), index + 1
        if value is not None and value < room:
            group += value
            room = 100 if value >= 100 else 10 if value >= 20 else 0
        elif scale and float(scale) <= 100 and not is_in(word, "numbers.vague_scales", None):
            group, room = (group or 1) * float(scale), 100
        elif scale and (group or after_article or is_in(word, "numbers.whole_scales", None)):
            total, group, room = total + (group or 1) * float(scale), 0, float(scale)
        elif index == end > start and room and (word == "-" or (is_in(word, "numbers.joiners", None) and room >= 100)):
            index += 1
            continue
        else:
            break
        index = end = index + 1
    if end == start:
        return None
    is_loose = end == start + 1 and is_in(pieces[start], "numbers.loose", language)
    return Quantity((total + group,), 0.5 if (total + group).is_integer() else 0, is_loose=is_loose), end


def _in_roman(written: Sequence[str], index: int) -> tuple[Quantity, int] | None:
    text = written[index]
    follows_name = _at(written, index - 1).istitle() and len(written[index - 1]) > 2
    if not _ROMAN.fullmatch(text) or (len(text) == 1 and not follows_name):
        return None
    values = [_ROMAN_VALUES[letter] for letter in text]
    total = sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
    return Quantity((float(total),)), index + 1


def _with_scale_and_unit(
    quantity: Quantity, pieces: Sequence[str], end: int, currency: str, language: str
) -> tuple[Quantity, int]:
    word = _at(pieces, end)
    is_money = currency or _at(pieces, end + 1) in _CURRENCIES or word == "k"
    scale = float(look_up(word, "scales", language) or (is_money and look_up(word, "money_scales")) or 1)
    if scale > 1:
        end += 1 + (_at(pieces, end + 1) == "." and is_in(word, "numbers.shortened_scales", None))
    after = end + (_at(pieces, end) == "-" or is_in(_at(pieces, end), "numbers.before_currency", None))
    written = _at(pieces, after)
    unit = look_up(written, "units", language)
    names_year = quantity.is_year and is_in(written, "numbers.after_year", None)
    if unit and not names_year and (not currency or unit == look_up(currency, "units")):
        end = after + 1
    else:
        written, unit = currency, look_up(currency, "units")
    dimension, size = unit.split() if unit else ("", "1")
    return dataclasses.replace(quantity, scale=scale, dimension=dimension, size=float(size), unit=written), end


def _trailing_zero_slack(quantity: Quantity) -> float:
    """In "about 76,000" the zeros are no digits."""
    digits = f"{quantity.readings[0]:.0f}"
    zeros = min(len(digits) - len(digits.rstrip("0")), len(digits) - 2)
    return 0.5 * 10**zeros if zeros > 0 and quantity.slack == 0.5 else quantity.slack
