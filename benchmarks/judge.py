"""Measures agreement with human verdicts, and fits the shipped weights.

python -m benchmarks.judge --data ../shared/data --model smollm2-1.7b --judged 300 [--write]

Everything measured is kept in the data folder, so a stopped run goes on from where it was.
"""

import argparse
import json
import random
import statistics
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomli_w

from citewell.engine.base.files import write_atomically
from citewell.engine.cli.common import add_common_options, console_job, settings_from
from citewell.engine.judging import Pair, Row, Scorer, Weights, refit
from citewell.engine.judging.fitting import cross_validated
from citewell.engine.judging.weights import TERMS
from citewell.resources import resource_path

OWN_PAIRS = Path(__file__).parents[1] / "tests" / "support" / "answer_pairs.toml"
SEED = 20498
"""Its sample of 300 holds none of the 100 rows on which the judge's prompt was chosen."""
PULL = 0.5
CREDIT = """# Written by benchmarks/judge.py. Fitted to verdicts that people gave in NQ301 (Kamalloo et al. 2023),
# EVOUNA (Wang et al. 2023) and FinanceBench (Islam et al. 2023). The costs, veto and threshold are set, not fitted.
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--judged", type=int, default=300, help="rows that the language model judges")
    parser.add_argument("--write", action="store_true", help="store the fitted weights as the default ones")
    add_common_options(parser)
    args = parser.parse_args()
    records = [json.loads(line) for line in (args.data / "judge" / "dev.jsonl").read_text("utf-8").splitlines()]
    judged = random.Random(SEED).sample(range(len(records)), min(args.judged, len(records)))
    scorer, job, rows = Scorer(settings_from(args)), console_job(), []
    for index, record in enumerate(records):
        pair = Pair(record["question"], tuple(record["reference"]), record["candidate"], language="en")
        rows.append(scorer.measure(pair, job, judged=index in judged))
        job.report("Measuring", index + 1, len(records))
    verdicts = [record["human_is_correct"] for record in records]
    # Starting from zero, no fold learns anything from the shipped weights.
    blank = Weights.default().changed(dict.fromkeys(["bias", *(term.name for term in TERMS)], 0))
    scored = cross_validated(rows, verdicts, [record["question"] for record in records], blank, pull=PULL)
    print(f"{'rows':34}{'n':>6}  agreement")
    show("all", scored, records, "result_is_correct")
    for source in sorted({record["source"] for record in records}):
        show(source, scored, records, "result_is_correct", [i for i, r in enumerate(records) if r["source"] == source])
    show("judged", scored, records, "result_is_correct", judged)
    show("judged, metric_is_answers_match", scored, records, "metric_is_answers_match", judged)
    if args.write:
        scorer.weights = refit(rows, verdicts, blank, pull=PULL)
        stored = tomli_w.dumps({"version": 1, "weights": scorer.weights.to_dict()})
        write_atomically(resource_path("scoring", "weights.toml"), CREDIT + stored)
    check_own_pairs(scorer)


def show(name: str, rows: list[Row], records: list[Any], column: str, chosen: Sequence[int] | None = None) -> None:
    agreed = [
        rows[i][column] == records[i]["human_is_correct"] for i in (range(len(rows)) if chosen is None else chosen)
    ]
    if agreed:
        share = statistics.mean(agreed)
        margin = 1.96 * (share * (1 - share) / len(agreed)) ** 0.5
        print(f"{name:34}{len(agreed):6}  {share:.1%} ± {margin:.1%}", flush=True)


def check_own_pairs(scorer: Scorer) -> None:
    table = tomllib.loads(OWN_PAIRS.read_text("utf-8"))["pairs"]
    rows = scorer.score([Pair(question, tuple(true.split(" | ")), given) for question, true, given, _ in table])
    missed = [(entry, row) for entry, row in zip(table, rows, strict=True) if row["result_is_correct"] != entry[3]]
    print(f"own pairs: {len(table) - len(missed)} of {len(table)} right")
    for entry, row in missed:
        print(f"  missed, at {row['result_match']:.2f}: {entry}")


if __name__ == "__main__":
    main()
