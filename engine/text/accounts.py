"""The terms of financial statements: which figure a text or a line's label names."""

import re
import tomllib
from functools import cache
from typing import Any

from citewell.engine.text.folding import fold
from citewell.engine.text.language import words
from citewell.engine.text.lexicon import look_up
from citewell.engine.text.wording import entries, expression, pattern
from citewell.resources import resource_text

_SCALES = (1e3, 1e6, 1e9)


@cache
def ledger() -> dict[str, Any]:
    return tomllib.loads(resource_text("accounts.toml"))


def is_kind(figure: str, kind: str) -> bool:
    return figure in ledger()["kinds"][kind].split()


def says(text: str, group: str) -> bool:
    return bool(re.search(rf"\b{pattern(f'accounts.{group}').pattern}\b", _plain(text)))


def statement_titled(heading: str) -> str | None:
    return next((kind for kind in ledger()["lines"] if says(heading, f"statements.{kind}")), None)


def scale_in(text: str) -> float | None:
    """The first that a caption or an instruction names."""
    named = (float(look_up(word, "scales") or 1) for word in words(text))
    short = (
        float(scale)
        for table in entries("accounts.short_scales").values()
        for scale, forms in table.items()
        if re.search("|".join(forms), fold(text))
    )
    return next((scale for scale in (*named, *short) if scale in _SCALES), None)


def fit_of(label: str, figure: str) -> tuple[bool, int] | None:
    """Where a line stands among those that may be this figure, the best being the least. None if it is not one."""
    bare = _plain(re.sub(r"\((?:[^()]*\d[^()]*|\w)\)", "", label))  # Without its references to notes.
    core = re.sub(rf"^{pattern('accounts.total').pattern} | {pattern('accounts.total').pattern}$", "", bare)
    forms = core, re.sub(rf" {pattern('accounts.net').pattern}$", "", core)
    places = (place for place, name in enumerate(_names()[figure]) if any(map(name.fullmatch, forms)))
    return next(((core == bare, place) for place in places), None)


def figures_named(text: str) -> list[str]:
    """The figures whose terms stand in the text. Of two terms that overlap, the longer counts."""
    plain, taken, found = _plain(text), set[int](), []
    matches = [
        (match, figure) for figure, names in _names().items() for name in names for match in name.finditer(plain)
    ]
    for match, figure in sorted(matches, key=lambda each: -len(each[0][0])):
        if taken.isdisjoint(range(*match.span())):
            taken.update(range(*match.span()))
            found.append(figure)
    return list(dict.fromkeys(found))


def _plain(text: str) -> str:
    return " ".join(words(text.replace("%", " percent ")))


@cache
def _names() -> dict[str, list[re.Pattern[str]]]:
    found: dict[str, list[re.Pattern[str]]] = {}
    for code, table in entries("accounts.names").items():
        for figure, names in table.items():
            spelt = (expression([name.replace("@", entries("accounts.profit")[code])], code) for name in names)
            found.setdefault(figure, []).extend(re.compile(rf"\b(?:{each})\b") for each in spelt)
    return found
