"""Measures agreement with human verdicts and on support answers, and fits the shipped weights.

python -m benchmarks.judge agreement --data ../shared/data --model smollm3-3b --judged 100 [--write]
python -m benchmarks.judge speed --data ../shared/data --model smollm3-3b --rows 12

Everything measured is kept in the data folder, so a stopped run goes on from where it was.
"""

import argparse
import csv
import json
import random
import statistics
import time
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import tomli_w
from sklearn.model_selection import GroupKFold

from citewell.engine.base.files import write_atomically
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_model
from citewell.engine.cli.common import add_common_options, console_job, settings_from
from citewell.engine.judging import Pair, Row, Scorer, Weights, refit, results
from citewell.engine.judging.formula import part_of
from citewell.engine.judging.weights import BIASES, TERMS
from citewell.models.interface import Prompt, Request
from citewell.resources import resource_path

SUPPORT = Path(__file__).with_name("support_answers.toml")
SEED = 20498
PULL = 0.5
UNJUDGED = dict.fromkeys(("metric_judge_probability", "metric_is_answers_match", "metric_paraphrase"))
CREDIT = """# Written by benchmarks/judge.py. Fitted to verdicts that people gave in NQ301 (Kamalloo et al. 2023),
# EVOUNA (Wang et al. 2023), FinanceBench (Islam et al. 2023), SciEntsBank (Dzikovska et al. 2013) and TruthfulQA
# (Lin et al. 2022). The costs, veto, margin and threshold are set, not fitted.
"""
GENERATING_JUDGE = (
    "Say in one sentence whether the given answer makes the same points as the true answer. "
    "Then write Verdict: correct or Verdict: wrong."
)


@dataclass
class Labelled:
    source: str
    pair: Pair
    is_right: bool
    row: Row = field(default_factory=dict)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("agreement", "speed"))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--judged", type=int, default=100, help="rows of `judge` that the language model judges")
    parser.add_argument("--rows", type=int, default=12, help="rows to time")
    parser.add_argument("--write", action="store_true", help="store the fitted weights as the default ones")
    add_common_options(parser)
    args = parser.parse_args()
    (agreement if args.measure == "agreement" else speed)(args)


def agreement(args: argparse.Namespace) -> None:
    short, long = (people(args.data / folder / "dev.jsonl") for folder in ("judge", "judge/long"))
    judged = set(random.Random(SEED).sample(range(len(short)), min(args.judged, len(short))))
    scorer, job = Scorer(settings_from(args)), console_job()
    for index, each in enumerate(short + long):
        each.row = scorer.measure(each.pair, job, judged=index in judged or index >= len(short))
        job.report("Measuring", index + 1, len(short + long))
    for train, test in GroupKFold(5).split(short + long, groups=[each.pair.question for each in short + long]):
        weights = fitted([(short + long)[index] for index in train])
        for each in ((short + long)[index] for index in test):
            each.row |= results(each.row, weights)
            each.row["unjudged"] = results(each.row | UNJUDGED, weights)["result_is_correct"]
    show("judge", short, by_source=True)
    show("judge, rows that the model saw", [short[index] for index in judged])
    show("judge, true answers that are sentences", [each for each in short if part_of(each.row) != "short"])
    show("judge/long", long, by_source=True)
    show("judge/long, without the model", long, column="unjudged")
    scorer.weights = fitted(short + long)
    if args.write:
        stored = tomli_w.dumps({"version": 2, "weights": dict(scorer.weights.values)})
        write_atomically(resource_path("scoring", "weights.toml"), CREDIT + stored)
    for name, rows in (("faults", faults(args.data)), ("held out", support("held_out"))):
        for each, row in zip(rows, scorer.score([each.pair for each in rows], job), strict=True):
            each.row = row
        show(name, rows, by_source=True)
        for each in (each for each in rows if each.row["result_is_correct"] != each.is_right):
            print(
                f"  missed{', unsure' * each.row['result_is_unsure']}: {each.pair.answer} ({each.row['result_reason']})"
            )


