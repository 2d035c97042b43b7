"""Lines a given answer up with one true answer, token by token."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from rapidfuzz.distance import OSA

from citewell.engine.text.lexicon import is_in, look_up, side_of
from citewell.engine.text.sentences import split_sentences
from citewell.engine.text.tokens import Token, read_tokens
from citewell.engine.text.values import Quantity, as_date

SAME = 0.8
"""The likeness from which two tokens count as one."""
_SHORT = 8
"""A true answer of more content words than this explains itself, and not all of it need be repeated."""
_LONGEST_ENDING = 4
_ECHO_WEIGHT = 0.1
_VALUE_WEIGHT = 2.0


def likeness(true: Token, given: Token, asked_scale: float = 1.0) -> float:
    """From 0 to 1: the same value, the same word in another form or spelling, or a related word."""
    if true.text == given.text:
        return 1.0
    if true.value or given.value:
        if isinstance(true.value, Quantity) and isinstance(given.value, Quantity):
            return float(true.value.equals(given.value, asked_scale))
        mine, theirs = as_date(true.value), as_date(given.value)
        return mine.share_given(theirs) if mine and theirs else 0.0
    shorter = min(len(true.text), len(given.text))
    shared = next(
        (i for i, (mine, theirs) in enumerate(zip(true.text, given.text, strict=False)) if mine != theirs), shorter
    )
    # Stems may be cut short, which alone would make Ziemeļkoreja of Ziemeļmaķedonija.
    if true.stem == given.stem and shorter - shared <= _LONGEST_ENDING:
        return 1.0
    if (side := side_of(true.text)) and side == side_of(given.text):
        return SAME
    if shorter < 3 or given.is_filler or true.text[0] != given.text[0]:
        return 0.0
    # Another last letter makes another word, as with employer and employee.
    is_slip = shorter >= 5 and true.text[:-1] != given.text[:-1]
    if is_slip and OSA.distance(true.text, given.text, score_cutoff=2) <= (2 if shorter >= 10 else 1):
        return 0.9
    return 0.5 if shared >= max(6, shorter - _LONGEST_ENDING) or shared == shorter else 0.0


def content(tokens: Sequence[Token]) -> list[Token]:
    """Without the fillers, unless there is nothing else, as in "The Who"."""
    return [token for token in tokens if not token.is_filler] or list(tokens)


def is_among(token: Token, others: Sequence[Token]) -> bool:
    return any(likeness(token, other) >= SAME for other in others)


class Answer:
    """A given answer, read once for all the true answers that it is compared with."""

    def __init__(self, text: str, question: str, language: str) -> None:
        self.text, self.asked, self.language = text, question, language
        self.tokens = read_tokens(text, language)
        self.question = read_tokens(question, language)
        scales = (look_up(token.text, "scales") for token in self.question)
        self.asked_scale = next((float(scale) for scale in scales if scale), 1.0)

    def is_echo(self, token: Token) -> bool:
        return any(likeness(token, asked) == 1 for asked in self.question)

    def says(self, token: Token, group: str) -> bool:
        return is_in(token.text, group, self.language)

    @cached_property
    def sentences(self) -> list[Answer]:
        parts = [part for line in self.text.splitlines() for part in split_sentences(line)]
        return [Answer(part, self.asked, self.language) for part in parts]

    @cached_property
    def echoed(self) -> float:
        """The share of the question that it repeats."""
        asked = content(self.question)
        return sum(is_among(token, self.tokens) for token in asked) / (len(asked) or 1)

    @cached_property
    def news(self) -> list[int]:
        """The places of the tokens that are neither fillers nor the question's own."""
        return [index for index, token in enumerate(self.tokens) if not token.is_filler and not self.is_echo(token)]


