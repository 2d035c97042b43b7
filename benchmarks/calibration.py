"""Fits the confidence weights on the records of `benchmarks.answers`, and reports them cross-validated.

A draft counts as right when validation's own scorer says so. The weights are kept at or above zero, and
drawn towards a plain prior, since the rows are few.
"""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.model_selection import GroupKFold

from benchmarks import qa_sets
from citewell.engine.asking.confidence import AFTER_WRITING, BEFORE_WRITING
from citewell.engine.cli.common import settings_from
from citewell.engine.judging import Pair, Scorer
from citewell.resources import resource_path

_WITHOUT_READER = [name for name in (*BEFORE_WRITING, *AFTER_WRITING) if name not in ("reader_margin", "agreement")]
SIGNALS = {
    "checked": [*BEFORE_WRITING, *AFTER_WRITING],
    "unchecked": _WITHOUT_READER,
    "span": [*(name for name in BEFORE_WRITING if name != "reader_margin"), "right_kind"],
}
_PRIOR, _PULL = 1.5, 0.15
_CREDIT = "Fitted on SQuAD 2.0, CoQA, FinanceBench, MMLongBench-Doc and model-labelled Latvian rows; see docs/ask.md."

Record = dict[str, Any]


def design(records: list[Record], route: str) -> NDArray[np.float64]:
    return np.array([[1.0, *(record["signals"].get(name, 0.0) for name in SIGNALS[route])] for record in records])


def fit(records: list[Record], route: str) -> NDArray[np.float64]:
    # A checked answer also shows how the model fares unchecked, so those rows serve both routes.
    routes = ("checked", "unchecked") if route == "unchecked" else (route,)
    usable = [record for record in records if record["route"] in routes and record["draft"]]
    inputs, right = design(usable, route), np.array([record["right"] for record in usable])

    def loss(weights: NDArray[np.float64]) -> float:
        logits = inputs @ weights
        return float(np.sum(np.logaddexp(0, logits) - right * logits) + _PULL * np.sum((weights[1:] - _PRIOR) ** 2))

    bounds = [(None, None)] + [(0, None)] * len(SIGNALS[route])
    return minimize(loss, np.zeros(len(bounds)), bounds=bounds).x


def cross_validate(records: list[Record]) -> None:
    groups = [f"{record['set']} {record['conversation']}" for record in records]
    for train, test in GroupKFold(5).split(records, groups=groups):
        weights = {route: fit([records[n] for n in train], route) for route in SIGNALS}
        for record in (records[n] for n in test):
            logit = design([record], record["route"])[0] @ weights[record["route"]]
            record["confidence"] = float(expit(logit)) if record["draft"] else 0.0


def report(records: list[Record], threshold: float) -> None:
    def share(rows: list[Record], test: Any) -> str:
        return f"{sum(map(test, rows))}/{len(rows)}"

    def refused(record: Record) -> bool:
        return bool(record["confidence"] < threshold)

    for name in dict.fromkeys(record["set"] for record in records):
        own = [record for record in records if record["set"] == name and not record["foreign"]]
        right = share([row for row in own if row["answers"]], lambda row: row["right"] and not refused(row))
        print(f"{name}: right {right}, rightly refused {share([row for row in own if not row['answers']], refused)}")
    print(f"other domains refused {share([record for record in records if record['foreign']], refused)}")
    drafts = [record for record in records if record["draft"]]
    for low in (0, 0.2, 0.4, 0.6, 0.8):
        band = [record for record in drafts if low <= record["confidence"] < low + 0.2]
        print(f"confidence {low:.1f}-{low + 0.2:.1f}: right {share(band, lambda row: row['right'])}")
    print(f"Brier score {np.mean([(record['confidence'] - record['right']) ** 2 for record in drafts]):.3f}")
    print(f"median new tokens {np.median([record['new_tokens'] for record in records if record['new_tokens']]):.0f}")


def main() -> None:
    parser = qa_sets.parser_for(__doc__)
    parser.add_argument("--write", action="store_true", help="replace resources/confidence.json")
    args = parser.parse_args()
    settings = settings_from(args)
    lines = (line for name in args.sets for line in (qa_sets.RESULTS / f"answers-{name}.jsonl").open(encoding="utf-8"))
    records = [json.loads(line) for line in lines]
    scorer = Scorer(settings)
    for record in records:
        pair = Pair(record["question"], tuple(record["answers"]), record["draft"])
        record["right"] = bool(record["answers"] and record["draft"] and scorer.score([pair])[0]["result_is_correct"])
    cross_validate(records)
    report(records, settings.refusal_threshold)
    if args.write:
        routes = {
            route: dict(zip(["bias", *names], fit(records, route).round(3), strict=True))
            for route, names in SIGNALS.items()
        }
        resource_path("confidence.json").write_text(json.dumps({"credit": _CREDIT, "routes": routes}, indent=2) + "\n")


if __name__ == "__main__":
    main()
