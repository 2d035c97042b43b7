"""Starts the window."""

import gc
import logging
import os
import signal
import sys
from logging.handlers import RotatingFileHandler
from pathlib import Path
from traceback import format_exception
from types import TracebackType

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from citewell.desktop.preferences import Preferences
from citewell.desktop.window import MainWindow
from citewell.desktop.worker import Failure
from citewell.desktop.workspace import log_file
from citewell.resources import resource_path


class Application(QApplication):
    file_opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # How macOS passes a file dropped on the Dock icon.
            self.file_opened.emit([Path(event.file())])
        return super().event(event)


def prepare(app: QApplication) -> None:
    app.setApplicationName("Citewell")
    app.setStyle("Fusion")
    app.setDesktopFileName("citewell")
    app.setWindowIcon(QIcon(str(resource_path("icons", "citewell.svg"))))


def run(files: list[Path]) -> int:
    """Opens the window with `files` dropped in, and gives the exit status once it is closed."""
    if problem := _missing_display() or _start_log():
        print(f"citewell: {problem}", file=sys.stderr)
        return 2
    running = QApplication.instance()
    app = running if isinstance(running, QApplication) else Application(sys.argv[:1])
    prepare(app)
    window = MainWindow(Preferences())

    def follow(successor: MainWindow) -> None:
        nonlocal window
        window = successor
        window.replaced.connect(follow)

    follow(window)
    if isinstance(app, Application):
        app.file_opened.connect(lambda paths: window.drops.take(paths))

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        window.workspace.report(Failure(str(error), kind.__name__, "".join(format_exception(kind, error, trace))))

    sys.excepthook = report
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl+C; the queue is saved already.
    window.show()
    collect_garbage_on_this_thread(app)
    QTimer.singleShot(0, lambda: window.begin(files))
    return app.exec()


def collect_garbage_on_this_thread(app: QApplication) -> None:
    """Python would collect on whichever thread is busy, and a Qt object that dies on another thread crashes."""

    def collect() -> None:
        due = [age for age, count in enumerate(gc.get_count()) if count > gc.get_threshold()[age]]
        if due:
            gc.collect(max(due))

    gc.freeze()  # What the start has made lasts, and need not be looked through each time.
    gc.disable()
    timer = QTimer(app, interval=2000)
    timer.timeout.connect(collect)
    timer.start()


def _missing_display() -> str:
    """Qt would abort with a message about plugins."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        return "there is no display to open the window on. `citewell --help` lists the commands, which need none."
    return ""


def _start_log() -> str:
    try:
        log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=1_000_000, backupCount=2, encoding="utf-8")
    except OSError as error:
        return f"{log_file()}: cannot be written ({error.strerror}). Set CITEWELL_HOME to a folder that can."
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    return ""
