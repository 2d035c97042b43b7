"""The amounts in a document's text, however it writes them: $1,250.00, 1 250,00 EUR or (1.2) million."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from citewell.engine.tables.cell_numbers import currency_of, decimal_marks
from citewell.engine.text.numbers import quantities_in, read_number
from citewell.engine.text.wording import entry

SIGNS = "$€£¥₹"
DOLLARS = {"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "HK$": "HKD", "NZ$": "NZD"}

_DIGITS = re.compile(r"(?<![\d.,])(?:\d{1,3}(?:[ \u00a0\u202f'’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*)")
_BEFORE = re.compile(rf"(?:(?<!\w)([A-Z]{{3}}|[A-Z]{{0,2}}\$)|([{SIGNS}])) ?[-−–(]?$")
_AFTER = re.compile(rf"\)? ?([{SIGNS}%]|[^\W\d_]+)(?:\.? ([{SIGNS}]|[^\W\d_]+))?")
_MINUS = re.compile(rf"(?<![\w.,)%])[-−–][{SIGNS}]?$|[{SIGNS}] ?[-−–]$")
_WORD = re.compile(r"[^\W\d_]+")
_NEARBY = 100
"""The characters on either side of a figure that may bear on it."""


@dataclass(frozen=True)
class Amount:
    digits: str
    """As printed."""
    number: float
    """With its sign, but before its scale."""
    scale: float
    unit: str
    """A currency's code, "%", or another unit as it was written."""
    symbol: str
    """The currency's sign, where one stands in front."""
    is_in_a_name: bool
    """As in Q3 or FY2019."""

    @property
    def value(self) -> float:
        return float(f"{self.number * self.scale:.15g}")


def amounts_in(text: str, decimal_mark: str, language: str) -> Iterator[Amount]:
    """`decimal_mark` settles 1,234."""
    for found in _DIGITS.finditer(text):
        digits = re.sub(r"[^\d.,]", "", found[0])
        mark = next(iter(decimal_marks([digits])), decimal_mark)
        if not re.fullmatch(r"\d+(?:\.\d+)?", plain := re.sub(rf"[^\d{mark}]", "", digits).replace(mark, ".")):
            continue
        before = re.split(r"[|\n]", text[max(found.start() - _NEARBY, 0) : found.start()])[-1]
        after = re.split(r"[|\n]", text[found.end() : found.end() + _NEARBY])[0]
        written = next((each[1] or each[2] for each in [_BEFORE.search(before)] if each), "")
        scale, unit = _scale_and_unit(after, currency_code(written), language)
        is_negative = _MINUS.search(before) or _is_loss(before, plain, after, language)
        yield Amount(
            found[0],
            -float(plain) if is_negative else float(plain),
            scale,
            unit,
            "" if written.isalpha() else written,
            is_in_a_name=before[-1:].isalpha() and not currency_code(written),
        )


def decimal_mark_in(text: str, language: str) -> str:
    """That of the figures which can be read only one way, or else the language's."""
    # A date or a clause's number has points too, so only figures with two decimals or two kinds of mark count.
    figures = [each for each in _DIGITS.findall(text) if re.fullmatch(r"[^.,]+[.,]\d\d|.*(?:\..*,|,.*\.).*", each)]
    return (decimal_marks(figures) + Counter([entry("language.decimal_mark", language)])).most_common(1)[0][0]


def currency_code(word: str) -> str:
    """A code counts only in capitals, since "try" and "pen" are codes too."""
    code = "INR" if word == "₹" else DOLLARS.get(word) or currency_of(word)
    return code if word.isupper() or code != word.upper() or code in ("EUR", "USD", "GBP") else ""


def scale_of(word: str, is_money: bool, language: str) -> float:
    """An m is a million only after money."""
    number = read_number(f"{'$' * is_money}2 {word}", language)
    return number.scale if number else 1


def _scale_and_unit(after: str, currency: str, language: str) -> tuple[float, str]:
    words = [word for found in [_AFTER.match(after)] if found for word in found.groups() if word]
    scale = scale_of(words[0], bool(currency), language) if words else 1
    word = "".join(words[scale > 1 :][:1])
    if currency := currency or currency_code(word):
        return scale, currency
    dimension = measure.dimension if (measure := read_number(f"2 {word}", language)) else ""
    return scale, "%" if dimension == "share" else word * bool(dimension)


def _is_loss(before: str, number: str, after: str, language: str) -> bool:
    """Accountants put a loss in brackets. But "thirty (30) days" and "VAT (21%)" only explain the words before them."""
    opening, closing = re.search(rf"([{SIGNS}] ?)?\([{SIGNS}]?$", before), re.match(r" ?%?\)", after)
    if not (opening and closing):
        return False
    label, rest = before[: opening.start()], after[closing.end() :].strip()
    if opening[1] or not _WORD.search(label):
        return bool(opening[1]) or len(_WORD.findall(rest)) <= 1
    # After a label, as in "Total (1,250.00)", it must be a sum of money that ends its line.
    is_sum = "." in number and "%" not in closing[0] and (not rest or bool(currency_code(rest)))
    return is_sum and all(int(each.value) != int(float(number)) for each in quantities_in(label, language))
