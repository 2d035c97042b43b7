"""Accuracy of direct answers, programs without tools and programs with tools, on the same rows.

    python -m benchmarks.tasks --data ../shared/data --rows 50

The model's replies are kept in the data folder, so a stopped run goes on where it was.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import get_args

from citewell.engine.base.caching import CachedModel
from citewell.engine.base.files import write_atomically
from citewell.engine.base.jobs import Job
from citewell.engine.cli.common import add_common_options, settings_from
from citewell.engine.programs.choosing import Chooser
from citewell.engine.programs.program import Program
from citewell.engine.programs.rows import read_rows
from citewell.engine.programs.solving import Solver
from citewell.engine.programs.task_library import load_tasks
from citewell.engine.programs.types import Batch, Mode, Solution

RESULTS = Path(__file__).parent / "results" / "tasks"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--tasks", nargs="+", default=[""], help="parts of file names; all by default")
    parser.add_argument("--rows", type=int, default=50, help="the first so many; if negative, the last")
    parser.add_argument("--modes", nargs="+", choices=get_args(Mode), default=get_args(Mode))
    add_common_options(parser)
    parser.set_defaults(model="smollm3-3b")
    args = parser.parse_args()

    settings = settings_from(args)
    model = CachedModel(settings)
    chooser = Chooser([task for task in load_tasks() if not task.saved])
    for path in (path for part in args.tasks for path in sorted(args.data.glob(f"tasks/*{part}*.jsonl"))):
        rows = read_rows(path)[slice(args.rows) if args.rows > 0 else slice(args.rows, None)]
        # Direct answers go last, since their prompts would stay in the cache and slow the programs.
        for mode in sorted(args.modes, key=lambda mode: mode == "direct"):
            solver = Solver(model, chooser, mode=mode, max_attempts=settings.max_attempts)
            _report(path.stem, mode, solver.solve_rows(rows, Job()).rows)
    print(f"Evaluated {model.usage.prompt_tokens} prompt tokens and generated {model.usage.generated_tokens}.")


def _report(task: str, mode: Mode, solutions: Sequence[Solution]) -> None:
    batch = Batch(tuple(solutions), mode)
    write_atomically(RESULTS / f"{task}.{mode}.json", json.dumps(batch.to_dict(), indent=1, ensure_ascii=False))
    parsed = sum(Program.parse(str(row.program)) == row.program for row in solutions)
    attempts = fmean(len(row.attempts) or 1 for row in solutions)
    score = f"{batch.accuracy:>4.0%} of {len(solutions)} rows"
    print(f"{task:<26} {mode:<9} {score}, {parsed} parse, {attempts:.1f} attempts each", flush=True)


if __name__ == "__main__":
    main()
