"""What fails an answer however alike the strings are: a wrong value, the opposite, or several guesses.

An agreement is True, False, or None where there is nothing to compare.
"""

from collections.abc import Callable, Sequence

from citewell.engine.judging.alignment import SAME, Alignment, Answer, content, is_among, likeness
from citewell.engine.text.lexicon import side_of
from citewell.engine.text.polarity import is_negated, is_negation_of, stated_polarity
from citewell.engine.text.tokens import Token
from citewell.engine.text.values import Quantity, as_date
from citewell.engine.text.wording import listed

_RESTATES = 0.5
"""The share of the question that a sentence repeats when it sets out to answer it."""


def numbers_agree(alignment: Alignment) -> bool | None:
    """Letters that number a series, as in "Annex B", count too."""
    numbers = _values_agree(alignment, lambda token: isinstance(token.value, Quantity) and not token.value.is_year)
    return False if _labels_differ(alignment) or (numbers and _concludes_otherwise(alignment)) else numbers


def _concludes_otherwise(alignment: Alignment) -> bool:
    """A worked answer passes the true figure on its way, and restates the question with another."""
    answer = alignment.answer
    figures = [token for token in alignment.true if token.value and not answer.is_echo(token)]
    if len(figures) != 1 or alignment.is_long:
        return False
    [true] = figures

    def has_figure(sentence: Answer) -> bool:
        return any(sentence.tokens[i].value and _sort(sentence.tokens[i]) == _sort(true) for i in sentence.news)

    stating = list(filter(has_figure, answer.sentences))
    if not stating or (most := max(sentence.echoed for sentence in stating)) < _RESTATES:
        return False
    conclusions = [answer.sentences[0], *(sentence for sentence in stating if sentence.echoed == most), stating[-1]]
    return not any(likeness(true, token, answer.asked_scale) for each in conclusions for token in each.tokens)


def _labels_differ(alignment: Alignment) -> bool:
    missing = any(token.is_label and not found for token, found in zip(alignment.true, alignment.found, strict=True))
    return missing and not alignment.is_long and any(alignment.answer.tokens[i].is_label for i in alignment.extra)


def dates_agree(alignment: Alignment) -> bool | None:
    return _values_agree(alignment, lambda token: as_date(token.value) is not None)


def _values_agree(alignment: Alignment, is_of_kind: Callable[[Token], bool]) -> bool | None:
    """False when a true value is missing and another stands in its place."""
    keys = [
        (token, found)
        for token, found, echo in zip(alignment.true, alignment.found, alignment.echoes, strict=True)
        if is_of_kind(token) and not echo
    ]
    missing = [token for token, found in keys if not found]
    if not missing:
        return True if keys and min(found for _, found in keys) >= SAME else None
    given, is_terse = alignment.answer.tokens, len(alignment.answer.news) <= 3
    rivals = [given[i] for i in alignment.extra if given[i].value and (is_terse or not is_loose(given[i]))]
    if not alignment.is_long:
        is_lone = len(alignment.true) == 1
        clash = any(is_of_kind(rival) or is_lone for rival in rivals)
    else:
        clash = any(_takes_place_of(token, rival, alignment) for token in missing for rival in rivals)
    return False if clash else None


def is_loose(token: Token) -> bool:
    return isinstance(token.value, Quantity) and token.value.is_loose


def _takes_place_of(true: Token, rival: Token, alignment: Alignment) -> bool:
    """In a long answer: a value of the same sort, and beside the same word unless it is all that was given."""
    # In a long text, a dash before a number is as often a list's bullet as a minus.
    if is_loose(true) or _sort(true) != _sort(rival) or true.text.strip("- ") == rival.text.strip("- "):
        return False
    if len(alignment.extra) <= 2:
        return True
    mine, theirs = _neighbours(true, alignment.true), _neighbours(rival, content(alignment.answer.tokens))
    is_close = _sort(true) != "date" or alignment.precision >= 0.5
    return is_close and any(is_among(token, theirs) for token in mine)


