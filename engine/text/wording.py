"""Reads the word lists and patterns in resources/languages/<code>/<topic>.toml.

A path such as "scorecards.columns.code" names a topic's file and then keys in it.
"""

import re
import tomllib
from functools import cache
from typing import Any

from citewell.engine.text.folding import fold
from citewell.resources import language_files

NEVER = "(?!)"


@cache
def _topic(name: str) -> dict[str, Any]:
    return {code: tomllib.loads(path.read_text("utf-8")) for code, path in language_files(f"{name}.toml").items()}


@cache
def entries(path: str) -> dict[str, Any]:
    """The value at a path, for each language that has it. English comes first."""
    topic, *keys = path.split(".")
    found = _topic(topic)
    for key in keys:
        found = {code: table[key] for code, table in found.items() if key in table}
    return found


def entry(path: str, language: str) -> Any:
    """A language's value, or the English one where it has none."""
    found = entries(path)
    return found[language] if language in found else found["en"]


def _chosen(path: str, language: str | None) -> dict[str, Any]:
    found = entries(path)
    if language is None:
        return found
    code = language if language in entries(path.partition(".")[0]) else "en"
    return {code: found[code]} if code in found else {}


@cache
def listed(path: str, language: str | None = None) -> frozenset[str]:
    """Folded words, from a string parted by spaces or an array of phrases. With no language, those of all.

    Here and in `pattern`, a language without the topic's file is read with the English one.
    """
    lists = _chosen(path, language).values()
    return frozenset(fold(word) for each in lists for word in (each.split() if isinstance(each, str) else each))


@cache
def pattern(path: str, language: str | None = None, flags: int = 0) -> re.Pattern[str]:
    """Any of the expressions in an array, or in a string parted by spaces. With no language, those of all."""
    choices = [expression(each, code) for code, each in _chosen(path, language).items() if each]
    return re.compile(f"(?:{'|'.join(choices) or NEVER})", flags)


def expression(choices: str | list[str], language: str) -> str:
    """In an expression, "~" stands for any of the language's endings."""
    joined = "|".join(choices.split() if isinstance(choices, str) else choices)
    return joined.replace("~", f"(?:{entries('language.endings').get(language, '')})")
