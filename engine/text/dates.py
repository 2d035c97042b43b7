"""Finds a date or a time of day at a place in a text's pieces."""

import re
from collections.abc import Sequence

from citewell.engine.text.lexicon import is_in, look_up
from citewell.engine.text.values import Date, Quantity

YEAR_FIRST = r"(?P<year>(?:19|20)\d\d)(?P<mark>[./])(?P<month>1[0-2]|0?[1-9])(?P=mark)(?P<day>3[01]|[12]\d|0?[1-9])"
_YEAR_FIRST = re.compile(YEAR_FIRST)
_ISO = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d).*")
_NUMERIC = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4})")
# Over a letter for each piece: Year, Month, Day, Ordinal ending, oF, punctuation, and the words that follow a year (G)
# and a day (W), as in "2020. gada" and "3rd day of May".
_SHAPES = re.compile(r"Y\.?G\.?(?:D\.?)?M|D[O.]?(?:W?F)?-?M(?:[-.,]{0,2}Y)?|M\.?(?:DO?(?:,?Y)?|[,F]?Y)")
_LETTERS = {"O": "ordinal_endings", "F": "before_month", "G": "after_year", "W": "after_day"}
_LONGEST = 8
_LAST_SHORT_YEAR = 49
"""A year of two digits is in this century up to here, and else in the last."""
_TIME = re.compile(r"(\d{1,2})(?=:|.*m$)(?:[:.](\d\d))?(?::00)?\s?(?:([ap])\.?m)?")


def read_date(pieces: Sequence[str], start: int) -> tuple[Date, int] | None:
    """The date that starts there, and the index after it."""
    if found := _ISO.fullmatch(pieces[start]) or _YEAR_FIRST.fullmatch(pieces[start]):
        return Date(((int(found["year"]), int(found["month"]), int(found["day"])),)), start + 1
    if numeric := _NUMERIC.fullmatch(pieces[start]):
        first, second, year = int(numeric[1]), int(numeric[3]), int(numeric[4])
        orders = [(second, first)] if numeric[2] == "." else [(second, first), (first, second)]
        readings = tuple((year, month, day) for month, day in dict.fromkeys(orders) if month <= 12 and day <= 31)
        return (Date(readings), start + 1) if readings else None
    if _letter(pieces[start]) not in "YMD":
        return None
    shape = _SHAPES.match("".join(map(_letter, pieces[start : start + _LONGEST])))
    if not shape:
        return None
    parts = dict(zip(shape[0], pieces[start : start + _LONGEST], strict=False))
    month = int(look_up(parts["M"], "months") or 0)
    day = int(parts["D"]) if "D" in parts else None
    return Date(((int(parts["Y"][:4]) if "Y" in parts else None, month, day),)), start + shape.end()


def read_time(pieces: Sequence[str], start: int) -> tuple[Quantity, int] | None:
    """In minutes from midnight. With no am or pm, 9:30 may be either."""
    found = _TIME.fullmatch(pieces[start])
    if not found:
        return None
    hour, minute = int(found[1]), int(found[2] or 0)
    hours = [hour % 12 + 12 * (found[3] == "p")] if found[3] else [hour, hour + 12] if hour < 12 else [hour]
    return Quantity(tuple(60.0 * each + minute for each in hours), dimension="clock"), start + 1


def whole_year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) <= _LAST_SHORT_YEAR else 1900)


def _letter(piece: str) -> str:
    if piece.isascii() and piece.isdigit():
        # A fifth digit after a year is a footnote's mark.
        return "Y" if len(piece) in (4, 5) else "D" if len(piece) <= 2 and 1 <= int(piece) <= 31 else "x"
    if piece in (".", ",", "-"):
        return piece
    letters = (letter for letter, group in _LETTERS.items() if is_in(piece, f"numbers.{group}", None))
    return "M" if look_up(piece, "months") else next(letters, "x")
