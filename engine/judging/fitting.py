"""Fits the weights to human verdicts, and measures how far verdicts agree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from citewell.engine.base.records import Record
from citewell.engine.judging.columns import Row
from citewell.engine.judging.formula import is_weighed, part_of, term_value
from citewell.engine.judging.weights import BIASES, TERMS, Weights


@dataclass(frozen=True)
class Agreement(Record):
    """Shares of the rows with a human verdict."""

    rows: int
    result: float
    judge: float | None
    """Over the rows that the judge saw."""
    kappa: float | None
    """Cohen's, for result_is_correct; None when everything has one verdict."""


def agreement(rows: Sequence[Row], verdicts: Sequence[bool | None]) -> Agreement | None:
    """None when no scored row has a human verdict."""
    labelled = [(row, human) for row, human in _labelled(rows, verdicts) if row.get("result_is_correct") is not None]
    if not labelled:
        return None
    observed = _share([row["result_is_correct"] == human for row, human in labelled])
    ours, theirs = _share([row["result_is_correct"] for row, _ in labelled]), _share([human for _, human in labelled])
    chance = ours * theirs + (1 - ours) * (1 - theirs)
    judged = [ruling == human for row, human in labelled if (ruling := row.get("metric_is_answers_match")) is not None]
    kappa = (observed - chance) / (1 - chance) if chance < 1 else None
    return Agreement(len(labelled), observed, _share(judged) if judged else None, kappa)


def refit(
    rows: Sequence[Row], verdicts: Sequence[bool | None], start: Weights | None = None, *, pull: float = 2.0
) -> Weights:
    """Logistic regression within each weight's bounds, drawn towards `start` so that a few rows move it little.

    The costs, the veto and the threshold are policy, and stay as in `start`.
    """
    import numpy as np
    from scipy.optimize import minimize
    from scipy.special import expit
    from sklearn.metrics import log_loss

    start = start or Weights.default()
    usable = [(row, human) for row, human in _labelled(rows, verdicts) if is_weighed(row)]
    if not usable:
        return start
    truth = np.array([human for _, human in usable], dtype=float)
    names = [*BIASES.values(), *(term.name for term in TERMS)]
    features = np.array([_features(row) for row, _ in usable])
    prior = np.array([start[name] for name in names])

    def loss(values: Any) -> tuple[float, Any]:
        predicted, moved = expit(features @ values), values - prior
        misfit = log_loss(truth, predicted, normalize=False, labels=(0, 1))
        return misfit + pull / 2 * moved @ moved, features.T @ (predicted - truth) + pull * moved

    bounds = [*[(None, None)] * len(BIASES), *((term.low, term.high) for term in TERMS)]
    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    return start.changed({name: round(float(value), 3) for name, value in zip(names, fitted, strict=True)})


def _features(row: Row) -> list[float]:
    part = part_of(row)
    return [*(float(each == part) for each in BIASES), *(term_value(row, t) if t.part == part else 0.0 for t in TERMS)]


def _labelled(rows: Sequence[Row], verdicts: Sequence[bool | None]) -> list[tuple[Row, bool]]:
    return [(row, human) for row, human in zip(rows, verdicts, strict=True) if human is not None]


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / len(flags)
