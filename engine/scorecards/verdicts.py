"""Reads the verdict from the first words of an answer, a model's or a person's."""

import re

from citewell.engine.scorecards.questions import Kind
from citewell.engine.scorecards.types import Verdict
from citewell.engine.text.folding import fold
from citewell.engine.text.refusals import is_refusal

_YES = re.compile(r"\W*(yes\b|(ja|y|true)\s*($|[.,;:!(-]))")
_NO = re.compile(r"\W*(no\b|(ne|n|false)\s*($|[.,;:!(-]))")
_UNKNOWN = re.compile(r"\W*($|(unknown|not found|n/a|nav atrasts|nav zinams)\b)")


def verdict_of(text: str, kind: Kind) -> Verdict:
    plain = fold(text)
    if kind == "yes/no" and _YES.match(plain):
        return "YES"
    if _UNKNOWN.match(plain):
        return "NOT FOUND"
    if kind == "yes/no" and _NO.match(plain) and not re.match(r"\W*no (information|answer|mention)\b", plain):
        return "NO"
    return "NOT FOUND" if is_refusal(text) else "ANSWERED"
