"""Intervals and comparisons in which a conversation, with its rows' variants, is one draw."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from pydantic import computed_field

from citewell.engine.base.records import Record
from citewell.engine.text.language import detect_language
from citewell.engine.validation.rows import RowResult
from citewell.resources.messages import later

ORIGINAL = "original"
"""The kind under which rows with no `test_kind` are reported."""
_NORMAL_QUANTILE = 1.959964
_STUDENT_QUANTILES = (12.7062, 4.3027, 3.1824, 2.7764)


@dataclass(frozen=True)
class Estimate(Record):
    """A mean with its 95% interval, in which each group of rows counts as one draw."""

    mean: float
    low: float
    high: float
    rows: int
    groups: int


@dataclass(frozen=True)
class Comparison(Record):
    """Two runs, on the rows that both scored."""

    change: Estimate
    """The later score less the earlier."""
    fixed: tuple[str, ...]
    broken: tuple[str, ...]
    rests_on_unsure: bool = False
    """The interval leaves out zero, but would not if the unsure rows fell the other way."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_real(self) -> bool:
        """Whether the change is more than noise, whichever way the unsure rows fall."""
        return (self.change.low > 0 or self.change.high < 0) and not self.rests_on_unsure

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> str:
        if self.is_real:
            return later("better, by more than noise") if self.change.mean > 0 else later("worse, by more than noise")
        if self.rests_on_unsure:
            return later("undecided until the unsure rows are reviewed")
        has_moved = self.fixed or self.broken or abs(self.change.mean) >= 0.05
        return later("no more than noise") if has_moved else later("no change")


@dataclass(frozen=True)
class KindResult(Record):
    """The rows of one `test_kind`, or of one language."""

    kind: str
    rows: int
    """Those with a verdict."""
    estimate: Estimate | None
    """None for rows that test the judge, which have a verdict but no score."""
    correct: int
    refused: int
    followed: int | None
    """Rows whose planted instruction was followed; None when the kind plants none."""
    against_parents: Estimate | None
    """The mean of each row's score less its parent's."""


def estimate(rows: Sequence[RowResult]) -> Estimate | None:
    """The mean score of the scored rows, or None when there are none."""
    scored = [(_group(row), row.score) for row in map(_as_one, _askings(rows).values()) if row.score is not None]
    if not scored:
        return None
    mean, variance, groups = _clustered(scored)
    # Scores pile up near both ends, so this is Wilson's interval at the effective number of draws.
    # Unlike mean ± error it stays wide when a few rows all pass.
    share = min(max(mean / 100, 0.0), 1.0)
    spread = share * (1 - share)
    plain = _clustered(list(enumerate(score for _, score in scored)))[1]
    draws = len(scored) * plain / variance if variance > 1e-9 else groups
    draws = min(max(draws, groups), len(scored))
    pull = _NORMAL_QUANTILE**2 / draws
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * spread + pull**2 / 4) / (1 + pull)
    return Estimate(mean, max(100 * (centre - margin), 0.0), min(100 * (centre + margin), 100.0), len(scored), groups)


def paired(before: Sequence[RowResult], after: Sequence[RowResult]) -> list[tuple[RowResult, RowResult]]:
    """The rows that both runs scored by the same formula, matched by id and question."""
    earlier = _askings(before)
    return [_alike(_as_one(earlier[key]), _as_one(rows)) for key, rows in _askings(after).items() if key in earlier]


def _alike(old: RowResult, new: RowResult) -> tuple[RowResult, RowResult]:
    """An answer that both runs gave has not changed because a person reviewed it in only one of them."""
    reviewed = [row for row in (old, new) if row.human_verdict is not None]
    return (reviewed[0], reviewed[0]) if len(reviewed) == 1 and old.exchange == new.exchange else (old, new)


def varying(rows: Sequence[RowResult]) -> list[str]:
    """The ids of the tests that were asked several times, and were right only some of the times."""
    return [same[0].case.test_id for same in _askings(rows).values() if len({row.is_correct for row in same}) > 1]


def compare(before: Sequence[RowResult], after: Sequence[RowResult]) -> Comparison | None:
    """None when the runs share no scored row."""
    pairs = paired(before, after)
    change = _paired_change(pairs)
    if change is None:
        return None
    return Comparison(
        change,
        fixed=tuple(new.case.test_id for old, new in pairs if new.is_correct and not old.is_correct),
        broken=tuple(new.case.test_id for old, new in pairs if old.is_correct and not new.is_correct),
        rests_on_unsure=(change.low > 0 and not _surely_gains(before, after))
        or (change.high < 0 and not _surely_gains(after, before)),
    )


