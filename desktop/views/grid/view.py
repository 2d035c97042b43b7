"""The same questions of every document, with the page behind each cell."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.public import api
from citewell.desktop.views.base import View
from citewell.desktop.views.grid.column_dialog import edit_column
from citewell.desktop.views.grid.table import CellTable
from citewell.desktop.widgets.basics import (
    STRETCH,
    Action,
    Label,
    Panel,
    button,
    column,
    line_edit,
    row,
    split,
    with_menu,
)
from citewell.desktop.widgets.dialogs import Dialog, pick_destination, pick_file
from citewell.desktop.widgets.documents_choice import DocumentsChoice
from citewell.desktop.widgets.empty_state import EmptyState, Switch
from citewell.desktop.widgets.marked_text import MarkedText
from citewell.desktop.widgets.page_viewer import PageViewer
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.widgets.text_box import TextBox
from citewell.engine.base.jobs import Progress
from citewell.engine.grid.columns import Column
from citewell.engine.grid.types import Cell, Grid
from citewell.resources.messages import tr


class GridView(View):
    def build(self) -> None:
        preferences = self.workspace.preferences
        self._known = {each["question"]: Column.from_dict(each) for each in preferences.get("grid columns", [])}
        """The types and headings of the questions, where they have any."""
        saved = preferences.get("grid questions", "")
        self.questions = TextBox(tr("The questions, one on each line"), saved, lines=(2, 4))
        self.questions.textChanged.connect(self._enable)
        self.documents, self.run = DocumentsChoice(self.library), self.run_button(tr("Fill the grid"), self._start)
        sets: dict[str, Action] = {
            tr("For invoices"): partial(self._load_columns, "invoices"),
            tr("For contracts"): partial(self._load_columns, "contracts"),
            tr("For NDAs"): partial(self._load_columns, "ndas"),
            tr("Load…"): lambda: pick_file(self, tr("Columns"), "*.toml", self._load_columns),
            tr("Save as…"): lambda: pick_destination(self, tr("Columns"), f"{tr('Columns')}.toml", self._save_columns),
        }
        formats: dict[str, Action] = {
            "Excel…": partial(self._export_as, ".xlsx"),
            "CSV…": partial(self._export_as, ".csv"),
            tr("To the library, for Ask…"): self._add_to_library,
        }
        self._export = with_menu(button(tr("Export")), formats)
        empty = EmptyState(
            "grid",
            tr("Ask every document the same questions"),
            tr("Each cell opens its page. A new file or question costs only its own cells."),
        )
        self._switch = Switch(empty, split("grid", (self._cells(), 60), (self._detail(), 40)))
        actions = [self.documents, with_menu(button(tr("Columns")), sets), self._export]
        self.arrange(
            tr("Grid"), tr("Files down, questions across."), actions, row(self.questions, self.run), self._switch
        )
        self.first_field = self.questions
        self._enable()

    def follow(self, job: QueuedJob) -> None:
        given = job.arguments.get("columns") or [{"question": each} for each in job.arguments["questions"]]
        self._use_columns(columns := [Column.from_dict(each) for each in given])
        self.table.start([each.question for each in columns])
        self._show_cell()
        self._switch.fill()
        job.progressed.connect(self._show_progress)
        job.succeeded.connect(self._show_grid)
        job.ended.connect(self._enable)

    def _cells(self) -> Panel:
        self.table, self.filter = CellTable(), line_edit(tr("Show only the rows that hold…"))
        self.table.currentCellChanged.connect(self._show_cell)
        self.table.cellDoubleClicked.connect(self._correct)
        self.filter.textChanged.connect(self.table.filter)
        return Panel(column(self.filter, self.table, gap=6, grow=self.table))

    def _detail(self) -> Panel:
        self.viewer = PageViewer(self.workspace)
        self.answer, self._note = MarkedText(self.viewer.show_source), Label(look="warn", wrap=True)
        words = Stack(tr("Answer"), self.answer, self._note, gap=2)
        words.setFixedHeight(4 * self.fontMetrics().height() + 8)
        self._undo = button(tr("Undo"), self._clear_review, "link")
        decisions = button(tr("Confirm"), self._review), button(tr("Correct…"), self._correct), self._undo
        self._decisions = Panel(row(*decisions, STRETCH, button(tr("Column…"), self._edit_column, "link"), gap=6))
        return Panel(column(words, self._decisions, self.viewer, gap=6, grow=self.viewer))

    @property
    def _columns(self) -> list[Column]:
        questions = dict.fromkeys(filter(None, (" ".join(line.split()) for line in self.questions.text.splitlines())))
        return [self._known.get(question, Column(question)) for question in questions]

    def _enable(self) -> None:
        self.run.setEnabled(bool(self.questions.text) and not self.busy)
        self._export.setEnabled(self.table.rowCount() > 0)

    def _use_columns(self, columns: Sequence[Column]) -> None:
        self._known.update((each.question, each) for each in columns)
        self.questions.setPlainText("\n".join(each.question for each in columns))
        self.workspace.preferences.put("grid questions", self.questions.text)
        self.workspace.preferences.put("grid columns", [each.to_dict() for each in columns])

    def _load_columns(self, source: str | Path) -> None:
        self.workspace.call(api.grids.read_columns, self._use_columns, source=source)

    def _save_columns(self, path: Path) -> None:
        self.workspace.save(api.grids.save_columns, columns=self._columns, path=path)

    def _edit_column(self) -> None:
        def refill(columns: Sequence[Column]) -> None:
            self._use_columns(columns)
            self.run.click()

        def change(new: Column) -> None:
            columns = [new if each.question == new.question else each for each in self._columns]
            self.workspace.call(api.grids.read_columns, refill, source=columns)

        if cell := self.table.current:
            edit_column(self, cell.column, change)

    def _start(self) -> None:
        self._use_columns(self._columns)
        columns = [each.to_dict() for each in self._columns]
        if documents := self.documents.arguments():
            self.workspace.with_model(
                partial(self.start, tr("Filling the grid"), api.grid, columns=columns, **documents)
            )

    def _show_progress(self, progress: Progress) -> None:
        if isinstance(progress.item, Cell):
            self._known[progress.item.question] = progress.item.column
            self._put(progress.item)

    def _show_grid(self, grid: Grid) -> None:
        if grid.notices:
            self.workspace.notify("\n".join(grid.notices), "warn")

    def _put(self, cell: Cell) -> None:
        self.table.put(cell)
        self._enable()
        if self.table.current is cell:
            self._show_cell()

    def _show_cell(self) -> None:
        cell = self.table.current
        self.answer.show_answer(cell.answer if cell else None)
        self._note.show_text(f"{cell.remark} {cell.note}".strip() if cell else "")
        self._decisions.setEnabled(cell is not None)
        self._undo.setVisible(bool(cell and cell.review))
        self.viewer.show_source(next(iter(cell.answer.sources or cell.answer.nearest), None) if cell else None)

    def _review(self) -> None:
        if cell := self.table.current:
            self.workspace.call(api.grids.review, self._put, cell=cell)

    def _clear_review(self) -> None:
        if cell := self.table.current:
            self.workspace.call(api.grids.clear_review, self._put, cell=cell)

    def _correct(self) -> None:
        if cell := self.table.current:
            field = line_edit(cell.column.title, cell.entry)
            save = {tr("OK"): lambda: self.workspace.call(api.grids.review, self._put, cell=cell, text=field.text())}
            advice = tr("Leave it empty if the document does not say. A rerun keeps your correction.")
            Dialog(self, f"{cell.file}: {cell.column.title}", advice, field, actions=save)

    def _export_as(self, suffix: str) -> None:
        def export(path: Path) -> None:
            self.workspace.save(api.export_grid, grid=self.table.shown, path=path)

        pick_destination(self, tr("Export the grid"), f"{tr('Grid')}{suffix}", export)

    def _add_to_library(self) -> None:
        def export(path: Path) -> None:
            if task := self.workspace.save(api.export_grid, grid=self.table.shown, path=path, with_sources=False):
                task.succeeded.connect(lambda: self.library.add([path]))

        pick_destination(self, tr("Export the grid"), f"{tr('Grid')}.xlsx", export)
