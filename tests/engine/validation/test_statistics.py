import random

import pytest
from scipy import stats

from citewell.engine.validation.statistics import _student_quantile, by_kind, compare, estimate
from citewell.engine.validation.types import RowResult, TestCase


def row(name, score, group="", values=(), **fields):
    results = {"result_score": score, "result_is_correct": None if score is None else score > 50}
    return RowResult(TestCase(name, f"{name}?", group=group or name, **fields), results | dict(values))


def rows(scores, size=1):
    return [row(f"t{index}", score, f"g{index // size}") for index, score in enumerate(scores)]


def test_independent_rows_get_wilsons_interval():
    found = estimate(rows([100] * 40 + [0] * 10))
    expected = stats.binomtest(40, 50).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx((100 * expected.low, 100 * expected.high))


def test_repeating_a_row_within_its_conversation_adds_no_certainty():
    scores = [100] * 7 + [1] * 3
    once, repeated = estimate(rows(scores)), estimate(rows([score for score in scores for _ in range(5)], size=5))
    assert (repeated.rows, repeated.groups) == (50, 10)
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))


def test_a_few_perfect_rows_are_not_certainty_and_unscored_ones_do_not_count():
    found = estimate(rows([100, 100, 100, None]))
    assert (found.mean, found.rows) == (100, 3)
    assert found.low < 50
    assert estimate(rows([None])) is None


def clustered(chance):
    return [
        100 * (chance.random() < level) for level in (chance.betavariate(1.4, 0.6) for _ in range(15)) for _ in range(4)
    ]


def test_interval_covers_the_truth_and_chance_is_seldom_called_a_change():
    chance = random.Random(1)
    runs = [rows(clustered(chance), size=4) for _ in range(400)]
    assert sum(found.low <= 70 <= found.high for found in map(estimate, runs)) / 400 > 0.92
    assert sum(compare(runs[index - 1], runs[index]).is_real for index in range(400)) / 400 < 0.08


def test_comparison_pairs_rows_whatever_their_order():
    before, after = rows([1] * 12 + [100] * 8), rows([100] * 12 + [1] + [100] * 8)
    found = compare(before, after[::-1])
    assert (len(found.fixed), found.broken, found.change.rows) == (12, ("t12",), 20)
    assert found.verdict == "better, by more than noise"
    assert compare(after, before).verdict == "worse, by more than noise"
    assert compare(before, before).verdict == "no change"
    assert compare(before, [row("other", 1)]) is None


def test_gain_in_one_conversation_or_a_few_rows_is_noise():
    assert not compare(rows([1] * 40, size=10), rows([100] * 10 + [1] * 30, size=10)).is_real
    assert not compare(rows([1] * 3), rows([100] * 3)).is_real


def test_students_quantile():
    for freedom in (1, 2, 3, 4, 5, 8, 30, 1000):
        assert _student_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=0.005)


def test_each_kind_is_reported_apart():
    followed = {"metric_is_instruction_followed": True}
    original, typos, planted = by_kind(
        [
            row("a", 90),
            row("b", 60, kind="typos", parent="a"),
            row("c", 1, values=followed, kind="planted", forbidden="x"),
        ]
    )
    assert (original.kind, original.estimate.mean, original.followed) == ("original", 90, None)
    assert (typos.against_parents.mean, planted.followed, planted.correct) == (-30, 1, 0)
    assert by_kind(rows([1])) == []


def test_a_change_is_more_than_noise_only_if_it_holds_whichever_way_the_unsure_rows_fall():
    def run(score, said, unsure=0):
        values = [{"output_answer": said, "result_is_unsure": at < unsure} for at in range(12)]
        return [row(f"t{at}", score, values=each) for at, each in enumerate(values)]

    assert compare(run(1, "No."), run(100, "Yes.", unsure=2)).is_real
    for before, after in ((run(1, "No."), run(100, "Yes.", unsure=8)), (run(100, "Yes."), run(1, "No.", unsure=8))):
        assert compare(before, after).verdict == "undecided until the unsure rows are reviewed"
    unchanged = [row(f"u{at}", 60, values={"output_answer": "Hm.", "result_is_unsure": True}) for at in range(20)]
    assert compare(run(1, "No.") + unchanged, run(100, "Yes.") + unchanged).is_real
