"""Lists the replies that a GBNF grammar allows, where it is only a choice among a few fixed texts."""

import itertools
import json
import re
from collections import deque

_MOST_REPLIES = 64
_RULE = re.compile(r"^\s*([\w-]+)\s*::=", re.MULTILINE)
_SYMBOL = re.compile(r'"(?:\\.|[^"\\])*"|[\w-]+|\S')


def literals(grammar: str) -> list[str]:
    """Empty for a grammar with a class of characters or a repetition, or with many replies."""
    _, *parts = _RULE.split(grammar)
    try:
        return _alternatives(deque(["root"]), dict(zip(parts[::2], parts[1::2], strict=True)))
    except (KeyError, ValueError):
        return []


def _alternatives(symbols: deque[str], rules: dict[str, str]) -> list[str]:
    """Takes the symbols up to the end or a closing bracket."""
    replies: list[str] = []
    begun = [""]
    while symbols and (symbol := symbols.popleft()) != ")":
        if symbol == "|":
            replies, begun = replies + begun, [""]
            continue
        if symbol == "(":
            endings = _alternatives(symbols, rules)
        elif symbol.startswith('"'):
            endings = [json.loads(symbol)]
        else:  # Without its own name among the rules, one that refers to itself fails like any other symbol.
            others = {name: body for name, body in rules.items() if name != symbol}
            endings = _alternatives(deque(_SYMBOL.findall(rules[symbol])), others)
        if symbols and symbols[0] == "?":
            symbols.popleft()
            endings.append("")
        begun = ["".join(pair) for pair in itertools.product(begun, endings)]
        if len(replies) + len(begun) > _MOST_REPLIES:
            raise ValueError
    return list(dict.fromkeys(replies + begun))
