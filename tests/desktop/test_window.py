import json
import os
import subprocess
import sys
from pathlib import Path

import polib
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenuBar,
    QPlainTextEdit,
    QSplitter,
    QTabBar,
    QWidget,
)
from support import calls
from support.desktop import wait_until

from citewell.desktop.frame import VIEWS
from citewell.desktop.lane import WorkerThread, worker_process
from citewell.desktop.preferences import Preferences
from citewell.desktop.public import api
from citewell.desktop.translation import languages
from citewell.desktop.widgets.marked_text import MarkedText
from citewell.desktop.window import MainWindow
from citewell.engine.base.settings import Settings
from citewell.resources import language_files


@pytest.fixture
def latvian(home):
    preferences = Preferences()
    preferences.put("language", "lv")
    preferences.flush()


def test_the_languages_on_offer_are_those_with_messages():
    assert languages().keys() == {"en", *language_files("messages.po")} and languages()["lv"] == "Latviešu"


def test_a_worker_speaks_the_language_of_the_window(latvian, start, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(calls.__file__).parents[1]), prepend=os.pathsep)
    user = start(launch=worker_process)
    user.window.workspace.call(calls.complain)
    user.settle()
    assert user.notices == "Apturēts."


def test_a_queue_saved_by_the_first_version_goes_on(ready, start, home, handbook):
    arguments = {"library": "default", "paths": [str(handbook)], "watch": False, "settings": Settings().to_dict()}
    job = {"view": "", "title": "Reading", "function": "libraries.add", "arguments": arguments}
    (home / "queue.json").write_text(json.dumps({"jobs": [job], "version": 1}))
    assert [document.file for document in start().window.library.readable] == ["handbook.md"]


def controls_of(scope):
    controls = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit)
    return [
        widget
        for widget in scope.findChildren(QWidget)
        if isinstance(widget, controls)
        and widget.window() is scope.window()
        and not isinstance(widget.parent(), (*controls, QMenuBar, QTabBar))  # Qt's own parts.
    ]


def test_every_view_is_latvian_plain_and_named(latvian, user):
    window = user.window
    for name in VIEWS:
        window.view(name)
    user.settle()

    english = {
        entry.msgid
        for entry in polib.pofile(language_files("messages.po")["lv"])
        if entry.msgstr not in ("", entry.msgid)
    }
    labels, buttons = window.findChildren(QLabel), window.findChildren(QAbstractButton)
    assert not english & {each.text().strip() for each in (*labels, *buttons)}
    assert {label.textFormat() for label in labels if not isinstance(label, MarkedText)} == {Qt.PlainText}

    for widget in controls_of(window):
        assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()), widget
        assert widget.focusPolicy() & Qt.TabFocus, widget


@pytest.mark.parametrize("size", [(1366, 690), (910, 440)], ids=["1366x768", "1366x768 at 150%"])
def test_every_view_fits_a_small_screen(latvian, user, handbook, size):
    user.drop(handbook)
    user.window.resize(*size)
    for name in VIEWS:
        view = user.window.show_view(name)
        user.settle()
        assert user.window.size().toTuple() == size and view.size() == view.parent().size(), name
    assert all(entry.height() >= entry.sizeHint().height() for entry in user.window.sidebar.buttons.values())


def test_the_first_window_leaves_room_for_its_frame(qapp):
    window = MainWindow(Preferences(), WorkerThread)
    room = window.screen().availableSize()
    assert window.isMaximized() and window.width() < room.width() and window.height() < room.height()
    window.close()
    window.deleteLater()


def test_tab_reaches_every_control_of_every_view(user, handbook):
    user.drop(handbook)
    for name in VIEWS:
        view, reached = user.window.show_view(name), []
        user.settle()
        while (focused := user.window.focusWidget()) not in reached[1:]:
            reached.append(focused)
            user.press(Qt.Key_Tab)
        wanted = [each for each in controls_of(view) if each.isVisible() and each.isEnabled()]
        assert wanted and set(wanted) <= set(reached), name


def test_shortcuts_recent_files_and_layout_are_remembered(user, start, handbook):
    user.drop(handbook)
    QTest.keyClick(user.window, Qt.Key_2, Qt.ControlModifier)
    user.settle()
    [splitter] = user.visible(QSplitter)
    splitter.moveSplitter(500, 1)
    sizes = splitter.sizes()
    user = start()
    assert user.window.current == "documents" and user.visible(QSplitter)[0].sizes() == sizes
    assert user.window.drops.recent == [str(handbook)]


def test_jobs_wait_their_turn_and_can_be_cancelled(user):
    queue, bar = user.window.workspace.queue, user.window.job_bar
    running, waiting = (queue.add("", title, calls.rows_without_end) for title in ("First", "Second"))
    last = queue.add("", "Third", api.libraries.create, library="later", settings=user.window.workspace.settings)
    wait_until(lambda: bar.isVisible() and bar.waiting.text() == "2 waiting" and running.progress.done)
    bar.waiting.menu().aboutToShow.emit()
    bar.waiting.menu().actions()[0].trigger()
    user.click("Stop", within=bar)
    assert [job.state for job in (running, waiting, last)] == ["cancelled", "cancelled", "done"]
    assert not waiting.progress.done
    wait_until(bar.isHidden)


def test_a_page_is_drawn_while_a_job_runs(user, handbook):
    user.drop(handbook)
    job = user.window.workspace.queue.add("", "Endless", calls.rows_without_end)
    viewer = user.window.show_view("documents").viewer
    wait_until(lambda: viewer.canvas.pictures)
    assert job.active


def test_the_program_opens_its_files_and_imports_nothing_heavy(handbook):
    script = """
import sys
from PySide6.QtCore import QTimer
from citewell.__main__ import main
from citewell.desktop import frame, window

def begin(self, files, begin=window.MainWindow.begin):
    begin(self, files)
    for name in frame.VIEWS:
        self.view(name)
    self.library.changed.connect(lambda: self.library.readable and QTimer.singleShot(0, self.close))

window.MainWindow.begin = begin
status = main()
print(status, *{"numpy", "openpyxl", "pymupdf", "chromadb", "torch", "sklearn", "llama_cpp"} & sys.modules.keys())
"""
    run = subprocess.run([sys.executable, "-c", script, handbook], capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stdout) == (0, "0\n"), run.stderr


def test_a_notice_names_no_flag(user):
    user.window.workspace.notify("Name one (--sheet).", "bad")
    assert user.notices == "Name one."
