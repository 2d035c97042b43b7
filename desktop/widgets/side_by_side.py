"""The results of several strategies, a column for each."""

from PySide6.QtWidgets import QWidget

from citewell.desktop.widgets.basics import Label, Panel, card, row
from citewell.desktop.widgets.stack import Stack


class SideBySide(Panel):
    def __init__(self, titles: dict[str, str]) -> None:
        self.columns = {key: Stack(title, gap=8) for key, title in titles.items()}
        layout = row(gap=10)
        for key, title in titles.items():
            layout.addWidget(card(Label(title, "heading", wrap=True), self.columns[key], grow=self.columns[key]), 1)
        super().__init__(layout)

    def show_column(self, key: str, *parts: QWidget) -> None:
        self.columns[key].trim()
        for part in parts:
            self.columns[key].append(part)

    def reset(self, text: str) -> None:
        for key in self.columns:
            self.show_column(key, Label(text, "muted", wrap=True))
