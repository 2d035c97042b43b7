"""Looks single folded words up in each language's words.toml and numbers.toml."""

import re
from functools import cache, lru_cache

from citewell.engine.text.wording import entries, expression, pattern


@lru_cache(maxsize=50_000)
def is_in(word: str, group: str, language: str | None) -> bool:
    """Whether a word is in a group, such as "negators" or "numbers.loose". With no language, in that of any."""
    return bool(pattern(group if "." in group else f"words.{group}", language).fullmatch(word))


@lru_cache(maxsize=50_000)
def look_up(word: str, table: str, language: str = "en") -> str | None:
    """The key under which a table of numbers.toml lists a word: the language's own table first, then the others."""
    tables = entries(f"numbers.{table}")
    # Spelled numbers are words of other languages: "elf", "ten".
    for code in (language, "en") if table == "numbers" else (language, *tables):
        for key, choices in tables.get(code, {}).items():
            if _compiled(choices, code).fullmatch(word):
                return str(key)
    return None


@lru_cache(maxsize=50_000)
def side_of(word: str) -> tuple[str, int] | None:
    """The pair of opposites that a word belongs to, and its side."""
    for code, opposites in entries("words.opposites").items():
        for name, sides in opposites.items():
            for side, choices in enumerate(sides):
                if _compiled(choices, code).fullmatch(word):
                    return name, side
    return None


@cache
def _compiled(choices: str, language: str) -> re.Pattern[str]:
    return re.compile(expression(choices, language))
