"""The rows that a query gave: as a table, as a chart where they are a series, and with the query itself."""

from operator import itemgetter

from PySide6.QtWidgets import QWidget

from citewell.desktop.widgets.basics import STRETCH, Action, Choice, Label, Panel, button, column, row
from citewell.desktop.widgets.charts import Bars, Plot, Point, figure
from citewell.desktop.widgets.table import Column, Table
from citewell.engine.evidence.types import Answer
from citewell.engine.tables.results import Rows, Series, series
from citewell.resources.messages import tr

_ROWS_IN_SIGHT = 6


class ResultRows(Panel):
    def __init__(self, answer: Answer, export: Action) -> None:
        parts: list[QWidget] = []
        if sum(map(len, answer.table)) > 1:  # A single value is the answer's text already.
            parts.append(_table(answer.table))
        if found := series(answer.table):
            parts.append(SeriesChart(found))
        heading = row(Label(tr("Query"), "small"), STRETCH, button(tr("Export the rows…"), export, "link"))
        query = Panel(column(Label(answer.query, "small", wrap=True, selectable=True), margin=10), "source")
        super().__init__(column(*parts, column(heading, query, gap=2), gap=8))


class SeriesChart(Panel):
    def __init__(self, shown: Series) -> None:
        self._series = shown
        self.choice = Choice(tr("Column"), {name: name for name in shown.values})
        self.choice.activated.connect(self._draw)
        self.chart = (
            Plot(shown.label, "", joined=True, names=shown.labels) if shown.is_timeline else Bars(tr("Chart"), figure)
        )
        self.chart.setMinimumHeight(180)
        super().__init__(column(row(self.choice, STRETCH), self.chart, gap=2))
        self.choice.setVisible(len(shown.values) > 1)
        self._draw()

    def _draw(self) -> None:
        values = dict(zip(self._series.labels, self._series.values[self.choice.value], strict=True))
        if isinstance(self.chart, Bars):
            self.chart.show_values(values)
        else:
            points = [Point(n, value, f"{label}: {figure(value)}") for n, (label, value) in enumerate(values.items())]
            self.chart.show_points(points)


def _table(rows: Rows) -> Table:
    def column_of(name: str) -> Column:
        numeric = not any(isinstance(each[name], str) for each in rows)
        return Column(name, itemgetter(name), format=".12g" if numeric else "")

    table = Table(tr("Rows"), [column_of(name) for name in rows[0]])
    table.show_items(rows)
    lines = min(len(rows), _ROWS_IN_SIGHT) + 1.5  # The headings, and a scroll bar.
    table.setFixedHeight(round(lines * table.verticalHeader().defaultSectionSize()) + 4)
    return table
