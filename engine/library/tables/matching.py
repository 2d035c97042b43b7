"""Matches names loosely against the values that a column holds."""

import re
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from citewell.engine.library.tables.store import Tables
from citewell.engine.library.tables.types import Column, Table
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_words, stems, words

_MOST_VALUES = 30_000
_LETTERS_PER_SLIP = 5
_OPENING = 3


def values_of(tables: Tables, table: Table, column: Column, most: int = _MOST_VALUES) -> list[str]:
    """Distinct, in the table's order."""
    stored = f"c{table.columns.index(column)}"
    sql = f"SELECT DISTINCT {stored} FROM t{table.id} WHERE {stored} NOT NULL LIMIT ?"
    return [str(value) for (value,) in tables.db.execute(sql, (most,))]


def meant_by(name: str, values: Sequence[str], language: str) -> list[str]:
    """The values that are the name in another spelling or inflection; else those that hold it, or are held by it."""
    wanted, near = stems(name, language), _sharing_an_opening(name, values)
    stemmed = {value: stems(value, language) for value in near}
    held = [value for value, own in stemmed.items() if _holds(wanted, own) and 2 * len(own) >= len(wanted)]
    found = (
        [value for value in near if words(value) == words(name)]
        or [value for value, own in stemmed.items() if own == wanted]
        or [value for value, own in stemmed.items() if _holds(own, wanted)]
        or [value for value in held if _digits(value) == _digits(name)]
    )
    return found or _misspelt(name, values)


def named_in(question: str, values: Sequence[str], language: str) -> list[str]:
    """The values of which the question has at least half the words, the fullest first."""
    telling = " ".join(content_words(question, language))
    asked = set(stems(telling, language))
    stemmed = {value: stems(value, language) for value in _sharing_an_opening(telling, values)}
    shares = {value: sum(stem in asked for stem in own) / len(own) for value, own in stemmed.items() if own}
    return sorted((value for value in shares if shares[value] >= 0.5), key=lambda value: (-shares[value], -len(value)))


def _misspelt(name: str, values: Sequence[str]) -> list[str]:
    """Austria is not Australia, nor Gambia Zambia, nor A-101 A-102."""
    slips = min(len(name) // _LETTERS_PER_SLIP, 2)
    close = process.extract(name, values, scorer=DamerauLevenshtein.distance, processor=fold, score_cutoff=slips)
    found = [value for value, *_ in close if fold(value)[0] == fold(name)[:1] and _digits(value) == _digits(name)]
    return found if len(found) == 1 else []


def _sharing_an_opening(text: str, values: Sequence[str]) -> list[str]:
    """Stemming every value of a long column would take too long."""
    openings = "|".join(re.escape(word[:_OPENING]) for word in words(text))
    return [value for value in values if re.search(rf"(?<![^\W_])(?:{openings})", fold(value))] if openings else []


def _holds(whole: Sequence[str], part: Sequence[str]) -> bool:
    return bool(part) and any(whole[at : at + len(part)] == part for at in range(len(whole)))


def _digits(text: str) -> list[str]:
    return re.findall(r"\d+", text)
