"""A table over a list of results. Cells are worked out only when shown, so thousands of rows cost nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from citewell.desktop.theme import colour
from citewell.desktop.widgets.basics import plain_tip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_PADDING = 8
_NARROWEST_SHARE = 110


@dataclass(frozen=True)
class Column:
    title: str
    value: Callable[[Any], Any]
    width: int = 0
    """0 shares the room that is left."""
    format: str = ""
    """Given for numbers, which stand on the right."""
    tone: Callable[[Any], str] | None = None
    """The name of the text's colour."""

    def text(self, item: Any) -> str:
        value = self.value(item)
        return "" if value is None else format(value, self.format)

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        return (Qt.AlignmentFlag.AlignRight if self.format else Qt.AlignmentFlag.AlignLeft) | (
            Qt.AlignmentFlag.AlignVCenter
        )


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QTableView, columns: Sequence[Column]) -> None:
        super().__init__(parent)
        self.columns = columns
        self.shown: list[Any] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self.columns[section].alignment
        return self.columns[section].title if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self.columns[index.column()].text(self.shown[index.row()])
        return plain_tip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class _Cell(QStyledItemDelegate):
    """Paints in one call where Qt's own delegate would make seven into Python."""

    def __init__(self, rows: _Rows) -> None:
        super().__init__(rows)
        self._rows = rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column, item, area = self._rows.columns[index.column()], self._rows.shown[index.row()], option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, colour("accent_soft"))
        painter.fillRect(area.x(), area.bottom(), area.width(), 1, colour("hover"))
        painter.setPen(colour((column.tone and column.tone(item)) or "text"))
        area = area.adjusted(_PADDING, 0, -_PADDING, 0)
        line = " ".join(column.text(item)[:300].split())
        painter.drawText(
            area, column.alignment, option.fontMetrics.elidedText(line, Qt.TextElideMode.ElideRight, area.width())
        )


class Table(QTableView):
    """Announces the current item with `chosen`. A click on a heading sorts."""

    chosen = Signal(object)

    def __init__(self, name: str, columns: Sequence[Column]) -> None:
        super().__init__()
        self.items: list[Any] = []
        self._fitted = (0, 0)
        self._keep: Callable[[Any], bool] = lambda item: True
        self._rows = _Rows(self, columns)
        self.setModel(self._rows)
        self.setItemDelegate(_Cell(self._rows))
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setMinimumSectionSize(40)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._refresh)
        for number, column in enumerate(columns):
            if column.width:
                header.resizeSection(number, max(column.width, self.fontMetrics().horizontalAdvance(column.title) + 22))
        self.selectionModel().currentRowChanged.connect(self._announce)

    @property
    def shown(self) -> list[Any]:
        return self._rows.shown

    @property
    def current(self) -> Any:
        index = self.currentIndex()
        return self.shown[index.row()] if index.isValid() else None

    @property
    def selected(self) -> list[Any]:
        return [self.shown[index.row()] for index in self.selectionModel().selectedRows()]

    def show_items(self, items: Sequence[Any]) -> None:
        self.items = list(items)
        self._refresh()

    def append(self, item: Any) -> None:
        self.items.append(item)
        if self._keep(item):
            self._rows.beginInsertRows(_ROOT, len(self.shown), len(self.shown))
            self.shown.append(item)
            self._rows.endInsertRows()

    def keep_only(self, keep: Callable[[Any], bool]) -> None:
        self._keep = keep
        self._refresh()

    def choose(self, matches: Callable[[Any], bool]) -> None:
        self.setCurrentIndex(self._rows.index(next((n for n, item in enumerate(self.shown) if matches(item)), -1), 0))

    def updateGeometries(self) -> None:
        """Shares the room that is left. With too little of it, the table scrolls sideways."""
        super().updateGeometries()
        if (
            self.model()
            and (size := (self.viewport().width(), self.horizontalHeader().hiddenSectionCount())) != self._fitted
        ):
            self._fitted = size
            sharing = [number for number, column in enumerate(self._rows.columns) if not column.width]
            room = size[0] - self.horizontalHeader().length() + sum(map(self.columnWidth, sharing))
            for number in sharing:
                self.setColumnWidth(number, max(_NARROWEST_SHARE, room // len(sharing)))

    def _refresh(self) -> None:
        position, header = self.currentIndex().row(), self.horizontalHeader()
        shown = [item for item in self.items if self._keep(item)]
        sorted_by = header.sortIndicatorSection()
        header.setSortIndicatorShown(sorted_by >= 0)
        if sorted_by >= 0:
            value = self._rows.columns[sorted_by].value
            descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            shown.sort(key=lambda item: _sort_key(value(item)), reverse=descending)
        self._rows.beginResetModel()
        self._rows.shown = shown
        self._rows.endResetModel()
        self.setCurrentIndex(self._rows.index(min(position, len(shown) - 1), 0))
        if self.current is None:
            self.chosen.emit(None)

    def _announce(self) -> None:
        self.chosen.emit(self.current)


def _sort_key(value: Any) -> tuple[float, str]:
    return (value, "") if isinstance(value, int | float) else (float("inf"), str(value or "").casefold())
