"""Texts that stand side by side, such as key figures, and only look like a table."""

from itertools import pairwise

from citewell.engine.documents.pdf.geometry import Fragment, Line, Rule
from citewell.engine.documents.pdf.rows import is_ruled_off
from citewell.engine.text.sentences import ends_sentence


def cards_of(lines: list[Line], rules: list[Rule]) -> list[list[Fragment]]:
    """The lines of each card, in reading order. Nothing if the lines are a table."""
    starts = [0] + [at for at in range(1, len(lines)) if _is_display(lines[at], lines[at - 1])]
    cards: list[list[Fragment]] = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        if not (row := _row_of_cards(lines[start:end], rules)):
            return []
        cards += row
    return cards


def _is_display(line: Line, other: Line) -> bool:
    return min(fragment.size for fragment in line) >= 1.3 * max(fragment.size for fragment in other)


def _row_of_cards(lines: list[Line], rules: list[Rule]) -> list[list[Fragment]]:
    top, *below = lines
    if len(top) < 2 or not below or any(is_ruled_off(a, b, rules) for a, b in pairwise(below)):
        return []
    cards = [[fragment] for fragment in top]
    for line in below:
        owners = [min(cards, key=lambda card: max(card[0].x0 - f.x1, f.x0 - card[0].x1)) for f in line]
        if len({id(card) for card in owners}) < len(line):
            return []
        for card, fragment in zip(owners, line, strict=True):
            card.append(fragment)
    texts = [card[1:] for card in cards]
    if not all(texts):
        return []
    has_key_figures = _is_display(top, below[0]) and all(any(c.isdigit() for c in head.text) for head in top)
    if has_key_figures and not any(all(fragment.is_figure for fragment in text) for text in texts):
        return cards
    return cards if all(map(_runs_on, texts)) else []


def _runs_on(lines: list[Fragment]) -> bool:
    """As a sentence does, unlike a column of cells that are all in lower case."""
    wrapped = [b.text[0].islower() and " " in a.text for a, b in pairwise(lines)]
    is_sentence = lines[0].text[0].isupper() or ends_sentence(lines[-1].text)
    return is_sentence and sum(wrapped) > 0.6 * len(wrapped) > 0
