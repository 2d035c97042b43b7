"""The words of financial statements: which figure a question asks for, and which line a label names."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from citewell.engine.text.folding import fold
from citewell.engine.text.language import words
from citewell.engine.text.lexicon import is_in, look_up
from citewell.engine.text.numbers import years_in
from citewell.engine.text.wording import entries, expression, pattern
from citewell.resources import resource_text

_JOINED = {"minus": "{} - {}", "plus": "{} + {}", "share": "{} / {}", "ratio": "{} / {}"}
_YEAR_WORD = re.compile(r"(?:fy)?(?:19|20)\d\d")
_SCALES = (1e3, 1e6, 1e9)


@dataclass(frozen=True)
class Sought:
    figures: tuple[str, ...]
    formula: str
    """Empty where the figures are not joined in a known way."""
    is_percent: bool
    years: tuple[int, ...]
    asks_change: bool
    names_statement: bool
    other_words: tuple[str, ...]
    """What else the question says: whose figure it is, or else that it is not the statement's."""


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


@lru_cache(maxsize=256)
def sought(question: str) -> Sought | None:
    """None where the question names no figure of a statement."""
    titles = "|".join(pattern(f"accounts.statements.{kind}").pattern for kind in ledger()["lines"])
    text, statements = re.subn(rf"\b(?:{titles})\b", "", _plain(question))
    if not (found := sorted(_mentions(text))):
        return None
    figures = tuple(figure for _, _, figure in found)
    edges = [0, *(edge for start, end, _ in found for edge in (start, end)), len(text)]
    gaps = [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]
    formula, is_percent = figures[0] if len(set(figures)) == 1 else "", is_kind(figures[0], "percent")
    if len(figures) == 2:
        between = " ".join(word for word in gaps[1].split() if not is_in(word, "accounts.total", None))
        for join, form in _JOINED.items():
            if pattern(f"accounts.joins.{join}").fullmatch(between):
                formula, is_percent, gaps[1] = form.format(*figures), join == "share", ""
    elif margin := re.match(rf"{pattern('accounts.joins.margin').pattern}\b", gaps[1]):
        formula, is_percent, gaps[1] = formula and f"{formula} / revenue", True, gaps[1][margin.end() :]
    rest = [word for word in " ".join(gaps).split() if not (_YEAR_WORD.fullmatch(word) or scale_in(word))]
    changes = {word for word in rest if says(word, "movement") or says(word, "compare")}
    others = tuple(word for word in rest if word not in changes and not is_in(word, "accounts.filler", None))
    years = tuple(sorted(set(years_in(question))))
    return Sought(figures, formula, is_percent, years, bool(changes), bool(statements), others)


def _plain(text: str) -> str:
    return " ".join(words(text.replace("%", " percent ")))


def _mentions(text: str) -> Iterator[tuple[int, int, str]]:
    """Start, end and figure. The longer of two names that overlap counts."""
    matches = [(match, figure) for figure, names in _names().items() for name in names for match in name.finditer(text)]
    taken: set[int] = set()
    for match, figure in sorted(matches, key=lambda each: -len(each[0][0])):
        if taken.isdisjoint(range(*match.span())):
            taken.update(range(*match.span()))
            yield *match.span(), figure


@cache
def _names() -> dict[str, list[re.Pattern[str]]]:
    found: dict[str, list[re.Pattern[str]]] = {}
    for code, table in entries("accounts.names").items():
        for figure, names in table.items():
            spelt = (expression([name.replace("@", entries("accounts.profit")[code])], code) for name in names)
            found.setdefault(figure, []).extend(re.compile(rf"\b(?:{each})\b") for each in spelt)
    return found