class Alignment:
    def __init__(self, reference: str, answer: Answer) -> None:
        self.reference, self.answer = reference, answer
        self.all_true = read_tokens(reference, answer.language)
        named = content(self.all_true)
        # An initial, as in Hugh S. Johnson, may be left out.
        self.true = [token for token in named if not _is_initial(token) or len(named) < 3] or named
        self.likenesses = [[likeness(true, given, answer.asked_scale) for given in answer.tokens] for true in self.true]
        self._join_spellings()
        self.found = [max(row, default=0.0) for row in self.likenesses]
        self.is_long = len(self.true) > _SHORT
        self.echoes = [answer.is_echo(token) for token in self.true]

    @cached_property
    def matched(self) -> set[int]:
        """The places in the given answer that state something of the true one."""
        return {index for row in self.likenesses for index, like in enumerate(row) if like > 0}

    @cached_property
    def key_places(self) -> list[int]:
        """As `matched`, for what the question does not already say."""
        rows = [row for row, echo in zip(self.likenesses, self.echoes, strict=True) if not echo] or self.likenesses
        return sorted({index for row in rows for index, like in enumerate(row) if like >= SAME})

    @cached_property
    def extra(self) -> list[int]:
        return [index for index in self.answer.news if index not in self.matched]

    @cached_property
    def recall(self) -> float:
        weights = [
            _ECHO_WEIGHT if echo else _VALUE_WEIGHT if token.value else 1.0
            for token, echo in zip(self.true, self.echoes, strict=True)
        ]
        return sum(weight * found for weight, found in zip(weights, self.found, strict=True)) / (sum(weights) or 1)

    @cached_property
    def precision(self) -> float:
        news = self.answer.news
        if not news:
            return self.recall if all(self.echoes) else 0.0
        return 1 - len(self.extra) / len(news)

    @cached_property
    def is_contained(self) -> bool:
        """Every token is there, and near the others."""
        if not self.true or min(self.found) < SAME:
            return False
        places = [[index for index, like in enumerate(row) if like >= SAME] for row in self.likenesses]
        reach = len(self.all_true) + 2
        return any(
            all(any(abs(index - anchor) <= reach for index in row) for row in places) for anchor in min(places, key=len)
        )

    @cached_property
    def is_substituted(self) -> bool:
        """Another word stands where a missing one should: "beach volleyball" for "beach football"."""
        given, extra = self.answer.tokens, set(self.extra)
        missing = [self.true[row] for row, found in enumerate(self.found) if not found and not self.echoes[row]]
        if self.is_long or not missing:
            return False
        if any(token.is_capitalised for token in missing) and any(given[i].is_capitalised for i in extra if i):
            return True
        named = [index for index, token in enumerate(given) if not token.is_filler]
        for row in range(len(self.true)):
            for step in (-1, 1):
                if self.found[row] or self.echoes[row] or not 0 <= row + step < len(self.true):
                    continue
                for place, index in enumerate(named):
                    beside = named[place - step] if 0 <= place - step < len(named) else None
                    if self.likenesses[row + step][index] >= SAME and beside in extra and abs(beside - index) <= 2:
                        return True
        return False

    def _join_spellings(self) -> None:
        """Matches "Spider Man" with "Spiderman", and "United Nations" with "UN", either way round."""
        given = self.answer.tokens
        named = [index for index, token in enumerate(given) if not token.is_filler]
        true_words = {token.text: row for row, token in enumerate(self.true) if len(token.text) > 1}
        given_words = {given[index].text: index for index in named if len(given[index].text) > 1}
        for word, start, end in _joinings(self.true):
            if word in given_words:
                for row in range(start, end):
                    self.likenesses[row][given_words[word]] = 1.0
        for word, start, end in _joinings([given[index] for index in named]):
            if word in true_words:
                for index in named[start:end]:
                    self.likenesses[true_words[word]][index] = 1.0


def _is_initial(token: Token) -> bool:
    return len(token.text) == 1 and token.is_capitalised and not (token.value or token.is_label)


def _joinings(tokens: Sequence[Token]) -> list[tuple[str, int, int]]:
    joinings = []
    for start in range(len(tokens) - 1):
        for end in range(start + 2, min(start + 5, len(tokens)) + 1):
            run = tokens[start:end]
            if run[-1].before or run[-1].value or run[0].value:
                break
            joinings.append(("".join(token.text for token in run), start, end))
            if all(token.is_capitalised for token in run):
                joinings.append(("".join(token.text[0] for token in run), start, end))
    return joinings
