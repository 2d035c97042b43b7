"""What a frozen model gains when a person corrects one of its programs and saves it.

    python -m benchmarks.learning --rows 8

Each kind of task is made up here, with seeded inputs. The same rows are solved before and after
one corrected program for that kind, on another input, joins the task library.
"""

import argparse
import random
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from citewell.engine.base.caching import CachedModel
from citewell.engine.base.jobs import Job
from citewell.engine.cli.common import add_common_options, settings_from
from citewell.engine.programs.choosing import Chooser
from citewell.engine.programs.program import GENERATE_CODE, Program, Step
from citewell.engine.programs.solving import Row, Solver
from citewell.engine.programs.task_library import SAVED_GROUP, Task, load_tasks

Case = tuple[str, str, object]
"""The task, the code that a person would correct it to, and the answer worked out apart from that code."""


def price_before_tax(chance: random.Random) -> Case:
    net, rate = chance.randrange(2, 90) * 100, chance.choice([5, 12, 21])
    gross = net + net // 100 * rate
    text = f"An invoice comes to {gross} euros with {rate}% VAT included. What is the price without VAT?"
    return text, f"print(round({gross} / (1 + {rate} / 100), 2))", net


def working_days(chance: random.Random) -> Case:
    first = date(2024, 1, 1) + timedelta(chance.randrange(300))
    days = [first + timedelta(offset) for offset in range(chance.randrange(9, 60))]
    text = f"How many working days, Monday to Friday, are there from {first} to {days[-1]}, both included?"
    code = f'print(numpy.busday_count("{first}", numpy.datetime64("{days[-1]}") + 1))'
    return text, code, sum(day.weekday() < 5 for day in days)


def pallets(chance: random.Random) -> Case:
    boxes, each = chance.randrange(100, 2000), chance.choice([24, 36, 48, 64])
    text = f"We ship {boxes} boxes, and a pallet holds {each}. How many pallets must we book?"
    return text, f"print(math.ceil({boxes} / {each}))", -(-boxes // each)


KINDS: tuple[Callable[[random.Random], Case], ...] = (price_before_tax, working_days, pallets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=8, help="for each kind")
    add_common_options(parser)
    parser.set_defaults(model="smollm3-3b")
    args = parser.parse_args()

    settings, chance = settings_from(args), random.Random(0)
    ours = [task for task in load_tasks() if not task.saved]
    before = Solver(CachedModel(settings), Chooser(ours), max_attempts=settings.max_attempts)
    for kind in KINDS:
        (text, code, _), *cases = (kind(chance) for _ in range(args.rows + 1))
        corrected = before.solve(Program(text, (Step(GENERATE_CODE, "", code),)), Job()).program
        saved = Task(SAVED_GROUP, kind.__name__, (corrected,), Path(), saved=True)
        after = replace(before, chooser=Chooser([*ours, saved]))
        rows = [Row(Program(text), str(answer)) for text, _, answer in cases]
        right = [sum(bool(row.correct) for row in solver.solve_rows(rows, Job()).rows) for solver in (before, after)]
        print(f"{kind.__name__:<18} {right[0]} right before, {right[1]} after, of {len(rows)}", flush=True)


if __name__ == "__main__":
    main()
