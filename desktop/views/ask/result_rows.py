"""The rows that a query gave: as a table, as a chart where they are a series, and with the query itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from citewell.desktop.widgets.basics import STRETCH, Action, Choice, Label, Panel, button, column, row
from citewell.desktop.widgets.charts import Bars, Plot, Point
from citewell.desktop.widgets.table import Column, Table
from citewell.engine.asking.conversations import Exchange
from citewell.engine.evidence.types import Answer
from citewell.engine.tables.results import Series, as_shown, for_pasting, series
from citewell.engine.tables.types import Value
from citewell.resources.messages import tr

_ROWS_IN_SIGHT, _LINKS_IN_A_ROW = 6, 2


class ResultRows(Panel):
    """`actions` become links around the query."""

    def __init__(self, answer: Answer, actions: Mapping[str, Action]) -> None:
        parts: list[QWidget] = []
        shown = as_shown(answer.table, answer.shown)
        texts = {
            name: {each[name]: line[at] for each, line in zip(answer.table, shown, strict=True)}
            for at, name in enumerate(answer.table[0] if answer.table else ())
        }
        if sum(map(len, answer.table)) > 1:  # A single value is the answer's text already.
            parts.append(_table(answer, shown))
        if found := series(answer.table):
            parts.append(SeriesChart(found, texts))
        links = [button(caption, action, "link") for caption, action in actions.items()]
        heading = row(Label(tr("Query"), "small"), STRETCH, *links[:_LINKS_IN_A_ROW], gap=2)
        query = Panel(column(Label(answer.query, "small", wrap=True, selectable=True), margin=10), "source")
        super().__init__(
            column(*parts, column(heading, query, row(STRETCH, *links[_LINKS_IN_A_ROW:], gap=2), gap=2), gap=8)
        )


def copied(exchange: Exchange) -> str:
    """Several values as a table, and any other answer with its sources."""
    answer = exchange.answer
    return for_pasting(answer.table, answer.shown) if sum(map(len, answer.table)) > 1 else exchange.text


class SeriesChart(Panel):
    """`texts` has, for each column, how the table writes its values."""

    def __init__(self, shown: Series, texts: Mapping[str, Mapping[Value, str]]) -> None:
        self._series, self._texts = shown, texts
        self.choice = Choice(tr("Column"), {name: name for name in shown.values})
        self.choice.activated.connect(self._draw)
        self.chart = (
            Plot(shown.label, "", joined=True, names=shown.labels)
            if shown.is_timeline
            else Bars(tr("Chart"), self._figure)
        )
        self.chart.setMinimumHeight(180)
        super().__init__(column(row(self.choice, STRETCH), self.chart, gap=2))
        self.choice.setVisible(len(shown.values) > 1)
        self._draw()

    def _figure(self, value: float) -> str:
        """A line for each group takes its figures from the last column."""
        return self._texts.get(self.choice.value, [*self._texts.values()][-1])[value]

    def _draw(self) -> None:
        values = dict(zip(self._series.labels, self._series.values[self.choice.value], strict=True))
        if isinstance(self.chart, Bars):
            self.chart.show_values(values)
        else:
            captions = [f"{label}: {self._figure(value)}" for label, value in values.items()]
            self.chart.show_points([Point(n, value, captions[n]) for n, value in enumerate(values.values())])


@dataclass(frozen=True)
class _ResultColumn(Column):
    """Its items are rows, each with its texts. It sorts by the value, and shows the text."""

    position: int = 0

    def text(self, item: tuple[Mapping[str, Value], Sequence[str]]) -> str:
        return item[1][self.position]


def _table(answer: Answer, shown: Sequence[Sequence[str]]) -> Table:
    def column_of(position: int, name: str) -> Column:
        numeric = not any(isinstance(each[name], str) for each in answer.table)
        return _ResultColumn(name, lambda item: item[0][name], format="g" * numeric, position=position)

    table = Table(tr("Rows"), [column_of(*each) for each in enumerate(answer.table[0])])
    table.show_items(list(zip(answer.table, shown, strict=True)))
    lines = min(len(shown), _ROWS_IN_SIGHT) + 1.5  # The headings, and a scroll bar.
    table.setFixedHeight(round(lines * table.verticalHeader().defaultSectionSize()) + 4)
    return table
