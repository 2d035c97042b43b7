"""A task, its steps as they are written, and the answer."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QStackedWidget, QWidget

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.public import api
from citewell.desktop.views.base import View
from citewell.desktop.views.solve.learning import Demonstrations, Memories
from citewell.desktop.views.solve.steps import ProgramEditor
from citewell.desktop.widgets.basics import Choice, Label, Panel, button, card, column, row, split, tabs
from citewell.desktop.widgets.empty_state import EmptyState, Switch
from citewell.desktop.widgets.page_viewer import PageViewer, describe_source
from citewell.desktop.widgets.side_by_side import SideBySide
from citewell.desktop.widgets.text_box import TextBox
from citewell.engine.base.jobs import Progress
from citewell.engine.library.types import Source
from citewell.engine.programs.program import Program
from citewell.engine.programs.types import Solution
from citewell.overviews import Attempt, ProgramShelf
from citewell.resources.messages import tr


class SolveView(View):
    def build(self) -> None:
        self.task = TextBox(tr("Describe a task"), lines=(1, 4), submits=True)
        self._solve, self._compare = (
            self.run_button(tr("Solve"), self._start),
            button(tr("Compare strategies"), self._start_comparison),
        )
        self.task.submitted.connect(self._solve.click)
        example = tr("A rope pulls with 72 N at 35 degrees. What is the horizontal force?")
        empty = EmptyState(
            "solve",
            tr("Work something out, step by step"),
            tr("The model searches your documents and runs code. You can change any step and run on from there."),
            button(tr("Try an example"), lambda: self.task.setPlainText(example)),
        )
        self._switch = Switch(empty, self._program_pane())
        self._main = split("solve", (self._switch, 58), (self._side_pane(), 42))
        self.comparison = SideBySide(
            {"tools": tr("Steps with tools"), "no-tools": tr("Steps without tools"), "direct": tr("A direct answer")}
        )
        self._pages = QStackedWidget()
        for page in (self._main, self.comparison):
            self._pages.addWidget(page)
        self._back = button(tr("Back to the steps"), lambda: self._turn_to(self._main))
        self._back.hide()
        subtitle = tr("Sums, code and look-ups, in steps that you can check.")
        self.arrange(tr("Solve"), subtitle, [self._back, self._compare], row(self.task, self._solve), self._pages)
        self.first_field = self.task
        self._refresh()

    def open(self, kind: str, path: Path) -> None:
        self.workspace.call(api.programs.read_program, self._show_program, path=path)

    def follow(self, job: QueuedJob) -> None:
        if job.function == api.programs.compare:
            self.comparison.wait_for(job)
            self._turn_to(self.comparison)
            job.progressed.connect(self._show_compared)
        else:
            text = job.arguments.get("program")
            self._show_program(
                Program.parse(text).up_to(job.arguments["from_step"]) if text else Program(job.arguments["task"])
            )
            job.progressed.connect(self._show_progress)
            job.succeeded.connect(self._show_solution)
        job.ended.connect(self._refresh)
        self._enable()

    def _program_pane(self) -> Panel:
        self.editor = ProgramEditor()
        self.editor.run_wanted.connect(self._run_on)
        self.answer = TextBox(tr("The answer will appear here"), lines=(1, 4))
        self.answer.textChanged.connect(self._enable)
        self._reason, self._votes = Label(look="warn", wrap=True), Label(look="small", wrap=True)
        self._add = button(tr("Add a step"), lambda: self.editor.add_step(len(self.editor.items) + 1), "link")
        self._run = button(tr("Run on"), lambda: self._run_on(len(self.editor.items)), "link")
        self._keep = button(tr("Save as demonstration"), self._save_demonstration, "link")
        title = Label(tr("Answer"), "strong")
        heading = row(title, self._add, self._run, self._keep, gap=2, grow=title)
        ending = card(heading, self.answer, self._votes, self._reason, gap=6)
        return Panel(column(self.editor, ending, grow=self.editor))

    def _side_pane(self) -> QWidget:
        self.memories, self.demonstrations = Memories(self.workspace), Demonstrations(self.workspace)
        self.demonstrations.opened.connect(self._show_program)
        self.demonstrations.removed.connect(self._refresh)
        self._sources: tuple[Source, ...] = ()
        self._source, self.viewer = Choice(tr("Sources")), PageViewer(self.workspace)
        self._source.activated.connect(self._show_source)
        self._evidence = Panel(column(self._source, self.viewer, grow=self.viewer))
        self._show_sources(())
        pages = {tr("Demonstrations"): self.demonstrations, tr("Memory"): self.memories, tr("Sources"): self._evidence}
        self.tabs = tabs(tr("Details"), pages)
        return self.tabs

    def _refresh(self) -> None:
        def show(shelf: ProgramShelf) -> None:
            self.editor.step_names = shelf.step_names
            self.memories.show_memories(shelf.memories)
            self.demonstrations.table.show_items(shelf.demonstrations)

        self.workspace.call(api.programs.shelf, show)
        self._enable()

    def _enable(self) -> None:
        idle = not self.busy
        for control in (self._solve, self._compare, self._add, self._run, self.answer, self.demonstrations):
            control.setEnabled(idle)
        self._keep.setEnabled(idle and bool(self.answer.text))
        self.editor.content.setEnabled(idle)

    def _turn_to(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        self._back.setVisible(page is self.comparison)

    def _context(self) -> dict[str, Any]:
        return {
            "library": self.library.name if self.library.readable else None,
            "memory": self.memories.choice.value or None,
        }

    def _start(self) -> None:
        if self.task.text:
            self.start(tr("Solving"), api.solve, task=self.task.text, **self._context())
        self.task.setFocus()

    def _start_comparison(self) -> None:
        if self.task.text:
            self.start(
                tr("Comparing strategies"),
                api.programs.compare,
                task=self.task.text,
                library=self._context()["library"],
            )
        self.task.setFocus()

    def _run_on(self, number: int) -> None:
        program = replace(self.editor.ready_to_run(number), input=self.task.text)
        self.start(tr("Solving"), api.solve, program=str(program), from_step=number, **self._context())

    def _show_program(self, program: Program) -> None:
        if self.task.text != program.input:
            self.task.setPlainText(program.input)
        self.editor.show_program(program)
        self.answer.setPlainText(program.answer or "")
        self._reason.hide()
        self._votes.hide()
        self._switch.fill()
        self._turn_to(self._main)
        self._enable()

    def _show_progress(self, progress: Progress) -> None:
        if isinstance(progress.item, Program):
            self.editor.show_program(progress.item)

    def _show_solution(self, solution: Solution) -> None:
        self._show_program(solution.program)
        self._reason.show_text(solution.reason)
        if solution.attempts:
            counts = {"agreeing": solution.agreeing, "attempts": len(solution.attempts)}
            self._votes.show_text(tr("Attempts that gave this answer: {agreeing} of {attempts}", **counts))
        self._show_sources(solution.sources)
        if solution.sources:
            self.tabs.setCurrentWidget(self._evidence)

    def _show_sources(self, sources: tuple[Source, ...]) -> None:
        self._sources = sources
        self._source.offer(dict(enumerate(map(describe_source, sources))), 0)
        self._source.setHidden(not sources)
        self._show_source()

    def _show_source(self) -> None:
        source = self._sources[self._source.value] if self._sources else None
        self.viewer.show_source(source, absent=tr("Pages that the steps look up appear here."))

    def _show_compared(self, progress: Progress) -> None:
        if isinstance(progress.item, Attempt):
            solution = progress.item.solution
            self.comparison.show_column(
                progress.item.mode,
                Label(solution.answer or solution.reason, "answer", wrap=True, selectable=True),
                Label(tr("{seconds} s", seconds=round(progress.item.seconds)), "small"),
                Label(replace(solution.program, answer=None).body, "muted", wrap=True, selectable=True),
            )

    def _save_demonstration(self) -> None:
        def confirm(_: object) -> None:
            self.workspace.notify(tr("Saved. Later tasks like this one will learn from it."))
            self._refresh()

        program = replace(self.editor.program, input=self.task.text, answer=self.answer.text)
        self.workspace.call(api.programs.save_demonstration, confirm, program=program)
