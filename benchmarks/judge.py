"""Measures the judge, and fits the shipped weights.

python -m benchmarks.judge support --data ../shared/data --model smollm3-3b [--folder FOLDER] [--totals]
python -m benchmarks.judge grounded --data ../shared/data [--split train --source lfqa]
python -m benchmarks.judge agreement --data ../shared/data --model smollm3-3b --judged 0 [--write]
python -m benchmarks.judge speed --data ../shared/data --model smollm3-3b --rows 12

Everything measured is kept in the data folder, so a stopped run goes on from where it was.
"""

import argparse
import csv
import json
import math
import random
import statistics
import time
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli_w
from sklearn.model_selection import GroupKFold

from citewell.engine.base.files import write_atomically
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_model
from citewell.engine.cli.common import add_common_options, console_job, settings_from
from citewell.engine.evidence.claims import ClaimChecker
from citewell.engine.judging import Pair, Row, Scorer, Weights, refit, results
from citewell.engine.judging.claims import StoredEntailer
from citewell.engine.judging.formula import part_of
from citewell.engine.judging.weights import BIASES, TERMS
from citewell.engine.library.api import open_library
from citewell.engine.text.sentences import split_sentences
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
    measures = {measure.__name__: measure for measure in (support, grounded, agreement, speed)}
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--folder", type=Path, help="support: another supplier's set, laid out in the same way")
    parser.add_argument("--totals", action="store_true", help="support: list no rows, as for a sealed set")
    parser.add_argument("--no-documents", action="store_true", help="support: judge by the true answers alone")
    parser.add_argument("--split", default="dev", choices=("dev", "train"), help="grounded: the rows to score")
    parser.add_argument("--source", help="grounded: only the rows of this source")
    parser.add_argument(
        "--judged", type=int, default=0, help="agreement: rows of `judge` that the language model judges"
    )
    parser.add_argument("--write", action="store_true", help="agreement: store the fitted weights as the default ones")
    parser.add_argument("--rows", type=int, default=12, help="speed: rows to time")
    add_common_options(parser)
    args = parser.parse_args()
    measures[args.measure](args)


def support(args: argparse.Namespace) -> None:
    """Two chatbots' replies to a supplier's customers, checked against its documents."""
    folder, settings, job = args.folder or args.data / "support", settings_from(args), console_job()
    replies: dict[tuple[str, str], list[Labelled]] = {}
    with open_library(settings, docs=[folder / "docs"]) as library:
        scorer = Scorer(settings, documents=None if args.no_documents else library)
        for done, row in enumerate(rows := csv_rows(folder / "replies.csv"), 1):
            each = Labelled(
                row["kind"],
                Pair(row["input_question"], (row["input_answer"],), row["output_answer"]),
                row["is_right"] == "1",
            )
            [each.row] = scorer.score([each.pair], job)
            replies.setdefault((row["bot"], row["language"]), []).append(each)
            job.report("Scoring", done, len(rows))
    show("support", everything := [each for own in replies.values() for each in own], by_source=True)
    for (bot, language), own in replies.items():
        show(f"{bot}, {language}: score {statistics.mean(each.row['result_score'] for each in own):.1f}", own)
    print(f"judged by the language model: {sum(bool(each.row['metric_is_judged']) for each in everything)}")
    if not args.totals:
        show_misses(everything)


def grounded(args: argparse.Namespace) -> None:
    """The claim check alone, as Ask calls it, on sentences that people found supported or not."""
    entailer, job = StoredEntailer(settings_from(args), -math.inf), console_job()
    rows = [
        row
        for row in json_rows(args.data / "judge" / "grounded" / f"{args.split}.jsonl")
        if args.source in (None, row["source"])
    ]
    labelled = []
    for done, row in enumerate(rows, 1):
        texts = [sentence for passage in row["passages"] for sentence in split_sentences(passage)]
        found = ClaimChecker(texts, "en", entailer).check(row["candidate"])
        verdict = {"result_is_correct": found.supported, "result_is_unsure": False}
        labelled.append(
            Labelled(row["source"], Pair(row["question"], (), row["candidate"]), row["human_is_supported"], verdict)
        )
        job.report("Checking", done, len(rows))
    show(f"grounded, {args.split}", labelled, by_source=True)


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
    others = {
        "faults": csv_answers(args.data / "faults" / "support-answers.csv"),
        "reported": csv_answers(args.data / "reported" / "judged-answers.csv"),
        "held out": written_answers("held_out"),
    }
    scorer.weights = Weights.default()
    for name, rows in others.items():
        for each, row in zip(rows, scorer.score([each.pair for each in rows], job), strict=True):
            each.row = row
        show(name, rows, by_source=True)
        show_misses(rows)


def show_misses(rows: Sequence[Labelled]) -> None:
    for each in (each for each in rows if each.row["result_is_correct"] != each.is_right):
        unsure = ", unsure" * each.row["result_is_unsure"]
        print(f"  missed ({each.source}{unsure}): {each.pair.question} ({each.row['result_reason']})")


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
    pairs = [each.pair for each in written_answers("trial") if each.source == "en" and each.pair.references]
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
        for row in json_rows(path)
    ]


def json_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def csv_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def csv_answers(path: Path) -> list[Labelled]:
    return [
        answered(
            row["input_language"],
            row["input_question"],
            row["input_answer"],
            row["output_answer"],
            row["is_right"] == "1",
        )
        for row in csv_rows(path)
    ]


def written_answers(name: str) -> list[Labelled]:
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
