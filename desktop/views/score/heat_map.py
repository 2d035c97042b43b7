"""Companies ranked, against their questions or sections."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from citewell.desktop.views.score import words
from citewell.desktop.widgets.basics import Choice, Label, Panel, column, named, plain_tip, row
from citewell.desktop.widgets.table import Index
from citewell.engine.scorecards.colours import heat_colour
from citewell.engine.scorecards.types import HeatMap, Scorecard
from citewell.engine.scorecards.wording import shown_score
from citewell.resources.messages import tr

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class _Cells(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.map = HeatMap((), (), ())
        self.ranks: list[str] = []
        self.questions: dict[str, str] = {}

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.map.companies)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.map.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        names = self.map.columns if orientation == Qt.Orientation.Horizontal else self.ranks
        return names[section] if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> object:
        ratio = self.map.ratios[index.row()][index.column()]
        if ratio is None:
            return None
        match role:
            case _Role.DisplayRole:
                return f"{ratio:.2f}"
            case _Role.BackgroundRole:
                return QColor(heat_colour(ratio))
            case _Role.ForegroundRole:
                return QColor(Qt.GlobalColor.black)
            case _Role.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignCenter
            case _Role.ToolTipRole:
                return plain_tip(self.questions.get(self.map.columns[index.column()], ""))
        return None


class HeatMapPane(Panel):
    opened = Signal(str, str)
    """A company and a question's code."""

    def __init__(self) -> None:
        self._scorecard: Scorecard | None = None
        self.cells, self.grid = _Cells(), named(QTableView(), tr("Heat map"))
        self.grid.setModel(self.cells)
        self.grid.setTabKeyNavigation(False)
        self.grid.setCornerButtonEnabled(False)
        self.grid.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.grid.verticalHeader().setDefaultSectionSize(44)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.grid.activated.connect(self._open)
        self.by = Choice(tr("Columns"), {"question": tr("By question"), "section": tr("By section")})
        self.by.activated.connect(self._show)
        hint = Label(tr("Each cell is the share of the ideal score. Open one to see its answer."), "small", wrap=True)
        super().__init__(column(row(self.by, hint, grow=hint), self.grid))

    def show_scorecard(self, scorecard: Scorecard) -> None:
        self._scorecard = scorecard
        self._show()

    def _show(self) -> None:
        if self._scorecard is None:
            return
        self.cells.beginResetModel()
        self.cells.map = self._scorecard.heat_map(self.by.value)
        self.cells.questions = {row.code: row.main.question.text for row in self._scorecard.companies[0].rows}
        self.cells.ranks = [
            f"{rank}. {card.name[:30]}\n{shown_score(card.score)}  {words.band(card.band)[0]}"
            for rank, card in self._scorecard.ranking()
        ]
        self.cells.endResetModel()
        widest = max(map(self.fontMetrics().horizontalAdvance, ("0.00", *self.cells.map.columns)))
        self.grid.horizontalHeader().setMinimumSectionSize(min(180, widest + 20))

    def _open(self, index: QModelIndex) -> None:
        self.opened.emit(self.cells.map.companies[index.row()], self.cells.map.columns[index.column()])
