"""Long jobs wait their turn here. The queue is saved, so they go on after a restart."""

import logging
import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QLockFile, QObject, Signal

from citewell.desktop.lane import Lane, Task
from citewell.desktop.preferences import Preferences
from citewell.desktop.public import Name, P, api
from citewell.engine.base.errors import CitewellError
from citewell.engine.base.settings import Settings
from citewell.engine.validation.endpoints import Endpoint
from citewell.models.paths import data_folder

log = logging.getLogger(__name__)
_PATIENCE: dict[object, float] = {
    api.add: 20,
    api.libraries.rescan: 5,
    api.models.import_: 30,
    api.setup.set_up: math.inf,
}
"""Seconds for which a question waits for a job that it depends on."""
_RENAMED: dict[str, Callable[..., Any]] = {
    "libraries.add": api.add,
    "scoring.score": api.score,
    "setup.download": api.models.get,
    "setup.export_models": api.models.export,
    "setup.import_models": api.models.import_,
    "solving.compare": api.programs.compare,
    "solving.solve": api.solve,
    "summarising.compare": api.summaries.compare,
    "summarising.summarize": api.summarize,
    "validating.generate": api.workbook.generate,
    "validating.tune": api.tune,
    "validating.validate": api.validate,
}
"""As version 0.1 saved them."""
_RENAMED_ARGUMENTS = {"summarising.compare": {"file": "path"}, "validating.generate": {"book": "workbook"}}


class QueuedJob(Task):
    def __init__(self, view: str, title: str, function: Callable[..., Any] | Name, arguments: dict[str, Any]) -> None:
        super().__init__(function, arguments, patience=_PATIENCE.get(function, 0))
        self.view, self.title, self.function, self.arguments = view, title, function, arguments

    def to_record(self) -> dict[str, Any]:
        arguments = {name: value for name, value in self.arguments.items() if name not in ("password", "passwords")}
        arguments = {name: value.to_dict() if hasattr(value, "to_dict") else value for name, value in arguments.items()}
        return {"view": self.view, "title": self.title, "function": str(self.function), "arguments": arguments}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "QueuedJob":
        name, arguments = record["function"], dict(record["arguments"])
        if "settings" in arguments:
            arguments["settings"] = Settings().changed(**arguments["settings"])
        if isinstance(arguments.get("chatbot"), dict):
            arguments["chatbot"] = Endpoint.from_dict(arguments["chatbot"])
        for old, new in _RENAMED_ARGUMENTS.get(name, {}).items():
            arguments[new] = arguments.pop(old)
        return cls(record["view"], record["title"], _RENAMED.get(name) or Name(name), arguments)


class JobQueue(QObject):
    """Views learn of new and resumed jobs alike through `added`. A job's arguments are JSON, or records."""

    added = Signal(object)
    changed = Signal()

    def __init__(self, lane: Lane, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs: list[QueuedJob] = []
        self._lane = lane
        self._submitted: QueuedJob | None = None
        data_folder().mkdir(parents=True, exist_ok=True)
        # A second window must not run the first one's jobs again.
        self._lock = QLockFile(str(data_folder() / "queue.lock"))
        self._lock.setStaleLockTime(0)
        self._saved = Preferences("queue") if self._lock.tryLock(0) else None

    def add(self, view: str, title: str, function: Callable[P, Any], /, *_: P.args, **arguments: P.kwargs) -> QueuedJob:
        """Queues a job, unless the very same one is still waiting."""
        for job in self.jobs[1:]:
            if (job.function, job.arguments) == (function, arguments):
                return job
        return self._enqueue(QueuedJob(view, title, function, arguments))

    def resume(self) -> None:
        for record in self._saved.get("jobs", []) if self._saved else []:
            try:
                job = QueuedJob.from_record(record)
            except (CitewellError, KeyError, TypeError, ValueError):
                log.exception("Could not resume a saved job")
            else:
                self._enqueue(job)

    def close(self) -> None:
        if self._saved:
            self._saved.flush()
        self._saved = None
        self._lock.unlock()

    def _enqueue(self, job: QueuedJob) -> QueuedJob:
        self.jobs.append(job)
        job.changed.connect(self.changed)
        self.added.emit(job)
        job.ended.connect(self._advance)
        self._advance()
        return job

    def _advance(self) -> None:
        self.jobs = [job for job in self.jobs if job.active]
        if self._saved:
            # A view's job may carry a protected document's text, such as a summary's notes.
            jobs = [job for job in self.jobs if not (job.view and self._lane.passwords)]
            self._saved.put("jobs", [job.to_record() for job in jobs])
        if self.jobs and self.jobs[0] is not self._submitted:
            self._submitted = self.jobs[0]
            self._lane.submit(self._submitted)
        self.changed.emit()
