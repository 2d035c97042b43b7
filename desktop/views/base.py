"""What the window asks of every view."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QPushButton, QWidget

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
        self.first_field: QWidget = self
        """Takes the focus when the view is shown. As a focus proxy, it would make Tab skip what stands before it."""
        self._heading: QBoxLayout | None = None
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def arrange(self, title: str, subtitle: str, actions: list[QWidget], *body: Part) -> None:
        """Lays out the heading and the body, whose last part takes the room that is left."""
        self.subtitle.setText(subtitle)
        self.setAccessibleName(title)
        self._heading = words = column(Label(title, "title"), self.subtitle, gap=2)
        self.setLayout(column(row(words, *actions, grow=words), *body, grow=body[-1]))

    def set_dense(self, dense: bool) -> None:
        """In a small window the heading takes one line, and the margins shrink."""
        if self._heading and (layout := self.layout()):
            self._heading.setDirection(QBoxLayout.Direction.LeftToRight if dense else QBoxLayout.Direction.TopToBottom)
            self._heading.setStretch(1, int(dense))
            self._heading.setSpacing(12 if dense else 2)
            layout.setContentsMargins(*((10, 6, 10, 6) if dense else (20, 14, 20, 14)))
            layout.setSpacing(6 if dense else 12)

    def heightForWidth(self, width: int) -> int:
        """What its scroll area asks. By default that is the preferred height, and the view would scroll needlessly."""
        return self.minimumSizeHint().height()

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
