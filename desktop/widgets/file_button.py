"""A button that picks a file, and then shows its name."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton

from citewell.desktop.theme import icon
from citewell.desktop.widgets.basics import plain_caption, plain_tip
from citewell.desktop.widgets.dialogs import pick_file


class FileButton(QPushButton):
    picked = Signal(object)

    def __init__(self, prompt: str, patterns: str) -> None:
        super().__init__(icon("documents"), f" {prompt}")
        self.path: Path | None = None
        self.setAccessibleName(prompt)
        self.clicked.connect(lambda: pick_file(self, prompt.rstrip("…"), patterns, self.picked.emit))

    def show_file(self, path: Path) -> None:
        self.path = path
        self.setText(f" {plain_caption(self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 200))}")
        self.setToolTip(plain_tip(str(path)))
        self.setAccessibleDescription(path.name)
