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

from citewell.desktop.lane import worker_process
from citewell.desktop.preferences import Preferences
from citewell.desktop.public import api
from citewell.desktop.sidebar import view_titles
from citewell.desktop.translation import languages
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


def test_every_view_is_latvian_plain_named_and_fits_a_small_screen(latvian, user):
    window = user.window
    for name in ("welcome", *view_titles()):
        window.view(name)
    user.settle()
    assert window.minimumSizeHint().width() <= 1200 and window.minimumSizeHint().height() <= 640

    english = {
        entry.msgid
        for entry in polib.pofile(language_files("messages.po")["lv"])
        if entry.msgstr not in ("", entry.msgid)
    }
    labels, buttons = window.findChildren(QLabel), window.findChildren(QAbstractButton)
    assert not english & {each.text().strip() for each in (*labels, *buttons)}
    assert {label.textFormat() for label in labels} == {Qt.PlainText}

    controls = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit)
    for widget in window.findChildren(QWidget):
        is_qts_own = widget.window() is not window or isinstance(widget.parent(), (*controls, QMenuBar, QTabBar))
        if isinstance(widget, controls) and not is_qts_own:
            assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()), widget
            assert widget.focusPolicy() & Qt.TabFocus, widget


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
from citewell.desktop import window

def begin(self, files, begin=window.MainWindow.begin):
    begin(self, files)
    for name in window._VIEWS:
        self.view(name)
    self.library.changed.connect(lambda: self.library.readable and QTimer.singleShot(0, self.close))

window.MainWindow.begin = begin
status = main()
print(status, *{"numpy", "openpyxl", "pymupdf", "chromadb", "torch", "sklearn", "llama_cpp"} & sys.modules.keys())
"""
    run = subprocess.run([sys.executable, "-c", script, handbook], capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stdout) == (0, "0\n"), run.stderr
