"""What an answer says beside the answer: other guesses, and padding."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from citewell.engine.judging.alignment import SAME, Alignment, Answer, content, is_among
from citewell.engine.judging.conflicts import is_loose
from citewell.engine.text.tokens import Token
from citewell.engine.text.values import as_date
from citewell.engine.text.wording import listed

_HALF_PADDED = 12
"""Needless words that make an answer half padding, when the true one is short."""
_LONGEST_ITEM = 4
_TERSE = 6
_MOST_PARTS_OF_A_NAME = 3
"""As in "Springfield, Illinois, USA"."""


@dataclass(frozen=True)
class Listing:
    """The list that the true answer stands in. Items are places in the given answer."""

    own: list[int]
    rivals: list[list[int]]
    offers_choice: bool
    """It is joined by "or"."""
    adds_up: bool
    """It is joined by "and", so it claims every item."""
    is_bare: bool
    """The answer says little else."""


def is_hedged(alignment: Alignment, accepted: Collection[int]) -> bool:
    """`accepted` holds the places in the given answer that state any of the true answers."""
    answer, tokens = alignment.answer, alignment.answer.tokens
    if any(answer.says(token, "alternatives") for token in alignment.all_true[1:]):
        return False
    if _says_yes_and_no(alignment) or _repeats_the_choice(alignment) or _wavers(alignment):
        return True
    listing = _listing(alignment, accepted)
    if not listing or not listing.rivals:
        return False
    key = next(tokens[index] for index in listing.own if index in alignment.key_places)
    alike = [item for item in listing.rivals if _sort(tokens[item[0]]) == _sort(key)]
    doubts = any(answer.says(token, "doubts") for token in tokens) and listing.is_bare
    if listing.offers_choice:
        doubts = doubts or any(answer.says(token, "doubts") for token in tokens[max(0, listing.own[0] - 4) :][:8])
        # In prose, "or" often brings another name for the same thing.
        is_gloss = any(answer.says(token, "glosses") for token in tokens[: listing.own[-1]])
        return doubts or (listing.is_bare and not is_gloss) or bool(key.value and alike)
    may_be_address = any(answer.says(token, "places") for token in answer.question)
    most_rivals = 0 if key.value or doubts else _MOST_PARTS_OF_A_NAME - 1 if may_be_address or listing.adds_up else 1
    return listing.is_bare and len(alike) > most_rivals


def padding(alignment: Alignment, accepted: Collection[int], spoken: int) -> float:
    """From 0 to 1. `spoken` counts the content words of the whole answer, with what was not shown to the judge."""
    answer, news = alignment.answer, set(alignment.answer.news)
    named = [(index, token) for index, token in enumerate(answer.tokens) if not token.is_filler]
    # Each word of the question or of a true answer is free once, and so is another word for one that is missing.
    free = {token.stem for index, token in named if index in accepted or index not in news}
    repeats = len(alignment.true) - len({token.stem for token in alignment.true})
    needless = max(0, spoken - len(free) - repeats - sum(not found for found in alignment.found))
    listing = _listing(alignment, accepted)
    rivals = len(listing.rivals) if listing else 0
    guessed = rivals / (rivals + 1) if listing and (rivals > 1 or listing.offers_choice) else 0
    return max(guessed, needless / (needless + _HALF_PADDED + len(alignment.true)))


def _says_yes_and_no(alignment: Alignment) -> bool:
    answer = alignment.answer
    words = [token for token in content(answer.tokens) if not answer.says(token, "doubts")]
    yes, no = (sum(answer.says(token, group) for token in words) for group in ("yes", "no"))
    return bool(yes and no) and yes + no == len(words) and len(alignment.true) != len(words)


def _repeats_the_choice(alignment: Alignment) -> bool:
    """Asked "red or blue?", it says "red or blue"."""
    answer = alignment.answer
    offers = any(answer.says(token, "alternatives") for token in answer.tokens[1:])
    return offers and all(alignment.echoes) and not answer.news


def _wavers(alignment: Alignment) -> bool:
    """A short answer doubts twice, or leads with another value before it comes to the true one."""
    answer = alignment.answer
    if len(answer.news) > _TERSE or not alignment.key_places or alignment.is_long:
        return False
    if sum(answer.says(token, "doubts") for token in answer.tokens) > 1 and alignment.extra:
        return True
    first = alignment.key_places[0]
    key, earlier = answer.tokens[first], [answer.tokens[index] for index in alignment.extra if index < first]
    is_worked_out = "=" in answer.text or any(answer.says(token, "negators") for token in earlier)
    is_measure = len(alignment.true) == 1 and key.value and _sort(key) != "date"
    rivals = [token for token in earlier if token.value and not is_loose(token) and _sort(token) == _sort(key)]
    return bool(is_measure and rivals) and not is_worked_out


def _listing(alignment: Alignment, accepted: Collection[int]) -> Listing | None:
    answer, keys = alignment.answer, set(alignment.key_places)
    if alignment.recall < SAME or not keys:
        return None
    items = _items(answer, set(answer.news) | keys)
    place = next((place for place, item in enumerate(items) if keys.intersection(item)), None)
    if place is None:
        return None
    longest = len(alignment.true) + _LONGEST_ITEM - 1
    start, end = place, place + 1
    while start > 0 and len(items[start - 1]) <= longest and _are_listed(answer, items[start - 1], items[start]):
        start -= 1
    while end < len(items) and len(items[end]) <= longest and _are_listed(answer, items[end - 1], items[end]):
        end += 1
    members = items[start:end]
    own = [answer.tokens[index] for index in items[place] if index in keys]
    inside = answer.tokens[members[0][0] + 1 : members[-1][0] + 1]
    return Listing(
        own=items[place],
        rivals=[item for item in members if not any(i in accepted or is_among(answer.tokens[i], own) for i in item)],
        offers_choice=any(answer.says(token, "alternatives") or "|" in token.before for token in inside),
        adds_up=any(token.text in listed("judging.joiners") for token in inside),
        is_bare=sum(map(len, members)) >= sum(map(len, items)) - 1,
    )


def _is_joint(answer: Answer, token: Token) -> bool:
    return token.text in listed("judging.joiners") or answer.says(token, "alternatives") or answer.says(token, "doubts")


def _items(answer: Answer, places: Collection[int]) -> list[list[int]]:
    """Unbroken runs of the given places."""
    items: list[list[int]] = []
    for index in sorted(places):
        if _is_joint(answer, answer.tokens[index]):
            continue
        if items and items[-1][-1] == index - 1 and not answer.tokens[index].before:
            items[-1].append(index)
        else:
            items.append([index])
    return items


def _are_listed(answer: Answer, first: Sequence[int], second: Sequence[int]) -> bool:
    """Nothing parts the two but a comma or a joining word, and perhaps an article."""
    between = answer.tokens[first[-1] + 1 : second[0]]
    marks = "".join(token.before for token in (*between, answer.tokens[second[0]]))
    is_joined = any(_is_joint(answer, token) for token in between)
    plain = [token for token in between if not _is_joint(answer, token)]
    if any(mark in marks for mark in "():") or not all(token.is_filler for token in plain):
        return False
    return len(plain) <= 3 if is_joined else bool(marks.strip(".")) and len(plain) <= 1 and "." not in marks


def _sort(token: Token) -> str:
    if as_date(token.value):
        return "date"
    return getattr(token.value, "dimension", "word")
