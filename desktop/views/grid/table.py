"""A grid's cells: files down and questions across, sorted and filtered as the user wishes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from citewell.desktop.theme import colour
from citewell.desktop.widgets.basics import named, plain_tip
from citewell.engine.grid.types import Cell, Grid
from citewell.engine.text.folding import fold
from citewell.resources.messages import tr

_LONGEST_SHOWN = 200


class CellTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, tr("Grid"))
        self._rows: dict[str, dict[str, Cell]] = {}
        """By path and question, in the order shown."""
        self._questions: list[str] = []
        self._filter = ""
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
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().setMaximumWidth(180)
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 14)

    @property
    def current(self) -> Cell | None:
        if not (0 <= self.currentRow() < len(self._rows) and 0 <= self.currentColumn() < len(self._questions)):
            return None
        return list(self._rows.values())[self.currentRow()].get(self._questions[self.currentColumn()])

    @property
    def shown(self) -> Grid:
        """The rows that pass the filter, in their order, as far as they are filled."""
        rows = {path: cells for path, cells in self._rows.items() if self._passes(cells)}
        cells = tuple(own[question] for own in rows.values() for question in self._questions if question in own)
        return Grid(tuple(rows), tuple(self._questions), cells)

    def start(self, questions: list[str]) -> None:
        self._rows, self._questions = {}, questions
        self.setRowCount(0)
        self.setColumnCount(len(questions))
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        for at, question in enumerate(questions):
            self.setHorizontalHeaderItem(at, _item(question))

    def put(self, cell: Cell) -> None:
        self._rows.setdefault(cell.path, {})[cell.question] = cell
        self.setRowCount(len(self._rows))
        place = list(self._rows).index(cell.path), self._questions.index(cell.question)
        self.setVerticalHeaderItem(place[0], _item(cell.file))
        self.setHorizontalHeaderItem(place[1], _item(cell.column.title, cell.question))
        self.setItem(*place, _cell_item(cell))
        self.setRowHidden(place[0], not self._passes(self._rows[cell.path]))
        if self.currentItem() is None:
            self.setCurrentCell(*place)

    def filter(self, text: str) -> None:
        self._filter = fold(text.strip())
        for at, cells in enumerate(self._rows.values()):
            self.setRowHidden(at, not self._passes(cells))

    def _passes(self, cells: dict[str, Cell]) -> bool:
        return any(self._filter in fold(f"{cell.file}\n{cell.entry}") for cell in cells.values())

    def _sort(self, at: int, order: Qt.SortOrder) -> None:
        """Amounts and dates go by their values. Empty cells come last either way."""
        if at < 0:
            return
        column = {path: cells.get(self._questions[at]) for path, cells in self._rows.items()}
        keys = {path: cell.typed.rank for path, cell in column.items() if cell and cell.typed}
        filled = sorted(keys, key=keys.__getitem__, reverse=order == Qt.SortOrder.DescendingOrder)
        cells = [cell for path in dict.fromkeys([*filled, *column]) for cell in self._rows[path].values()]
        self._rows = {}
        self.setRowCount(0)
        for cell in cells:
            self.put(cell)


def _cell_item(cell: Cell) -> QTableWidgetItem:
    """A doubt is marked by a sign as well as a colour."""
    empty = tr("Not sure") if cell.doubtful else tr("Not found")
    mark = " ?" if cell.doubtful and cell.entry else " ✓" if cell.review else ""
    item = _item(f"{cell.entry[:_LONGEST_SHOWN] or empty}{mark}", f"{cell.entry}\n{cell.remark}".strip())
    if cell.doubtful:
        item.setBackground(colour("warn_soft"))
    if not cell.entry:
        item.setForeground(colour("muted"))
    return item


def _item(text: str, tip: str = "") -> QTableWidgetItem:
    item = QTableWidgetItem(" ".join(text.split()))
    item.setToolTip(plain_tip(tip or text))
    return item
