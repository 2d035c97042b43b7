"""Names that SQL takes without quotes, and what a header says of its column."""

import re
from collections.abc import Collection
from functools import lru_cache

from citewell.engine.text.folding import fold
from citewell.engine.text.wording import listed

_RESERVED = re.compile(
    "add|all|alter|and|as|autoincrement|between|by|case|cast|check|collate|commit|constraint|create|cross|"
    "current_date|current_time|current_timestamp|default|deferrable|delete|distinct|drop|else|end|escape|except|"
    "exists|false|fetch|for|foreign|from|full|glob|grant|group|having|ilike|in|index|inner|insert|intersect|into|is|"
    "isnull|join|lateral|left|like|limit|lock|natural|not|nothing|notnull|null|offset|on|or|order|outer|primary|"
    "qualify|raise|references|regexp|returning|revoke|right|rollback|rowid|select|set|table|then|to|transaction|true|"
    "union|unique|update|using|values|when|where|window|with|xor"
)
_MOST_WORDS = 8


def sql_name(text: str, taken: Collection[str] = (), fallback: str = "column") -> str:
    """The text's own words, in lower case and joined by underscores."""
    name = "_".join(re.findall(r"[^\W_]+", fold(text).replace("%", " percent "))[:_MOST_WORDS]) or fallback
    if name[0].isdigit() or name.startswith("sqlite_"):
        name = f"{fallback[0]}_{name}"
    elif _RESERVED.fullmatch(name):
        name += "_"
    names = (name if number == 1 else f"{name.rstrip('_')}_{number}" for number in range(1, len(taken) + 2))
    return next(each for each in names if each not in taken)


@lru_cache(maxsize=8192)
def header_words(header: str) -> tuple[str, ...]:
    """Folded. CustomerID and Customer_ID both have the words customer and id."""
    return tuple(re.findall(r"[^\W\d_]+|\d+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).replace("#", " no "))))


def says(header: str, kind: str) -> bool:
    """Whether it has a word from a list under `headers` in some language's tables.toml."""
    return not listed(f"tables.headers.{kind}").isdisjoint(header_words(header))


def is_id_header(header: str) -> bool:
    """ "Order number" heads ids, and "Number of orders" does not."""
    *before, last = header_words(header) or [""]
    return last in listed("tables.headers.id") or before[:1] in (["id"], ["nr"])
