"""The guard against invented figures: each number and date of a claim must stand in its source."""

import re

from citewell.engine.text.language import detect_language, words
from citewell.engine.text.lexicon import look_up
from citewell.engine.text.tokens import Token, read_tokens
from citewell.engine.text.values import Quantity, as_date


def figures_in(text: str, language: str) -> list[Token]:
    """Without words such as "one" or "first", which are seldom figures."""
    tokens = read_tokens(text, language)
    return [each for each in tokens if each.value and not (isinstance(each.value, Quantity) and each.value.is_loose)]


def invented_figures(claim: str, source: str, language: str) -> list[Token]:
    """A figure may be spelled out, rounded or converted, and may take the scale that a table's caption gives."""
    return [figure for figure in figures_in(claim, language) if not holds(source, figure, language)]


def holds(source: str, figure: Token, language: str) -> bool:
    tokens = read_tokens(source, detect_language(source, language))
    if date := as_date(figure.value):
        known = [found for token in tokens if (found := as_date(token.value))]
        if any(date.share_given(found) == 1 for found in known):
            return True
    if isinstance(said := figure.value, Quantity):
        scales = {1.0, *(float(scale) for token in tokens if (scale := look_up(token.text, "scales", language)))}
        stated = [token.value for token in tokens if isinstance(token.value, Quantity)]
        if any(true.equals(said, scale) for true in stated for scale in scales):
            return True
        if said.dimension or said.scale > 1:
            return False
    # A part of a date or of a code, or a date whose year stands elsewhere.
    parts = words(figure.text) if re.search(r"\d", figure.text) else []
    return bool(parts) and set(words(source)).union(re.findall(r"\d+(?=[^\W\d])", source)).issuperset(parts)
