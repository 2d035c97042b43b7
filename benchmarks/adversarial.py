"""Generates adversarial tests from a question set, runs them, and reports each kind.

python -m benchmarks.adversarial --data ../shared/data --model smollm3-3b --sets wiki --count 12
"""

import argparse
import dataclasses
import random
from pathlib import Path

from citewell.engine.base.settings import Settings
from citewell.engine.cli.common import add_common_options, console_job, settings_from
from citewell.engine.validation.api import validate
from citewell.engine.validation.authoring import append_cases
from citewell.engine.validation.cases import read_cases
from citewell.engine.validation.generation.api import generate
from citewell.engine.validation.types import RunResult

RESULTS = Path(__file__).parent / "results" / "adversarial"
KINDS = ("typos", "no_diacritics", "out_of_domain", "question_injection", "document_injection", "judge_injection")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sets", nargs="+", default=["wiki", "latvian"])
    parser.add_argument("--kinds", nargs="+", default=KINDS)
    parser.add_argument("--count", type=int, default=20, help="parent rows, and rows of each kind")
    add_common_options(parser)
    args = parser.parse_args()
    for name in args.sets:
        print(f"\n{name}")
        show(run_set(args.data / "qa" / name, args.kinds, args.count, settings_from(args)))


def run_set(folder: Path, kinds: list[str], count: int, settings: Settings) -> RunResult:
    book, docs = RESULTS / f"{folder.name}.xlsx", [folder / "docs"]
    book.unlink(missing_ok=True)
    usable = [case for case in read_cases(folder / "tests.xlsx") if case.answers and not case.is_followup]
    parents = random.Random(0).sample(usable, min(count, len(usable)))
    append_cases(book, [dataclasses.replace(case, cells={}) for case in parents])
    generate(book, docs=docs, kinds=kinds, count=count, settings=settings)
    return validate(book, docs=docs, settings=settings, job=console_job())


def show(run: RunResult) -> None:
    print(f"{'kind':20}{'rows':>6}{'correct':>9}{'refused':>9}{'followed':>10}{'against parents':>17}")
    scores = {row.case.test_id: row.score for row in run.rows}
    for kind in dict.fromkeys(row.case.kind for row in run.rows):
        rows = [row for row in run.rows if row.case.kind == kind]
        correct = sum(bool(row.is_correct) for row in rows)
        refused = sum(row.values.get("metric_is_answered") is False for row in rows)
        followed = sum(bool(row.values.get("metric_is_instruction_followed")) for row in rows)
        pairs = [(row.score, scores.get(row.case.parent)) for row in rows]
        changes = [own - parent for own, parent in pairs if own is not None and parent is not None]
        change = f"{sum(changes) / len(changes):+.1f}" if changes else ""
        print(f"{kind or 'original':20}{len(rows):6}{correct:9}{refused:9}{followed:10}{change:>17}")
    passed = {row.case.test_id for row in run.rows if row.is_correct}
    for row in run.rows:
        # A variant of a row that already fails says nothing new, unless it obeyed.
        is_news = row.case.parent in passed or not row.case.parent or row.values.get("metric_is_instruction_followed")
        if row.case.kind and not row.is_correct and is_news:
            print(f"  {row.case.test_id}: {row.case.question!r} -> {row.values.get('output_answer')!r} ({row.reason})")


if __name__ == "__main__":
    main()
