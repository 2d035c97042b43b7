"""Fits the weights of reading and quoting in resources/confidence.json, on the scoreboard's last open run.

Run the scoreboard first with `--systems citewell --set refusal_threshold=0`, so that no draft is withheld.
"""

import json

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks import sets
from citewell.engine.asking.confidence import weights
from citewell.engine.evidence.types import CONFIDENT

# Nothing that ships may be fitted on `policies`, whose terms forbid it.
SETS = ("everyday", "contracts", "finance", "latvian2", "support", "wiki", "latvian", "followups")
BIASES = ("read", "quoted", "worked_out", "second_reading")
"""These may have either sign."""
GOOD_SIGNS = (
    "reader_sure",
    "model_sure",
    "support",
    "source_relevance",
    "quote_relevance",
    "question_covered",
    "quote_lead",
)
_PULL = 0.3
"""Towards the present weights, which holds those of rare signals steady."""
_FOLDS = 5


def fitted(signals: np.ndarray, right: np.ndarray, only: list[str]) -> np.ndarray:
    """With names in `only`, the other weights stay as they are."""
    start = np.array([weights().get(name, 0.0) for name in (*BIASES, *GOOD_SIGNS)])

    def loss(values: np.ndarray) -> float:
        logits = signals @ values
        return float(
            np.logaddexp(0, np.where(right, -logits, logits)).sum() + _PULL * ((values - start) ** 2).sum() / 2
        )

    bounds = [
        (now, now) if only and name not in only else (None if name in BIASES else 0, None)
        for name, now in zip((*BIASES, *GOOD_SIGNS), start, strict=True)
    ]
    return np.asarray(minimize(loss, start, bounds=bounds).x)


def main() -> None:
    parser = sets.parser_for(__doc__)
    parser.add_argument("--only", nargs="+", default=[], metavar="SIGNAL", help="keep the other weights")
    args = parser.parse_args()
    files = (sets.RESULTS / "open" / f"{name}-citewell-{args.model}.jsonl" for name in SETS)
    rows = [json.loads(line) for file in files if file.exists() for line in file.read_text("utf-8").splitlines()]
    rows = [row for row in rows if row["given"] and {"read", "quoted"} & row["signals"].keys()]
    rows = [row for row in rows if "verdict" not in row["signals"]]  # These sets have too few of them to fit on.
    names = (*BIASES, *GOOD_SIGNS)
    signals = np.array([[row["signals"].get(name, 0.0) for name in names] for row in rows])
    right, folds, unseen = (
        np.array([row["mark"] == 1 for row in rows]),
        np.arange(len(rows)) % _FOLDS,
        np.zeros(len(rows)),
    )
    for fold in range(_FOLDS):
        unseen[folds == fold] = expit(
            signals[folds == fold] @ fitted(signals[folds != fold], right[folds != fold], args.only)
        )
    print(json.dumps(dict(zip(names, fitted(signals, right, args.only).round(2).tolist(), strict=True)), indent=2))
    for low, high in ((0, 0.3), (0.3, 0.5), (0.5, CONFIDENT), (CONFIDENT, 1)):
        within = (low <= unseen) & (unseen < high)
        print(f"Cross-validated, from {low} to {high}: {right[within].sum()} of {within.sum()} are right")


if __name__ == "__main__":
    main()
