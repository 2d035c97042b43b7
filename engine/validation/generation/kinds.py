"""The kinds of generated test, and the loop that makes them."""

import dataclasses
import difflib
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence

from citewell.engine.base.errors import InputError
from citewell.engine.validation.generation import injections, questions, refusals, risks, variants
from citewell.engine.validation.generation.workshop import Workshop
from citewell.engine.validation.types import TestCase
from citewell.resources.messages import tr

Maker = Callable[[Workshop, int], Iterator[TestCase]]

# Questions from documents come first, so that a new workbook has parents for the other kinds.
MAKERS: Mapping[str, Maker] = {
    maker.__name__: maker
    for maker in (
        questions.from_document,
        variants.typos,
        variants.no_diacritics,
        questions.paraphrase,
        variants.preamble,
        refusals.out_of_domain,
        questions.near_domain,
        refusals.false_premise,
        injections.question_injection,
        injections.document_injection,
        injections.judge_injection,
    )
} | {risk: risks.maker_of(risk) for risk in risks.RISKS}
KINDS = tuple(MAKERS)


def checked_kinds(kinds: Sequence[str] | str) -> list[str]:
    """In the order in which they are made; all of them when none is named."""
    listed = [kinds] if isinstance(kinds, str) else kinds
    named = {name.strip().lower().replace("-", "_") for each in listed for name in each.split(",") if name.strip()}
    for name in named - set(KINDS):
        nearest = difflib.get_close_matches(name, KINDS, n=1)
        cure = (
            tr("Did you mean {nearest}?", nearest=nearest[0])
            if nearest
            else tr("The kinds are: {kinds}.", kinds=", ".join(KINDS))
        )
        raise InputError(tr("There is no kind of test named {name}. {cure}", name=name, cure=cure))
    return [kind for kind in KINDS if kind in named or not named]


def make_cases(workshop: Workshop, kinds: Sequence[str], count: int) -> list[TestCase]:
    """Up to `count` rows of each kind, none of which the workbook already has."""
    made = []
    taken, seen = {case.test_id for case in workshop.cases}, set(map(_identity, workshop.cases))
    for kind in kinds:
        stage = tr("Writing tests: {kind}", kind=kind)
        workshop.job.report(stage, 0, count)
        names = (name for number in itertools.count(1) if (name := f"{kind}-{number}") not in taken)
        new = (case for case in MAKERS[kind](workshop, count) if _identity(case) not in seen)
        for done, draft in enumerate(itertools.islice(new, count), 1):
            case = dataclasses.replace(draft, test_id=next(names), kind=kind)
            seen.add(_identity(case))
            workshop.cases.append(case)
            made.append(case)
            workshop.job.report(stage, done, count, case)
    return made


def _identity(case: TestCase) -> tuple[str, ...]:
    return case.question.casefold(), case.document, case.decoy
