"""Tells the numbers, letters and bullets of clauses from their words, so that renumbering is no change.

A figure taken for a label would hide a change. So a doubtful label counts only as one of a series.
"""

import re
from collections import Counter
from collections.abc import Sequence

from citewell.engine.documents.types import CELL_BREAK
from citewell.engine.text.folding import fold
from citewell.engine.text.lexicon import is_in, look_up

_ROMAN = [
    tens + ones
    for tens in ("", "x", "xx", "xxx")
    for ones in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
_DIGITS = r"\d{1,3}(?:\.\d{1,3})*"
_LETTERS = r"[a-zA-Z]|[ivx]{2,6}|[IVX]{2,6}"
_CERTAIN = re.compile(
    rf"(?:[•◦▪●○‣⁃►▶➢·]|[-*+–](?= \D)|\[\d{{1,3}}\](?= [^a-z])|\(?(?:{_DIGITS}|{_LETTERS})\)(?= |$))\s*"
)
_DOUBTFUL = re.compile(rf"(?:(?P<number>{_DIGITS})(?P<dot>\.)?|(?P<letter>{_LETTERS})\.)(?: +|$|(?<=\.)(?=[A-Z][a-z]))")
_NAMED = re.compile(rf"(?P<name>[^\W\d]+|§) ?(?P<number>{_DIGITS}|[IVX]+)(?:[.:]? ?[-–—] |[.:] |[.:]?$| (?=\w))")
_IN_BRACKETS = re.compile(rf"(?<!\S)\((\d{{1,2}}|{_LETTERS})\)(?= |$)")
_OPENS_A_CLAUSE = re.compile(r"""["“„‘«\[]|\(\w{1,3}\) """)
_ROW_NUMBER = re.compile(rf"({_DIGITS})\.?{re.escape(CELL_BREAK)}")
_SHORTEST_NUMBERED_TABLE = 3
_LONGEST_HEADING = 7
"""In words."""
Place = tuple[str, int]
"""A series and a position in it: "4.2" is ("4", 2) and "c" is ("letter", 3)."""


def places_of(label: str) -> set[Place]:
    """Several, since "i" is both the ninth letter and the first numeral."""
    if label[0].isdigit():
        parent, _, last = label.rpartition(".")
        return {(parent, int(last))}
    case, small = "capital " if label.isupper() else "", label.lower()
    places = {(f"{case}letter", ord(small) - ord("a") + 1)} if len(label) == 1 else set()
    return places | ({(f"{case}roman", _ROMAN.index(small))} if small in _ROMAN else set())


class Labels:
    """Reads the labels of one document's sentences, which must be given in order."""

    def __init__(self, sentences: Sequence[str]) -> None:
        found = filter(None, map(_DOUBTFUL.match, sentences))
        self._openings = {place for each in found for place in places_of(each["number"] or each["letter"])}
        self._series = Counter(series for series, _ in self._openings)
        self._last_opening: dict[str, int] = {}
        self._last_inside: dict[str, int] = {}

    def leading(self, text: str, previous: str) -> tuple[int, str]:
        """Where the label that opens a sentence ends, and its number if other clauses could refer to it."""
        if " " in previous and is_in(
            fold(previous.rpartition(" ")[2]), "comparing.references", None
        ):  # A line broke in "Section 4.2".
            return 0, ""
        if found := _CERTAIN.match(text):
            return found.end(), ""
        if (found := _NAMED.match(text)) and is_in(fold(found["name"]), "comparing.references", None):
            rest = text[found.end() :]
            if not rest or rest[0].isupper():
                return found.end(), found["number"].lower()
        if (found := _DOUBTFUL.match(text)) and self._is_label(found, text[found.end() :]):
            label = found["number"] or found["letter"]
            places = places_of(label)
            # After a sentence that stops short, as in "a fee of", only the very next number is a label.
            is_cut_off = previous[-1:].isalpha() and len(previous.split()) > _LONGEST_HEADING
            if not is_cut_off or any(self._last_opening.get(series, 0) == position - 1 for series, position in places):
                self._last_opening.update(places)
                return found.end(), label.lower()
        return 0, ""

    def inside(self, text: str, following: str) -> list[tuple[int, int]]:
        """The labels of a list that is run into a sentence, as in "may (a) use and (b) copy"."""
        spans = []
        for found in _IN_BRACKETS.finditer(text):
            later = {p for each in _IN_BRACKETS.findall(f"{text[found.end() :]} {following}") for p in places_of(each)}
            for series, position in sorted(places_of(found[1]), key=lambda place: place[1]):
                opens = position == 1 and (series, 2) in later
                if opens or self._last_inside.get(series) == position - 1 or not found.start():
                    self._last_inside[series] = position
                    spans.append(found.span())
                    break
        return spans

    def _is_label(self, found: re.Match[str], rest: str) -> bool:
        word = fold(re.split(r"(?<=.)\W", rest, maxsplit=1)[0])
        is_plain = not found["dot"] and not found["letter"]
        if look_up(word, "months") or (is_plain and any(look_up(word, table) for table in ("units", "scales"))):
            return False
        if is_plain and not _OPENS_A_CLAUSE.match(rest) and not rest[:1].isupper() and found["number"].count(".") < 2:
            return False
        if found["dot"] and (rest[:1].isupper() or "." in found["number"]):
            return True
        return any(
            (series, position - 1) in self._openings
            or (series, position + 1) in self._openings
            or (series[:1].isdigit() and (position == 1 or self._series[series] > 1))
            for series, position in places_of(found["number"] or found["letter"])
        )


def row_labels(rows: Sequence[str]) -> list[tuple[int, str]]:
    """As `Labels.leading`, for a table whose first column only counts its rows."""
    found = [_ROW_NUMBER.match(row) for row in rows]
    places = [next(iter(places_of(each[1]))) for each in found if each]
    known = set(places)
    counts = len(known) == len(places) >= _SHORTEST_NUMBERED_TABLE and all(
        position == 1 or (series, position - 1) in known for series, position in places[1:]
    )
    return [(each.end(), each[1]) if each and counts else (0, "") for each in found]
