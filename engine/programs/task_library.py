"""Worked programs as plain files, GROUP/TASK.txt: ours in the resources, the user's in the data folder."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import write_atomically
from citewell.engine.programs.program import THINK, Program, parse_programs
from citewell.engine.text.decoding import decode_text
from citewell.models.paths import data_folder
from citewell.resources import language_files, resource_path
from citewell.resources.messages import tr

SAVED_GROUP = "saved"
TABLE_TASK = "search/tables"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    group: str
    name: str
    programs: tuple[Program, ...]
    path: Path
    saved: bool
    """Whether it is the user's own."""
    language: str = "en"

    @property
    def label(self) -> str:
        return f"{self.group}/{self.name}"

    def calls(self, tool: str) -> bool:
        return any(step.calls(tool) for program in self.programs for step in program.steps)


@dataclass(frozen=True)
class Demonstrations:
    """The programs shown to the model, and the tasks that they come from."""

    programs: tuple[Program, ...] = ()
    names: tuple[str, ...] = ()

    @property
    def taught(self) -> bool:
        """Whether any is a program that the user saved."""
        return any(name.startswith(f"{SAVED_GROUP}/") for name in self.names)

    def concluding_word(self) -> str | None:
        """The word that opens the last line of the reasoning in most of the programs, such as "So"."""
        workings = [step.output or "" for program in self.programs for step in program.steps if step.calls(THINK)]
        words = Counter(last_line_opening(working) for working in workings if "\n" in working)
        return next((word for word, count in words.items() if count >= 3 and 2 * count > len(self.programs)), None)


def last_line_opening(text: str) -> str:
    return re.split(r"\W", text.rpartition("\n")[2])[0]


def saved_folder() -> Path:
    return data_folder() / "tasks"


def load_tasks() -> list[Task]:
    folders = {"en": resource_path("tasks"), **language_files("tasks")}
    ours = [replace(task, language=code) for code, folder in folders.items() for task in _tasks_in(folder, False)]
    return [*ours, *_tasks_in(saved_folder(), True)]


def save_program(program: Program, name: str | None = None) -> Path:
    """Adds the program to the user's task of that name; one there with the same input is replaced."""
    if not program.answer or any(step.output is None for step in program.steps):
        raise InputError(tr("The program has not run to an answer. Run it on, then save it."))
    path = saved_folder() / SAVED_GROUP / f"{_file_name(name or program.input)}.txt"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(saved_folder() / "saving.lock"):
        kept = [other for other in read_programs(path) if other.input != program.input] if path.exists() else []
        write_atomically(path, "\n\n".join(map(str, [*kept, program])) + "\n")
    return path


def remove_task(name: str) -> None:
    saved = list(_tasks_in(saved_folder(), True))
    named = [task for task in saved if name == task.label or task.name in (name, _file_name(name))]
    if not named:
        known = ", ".join(task.name for task in saved) or tr("none")
        raise InputError(
            tr("There is no saved demonstration named {name}. The saved ones are: {known}.", name=name, known=known)
        )
    named[0].path.unlink()


def read_programs(path: Path) -> list[Program]:
    return parse_programs(decode_text(path.read_bytes()), str(path))


def _tasks_in(folder: Path, saved: bool) -> Iterator[Task]:
    for path in sorted(folder.glob("**/[!.]*.txt")):
        try:
            finished = [program for program in read_programs(path) if program.answer]
        except InputError as error:  # One mistyped file must not stop every task.
            _log.warning(tr("{error} The file is left out of the task library.", error=error))
            continue
        if finished:
            programs = tuple(replace(each, answer=each.resolved(each.answer or "")) for each in finished)
            yield Task(SAVED_GROUP if path.parent == folder else path.parent.name, path.stem, programs, path, saved)


def _file_name(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower())[:8])[:60] or "task"
