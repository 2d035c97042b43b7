"""Whether an answer declines to answer, in any wording or language."""

import re

from citewell.engine.base.prompts import load_prompts
from citewell.engine.evidence.claims import claims_of
from citewell.engine.judging.claims import Claims
from citewell.engine.text.numbers import numbers_in
from citewell.engine.text.refusals import is_refusal
from citewell.engine.text.wording import pattern

_MOST_SENTENCES = 4
_FEWEST_WORDS = 3
_SURE = 0.7
_DOUBT_OF_AN_ANSWER, _DOUBT_OF_AN_ASIDE = 0.6, 0.35
"""What is left of a refusal that also says something else: under a half, or over it but unsure."""


def refusal_probability(answer: str, language: str, claims: Claims) -> float:
    """One part declines, and the others are courtesies. "I am no doctor, but take aspirin" is an answer."""
    turn = re.compile(rf"(?:^|,?\s+)({pattern('judging.turns').pattern})\b,?\s+", re.IGNORECASE)
    parts = []
    for sentence in claims_of(answer)[:_MOST_SENTENCES]:
        first, *rest = turn.split(sentence)
        parts += [(first, False)] * bool(first) + [(part, True) for part in rest[1::2]]

    def means(part: str, kind: str) -> float:
        best = 0.0
        for statement in load_prompts("judge")["refusing"][kind] if len(part.split()) > 1 else ():
            if (best := max(best, claims.relation(part, statement)[0])) > _SURE:
                return 1.0
        return best

    declining = [1.0 if is_refusal(part) else means(part, "declines") for part, _ in parts]
    if is_refusal(answer):
        declining[:1] = [1.0]
    if not parts or (strongest := max(declining)) < 1 - _SURE:
        return max(declining, default=0.0)
    place, doubt = declining.index(strongest), 0.0
    for index, (part, is_turn) in enumerate(parts):
        if index != place and declining[index] < _SURE and len(part.split()) >= _FEWEST_WORDS and part[-1] != "?":
            is_answer = is_turn if index > place else bool(numbers_in(part, language))
            weight = _DOUBT_OF_AN_ANSWER if is_answer else _DOUBT_OF_AN_ASIDE
            doubt = max(doubt, weight * (1 - max(declining[index], means(part, "courtesies"))))
    return strongest * (1 - doubt)