def fitted(labelled: Sequence[Labelled]) -> Weights:
    """From zero, so that no fold learns from the shipped weights. A judged sentence also counts once as unjudged."""
    blank = Weights.default().changed(dict.fromkeys([*BIASES.values(), *(term.name for term in TERMS)], 0))
    again = [each for each in labelled if part_of(each.row) == "sentence"]
    rows = [each.row for each in labelled] + [each.row | UNJUDGED for each in again]
    return refit(rows, [each.is_right for each in (*labelled, *again)], blank, pull=PULL)


def show(name: str, rows: Sequence[Labelled], column: str = "result_is_correct", by_source: bool = False) -> None:
    if not rows:
        return
    share = statistics.mean(each.row[column] == each.is_right for each in rows)
    margin = 1.96 * (share * (1 - share) / len(rows)) ** 0.5
    wrong, right = ([each.row[column] for each in rows if each.is_right is wanted] for wanted in (False, True))
    sure = [each.row[column] == each.is_right for each in rows if not each.row["result_is_unsure"]]
    print(
        f"{name:42}{share:6.1%} ± {margin:.1%}; wrong passed {sum(wrong)}/{len(wrong)}, right failed "
        f"{right.count(False)}/{len(right)}; unsure {len(rows) - len(sure)}, errors among the rest {sure.count(False)}"
    )
    for source in sorted({each.source for each in rows}) if by_source else ():
        show(f"  {source}", [each for each in rows if each.source == source], column)


def speed(args: argparse.Namespace) -> None:
    """The whole scorer against the model alone, writing its verdict. Each is warmed by a row that is not timed."""
    settings = settings_from(args)
    scorer, model = Scorer(settings, fresh=True), load_model(settings)
    pairs = [each.pair for each in support("trial") if each.source == "en" and each.pair.references]
    # A right or a wrong answer to each question in turn, so that no row finds its question evaluated already.
    pairs = [pairs[index + index // 2 % 2] for index in range(0, len(pairs), 2)][: args.rows + 1]

    def generate(pair: Pair) -> object:
        case = f"Question: {pair.question}\nTrue answer: {pair.references[0]}\nGiven answer: {pair.answer}"
        return model.generate(Request(Prompt.of(case, system=GENERATING_JUDGE), max_tokens=80))

    judges: dict[str, Callable[[Pair], object]] = {
        "ours": lambda pair: scorer.score([pair], Job()),
        "generating": generate,
    }
    for name, judge in judges.items():
        judge(pairs[0])
        started = time.perf_counter()
        for pair in pairs[1:]:
            judge(pair)
        print(f"{name}: {(time.perf_counter() - started) / len(pairs[1:]):.2f} s a row, on {len(pairs) - 1} rows")


def people(path: Path) -> list[Labelled]:
    return [
        Labelled(
            row["source"],
            Pair(row["question"], tuple(row["reference"]), row["candidate"], language="en"),
            row["human_is_correct"],
        )
        for row in map(json.loads, path.read_text("utf-8").splitlines())
    ]


def faults(data: Path) -> list[Labelled]:
    lines = (data / "faults" / "support-answers.csv").read_text("utf-8-sig").splitlines()
    return [
        answered(
            row["input_language"],
            row["input_question"],
            row["input_answer"],
            row["output_answer"],
            row["is_right"] == "1",
        )
        for row in csv.DictReader(lines)
    ]


def support(name: str) -> list[Labelled]:
    return [
        answered(language, question, true, given, given is right)
        for language, rows in tomllib.loads(SUPPORT.read_text("utf-8"))[name].items()
        for question, true, right, wrong in rows
        for given in (right, wrong)
    ]


def answered(language: str, question: str, true: str, given: str, is_right: bool) -> Labelled:
    return Labelled(language, Pair(question, (true,), given, language=language), is_right)


if __name__ == "__main__":
    main()
