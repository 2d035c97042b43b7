"""What `solve` learns from: demonstrations and memories."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.programs import api
from citewell.engine.programs.api import remove_demonstration, save_demonstration
from citewell.engine.programs.memory import Memory
from citewell.engine.programs.program import Program
from citewell.engine.programs.rows import read_text
from citewell.engine.programs.types import Mode, Solution
from citewell.overviews import Attempt, Demonstration, ProgramShelf
from citewell.resources.messages import tr

__all__ = ["Program", "compare", "read_program", "remove_demonstration", "save_demonstration", "save_memory", "shelf"]


def shelf() -> ProgramShelf:
    tasks = sorted(api.demonstrations(), key=lambda task: not task.saved)
    shown = [Demonstration(task.name, task.saved, program) for task in tasks for program in task.programs]
    return ProgramShelf(api.step_names(), api.memories(), shown)


def compare(
    task: str, library: str | None = None, settings: Settings | None = None, job: Job | None = None
) -> list[Attempt]:
    """Solves the task in each mode. The job reports each `Attempt` as its item."""
    modes, job, attempts = get_args(Mode), job or Job(), list[Attempt]()
    job.report(tr("Solving"), 0, len(modes))
    for mode in modes:
        started = time.monotonic()
        solution = api.solve(task, mode=mode, library=library, settings=settings, job=job.quiet())
        assert isinstance(solution, Solution)
        attempts.append(Attempt(mode, solution, time.monotonic() - started))
        job.report(tr("Solving"), len(attempts), len(modes), attempts[-1])
    return attempts


def read_program(path: Path) -> Program:
    return Program.parse(read_text(path), path.name)


def save_memory(name: str, notes: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Replaces a memory's notes, and gives all the memories."""
    memory = Memory(name)
    for key in memory.items().keys() - notes.keys():
        memory.delete(key)
    for key, text in notes.items():
        memory.write(key, text)
    return api.memories()
