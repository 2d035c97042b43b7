"""The guard against invented figures: each number and date of a claim must stand in its source."""

import itertools
import re

from citewell.engine.text.language import detect_language, words
from citewell.engine.text.lexicon import look_up
from citewell.engine.text.numbers import quantities_in
from citewell.engine.text.tokens import Token, read_tokens
from citewell.engine.text.values import Quantity, as_date

_MONEY = ("dollar", "euro", "pound", "yen")
_CLOCK = re.compile(r"\d:\d\d|\d ?[ap]\.?m")
_DOTTED_TIME = re.compile(r"(?<![\d.,])([01]?\d|2[0-4])\.([0-5][05])(?![\d]|[.,]\d)")


def with_clock_times(text: str) -> str:
    """Much of Europe writes 19:00 as 19.00."""
    return _DOTTED_TIME.sub(r"\1:\2", text)


def figures_in(text: str, language: str) -> list[Token]:
    """Without words such as "one", "once" or "first", which are seldom figures."""
    return [token for token in read_tokens(text, language) if token.value and not _is_loose(token)]


def is_word_for_word(one: str, other: str, language: str) -> bool:
    """Words alone would miss a sign, a currency or a percent sign."""
    if words(one) != words(other):
        return False
    ours, theirs = ([(each.value, each.dimension) for each in quantities_in(text, language)] for text in (one, other))
    return ours == theirs


def _is_loose(token: Token) -> bool:
    said = token.value
    return isinstance(said, Quantity) and (said.is_loose or (said.value == 1 and token.text.isalpha()))


def _counts_things(stated: Quantity, following: Token | None) -> bool:
    """A table's cell may leave its currency out, but the 5 of "5 working days" is no sum of money."""
    is_noun = following and not (following.before or following.value or following.is_filler or following.is_capitalised)
    return bool(is_noun) and not stated.dimension and stated.scale == 1


def invented_figures(claim: str, source: str, language: str) -> list[Token]:
    """A figure may be spelled out, rounded or converted, and may take the scale that a table's caption gives."""
    return [figure for figure in figures_in(claim, language) if not holds(source, figure, language)]


def holds(source: str, figure: Token, language: str) -> bool:
    own_language = detect_language(source, language)
    tokens = read_tokens(source, own_language)
    if _CLOCK.search(figure.text) and (timed := with_clock_times(source)) != source:
        tokens += read_tokens(timed, own_language)
    if date := as_date(figure.value):
        known = [found for token in tokens if (found := as_date(token.value))]
        if any(date.share_given(found) == 1 for found in known):
            return True
    if isinstance(said := figure.value, Quantity):
        scales = {1.0, *(float(scale) for token in tokens if (scale := look_up(token.text, "scales", language)))}
        stated = [
            token.value
            for token, following in itertools.zip_longest(tokens, tokens[1:])
            if isinstance(token.value, Quantity)
            and not (said.dimension in _MONEY and _counts_things(token.value, following))
        ]
        if any(true.equals(said, scale) for true in stated for scale in scales):
            return True
        if said.dimension or said.scale > 1:
            return False
    # A part of a date or of a code, or a date whose year stands elsewhere.
    parts = words(figure.text) if re.search(r"\d", figure.text) else []
    return bool(parts) and set(words(source)).union(re.findall(r"\d+(?=[^\W\d])", source)).issuperset(parts)
