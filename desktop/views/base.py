"""What the window asks of every view."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPushButton, QWidget

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.library_state import LibraryState
from citewell.desktop.public import P
from citewell.desktop.widgets.basics import Action, ElidedLabel, Label, Part, button, column, row
from citewell.desktop.workspace import Workspace


def shortcut(scope: QWidget, keys: str, action: Action) -> None:
    """Works whenever `scope` is showing."""
    QShortcut(QKeySequence(keys), scope, context=Qt.ShortcutContext.WindowShortcut).activated.connect(action)


class View(QWidget):
    def __init__(self, workspace: Workspace, library: LibraryState) -> None:
        super().__init__()
        self.workspace, self.library = workspace, library
        self.subtitle = ElidedLabel(look="muted")
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def arrange(self, title: str, subtitle: str, actions: list[QWidget], *body: Part) -> None:
        """Lays out the heading and the body, whose last part takes the room that is left."""
        self.subtitle.setText(subtitle)
        self.setAccessibleName(title)
        words = column(Label(title, "title"), self.subtitle, gap=2)
        layout = column(row(words, *actions, grow=words), *body, gap=12, grow=body[-1])
        layout.setContentsMargins(20, 14, 20, 14)
        self.setLayout(layout)

    def start(self, title: str, function: Callable[P, Any], /, *_: P.args, **arguments: P.kwargs) -> QueuedJob:
        """Queues a long job under the present settings. It comes back through `follow`."""
        arguments["settings"] = self.workspace.settings
        return self.workspace.queue.add(self.objectName(), title, function, *_, **arguments)

    def run_button(self, text: str, action: Action) -> QPushButton:
        """The view's main button, which Ctrl+Enter presses."""
        result = button(text, action, "primary")
        shortcut(self, "Ctrl+Return", result.click)
        return result

    @property
    def busy(self) -> bool:
        return any(job.view == self.objectName() and job.active for job in self.workspace.queue.jobs)

    def follow(self, job: QueuedJob) -> None:
        """Listens to a job of this view's, whether just started or resumed after a restart."""

    def open(self, kind: str, path: Path) -> None:
        """Takes a dropped file of one of the kinds in `engine.dropping`."""
