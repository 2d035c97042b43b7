"""Measures scoring: chitchat's files, agreement with experts, and the time of a whole questionnaire.

python -m benchmarks.scorecards --data ../shared/data files accuracy time --model smollm3-3b
"""

import argparse
import csv
import itertools
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize

from citewell.engine.asking.routes.verdict import Signals, Weights, conclude, evidence_for, weigh
from citewell.engine.base.caching import CachedModel
from citewell.engine.base.files import write_atomically
from citewell.engine.base.settings import Settings
from citewell.engine.cli.common import add_common_options, console_job, settings_from
from citewell.engine.evidence.types import Evidence
from citewell.engine.library.api import open_library
from citewell.engine.scorecards.api import score

RESULTS = Path(__file__).parent / "results"


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def files(args: argparse.Namespace) -> dict[str, Any]:
    """Each of chitchat's answer files against its score file, cell for cell."""
    result = {}
    for answers in sorted((args.data / "chitchat").glob("answer-*.json")):
        name = answers.stem.removeprefix("answer-")
        with tempfile.TemporaryDirectory() as folder:
            scorecard = score(answers=answers, open_ideal=2, score_file=Path(folder, "score.csv"))
            pairs = zip(
                read_table(Path(folder, "score.csv")), read_table(answers.with_name(f"score-{name}.csv")), strict=True
            )
        differing = [
            f"{ours['code']} (their ratio {theirs['score_ideal_ratio']})" for ours, theirs in pairs if ours != theirs
        ]
        result[name] = {"rows": len(scorecard.rows), "score": scorecard.score, "differing": differing}
    return result


def measured(expected: dict[str, str], question: str, evidence: Evidence, settings: Settings) -> dict[str, Any]:
    """The steps of `yes_no.decide`, with the signals between them kept for fitting."""
    signals = weigh(question, evidence, CachedModel(settings), settings)
    answer = conclude(evidence, signals)
    verdict = answer.text.partition(".")[0] if answer.answered else "NOT FOUND"
    return {**expected, "verdict": verdict, "quoted": [each.page for each in answer.sources], "signals": vars(signals)}


def verdicts(folder: Path, settings: Settings) -> list[dict[str, Any]]:
    """Asks each company the questions that the experts answered for it. The model's results are cached."""
    questions = {row["code"]: row["question"] for row in read_table(folder / "questions.csv")}
    rows = []
    for company, expected in itertools.groupby(read_table(folder / "expected.csv"), lambda row: row["company"]):
        with open_library(settings, docs=folder / "docs" / company) as library:
            for row in expected:
                question = questions[row["code"]]
                rows.append(measured(row, question, evidence_for(question, library), settings))
    return rows


def fit(rows: list[dict[str, Any]]) -> Weights:
    """Logistic loss with both answers weighted alike, and a little shrinkage."""
    signals, yes = [Signals(**row["signals"]) for row in rows], np.array([row["expected"] == "YES" for row in rows])

    def loss(values: Sequence[float]) -> float:
        chances = np.array([each.probability(Weights(*values)) for each in signals])
        mean = -(np.log(chances[yes]).mean() + np.log(1 - chances[~yes]).mean()) / 2
        return float(mean + (values[0] ** 2 + values[1] ** 2 + (values[3] / 10) ** 2) / (2 * len(rows)))

    return Weights(*(round(float(value), 2) for value in minimize(loss, [1, 1, -2, 1], method="Nelder-Mead").x))


def cross_validated(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each company's verdicts, by weights fitted on the other companies."""
    companies = {row["company"] for row in rows}
    weights = {company: fit([row for row in rows if row["company"] != company]) for company in companies}
    chances = [Signals(**row["signals"]).probability(weights[row["company"]]) for row in rows]
    return [{**row, "verdict": "YES" if chance > 0.5 else "NO"} for row, chance in zip(rows, chances, strict=True)]


def balanced_accuracy(rows: list[dict[str, Any]]) -> float:
    on_yes = [row["verdict"] == "YES" for row in rows if row["expected"] == "YES"]
    on_no = [row["verdict"] != "YES" for row in rows if row["expected"] == "NO"]
    return float(np.mean(on_yes) + np.mean(on_no)) / 2


def interval(rows: list[dict[str, Any]]) -> list[float]:
    """95%, resampling whole companies, since one company's rows are not independent."""
    companies = sorted({row["company"] for row in rows})
    draws = np.random.default_rng(0).choice(companies, (2000, len(companies)))
    samples = ([row for company in draw for row in rows if row["company"] == company] for draw in draws)
    scores = [balanced_accuracy(sample) for sample in samples if len({row["expected"] for row in sample}) == 2]
    return [float(edge) for edge in np.percentile(scores, [2.5, 97.5])]


def accuracy(args: argparse.Namespace) -> dict[str, Any]:
    return summary(verdicts(args.data / "scorecards" / "excerpts", settings_from(args)))


def summary(rows: list[dict[str, Any]]) -> dict[str, Any]:
    unseen = cross_validated(rows)
    right = [row for row in rows if row["expected"] == row["verdict"] == "YES"]
    ordered = sorted(rows, key=lambda row: abs(Signals(**row["signals"]).probability() - 0.5))
    wrong = [(row["verdict"] == "YES") != (row["expected"] == "YES") for row in ordered]
    pairs = [f"{row['expected']} as {row['verdict']}" for row in rows]
    return {
        "balanced_accuracy": balanced_accuracy(rows),
        "cross_validated": balanced_accuracy(unseen),
        "cross_validated_interval": interval(unseen),
        "fitted": vars(fit(rows)),
        "counts": {pair: pairs.count(pair) for pair in sorted(set(pairs))},
        "right_yes_quoting_a_marked_page": np.mean([str(r["quoted"][0]) in r["pages"].split(", ") for r in right]),
        "errors_in_less_confident_half": f"{sum(wrong[: len(wrong) // 2])} of {sum(wrong)}",
        "rows": rows,
    }


def time(args: argparse.Namespace) -> dict[str, Any]:
    """Use an empty CITEWELL_HOME, or saved answers are reused."""
    report = args.data / "scorecards" / "docs" / args.company
    scorecard = score(args.data / "chitchat" / "questions.csv", docs=report, model=args.model, job=console_job())
    figures = {"seconds": scorecard.seconds, "answers": len(list(scorecard.findings())), "score": scorecard.score}
    return {**figures, "verdicts": scorecard.companies[0].verdicts, "rows": scorecard.to_dict()["rows"]}


def main() -> None:
    measures = {measure.__name__: measure for measure in (files, accuracy, time)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=measures)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--company", default="ct_reit", help="whose report is timed")
    add_common_options(parser)
    parser.set_defaults(model="smollm3-3b")
    args = parser.parse_args()
    for name in args.measures:
        result = measures[name](args)
        write_atomically(RESULTS / f"scorecards-{name}.json", json.dumps(result, indent=1))
        print(name, json.dumps({key: value for key, value in result.items() if key != "rows"}, indent=1))


if __name__ == "__main__":
    main()
