"""The main window: a sidebar, one view at a time, and a place to drop anything."""

import importlib
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QWidget

from citewell.desktop.drops import Drops
from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.lane import Launcher, worker_process
from citewell.desktop.library_state import LibraryState
from citewell.desktop.menus import build_menus
from citewell.desktop.preferences import Preferences
from citewell.desktop.sidebar import Sidebar
from citewell.desktop.theme import apply_theme
from citewell.desktop.views.base import View
from citewell.desktop.widgets.basics import STRETCH, Label, Panel, column, row
from citewell.desktop.widgets.job_bar import JobBar, Notices
from citewell.desktop.workspace import Workspace
from citewell.models.paths import models_folder
from citewell.resources.messages import tr

# Each view is imported and built when it is first needed, which keeps the start quick.
_VIEWS = {
    "welcome": "welcome:WelcomeView",
    "ask": "ask.view:AskView",
    "documents": "documents:DocumentsView",
    "solve": "solve.view:SolveView",
    "summarise": "summarise:SummariseView",
    "score": "score.view:ScoreView",
    "validate": "validate.view:ValidateView",
    "tune": "tune:TuneView",
    "models": "models:ModelsView",
    "settings": "settings:SettingsView",
}


class MainWindow(QMainWindow):
    def __init__(self, preferences: Preferences, launch: Launcher = worker_process) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(launch, preferences, self)
        self._apply_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.library = LibraryState(workspace)
        self.drops = Drops(self)
        self.current = ""
        self._views: dict[str, View] = {}
        self._moved: dict[str, QSplitter] = {}
        self._stack = QStackedWidget()
        self.sidebar, self.notices, self.job_bar = Sidebar(workspace, self.library), Notices(), JobBar(workspace.queue)
        main = column(self._stack, self.notices, self.job_bar, gap=0, grow=self._stack)
        self.setCentralWidget(Panel(row(self.sidebar, main, gap=0, grow=main)))
        self._drop_hint = _drop_hint(self)
        self.setWindowTitle("Citewell")
        self.setAcceptDrops(True)
        build_menus(self)
        self.sidebar.chosen.connect(self.show_view)
        workspace.view_wanted.connect(self.show_view)
        workspace.noticed.connect(self.notices.add)
        workspace.files_given.connect(self.drops.take)
        workspace.queue.added.connect(self._hand_to_view)
        workspace.models_changed.connect(self._welcome_if_needed, Qt.ConnectionType.SingleShotConnection)
        if not self.restoreGeometry(QByteArray.fromBase64(preferences.get("geometry", "").encode())):
            self.resize(self.screen().availableSize().boundedTo(QSize(1280, 800)))
        workspace.load_settings()
        last = preferences.get("view", "ask" if any(models_folder().glob("*.gguf")) else "welcome")
        self.show_view(last if last in _VIEWS else "ask")

    def begin(self, files: list[Path]) -> None:
        """The work of starting that can wait until the window is on screen."""
        self.workspace.queue.resume()
        self.library.catch_up()
        if files:
            self.drops.take(files)

    def view(self, name: str) -> Any:
        if name not in self._views:
            module, kind = _VIEWS[name].split(":")
            view = getattr(importlib.import_module(f"citewell.desktop.views.{module}"), kind)(
                self.workspace, self.library
            )
            view.setObjectName(name)
            for child in view.findChildren(QWidget):
                child.setAcceptDrops(False)  # Or a text field would take a dropped file's address as text.
            for splitter in view.findChildren(QSplitter):
                self._remember_sizes(splitter)
            self._views[name] = view
            self._stack.addWidget(view)
        return self._views[name]

    def show_view(self, name: str) -> Any:
        view = self.view(name)
        self.current = name
        self._stack.setCurrentWidget(view)
        self.sidebar.mark(name)
        view.setFocus()
        return view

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
        self.workspace.preferences.put("geometry", _encoded(self.saveGeometry()))
        self.workspace.preferences.put("view", self.current)
        for key, splitter in self._moved.items():
            self.workspace.preferences.put(key, _encoded(splitter.saveState()))
        self.workspace.close()

    def _apply_theme(self) -> None:
        apply_theme(self, self.workspace.preferences.get("theme", ""))

    def _hand_to_view(self, job: QueuedJob) -> None:
        if job.view in _VIEWS:
            self.view(job.view).follow(job)

    def _welcome_if_needed(self) -> None:
        if not self.workspace.models.ready and self.current == "ask":
            self.show_view("welcome")

    def _remember_sizes(self, splitter: QSplitter) -> None:
        preferences, key = self.workspace.preferences, f"splitter {splitter.objectName()}"
        splitter.restoreState(QByteArray.fromBase64(preferences.get(key, "").encode()))
        splitter.splitterMoved.connect(lambda: self._moved.update({key: splitter}))


def _encoded(state: QByteArray) -> str:
    return bytes(state.toBase64().data()).decode()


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
