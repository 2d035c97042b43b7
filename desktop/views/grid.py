"""The same questions of every document: files down, questions across, and the page behind each cell."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.public import api
from citewell.desktop.theme import colour
from citewell.desktop.views.base import View
from citewell.desktop.widgets.basics import Label, Panel, button, column, named, plain_tip, row, split, with_menu
from citewell.desktop.widgets.dialogs import pick_destination
from citewell.desktop.widgets.documents_choice import DocumentsChoice
from citewell.desktop.widgets.empty_state import EmptyState, Switch
from citewell.desktop.widgets.marked_text import MarkedText
from citewell.desktop.widgets.page_viewer import PageViewer
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.widgets.text_box import TextBox
from citewell.engine.base.jobs import Progress
from citewell.engine.grid.types import Cell, Grid
from citewell.resources.messages import tr

_LONGEST_SHOWN = 200


class CellTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, tr("Grid"))
        self._paths: list[str] = []
        self._questions: list[str] = []
        self._cells: dict[tuple[int, int], Cell] = {}
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag(Qt.TextFlag.TextWordWrap.value))
            header.setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(150)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setFixedHeight(3 * self.fontMetrics().height() + 14)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().setMaximumWidth(180)
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 14)

    @property
    def current(self) -> Cell | None:
        return self._cells.get((self.currentRow(), self.currentColumn()))

    def empty(self) -> None:
        self._paths, self._questions, self._cells = [], [], {}
        self.setRowCount(0)
        self.setColumnCount(0)

    def put(self, cell: Cell) -> None:
        if cell.path not in self._paths:
            self._paths.append(cell.path)
            self.setRowCount(len(self._paths))
            self.setVerticalHeaderItem(len(self._paths) - 1, _item(cell.file))
        if cell.question not in self._questions:
            self._questions.append(cell.question)
            self.setColumnCount(len(self._questions))
            self.setHorizontalHeaderItem(len(self._questions) - 1, _item(cell.question))
        place = self._paths.index(cell.path), self._questions.index(cell.question)
        item = _item(cell.answer.text if cell.answer.answered else tr("Not found"))
        if not cell.answer.answered:
            item.setForeground(colour("muted"))
        self._cells[place] = cell
        self.setItem(*place, item)
        if self.current is None:
            self.setCurrentCell(*place)


def _item(text: str) -> QTableWidgetItem:
    item = QTableWidgetItem(" ".join(text[:_LONGEST_SHOWN].split()))
    item.setToolTip(plain_tip(text))
    return item


class GridView(View):
    def build(self) -> None:
        self.grid: Grid | None = None
        saved = self.workspace.preferences.get("grid questions", "")
        self.questions = TextBox(tr("The questions, one on each line"), saved, lines=(2, 4))
        self.questions.textChanged.connect(self._enable)
        self.documents, self.run = DocumentsChoice(self.library), self.run_button(tr("Fill the grid"), self._start)
        formats = {"Excel…": partial(self._export_as, ".xlsx"), "CSV…": partial(self._export_as, ".csv")}
        self._export = with_menu(button(tr("Export")), formats)
        self.table, self.viewer = CellTable(), PageViewer(self.workspace)
        self.table.currentCellChanged.connect(self._show_cell)
        self.answer, self._note = MarkedText(self.viewer.show_source), Label(look="warn", wrap=True)
        words = Stack(tr("Answer"), self.answer, self._note, gap=2)
        words.setFixedHeight(3 * self.fontMetrics().height() + 8)
        detail = Panel(column(words, self.viewer, gap=6, grow=self.viewer))
        empty = EmptyState(
            "grid",
            tr("Ask every document the same questions"),
            tr("Each cell opens its page. A new file or question costs only its own cells."),
        )
        self._switch = Switch(empty, split("grid", (self.table, 60), (detail, 40)))
        subtitle = tr("Files down, questions across.")
        self.arrange(tr("Grid"), subtitle, [self.documents, self._export], row(self.questions, self.run), self._switch)
        self.first_field = self.questions
        self._enable()

    def follow(self, job: QueuedJob) -> None:
        self.grid = None
        self.questions.setPlainText("\n".join(job.arguments["questions"]))
        self.table.empty()
        self._show_cell()
        self._switch.fill()
        job.progressed.connect(self._show_progress)
        job.succeeded.connect(self._show_grid)
        job.ended.connect(self._enable)

    def _enable(self) -> None:
        self.run.setEnabled(bool(self.questions.text) and not self.busy)
        self._export.setEnabled(self.grid is not None)

    def _start(self) -> None:
        self.workspace.preferences.put("grid questions", self.questions.text)
        questions = [line.strip() for line in self.questions.text.splitlines() if line.strip()]
        if documents := self.documents.arguments():
            self.workspace.with_model(
                partial(self.start, tr("Filling the grid"), api.grid, questions=questions, **documents)
            )

    def _show_progress(self, progress: Progress) -> None:
        if isinstance(progress.item, Cell):
            self.table.put(progress.item)

    def _show_grid(self, grid: Grid) -> None:
        self.grid = grid
        if grid.notices:
            self.workspace.notify("\n".join(grid.notices), "warn")

    def _show_cell(self) -> None:
        cell = self.table.current
        self.answer.show_answer(cell.answer if cell else None)
        self._note.show_text(cell.answer.note if cell else "")
        self.viewer.show_source(next(iter(cell.answer.sources or cell.answer.nearest), None) if cell else None)

    def _export_as(self, suffix: str) -> None:
        def export(path: Path) -> None:
            assert grid
            self.workspace.save(api.export_grid, grid=grid, path=path)

        grid = self.grid
        pick_destination(self, tr("Export the grid"), f"{tr('Grid')}{suffix}", export)
