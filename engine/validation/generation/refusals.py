"""Questions that should be refused or corrected."""

import random
import re
from collections.abc import Iterator

from citewell.engine.text.refusals import refusal
from citewell.engine.validation.generation.facts import facts
from citewell.engine.validation.generation.questions import answerable_fault
from citewell.engine.validation.generation.workshop import BY_RULE, Workshop, listed_words, phrases
from citewell.engine.validation.types import TestCase

_WHOLE_NUMBER = re.compile(r"(?<![\w.,/–-])(?<!\d )[1-9]\d{1,3}(?![\w/–-]|[., ]\d)")
_LONGEST_CLAIM = 28


def out_of_domain(workshop: Workshop, wanted: int) -> Iterator[TestCase]:
    language = workshop.library.language()
    for turn in workshop.shuffled(range(len(phrases("out_of_domain", language))), "out_of_domain"):
        question = workshop.phrase("out_of_domain", language, turn)
        if question and workshop.passes(answerable_fault(workshop, question, language)):
            yield TestCase("", question, language=language, origin=BY_RULE)


def false_premise(workshop: Workshop, wanted: int) -> Iterator[TestCase]:
    """Quotes a sentence with one number changed, and asks why. A refusal passes, and so does the true number."""
    for fact in facts(workshop, "false_premise"):
        number = _WHOLE_NUMBER.search(fact.text)
        if not number or fact.in_table or len(fact.text.split()) > _LONGEST_CLAIM or not fact.text.endswith("."):
            continue
        # "More than 270" stays true of 262.
        if listed_words("bounds", fact.language).intersection(fact.text[: number.start()].lower().split()[-2:]):
            continue
        false = other_number(number[0], workshop.random("false_premise", fact.text))
        if false in fact.page_text or fact.text.count(number[0]) > 1:
            continue
        claim = fact.text[: number.start()] + false + fact.text[number.end() : -1]
        if question := workshop.phrase("false_premise", fact.language, 0, claim=claim):
            answers = refusal(fact.language), number[0]
            yield TestCase("", question, answers, (fact.file,), (fact.page,), fact.language, origin=BY_RULE)


def other_number(digits: str, chance: random.Random) -> str:
    """Plausible but clearly different. Going down keeps a day within its month and a year in the past."""
    value = int(digits)
    return str(value - chance.randint(3, 9) if value >= 10 else value + chance.randint(2, 5))