def _sort(token: Token) -> str:
    return token.value.dimension if isinstance(token.value, Quantity) and not token.value.is_year else "date"


def _neighbours(token: Token, tokens: Sequence[Token]) -> list[Token]:
    place = next(index for index, other in enumerate(tokens) if other is token)
    return [other for other in tokens[max(0, place - 2) : place + 3] if other is not token]


def given_polarity(answer: Answer) -> bool | None:
    """As stated, or as the first sentence implies by repeating the question with or without a negation."""
    stated = stated_polarity(answer.tokens, answer.language)
    if stated is not None or not answer.tokens:
        return stated
    end = next((i for i, token in enumerate(answer.tokens) if i > 2 and "." in token.before), len(answer.tokens))
    sentence, asked = answer.tokens[:end], content(answer.question)
    if any(answer.says(token, "negators") for token in asked):
        return None
    if any(answer.says(t, "negators") or any(is_negation_of(t, other) for other in asked) for t in sentence):
        return False
    repeats = asked and all(is_among(token, sentence) for token in asked)
    return True if repeats else None


def negation_agrees(alignment: Alignment) -> bool | None:
    answer = alignment.answer
    true_polarity = stated_polarity(alignment.all_true[:2], answer.language)
    if true_polarity is not None:
        given = given_polarity(answer)
        return None if given is None else given == true_polarity
    if _takes_other_side(alignment) or _swaps_roles(alignment):
        return False
    true_places = {id(token): index for index, token in enumerate(alignment.all_true)}
    flips = []
    for token, row, echo in zip(alignment.true, alignment.likenesses, alignment.echoes, strict=True):
        is_denied = is_negated(alignment.all_true, true_places[id(token)], answer.language)
        places = [index for index, like in enumerate(row) if like >= SAME]
        if places and not answer.says(token, "negators") and (is_denied or not echo or all(alignment.echoes)):
            flips.append((is_denied, all(is_negated(answer.tokens, i, answer.language) != is_denied for i in places)))
        elif not places and any(is_negation_of(token, t) or is_negation_of(t, token) for t in answer.tokens):
            flips.append((True, is_denied == any(answer.says(other, "negators") for other in answer.tokens)))
    flipped = sum(is_flipped for _, is_flipped in flips)
    # With much else reworded, a negation may be part of the rewording: "no charge" for "free of charge".
    is_reworded = alignment.recall <= 0.5 and not any(is_denied for is_denied, _ in flips)
    if flipped and not is_reworded and (not alignment.is_long or alignment.precision >= 0.7):
        return False
    return True if any(is_denied for is_denied, _ in flips) and not flipped else None


def _takes_other_side(alignment: Alignment) -> bool:
    """The true answer says "rose" and the given one only "fell", or the like."""
    true = {side for token in alignment.all_true if (side := side_of(token.text))}
    given = {side for token in alignment.answer.tokens if (side := side_of(token.text))}
    is_close = not alignment.is_long or alignment.precision >= 0.7
    negated = any(alignment.answer.says(t, "negators") for t in (*alignment.all_true, *alignment.answer.tokens))
    flipped = any((name, 1 - side) in given - true for name, side in true - given)
    return flipped and is_close and not negated


def _swaps_roles(alignment: Alignment) -> bool:
    """The same words with two exchanged, as in "from 10 to 5" for "from 5 to 10". The items of a list may move."""
    true, given = alignment.all_true, alignment.answer.tokens
    for start in range(len(given) - len(true) + 1) if alignment.is_contained else ():
        moved = [index for index, token in enumerate(true) if token.stem != given[start + index].stem]
        if len(moved) == 2 and {true[i].stem for i in moved} == {given[start + i].stem for i in moved}:
            between = true[moved[0] + 1 : moved[1]]
            is_list = any(
                token.before or token.text in listed("judging.symmetric") for token in (*between, true[moved[1]])
            )
            if between and not is_list and all(true[i].value or true[i].is_capitalised for i in moved):
                return not all(token.is_capitalised for token in between)
    return False
