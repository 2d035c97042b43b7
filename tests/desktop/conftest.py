import gc

import pytest
from PySide6.QtCore import QEvent, Qt
from support.desktop import User

from citewell.desktop.app import prepare
from citewell.desktop.lane import WorkerThread
from citewell.desktop.preferences import Preferences
from citewell.desktop.window import MainWindow
from citewell.overviews import ModelShelf
from citewell.resources.messages import LANGUAGE_VARIABLE

HANDBOOK = """# Handbook

The canteen opens at seven in the morning.

Employees get 26 days of paid leave each year.

The head office is in Valmiera.
"""


@pytest.fixture(autouse=True)
def qt_objects_die_on_this_thread(qapp):
    gc.disable()
    yield
    qapp.sendPostedEvents(None, QEvent.DeferredDelete)
    gc.collect(0)
    gc.enable()


@pytest.fixture
def start(qapp, qtbot, monkeypatch):
    """Opens a window, closing the one before it as a restart would."""
    monkeypatch.setenv(LANGUAGE_VARIABLE, "en")  # So that the window's choice ends with the test.
    windows = []

    def close():
        while windows:
            window = windows.pop()
            window.close()
            window.deleteLater()

    def open_window(*files, launch=WorkerThread, settle=True):
        close()
        prepare(qapp)
        windows.append(window := MainWindow(Preferences(), launch))
        window.setWindowState(Qt.WindowNoState)
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        window.begin(list(files))
        user = User(window)

        def follow(successor):
            windows[:] = [successor]
            user.window = successor
            successor.replaced.connect(follow)

        window.replaced.connect(follow)
        if settle:
            user.settle()
        return user

    yield open_window
    close()


@pytest.fixture
def ready(scripted, monkeypatch):
    """A scripted model, which the window takes for an installed one."""
    monkeypatch.setattr(ModelShelf, "ready", True)
    return scripted


@pytest.fixture
def user(ready, start):
    return start()


@pytest.fixture
def handbook(tmp_path):
    path = tmp_path / "handbook.md"
    path.write_text(HANDBOOK, encoding="utf-8")
    return path
