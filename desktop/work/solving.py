"""Programs, their memories and their demonstrations."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from citewell.engine.base.jobs import Job
from citewell.engine.programs.program import Program
from citewell.engine.programs.types import Mode, Solution


@dataclass(frozen=True)
class Demonstration:
    name: str
    saved: bool
    program: Program


@dataclass(frozen=True)
class Shelf:
    step_names: list[str]
    memories: dict[str, dict[str, str]]
    demonstrations: list[Demonstration]


@dataclass(frozen=True)
class Attempt:
    mode: Mode
    solution: Solution
    seconds: float


def shelf() -> Shelf:
    from citewell.engine.programs import api

    tasks = sorted(api.demonstrations(), key=lambda task: not task.saved)
    shown = [Demonstration(task.name, task.saved, program) for task in tasks for program in task.programs]
    return Shelf(api.step_names(), api.memories(), shown)


def solve(job: Job, program: str = "", **options: Any) -> Solution:
    from citewell.engine.programs import api

    solution = api.solve(program=Program.parse(program) if program else None, job=job, **options)
    assert isinstance(solution, Solution)
    return solution


def compare(job: Job, **options: Any) -> None:
    modes = get_args(Mode)
    job.report("Solving", 0, len(modes))
    for done, mode in enumerate(modes, 1):
        started = time.monotonic()
        solution = solve(job.quiet(), mode=mode, **options)
        job.report("Solving", done, len(modes), Attempt(mode, solution, time.monotonic() - started))


def read_program(path: Path) -> Program:
    from citewell.engine.spreadsheets.delimited import decode_text

    return Program.parse(decode_text(path.read_bytes()), path.name)


def save_demonstration(program: Program) -> None:
    from citewell.engine.programs import api

    api.save_demonstration(program)


def remove_demonstration(name: str) -> None:
    from citewell.engine.programs import api

    api.remove_demonstration(name)


def save_memory(name: str, notes: Mapping[str, str]) -> dict[str, dict[str, str]]:
    from citewell.engine.programs import api
    from citewell.engine.programs.memory import Memory

    memory = Memory(name)
    for key in memory.items().keys() - notes.keys():
        memory.delete(key)
    for key, text in notes.items():
        memory.write(key, text)
    return api.memories()
