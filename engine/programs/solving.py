"""Solving one program or many with a given model, tools and documents."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from citewell.engine.base.jobs import Job
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.programs.choosing import Chooser
from citewell.engine.programs.driving import drive, drive_one
from citewell.engine.programs.marking import is_correct
from citewell.engine.programs.memory import Memory
from citewell.engine.programs.program import SEARCH, Program
from citewell.engine.programs.running import Run
from citewell.engine.programs.searching import Documents
from citewell.engine.programs.table_session import TableSession
from citewell.engine.programs.task_library import TABLE_TASK, Demonstrations
from citewell.engine.programs.tools import Toolbox, ToolContext
from citewell.engine.programs.types import Batch, Mode, Solution
from citewell.engine.programs.voting import Vote
from citewell.models.interface import LanguageModel
from citewell.resources.messages import tr

TOGETHER = 8
"""As many as the model decodes at once. More would only fill the cache, which slows every token."""


@dataclass(frozen=True)
class Row:
    program: Program
    expected: str | None = None


@dataclass
class Solver:
    model: LanguageModel
    chooser: Chooser
    max_steps: int = 8
    mode: Mode = "tools"
    toolbox: Toolbox = field(default_factory=Toolbox.standard)
    documents: Documents | None = None
    memory_name: str | None = None
    among: str | None = None
    """The group or task to take demonstrations from; None leaves it to likeness."""
    max_attempts: int = 1

    def solve(self, program: Program, job: Job, *, recheck: bool = False) -> Solution:
        def show(so_far: Program) -> None:
            job.report(tr("Solving"), len(so_far.steps), item=so_far)

        job.report(tr("Solving"))
        vote = self._vote(program, self._shown(program), recheck, show)
        return drive_one(vote, self.model, job)

    def solve_rows(self, rows: Sequence[Row], job: Job, *, sources_key: str = "") -> Batch:
        """Each row is kept until the batch ends, so that a stopped batch goes on where it was."""
        shown = [self._shown(row.program) for row in rows]
        setup = (self.model.fingerprint, self.mode, self.max_steps, self.max_attempts, self.memory_name, sources_key)
        checkpoints = Checkpoints("solved rows", Solution, setup, rows, shown)
        done = {index: saved for index in range(len(rows)) if (saved := checkpoints.get(index))}
        job.report(tr("Solving"), len(done), len(rows))
        for count, index in enumerate(done, 1):
            job.report(tr("Solving"), count, len(rows), done[index])
        for wave in self._waves([index for index in range(len(rows)) if index not in done], shown):
            votes = [self._vote(rows[index].program, shown[index]) for index in wave]
            for position, solution in drive(votes, self.model, job, TOGETHER):
                index = wave[position]
                done[index] = checkpoints.put(_marked(solution, rows[index].expected), index)
                job.report(tr("Solving"), len(done), len(rows), done[index])
        for index in done:
            checkpoints.forget(index)
        return Batch(tuple(done[index] for index in range(len(rows))), self.mode)

    def best_group(self, examples: Sequence[Row], job: Job) -> str:
        """The group whose demonstrations get most of the labelled examples right; of equals, the most alike."""
        groups = list(dict.fromkeys(task.group for _, task, _ in self.chooser.ranked(examples[0].program)))
        scores: dict[str, float] = {}
        for group in groups:
            job.report(tr("Trying groups of demonstrations"), len(scores), len(groups))
            trial = replace(self, among=group, memory_name=None, max_attempts=1)
            scores[group] = trial.solve_rows(examples, job.quiet()).accuracy or 0
            if scores[group] == 1:
                break
        return max(scores, key=scores.__getitem__)

    def _shown(self, program: Program) -> Demonstrations:
        shown = self.chooser.choose(program, self.among)
        about_documents = not self.among and shown.names[0].startswith(f"{SEARCH}/")
        if about_documents and self.documents and self.documents.are_tabular(program.input):
            return self.chooser.choose(program, TABLE_TASK)
        return shown

    def _waves(self, waiting: list[int], shown: Sequence[Demonstrations]) -> Iterator[list[int]]:
        """Rows that share their demonstrations go together. Rows that share a memory go one by one, in order."""
        if self.memory_name:
            yield from ([index] for index in waiting)
            return
        for _, alike in groupby(sorted(waiting, key=lambda index: shown[index].names), lambda i: shown[i].names):
            yield list(alike)

    def _vote(
        self,
        program: Program,
        shown: Demonstrations,
        recheck: bool = False,
        on_step: Callable[[Program], None] | None = None,
    ) -> Vote:
        def attempt(number: int) -> Run:
            # Later attempts may lose the vote, so they must not change a named memory.
            context = ToolContext(program, Memory(None if number else self.memory_name))
            if self.documents:
                context.search, context.tables = self.documents.search, TableSession(self.documents.tables)
            return Run(
                program,
                shown,
                self.toolbox,
                context,
                max_steps=self.max_steps,
                mode=self.mode,
                recheck=recheck,
                on_step=on_step,
                attempt=number,
            )

        return Vote(attempt, 1 if program.steps else self.max_attempts)


def _marked(solution: Solution, expected: str | None) -> Solution:
    if expected is None:
        return solution
    return replace(solution, expected=expected, correct=is_correct(solution.answer, expected, solution.program.input))
