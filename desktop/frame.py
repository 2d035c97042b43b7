"""A sidebar, and beside it one view at a time."""

import importlib
from typing import Any

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QScrollArea, QSplitter, QStackedWidget, QWidget

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.lane import Launcher
from citewell.desktop.library_state import LibraryState
from citewell.desktop.preferences import Preferences
from citewell.desktop.sidebar import Sidebar
from citewell.desktop.theme import apply_theme
from citewell.desktop.views.base import View
from citewell.desktop.widgets.basics import Panel, column, row
from citewell.desktop.widgets.job_bar import JobBar, Notices
from citewell.desktop.widgets.server_banner import ServerBanner
from citewell.desktop.workspace import Workspace
from citewell.models.paths import model_folders

# Each view is imported and built when it is first needed, which keeps the start quick.
VIEWS = {
    "welcome": "welcome:WelcomeView",
    "ask": "ask.view:AskView",
    "documents": "documents:DocumentsView",
    "search": "search:SearchView",
    "grid": "grid.view:GridView",
    "compare": "compare:CompareView",
    "solve": "solve.view:SolveView",
    "summarise": "summarise:SummariseView",
    "score": "score.view:ScoreView",
    "validate": "validate.view:ValidateView",
    "tune": "tune:TuneView",
    "models": "models:ModelsView",
    "settings": "settings:SettingsView",
}
_USUAL_SIZE = QSize(1280, 800)
_DENSE_BELOW = QSize(1100, 620)
"""1366x768 at 150% leaves a window about 910x440."""


class Frame(QMainWindow):
    def __init__(self, preferences: Preferences, launch: Launcher) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(launch, preferences, self)
        self._apply_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.library = LibraryState(workspace)
        self.current = ""
        self._dense = False
        self._pages: dict[str, QScrollArea] = {}
        self._moved: dict[str, QSplitter] = {}
        self._stack = QStackedWidget()
        self.sidebar, self.notices, self.job_bar = Sidebar(workspace, self.library), Notices(), JobBar(workspace.queue)
        self.banner = ServerBanner(workspace)
        main = column(self.banner, self._stack, self.notices, self.job_bar, gap=0, grow=self._stack)
        self.setCentralWidget(Panel(row(self.sidebar, main, gap=0, grow=main)))
        self.setWindowTitle("Citewell")
        self.sidebar.chosen.connect(self.show_view)
        workspace.view_wanted.connect(self.show_view)
        workspace.models_wanted.connect(lambda then: self.view("welcome").offer_download(then))
        workspace.noticed.connect(self.notices.add)
        workspace.queue.added.connect(self._hand_to_view)
        workspace.models_changed.connect(self._welcome_if_needed, Qt.ConnectionType.SingleShotConnection)
        if not self.restoreGeometry(QByteArray.fromBase64(preferences.get("geometry", "").encode())):
            self._fit_screen()
        workspace.load_settings()
        has_model = any(any(folder.glob("*.gguf")) for folder in model_folders())
        last = preferences.get("view", "ask" if has_model else "welcome")
        self.show_view(last if last in VIEWS else "ask")

    def view(self, name: str) -> Any:
        if name not in self._pages:
            module, kind = VIEWS[name].split(":")
            view: View = getattr(importlib.import_module(f"citewell.desktop.views.{module}"), kind)(
                self.workspace, self.library
            )
            view.setObjectName(name)
            view.set_dense(self._dense)
            for child in view.findChildren(QWidget):
                child.setAcceptDrops(False)  # Or a text field would take a dropped file's address as text.
            for splitter in view.findChildren(QSplitter):
                self._remember_sizes(splitter)
            # However little room there is, the view scrolls and the window stays on the screen.
            self._pages[name] = page = QScrollArea(widgetResizable=True)
            page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            page.setWidget(view)
            for layer in (view, page.viewport()):
                layer.setAutoFillBackground(False)
            self._stack.addWidget(page)
        return self._pages[name].widget()

    def show_view(self, name: str) -> Any:
        view = self.view(name)
        self.current = name
        self._stack.setCurrentWidget(self._pages[name])
        self.sidebar.mark(name)
        view.first_field.setFocus()
        return view

    def save_layout(self) -> None:
        preferences = self.workspace.preferences
        preferences.put("geometry", _encoded(self.saveGeometry()))
        preferences.put("view", self.current)
        for key, splitter in self._moved.items():
            preferences.put(key, _encoded(splitter.saveState()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        dense = self.size().expandedTo(_DENSE_BELOW) != self.size()
        if dense != self._dense:
            self._dense = dense
            for part in (self.sidebar, *map(self.view, self._pages)):
                part.set_dense(dense)

    def _fit_screen(self) -> None:
        """The title bar's height is unknown until the window is shown, so on a small screen the system sizes it."""
        room = self.screen().availableSize() * 0.9
        self.resize(room.boundedTo(_USUAL_SIZE))
        if self.size() != _USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _apply_theme(self) -> None:
        apply_theme(self, self.workspace.preferences.get("theme", ""))

    def _hand_to_view(self, job: QueuedJob) -> None:
        if job.view in VIEWS:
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
