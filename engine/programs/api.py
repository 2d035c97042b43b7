"""The solve job, with the user's demonstrations and memories."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_model
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.base.store import key_of
from citewell.engine.programs.choosing import Chooser
from citewell.engine.programs.editing import reconciled
from citewell.engine.programs.memory import Memory, memory_names
from citewell.engine.programs.program import GENERATE_CODE, THINK, Program, looks_like_program, plain_text
from citewell.engine.programs.rows import read_rows, read_text
from citewell.engine.programs.searching import searching
from citewell.engine.programs.solving import Solver
from citewell.engine.programs.task_library import Task, load_tasks, remove_task, save_program
from citewell.engine.programs.tools import Tool, Toolbox
from citewell.engine.programs.types import Batch, Mode, Solution
from citewell.resources.messages import tr


def solve(
    task: str | None = None,
    *,
    program: Program | Path | str | None = None,
    from_step: int | None = None,
    batch: Path | str | None = None,
    mode: Mode = "tools",
    examples: Path | str | None = None,
    group: str | None = None,
    memory: str | None = None,
    tools: Sequence[Tool] = (),
    docs: Sequence[Path | str] = (),
    library: str | None = None,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> Solution | Batch:
    """Writes and runs a program for `task`, runs on from `program`, or solves each row of `batch`.

    `program` is a Program, its text or its file. Its code is run again; with `from_step`, the steps up
    to that one are instead taken as written and the rest are written anew. `examples` is a file like
    `batch` whose answers pick the group of demonstrations; `group` names it outright. `memory` names
    a memory that lasts. The job's items are the program so far, or in a batch each row's Solution.
    """
    if [bool(task and task.strip()), program is not None, batch is not None].count(True) != 1:
        raise InputError(tr("Give one of these: the task's text, --program FILE or --batch FILE.jsonl."))
    if mode not in get_args(Mode):
        raise InputError(
            tr("The mode must be one of {names}, not {mode!r}.", names=", ".join(get_args(Mode)), mode=mode)
        )
    if from_step is not None and program is None:
        raise InputError(tr("--from-step goes with --program FILE. Give the program to run on from."))
    rows = read_rows(Path(batch)) if batch is not None else []
    start = None if rows else _starting_point(task or "", program, from_step)
    labelled = [row for row in read_rows(Path(examples)) if row.expected] if examples else []
    if examples and not labelled:
        raise InputError(
            tr('{examples}: no line has an "answer". Add the right answer to each example.', examples=examples)
        )

    chosen, job = resolve_settings(settings, model=model), job or Job()
    language_model = load_model(chosen)
    with searching(chosen, docs, library, job) as documents:
        chooser = Chooser(load_tasks(), can_search=documents is not None, remembers=bool(memory))
        toolbox = Toolbox.standard(tools)
        solver = Solver(
            language_model, chooser, chosen.max_steps, mode, toolbox, documents, memory, group, chosen.max_attempts
        )
        if labelled and not group:
            solver.among = solver.best_group(labelled, job)
        if start:
            return solver.solve(start, job, recheck=from_step is None)
        return solver.solve_rows(rows, job, sources_key=key_of(docs, library, chosen.to_dict()))


def save_demonstration(program: Program | Solution | Path | str, name: str | None = None) -> Path:
    """Keeps a finished program for later tasks that are like it, and gives its file."""
    return save_program(program.program if isinstance(program, Solution) else _as_program(program), name)


def remove_demonstration(name: str) -> None:
    remove_task(name)


def demonstrations() -> list[Task]:
    """The task library: ours, then the user's."""
    return load_tasks()


def memories() -> dict[str, dict[str, str]]:
    """The keys and texts of each named memory."""
    return {name: Memory(name).items() for name in memory_names()}


def forget_memory(name: str) -> None:
    if name not in memory_names():
        raise InputError(
            tr(
                "There is no memory named {name}. The memories are: {names}.",
                name=name,
                names=", ".join(memory_names()) or tr("none"),
            )
        )
    Memory(name).clear()


def step_names() -> list[str]:
    """The names to offer someone who adds a step."""
    return [THINK, GENERATE_CODE, *(tool.name for tool in Toolbox.standard())]


def _starting_point(task: str, program: Program | Path | str | None, from_step: int | None) -> Program:
    if program is None:
        text = plain_text(task).strip()
        return Program.parse(text, tr("The task")) if looks_like_program(text) else Program(text)
    given = _as_program(program)
    if from_step is not None and not 0 <= from_step <= len(given.steps):
        raise InputError(
            tr("--from-step must be from 0 to {count}, the number of steps in the program.", count=len(given.steps))
        )
    return reconciled(given) if from_step is None else given.up_to(from_step)


def _as_program(program: Program | Path | str) -> Program:
    if isinstance(program, Program):
        return program
    if isinstance(program, str) and (looks_like_program(program) or "\n" in program):
        return Program.parse(program)
    return Program.parse(read_text(Path(program)), str(program))
