"""Fits the confidence weights on the odd conversations of `benchmarks.answers`, and reports them on the even ones.

An answer counts as right when validation's own scorer says so. The weights are kept at or above zero, and drawn
towards a plain prior, since the rows are few. Explanations are too few to fit, and keep their weights.
"""

import json

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from benchmarks import qa_sets
from benchmarks.answers import Record, is_fitted_on, judged
from citewell.engine.asking.confidence import AFTER_WRITING, BEFORE_WRITING
from citewell.engine.cli.common import settings_from
from citewell.resources import resource_path

_OF_FACTS = [name for name in (*BEFORE_WRITING, *AFTER_WRITING) if name != "support"]
SIGNALS = {
    "checked": _OF_FACTS,
    "unchecked": [name for name in _OF_FACTS if name not in ("reader_margin", "agreement")],
    "span": [*(name for name in BEFORE_WRITING if name != "reader_margin"), "right_kind"],
}
_PRIOR, _PULL = 1.5, 0.15

Weights = dict[str, dict[str, float]]


def kind_of(record: Record) -> str:
    by_route = {"quote": "span", "explain": "explained"}
    return by_route.get(record["route"], "checked" if "reader_margin" in record["signals"] else "unchecked")


def fit(records: list[Record], kind: str) -> dict[str, float]:
    # A checked answer also shows how the model fares unchecked, so those rows serve both.
    usable = [record for record in records if kind_of(record) in (kind, "checked" if kind == "unchecked" else kind)]
    inputs = np.array([[1.0, *(record["signals"].get(name, 0.0) for name in SIGNALS[kind])] for record in usable])
    right = np.array([record["right"] for record in usable])

    def loss(weights: NDArray[np.float64]) -> float:
        logits = inputs @ weights
        return float(np.sum(np.logaddexp(0, logits) - right * logits) + _PULL * np.sum((weights[1:] - _PRIOR) ** 2))

    bounds = [(None, None)] + [(0, None)] * len(SIGNALS[kind])
    fitted = minimize(loss, np.zeros(len(bounds)), bounds=bounds).x
    return dict(zip(["bias", *SIGNALS[kind]], fitted.round(3).tolist(), strict=True))


def report(records: list[Record], weights: Weights) -> None:
    def chance(record: Record) -> float:
        own = weights[kind_of(record)]
        return float(
            1 / (1 + np.exp(-own["bias"] - sum(own.get(name, 0) * x for name, x in record["signals"].items())))
        )

    for low, high in ((0, 0.3), (0.3, 0.6), (0.6, 0.8), (0.8, 1)):
        if band := [record for record in records if low <= chance(record) < high]:
            right, expected = sum(record["right"] for record in band), sum(map(chance, band))
            print(f"  confidence {low} to {high}: {right} of {len(band)} right, {expected:.1f} expected")
    print(f"  Brier score {np.mean([(chance(record) - record['right']) ** 2 for record in records]):.3f}")


def main() -> None:
    parser = qa_sets.parser_for(__doc__)
    parser.add_argument("--models", nargs="+", required=True, help="whose answers to use; --model judges them")
    parser.add_argument("--write", action="store_true", help="replace resources/confidence.json")
    parser.set_defaults(sets=[name for name in qa_sets.SETS if name != "explain"])
    args = parser.parse_args()
    file = resource_path("confidence.json")
    saved = json.loads(file.read_text("utf-8"))
    by_model = {
        model: [
            record
            for name in args.sets
            for record in judged(name, model, settings_from(args), drafts=True)
            if record["signals"]
        ]
        for model in args.models
    }
    if args.write:
        fitted_on = [record for records in by_model.values() for record in records if is_fitted_on(record)]
        saved["routes"] |= {kind: fit(fitted_on, kind) for kind in SIGNALS}
        file.write_text(json.dumps(saved, indent=2) + "\n")
    for model, records in by_model.items():
        print(model)
        report([record for record in records if not is_fitted_on(record)], saved["routes"])


if __name__ == "__main__":
    main()