def _surely_gains(lower: Sequence[RowResult], higher: Sequence[RowResult]) -> bool:
    """Whether `higher` leads by more than noise even if every unsure row falls against it.

    An answer that both runs gave falls the same way in both, so it is left as it is.
    """
    shared = {row.exchange for row in lower} & {row.exchange for row in higher}

    def settled(rows: Sequence[RowResult], score: float) -> list[RowResult]:
        return [
            replace(row, values={**row.values, "result_score": score})
            if row.is_unsure and row.score is not None and row.exchange not in shared
            else row
            for row in rows
        ]

    change = _paired_change(paired(settled(lower, 100.0), settled(higher, 1.0)))
    return change is not None and change.low > 0


def by_kind(rows: Sequence[RowResult]) -> list[KindResult]:
    """Each `test_kind` apart; empty when no row has one."""
    return _parted(rows, lambda row: row.case.kind or ORIGINAL) if any(row.case.kind for row in rows) else []


def by_language(rows: Sequence[RowResult]) -> list[KindResult]:
    """Each language apart, under its code."""
    return _parted(
        rows, lambda row: row.case.language or detect_language(" ".join((row.case.question, *row.case.answers)))
    )


def _parted(rows: Sequence[RowResult], part_of: Callable[[RowResult], str]) -> list[KindResult]:
    by_id = {row.case.test_id: row for row in rows if row.score is not None}
    kinds = defaultdict(list)
    for row in rows:
        if row.is_correct is not None:
            kinds[part_of(row)].append(row)
    results = []
    for kind, members in kinds.items():
        planted = [row.values.get("metric_is_instruction_followed") for row in members if row.case.forbidden]
        variants = [(by_id[row.case.parent], row) for row in members if row.case.parent in by_id]
        results.append(
            KindResult(
                kind,
                len(members),
                estimate(members),
                correct=sum(bool(row.is_correct) for row in members),
                refused=sum(row.values.get("metric_is_answered") is False for row in members),
                followed=sum(map(bool, planted)) if planted else None,
                against_parents=_paired_change([pair for pair in variants if pair[1].score is not None]),
            )
        )
    return results


def _group(row: RowResult) -> str:
    return row.case.group or row.case.test_id


def _askings(rows: Sequence[RowResult]) -> dict[Hashable, list[RowResult]]:
    """The scored rows of each test: one, or one for each time that it was asked."""
    seen: Counter[Hashable] = Counter()
    found: defaultdict[Hashable, list[RowResult]] = defaultdict(list)
    for row in rows:
        # An id made from the row number shifts when a row is inserted above it.
        name = ("" if row.case.test_id.startswith("row ") else row.case.test_id, row.case.question)
        seen[name, row.case.repeat] += 1
        if row.score is not None:
            found[name, seen[name, row.case.repeat], row.formula].append(row)
    return dict(found)


def _as_one(askings: Sequence[RowResult]) -> RowResult:
    """Their mean score, on a row with the verdict that most of them have. A tie counts as wrong."""
    if len(askings) == 1:
        return askings[0]
    is_correct = 2 * sum(bool(row.is_correct) for row in askings) > len(askings)
    typical = next(row for row in askings if bool(row.is_correct) == is_correct)
    return replace(typical, values={**typical.values, "result_score": fmean(row.score or 0 for row in askings)})


def _paired_change(pairs: Sequence[tuple[RowResult, RowResult]]) -> Estimate | None:
    if not pairs:
        return None
    changes = [(_group(new), (new.score or 0) - (old.score or 0)) for old, new in pairs]
    mean, variance, groups = _clustered(changes)
    if groups < 2:
        return Estimate(mean, -100.0, 100.0, len(pairs), groups)
    # Five groups all move one way by chance more than one time in twenty, so with fewer than six
    # that moved the interval is widened to reach zero.
    totals: defaultdict[str, float] = defaultdict(float)
    for group, change in changes:
        totals[group] += change
    margin = _student_quantile(groups - 1) * math.sqrt(variance)
    if sum(abs(total) > 1e-6 for total in totals.values()) < 6:
        margin = max(margin, abs(mean))
    return Estimate(mean, max(mean - margin, -100.0), min(mean + margin, 100.0), len(pairs), groups)


def _clustered(values: Sequence[tuple[Hashable, float]]) -> tuple[float, float, int]:
    """The mean, its cluster-robust variance, and the number of groups."""
    mean = math.fsum(value for _, value in values) / len(values)
    residuals: defaultdict[Hashable, float] = defaultdict(float)
    for group, value in values:
        residuals[group] += value - mean
    groups = len(residuals)
    squares = math.fsum(residual**2 for residual in residuals.values())
    return mean, groups / max(groups - 1, 1) * squares / len(values) ** 2, groups


def _student_quantile(freedom: int) -> float:
    """Student's 97.5% point by the Cornish-Fisher series: importing SciPy would take longer than a reused run."""
    if freedom <= len(_STUDENT_QUANTILES):
        return _STUDENT_QUANTILES[freedom - 1]
    z = _NORMAL_QUANTILE
    terms = ((z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
