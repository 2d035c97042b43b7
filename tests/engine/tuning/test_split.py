from hypothesis import given
from hypothesis import strategies as st

from citewell.engine.tuning.split import split_cases
from citewell.engine.validation.types import TestCase


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 30)), max_size=40))
def test_groups_and_repeated_questions_never_cross_the_split(rows):
    cases = [TestCase(str(n), f"Question {asked}?", group=f"g{group}", row=n) for n, (group, asked) in enumerate(rows)]
    search, unseen = split_cases(cases)
    assert sorted(search + unseen, key=lambda case: case.row) == cases
    assert search == sorted(search, key=lambda case: case.row)
    assert not {case.group for case in search} & {case.group for case in unseen}
    assert not {case.question for case in search} & {case.question for case in unseen}


def test_each_half_gets_its_share_of_refusals_whatever_the_order_of_the_rows():
    cases = [TestCase(str(n), f"Question {n}?", ("yes",) * (n >= 6), ("a.pdf",)) for n in range(20)]
    halves = split_cases(cases)
    assert [(len(half), sum(not case.answers for case in half)) for half in halves] == [(10, 3), (10, 3)]
    assert split_cases(cases[::-1])[0] == halves[0][::-1]
