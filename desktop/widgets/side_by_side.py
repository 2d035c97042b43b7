"""The results of several strategies, a column for each."""

from PySide6.QtWidgets import QWidget

from citewell.desktop.lane import Task
from citewell.desktop.widgets.basics import Label, Panel, card, row
from citewell.desktop.widgets.stack import Stack
from citewell.resources.messages import tr


class SideBySide(Panel):
    def __init__(self, titles: dict[str, str]) -> None:
        self.columns = {key: Stack(title, gap=8) for key, title in titles.items()}
        self._unfilled: set[str] = set()
        layout = row(gap=10)
        for key, title in titles.items():
            layout.addWidget(card(Label(title, "heading", wrap=True), self.columns[key], grow=self.columns[key]), 1)
        super().__init__(layout)

    def show_column(self, key: str, *parts: QWidget) -> None:
        self._unfilled.discard(key)
        self.columns[key].trim()
        for part in parts:
            self.columns[key].append(part)

    def wait_for(self, job: Task) -> None:
        """Empties the columns until the job fills them."""
        self._unfilled = set(self.columns)
        self._say(tr("Waiting for its turn…"))
        job.ended.connect(lambda: self._say(tr("Stopped.")))

    def _say(self, text: str) -> None:
        for key in self._unfilled:
            self.columns[key].trim()
            self.columns[key].append(Label(text, "muted", wrap=True))
