"""Dividing a test sheet into the rows that the search sees and those that judge its result."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from citewell.engine.base.store import key_of
from citewell.engine.text.folding import fold
from citewell.engine.validation.types import TestCase


def names_source(case: TestCase) -> bool:
    """Whether retrieval alone can be scored on it."""
    return bool(case.answers and (case.files or case.pages))


def split_cases(cases: Sequence[TestCase]) -> tuple[list[TestCase], list[TestCase]]:
    """Two halves in sheet order, alike in their kinds of row, and the same each time.

    A conversation, a row's variants and repeats of one question all stay on one side.
    """
    strata: defaultdict[tuple[bool, bool], list[list[int]]] = defaultdict(list)
    for family in _families(cases):
        members = [cases[index] for index in family]
        strata[any(map(names_source, members)), not members[0].answers].append(family)
    search: list[int] = []
    unseen: list[int] = []
    for _, families in sorted(strata.items(), reverse=True):
        for family in sorted(families, key=lambda family: key_of(cases[family[0]].question)):
            min(search, unseen, key=len).extend(family)
    return [cases[index] for index in sorted(search)], [cases[index] for index in sorted(unseen)]


def _families(cases: Sequence[TestCase]) -> list[list[int]]:
    from scipy.cluster.hierarchy import DisjointSet

    related = DisjointSet(range(len(cases)))
    first: dict[tuple[str, str], int] = {}
    for index, case in enumerate(cases):
        related.merge(index, first.setdefault(("group", case.group or case.test_id), index))
        if not case.is_followup:
            related.merge(index, first.setdefault(("question", " ".join(fold(case.question).split())), index))
    return sorted(map(sorted, related.subsets()))
