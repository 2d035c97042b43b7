"""The main window: the frame of views, with its menus and a place to drop anything."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from citewell.desktop.drops import Drops
from citewell.desktop.frame import Frame
from citewell.desktop.lane import Launcher, worker_process
from citewell.desktop.menus import build_menus
from citewell.desktop.preferences import Preferences
from citewell.desktop.translation import install_language
from citewell.desktop.widgets.basics import STRETCH, Label, Panel, column, discard
from citewell.resources.messages import tr


class MainWindow(Frame):
    replaced = Signal(object)
    """By a new window, in another language."""

    def __init__(self, preferences: Preferences, launch: Launcher = worker_process) -> None:
        install_language(preferences.get("language", ""))
        super().__init__(preferences, launch)
        self._launch = launch
        self.drops = Drops(self)
        self._drop_hint = _drop_hint(self)
        self.setAcceptDrops(True)
        build_menus(self, self.drops)
        self.workspace.files_given.connect(self.drops.take)
        self.workspace.language_wanted.connect(self._reopen_in, Qt.ConnectionType.QueuedConnection)

    def begin(self, files: list[Path]) -> None:
        """The work of starting that can wait until the window is on screen."""
        self.workspace.queue.resume()
        self.library.catch_up()
        if files:
            self.drops.take(files)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event):
            _accept_as_copy(event)
            self._drop_hint.setGeometry(self.rect().adjusted(12, 12, -12, -12))
            self._drop_hint.show()
            self._drop_hint.raise_()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._drop_hint.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._drop_hint.hide()
        _accept_as_copy(event)
        self.drops.take(_local_files(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.save_layout()
        self.workspace.close()

    def _reopen_in(self, language: str) -> None:
        """The workers start anew too, and the queue goes on."""
        self.workspace.preferences.put("language", language)
        self.closeEvent(QCloseEvent())  # To close in earnest would end the program.
        successor = MainWindow(self.workspace.preferences, self._launch)
        successor.workspace.passwords.update(self.workspace.passwords)
        successor.show()
        self.replaced.emit(successor)
        successor.begin([])
        discard(self)


def _local_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def _accept_as_copy(event: QDropEvent) -> None:
    event.setDropAction(Qt.DropAction.CopyAction)  # After a move, the file manager would delete the original.
    event.accept()


def _drop_hint(window: QWidget) -> Panel:
    text = tr("Documents, folders, test workbooks, questionnaires and models all go to their places.")
    labels = (Label(tr("Drop to open"), "title"), Label(text, "muted", wrap=True))
    for label in labels:
        label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    hint = Panel(column(STRETCH, *labels, STRETCH), "drop")
    hint.setParent(window)
    hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    hint.hide()
    return hint
