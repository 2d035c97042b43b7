"""The menu bar and its shortcuts."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QFormLayout, QMenu

from citewell.desktop.drops import Drops
from citewell.desktop.frame import Frame
from citewell.desktop.sidebar import view_titles
from citewell.desktop.widgets.basics import Action, Label, plain_caption
from citewell.desktop.widgets.dialogs import Dialog, pick_files, pick_folder
from citewell.desktop.workspace import log_file, open_externally
from citewell.resources.messages import tr

_NUMBERED = ("models", "ask", "documents", "search", "grid", "solve", "summarise", "score", "validate", "tune")
_VIEW_KEYS = {name: str(number) for number, name in enumerate(_NUMBERED)} | {"compare": "D", "settings": ","}


def build_menus(window: Frame, drops: Drops) -> None:
    bar, drop = window.menuBar(), drops.take
    file = bar.addMenu(tr("&File"))
    _entry(file, tr("New conversation"), lambda: window.show_view("ask").new_conversation(), "Ctrl+N")
    _entry(file, tr("Open files…"), lambda: pick_files(window, tr("Open files"), drop), "Ctrl+O")
    _entry(
        file,
        tr("Open a folder…"),
        lambda: pick_folder(window, tr("Open a folder"), lambda path: drop([path])),
        "Ctrl+Shift+O",
    )
    recent = file.addMenu(tr("Open recent"))
    recent.aboutToShow.connect(lambda: _list_recent(drops, recent))
    _entry(file, tr("Try the samples"), window.library.add_samples)
    file.addSeparator()
    _entry(file, tr("Quit"), window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    edit = bar.addMenu(tr("&Edit"))
    for text, method in ((tr("Cut"), "cut"), (tr("Copy"), "copy"), (tr("Paste"), "paste")):
        _entry(edit, text, partial(_edit_text, method))
    edit.addSeparator()
    _entry(edit, tr("Search conversations"), lambda: window.show_view("ask").search_conversations(), "Ctrl+F")
    _entry(edit, tr("Stop the running job"), window.job_bar.stop_running_job, "Ctrl+.")

    view = bar.addMenu(tr("&View"))
    for name, title in view_titles().items():
        _entry(view, title, partial(window.show_view, name), f"Ctrl+{_VIEW_KEYS[name]}")

    assistance = bar.addMenu(tr("&Help"))
    _entry(assistance, tr("Keyboard shortcuts"), lambda: _show_shortcuts(window), "F1")
    _entry(assistance, tr("Open the log file"), lambda: open_externally(log_file()))
    _entry(assistance, tr("About Citewell"), lambda: _show_about(window)).setMenuRole(QAction.MenuRole.AboutRole)


def _entry(menu: QMenu, text: str, action: Action, keys: str = "") -> QAction:
    entry = menu.addAction(plain_caption(text))
    entry.setShortcut(QKeySequence(keys))
    entry.triggered.connect(lambda: action())
    return entry


def _edit_text(method: str) -> None:
    if command := getattr(QApplication.focusWidget(), method, None):
        command()


def _list_recent(drops: Drops, menu: QMenu) -> None:
    menu.clear()
    for path in map(Path, drops.recent):
        _entry(menu, f"{path.name}  —  {path.parent}", partial(drops.take, [path]))
    if menu.isEmpty():
        menu.addAction(tr("Nothing yet")).setEnabled(False)


def _show_shortcuts(window: Frame) -> None:
    form = QFormLayout()
    form.setHorizontalSpacing(24)
    for keys, meaning in (
        ("Ctrl+1 … Ctrl+9, Ctrl+D, Ctrl+0, Ctrl+,", tr("Go to a view")),
        ("Ctrl+O", tr("Open files")),
        ("Ctrl+N", tr("New conversation")),
        ("Ctrl+F", tr("Search conversations")),
        ("Enter, Shift+Enter, Esc", tr("Ask, start a new line, stop the answer")),
        ("Ctrl+Enter", tr("Run the job of this view")),
        ("Ctrl+.", tr("Stop the running job")),
        ("Ctrl++, Ctrl+-", tr("Zoom the page")),
        ("Enter, 0 … 3, N, Backspace", tr("Fact-check: confirm, override, write a note, undo")),
        ("Enter, X, Backspace", tr("Review: accept, overrule, undo")),
    ):
        form.addRow(Label(keys, "strong"), Label(meaning))
    Dialog(window, tr("Keyboard shortcuts"), tr("Tab reaches every control. On a Mac, Ctrl is ⌘."), form, actions={})


def _show_about(window: Frame) -> None:
    from importlib.metadata import version

    text = tr(
        "Built with llama.cpp, Qt (LGPL) and PyMuPDF (AGPL). Your data is kept in {folder}.",
        folder=log_file().parents[1],
    )
    Dialog(window, f"Citewell {version('citewell')}", text, actions={})
