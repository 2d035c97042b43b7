"""Looks names up among the values that the tables hold, in any spelling or inflection."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rapidfuzz.distance import DamerauLevenshtein

from citewell.engine.tables import value_index
from citewell.engine.tables.combining import origins
from citewell.engine.tables.names import header_words, is_id_header, says
from citewell.engine.tables.schema import Schema
from citewell.engine.tables.store import Tables, stored
from citewell.engine.tables.types import Column, Table, Value
from citewell.engine.text.folding import fold
from citewell.engine.text.language import stem, stems, stop_words, words

Match = Literal["exact", "loose", "partial"]
_MATCHES: tuple[Match, ...] = ("exact", "loose", "partial")
_MOST_VALUES, _MOST_IN_A_COLUMN = 30_000, 5
_LETTERS_PER_SLIP = 5
_OPENING = 3


@dataclass(frozen=True)
class NamedValue:
    table: str
    column: str
    value: Value
    """As a filter must spell it."""
    match: Match
    """ "exact" but for case and diacritics; "loose" if inflected or misspelt; "partial" if only some words stand."""
    words: tuple[str, ...]
    """Those of the text that name it, folded."""


def find_values(schema: Schema, text: str, language: str = "en") -> list[NamedValue]:
    """The cell values that a text names, the surest and longest first. Of numbers, only ids are looked up.

    A value gives way to a better one that takes in all its words: "Oak desk" hides "Oak" and "Oak chair".
    """
    said, found = _Text(text, language), []
    for table in schema.tables:
        own = [
            NamedValue(table.name, column.name, value, *match)
            for column, value in dict.fromkeys(_candidates(schema.store, table, value_index.openings(text)))
            if (match := said.match(str(value)))
        ]
        for name in dict.fromkeys(each.column for each in own):
            alike = [each for each in own if each.column == name]
            # A word that many values share, such as Ltd, names none of them.
            is_common = sum(each.match == "partial" for each in alike) > _MOST_IN_A_COLUMN
            found += [each for each in alike if not (is_common and each.match == "partial")]
    found.sort(key=lambda each: (each.match == "partial", -len(each.words), _MATCHES.index(each.match)))
    return [each for each in found if not any(_hides(other, each) for other in found)]


def find_figures(schema: Schema, text: str, language: str = "en") -> list[tuple[Table, Column]]:
    """The columns of figures whose whole headers stand in a text, where no other table has such a header."""
    said, ignored = set(stems(text, language)), stop_words(language)
    found = [
        (table, column)
        for table in schema.tables
        for column in table.columns
        if column.kind == "number" and not is_id_header(column.header) and not says(column.header, "period")
        if (own := {stem(word, language) for word in header_words(column.header) if word not in ignored})
        and own <= said
    ]
    return [
        (table, column) for table, column in found if sum(bool(each.column(column.name)) for each in schema.tables) == 1
    ]


def values_like(store: Tables, table: Table, column: Column, name: str) -> list[str]:
    """The column's values, or of a very long one the first many and those that may be the name."""
    if table.parts and column.name in (added := origins(table)):
        return list(dict.fromkeys(added[column.name]))
    values = [
        str(value) for own, value in _candidates(store, table, value_index.openings(name)) if own.name == column.name
    ]
    for part in table.parts or (table,):
        cell = stored(part, column.name)
        sql = f"SELECT DISTINCT {cell} FROM t{part.id} WHERE {cell} NOT NULL LIMIT ?"
        values[:0] = [str(value) for (value,) in store.db.execute(sql, (_MOST_VALUES // len(table.parts or "."),))]
    return list({value.lower(): value for value in reversed(values)}.values())[::-1]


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


def _candidates(store: Tables, table: Table, openings: set[str]) -> Iterator[tuple[Column, Value]]:
    columns = {column.name: column for column in table.columns}
    for part in table.parts or (table,):
        found = value_index.candidates(store.db, part.id, openings)
        names = {column.position: column.name for column in part.columns}
        yield from ((column, value) for position, value in found if (column := columns.get(names.get(position, ""))))
    for name, values in origins(table).items() if table.parts else ():
        yield from ((columns[name], value) for value in values)


def _hides(better: NamedValue, other: NamedValue) -> bool:
    if better.match == "partial":
        return other.match == "partial" and set(other.words) < set(better.words)
    is_surer = _MATCHES.index(better.match) < _MATCHES.index(other.match)
    return set(other.words) < set(better.words) or (is_surer and set(other.words) <= set(better.words))


class _Text:
    def __init__(self, text: str, language: str) -> None:
        self.language, self.words = language, words(text)
        self.stems = [stem(word, language) for word in self.words]
        self.as_typed = re.findall(r"\w+", text)

    def match(self, value: str) -> tuple[Match, tuple[str, ...]] | None:
        own, ignored = words(value), stop_words(self.language)
        if all(word in ignored or (len(word) == 1 and word.isalpha()) for word in own):
            # A grade A or a department IT is told from the common word by its capitals.
            return ("exact", tuple(own)) if value[:1].isupper() and value in self.as_typed[1:] else None
        own_stems = [stem(word, self.language) for word in own]
        starts = range(len(self.words) - len(own) + 1)
        if _holds(self.words, own):
            return "exact", tuple(own)
        for at in starts:
            window = self.words[at : at + len(own)]
            if self.stems[at : at + len(own)] == own_stems or _is_slip(" ".join(window), " ".join(own)):
                return "loose", tuple(window)
        telling = {each for word, each in zip(own, own_stems, strict=True) if word not in ignored}
        shared = {each: word for word, each in zip(self.words, self.stems, strict=True) if each in telling}
        has_a_name = any(len(word) > 2 and not word.isdigit() for word in shared.values())
        is_enough = 2 * len(shared) >= len(telling) or (own_stems[0] in shared and len(telling) <= 4)
        return ("partial", tuple(shared.values())) if has_a_name and is_enough else None


def _is_slip(name: str, value: str) -> bool:
    """Austria is not Australia, nor Gambia Zambia, nor A-101 A-102."""
    slips = min(len(name) // _LETTERS_PER_SLIP, 2)
    is_close = name[:1] == value[:1] and DamerauLevenshtein.distance(name, value, score_cutoff=slips) <= slips
    return is_close and _digits(name) == _digits(value)


def _misspelt(name: str, values: Sequence[str]) -> list[str]:
    found = [value for value in values if _is_slip(fold(name), fold(value))]
    return found if len(found) == 1 else []


def _sharing_an_opening(text: str, values: Sequence[str]) -> list[str]:
    """Stemming every value of a long column would take too long."""
    openings = "|".join(re.escape(word[:_OPENING]) for word in words(text))
    return [value for value in values if re.search(rf"(?<![^\W_])(?:{openings})", fold(value))] if openings else []


def _holds(whole: Sequence[str], part: Sequence[str]) -> bool:
    return bool(part) and any(whole[at : at + len(part)] == part for at in range(len(whole)))


def _digits(text: str) -> list[str]:
    return re.findall(r"\d+", text)
