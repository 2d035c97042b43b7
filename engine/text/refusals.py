"""How Citewell refuses, and whether an answer is worded as a refusal."""

import re
from functools import cache

from citewell.engine.text.folding import fold
from citewell.engine.text.wording import entries, entry, pattern

_TELLING_START = 18


def refusal(language: str) -> str:
    return str(entry("language.refusal", language.lower()[:2]))


def is_refusal(text: str) -> bool:
    folded = " ".join(fold(text).replace("’", "'").split()).lstrip("\"'“*_ ")
    return not folded or bool(_openings().match(folded))


@cache
def _openings() -> re.Pattern[str]:
    ours = "|".join(re.escape(fold(each)[:_TELLING_START]) for each in entries("language.refusal").values())
    return re.compile(rf"(?:{pattern('refusals.apologies').pattern}\W+)*{pattern('refusals.openings').pattern}|{ours}")
