import runpy
import string
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QTranslator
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

from citewell.desktop.sidebar import view_titles
from citewell.desktop.translation import CONTEXT, install_language
from citewell.desktop.work import libraries
from citewell.resources import resource_path


@pytest.fixture(scope="module")
def catalogue():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "translations.py"))
    return script["phrases"](), script["translations"]()


@pytest.fixture
def latvian(qapp):
    translators = install_language(qapp, "lv")
    yield
    for translator in translators:
        qapp.removeTranslator(translator)


def fields_of(text):
    return {field for _, field, _, _ in string.Formatter().parse(text)} - {None}


def test_nothing_is_left_untranslated(catalogue, qapp):
    phrases, translations = catalogue
    assert "Chunk size" in phrases and "Ask a question" in phrases
    missing = set(phrases) - translations.keys()
    assert not missing, "Run scripts/translations.py and translate what it lists."
    compiled = QTranslator()
    assert compiled.load(str(resource_path("translations", "citewell_lv.qm")))
    for phrase in phrases:
        assert compiled.translate(CONTEXT, phrase) == translations[phrase]
        assert fields_of(translations[phrase]) == fields_of(phrase)


def test_every_view_is_latvian_plain_named_and_fits_a_small_screen(latvian, user, catalogue):
    window = user.window
    for name in ("welcome", *view_titles()):
        window.view(name)
    user.settle()
    assert window.minimumSizeHint().width() <= 1200 and window.minimumSizeHint().height() <= 640

    english = {phrase for phrase, translation in catalogue[1].items() if phrase != translation}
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
    last = queue.add("", "Third", libraries.create, library="later", settings=user.window.workspace.settings)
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
