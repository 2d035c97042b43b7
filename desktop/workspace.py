"""What every view shares: the workers, the queue, the settings and the installed models."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices

from citewell.desktop.job_queue import JobQueue, QueuedJob
from citewell.desktop.lane import CRASH, Lane, Launcher, Task
from citewell.desktop.preferences import Preferences
from citewell.desktop.public import P, api
from citewell.desktop.worker import Failure
from citewell.engine.base.errors import InputError
from citewell.engine.base.outputs import check_outputs
from citewell.engine.base.settings import Settings
from citewell.models.paths import data_folder
from citewell.overviews import ModelShelf
from citewell.resources.messages import tr

log = logging.getLogger(__name__)
_NAME_INPUTS = ("file", "reference", "docs", "book", "workbook", "questions", "config", "answers")
"""The arguments of jobs that name what they read."""
_FLAG_HINT = re.compile(r" \(--[a-z][^()]*\)")
"""A message that the window may show names a command's flag only in brackets, which the window leaves out."""
Callback = Callable[[Any], object]


@dataclass(frozen=True)
class Notice:
    text: str
    tone: str = ""
    """"warn" and "bad" stay until they are closed."""
    action: tuple[str, Callable[[], object]] | None = None


def log_file() -> Path:
    return data_folder() / "logs" / "citewell.log"


def open_externally(path: str | Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))


def explain(failure: Failure) -> str:
    if failure.kind == CRASH:
        return tr("The engine stopped unexpectedly. Finished work is saved: try again, or choose a smaller model.")
    if failure.trace:
        return tr("Something went wrong: {error}. Try again; the log file has the details.", error=failure.message)
    if failure.kind == "OSError":
        return tr("{error} Check the path, its permissions and the free disk space.", error=failure.message)
    return failure.message


class Workspace(QObject):
    """One worker owns the models, one draws pages and one does other quick work, so neither waits for a job."""

    noticed = Signal(object)
    view_wanted = Signal(str)
    models_wanted = Signal(object)
    language_wanted = Signal(str)
    files_given = Signal(object)
    damage_found = Signal()
    closing = Signal()
    settings_changed = Signal()
    models_changed = Signal()

    def __init__(self, launch: Launcher, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self.preferences = preferences
        self.model_lane = Lane(launch, self, background=True)
        self.page_lane, self.quick_lane = Lane(launch, self), Lane(launch, self)
        self.queue = JobQueue(self.model_lane, self)
        self.settings = Settings()
        self.models = ModelShelf()
        self.passwords = self.model_lane.passwords
        """By path. Never written to disk."""
        self.inputs: set[str] = set()
        """The files and folders that the window has worked on, which no export may replace."""
        self.encodings: dict[str, str | None] = {}
        """By path: those that the user named."""
        self.queue.added.connect(self._report_failure_of)
        self.queue.added.connect(lambda job: self._note_inputs(job.arguments))
        self.settings_changed.connect(self.refresh_models)

    def load_settings(self) -> None:
        try:
            self.settings = Settings.load()
        except InputError as error:
            self.notify(f"{error} {tr('The default settings are in use.')}", "warn")
        self.settings_changed.emit()

    def use_settings(self, settings: Settings) -> None:
        self.settings = settings
        self.call(settings.save)
        self.settings_changed.emit()

    def refresh_models(self) -> None:
        def show(models: ModelShelf) -> None:
            self.models = models
            self.models_changed.emit()

        self.call(api.setup.model_shelf, show, settings=self.settings)

    def with_model(self, then: Callable[[], object]) -> None:
        """Acts at once, or else offers the download that is needed and acts after it."""
        if self.models.lacks_model:
            self.models_wanted.emit(then)
        else:
            then()

    def call(
        self, function: Callable[P, Any], then: Callback | None = None, /, *_: P.args, **arguments: P.kwargs
    ) -> Task:
        """Runs quick work that needs no model. A failure is shown to the user."""
        self._note_inputs(arguments)
        task = Task(function, arguments)
        if then:
            task.succeeded.connect(then)
        task.failed.connect(self.report)
        return self.quick_lane.submit(task)

    def save(self, function: Callable[P, Any], /, *_: P.args, **arguments: P.kwargs) -> Task | None:
        """Runs quick work that writes the file at its `path`, and offers to open it."""
        try:
            check_outputs([arguments["path"]], self.inputs)
        except InputError as error:
            self.notify(str(error), "bad")
            return None
        return self.call(function, lambda _: self.notify_saved(str(arguments["path"])), *_, **arguments)

    def interrupt(self, function: Callable[P, Any], /, *_: P.args, **arguments: P.kwargs) -> Task:
        """Runs work that needs the models next, even in the middle of a long job."""
        task = Task(function, arguments, urgent=True)
        task.failed.connect(self.report)
        return self.model_lane.submit(task)

    def notify(self, text: str, tone: str = "", action: tuple[str, Callable[[], object]] | None = None) -> None:
        self.noticed.emit(Notice(_FLAG_HINT.sub("", text), tone, action))

    def notify_saved(self, path: str | Path) -> None:
        self.notify(tr("Saved {file}.", file=Path(path).name), action=(tr("Open"), lambda: open_externally(path)))

    def report(self, failure: Failure) -> None:
        log.error("%s: %s\n%s", failure.kind, failure.message, failure.trace)
        action: tuple[str, Callable[[], object]] | None = None
        if failure.trace:
            action = tr("Open the log file"), lambda: open_externally(log_file())
        elif failure.kind == "Damaged":
            self.damage_found.emit()
            return
        elif failure.kind in ("ModelError", "Refused"):
            action = tr("Open Models"), lambda: self.view_wanted.emit("models")
        self.notify(explain(failure), "bad", action)

    def close(self) -> None:
        self.closing.emit()
        self.queue.close()
        self.model_lane.close()
        self.page_lane.close()
        self.quick_lane.close(finish_seconds=8)
        self.preferences.flush()

    def _note_inputs(self, arguments: dict[str, Any]) -> None:
        for given in map(arguments.get, _NAME_INPUTS):
            self.inputs |= {str(each) for each in (given if isinstance(given, list) else [given]) if each}

    def _report_failure_of(self, job: QueuedJob) -> None:
        job.failed.connect(self.report)
