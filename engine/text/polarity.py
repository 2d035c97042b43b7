"""Negation word by word, for comparing two answers."""

from collections.abc import Sequence

from citewell.engine.text.lexicon import is_in
from citewell.engine.text.tokens import Token
from citewell.engine.text.wording import listed

_NEGATION_REACH = 3


def is_negation_of(word: Token, other: Token) -> bool:
    """Such as "illegal" of "legal", or "neatbalsta" of "atbalsta"."""
    return len(other.text) > 3 and any(word.text == prefix + other.text for prefix in listed("polarity.prefixes"))


def is_negated(tokens: Sequence[Token], place: int, language: str) -> bool:
    """A negator stands shortly before it, in the same clause."""
    for index in range(place - 1, max(-1, place - 1 - _NEGATION_REACH), -1):
        token, following = tokens[index : index + 2]
        if following.before or following.text in listed("polarity.ends_of_denial"):
            return False
        if is_in(token.text, "negators", language) and not (token.is_capitalised and following.is_capitalised):
            return not (following.value and token.text in listed("polarity.number_signs"))
    return False


def stated_polarity(tokens: Sequence[Token], language: str) -> bool | None:
    """True for a yes that stands on its own anywhere, False for such a no. "No Country for Old Men" has neither."""
    for index, token in enumerate(tokens):
        following = tokens[index + 1] if index + 1 < len(tokens) else None
        ends = following is None or (bool(following.before) and not following.value)
        if index == 0:
            stands = ends or token.text in listed("polarity.always_a_verdict", language)
        else:
            opens = token.before or tokens[index - 1].text in listed("polarity.copulas")
            stands = ends and bool(opens) and token.text in listed("polarity.verdicts")
        for group in ("yes", "no") if stands else ():
            if is_in(token.text, group, language):
                return group == "yes"
    return None
