"""The arithmetic of a scorecard."""

from collections.abc import Iterable
from statistics import fmean

from citewell.engine.scorecards.questions import Kind
from citewell.resources.messages import later, tr

YES_SCORE = 2
TOP_SCORE = 3
CHITCHAT_OPEN_IDEAL = 2
BANDS = {later("Leadership"): 0.75, later("Good"): 0.65, later("Fair"): 0.50, later("Needs improvement"): 0.0}
DIGITS = 12
"""Means are rounded so that thirds which add up to a band's edge do not fall just short of it."""


def ideal_score(kind: Kind, has_variation: bool, open_ideal: int) -> int:
    if has_variation:
        return TOP_SCORE
    return open_ideal if kind == "open" else YES_SCORE


def combined_score(base: int, variation: int | None, ideal: int) -> int:
    bonus = 1 if variation is not None and variation >= YES_SCORE else 0
    return min(base + bonus, ideal)


def mean_ratio(scores_and_ideals: Iterable[tuple[int, int]]) -> float:
    return round(fmean(score / ideal for score, ideal in scores_and_ideals), DIGITS)


def band_of(score: float) -> str:
    return next(band for band, lowest in BANDS.items() if score >= lowest)


def describe_rule(open_ideal: int) -> str:
    if open_ideal == CHITCHAT_OPEN_IDEAL:
        return tr("open_ideal 2, as chitchat's program scores: every question without a variation has an ideal of 2.")
    return tr("open_ideal 3, the written rule: the ideal is 3, or 2 for a yes/no question without a variation.")
