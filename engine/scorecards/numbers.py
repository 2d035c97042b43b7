"""Numbers as analysts type them in a rule, and as reports write them."""

import math
import re
import unicodedata

from citewell.engine.base.errors import InputError
from citewell.engine.scorecards.sheets import NumberCell
from citewell.engine.text.folding import fold

_AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_DIGITS = r"\d{1,3}(?: \d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*"
_SCALES = {"thousand": 1e3, "tukst": 1e3, "million": 1e6, "milj": 1e6, "billion": 1e9, "bn": 1e9, "miljard": 1e9}
_WORDS = {
    word: value
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "nulle viens divi tris cetri pieci sesi septini astoni devini desmit vienpadsmit divpadsmit",
        "nulle viena divas tris cetras piecas sesas septinas astonas devinas",
    )
    for value, word in enumerate(words.split())
}
_NUMBER = re.compile(
    rf"(?<![\w.,-])(?P<number>-?(?:{_DIGITS})|(?:{'|'.join(_WORDS)})\b(?!-))"
    rf" ?(?:(?P<scale>{'|'.join(sorted(_SCALES, key=len, reverse=True))})|(?P<percent>%|per ?cent|procent))?"
)
# Digits that name something rather than count it.
_LABELS = re.compile(r"\b(scopes?|tier|iso|page|tvērum\w*) \d+((, | and | un |[-–&+])\d\b)*|\b\d+(st|nd|rd|th)\b")
_ASKS_SHARE = re.compile(r"%|\b(per ?cent|share|proportion|procent|ipatsvar)")
_ASKS_YEAR = re.compile(r"\b(when|(what|which) year|kad|(kura|kuram) gad\w*)\b")


def read_limit(cell: str, place: str) -> float | None:
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").removesuffix("%").strip()
    if not text:
        return None
    if _AMBIGUOUS.fullmatch(text) and not isinstance(cell, NumberCell):
        whole, decimals = re.split("[.,]", text)
        raise InputError(f"{place} is {cell}, which is ambiguous. Write {whole}{decimals} or {whole}.{decimals}0.")
    number = _value(text, decimal_mark="." if isinstance(cell, NumberCell) else "")
    if not math.isfinite(number):
        raise InputError(f"{place} is {cell!r}, which is not a number. Write one like 12.5, or leave it empty.")
    return number


def stated_number(text: str, question: str, language: str, *, wants_year: bool = False) -> float | None:
    """The number in `text` that answers the question: the first that is not a year, a label or the question's own."""
    asked = fold(question)
    wants_year = wants_year or bool(_ASKS_YEAR.search(asked))
    found = list(_NUMBER.finditer(_plain(text)))
    found = [match for match in found if _is_year(match) == wants_year]
    if _ASKS_SHARE.search(asked):
        found = [match for match in found if match["percent"]] or found
    echoed = {match["number"] for match in _NUMBER.finditer(_plain(question))}
    for match in sorted(found, key=lambda match: match["number"] in echoed):
        number = _WORDS.get(match["number"], _value(match["number"], "." if language == "en" else ","))
        if math.isfinite(number):
            return number * _SCALES.get(match["scale"], 1)
    return None


def _plain(text: str) -> str:
    return fold(_LABELS.sub("", " ".join(text.lower().replace("−", "-").split())))


def _is_year(match: re.Match[str]) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", match["number"])) and not (match["scale"] or match["percent"])


def _value(text: str, decimal_mark: str) -> float:
    """`decimal_mark` settles only what the digits leave open, as in 1,234. NaN for what is no number."""
    text = re.sub(r"(?<=\d)[ '’](?=\d{3})", "", text)
    marks = re.findall("[.,]", text)
    if marks:
        grouping = marks.count(marks[-1]) > 1 or (_AMBIGUOUS.fullmatch(text) and marks[-1] != decimal_mark)
        whole, _, decimals = (text, "", "") if grouping else text.rpartition(marks[-1])
        if re.search(r"[.,](?!\d{3}(?!\d))", whole):
            return math.nan
        text = re.sub("[.,]", "", whole) + (f".{decimals}" if decimals else "")
    try:
        return float(text)
    except ValueError:
        return math.nan
