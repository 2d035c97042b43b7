"""Looks words up in resources/scoring/words.toml."""

import re
import tomllib
from functools import cache, lru_cache
from typing import Any

from citewell.resources import resource_text

_LATVIAN_ENDING = "(?:ajiem|ajam|ajai|ajas|ajos|aja|ais|iem|am|ai|as|em|es|ei|ie|im|is|os|us|[aeiosu])"


@lru_cache(maxsize=50_000)
def is_in(word: str, group: str, language: str) -> bool:
    """Whether a folded word is in a language's group, such as "negators". Other languages use the English one."""
    return bool(_pattern(_words().get(language, _words()["en"])[group]).fullmatch(word))


@lru_cache(maxsize=50_000)
def look_up(word: str, *table: str) -> str | None:
    """The key under which a table lists a folded word."""
    entries = _words()
    for name in table:
        entries = entries.get(name, {})
    return next((key for key, listed in entries.items() if _pattern(listed).fullmatch(word)), None)


@lru_cache(maxsize=50_000)
def side_of(word: str) -> tuple[str, int] | None:
    """The pair of opposites that a word belongs to, and its side."""
    for name, sides in _words()["opposites"].items():
        for side, listed in enumerate(sides):
            if _pattern(listed).fullmatch(word):
                return name, side
    return None


@cache
def _words() -> dict[str, Any]:
    return tomllib.loads(resource_text("scoring", "words.toml"))


@cache
def _pattern(listed: str) -> re.Pattern[str]:
    return re.compile("|".join(listed.replace("~", _LATVIAN_ENDING).split()))
