"""Lets other programs ask the libraries, through the model that the window has loaded."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal, Slot

from citewell.desktop.lane import Task
from citewell.desktop.public import api, loaded
from citewell.desktop.worker import Failure, failure_of
from citewell.desktop.workspace import Workspace, explain
from citewell.engine.base import errors

if TYPE_CHECKING:
    from citewell import Server

_HEED_SECONDS = 0.1


class Serving(QObject):
    """The server listens on a thread of the window's process, and hands its work to the model's worker."""

    changed = Signal()
    _switched = Signal(object)
    _requested = Signal(object, object, object)
    _given_up = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.server: Server | None = None
        self.switching: Future[Server | None] | None = None
        self._switch = ThreadPoolExecutor(1)  # Loading the server and stopping it both take a moment.
        self._tasks: dict[Future[Any], Task] = {}
        self._switched.connect(self._take_server)
        self._requested.connect(self._submit)
        self._given_up.connect(self._cancel)
        workspace.settings_changed.connect(self._pass_settings)
        workspace.closing.connect(self._close)

    def switch(self, on: bool, port: int) -> None:
        self.switching = self._switch.submit(self._start, port) if on else self._switch.submit(self._stop)
        self.switching.add_done_callback(self._switched.emit)
        self.changed.emit()

    def _start(self, port: int) -> Server:
        server: Server = loaded(api.Server)(self._workspace.settings, port=port, run=self._run)
        server.start()
        self.server = server
        return server

    def _stop(self) -> None:
        server, self.server = self.server, None
        if server:
            server.stop()

    def _close(self) -> None:
        self._switch.shutdown()
        self._stop()

    @Slot(object)
    def _take_server(self, switched: Future[Server | None]) -> None:
        self.switching = None
        if isinstance(error := switched.exception(), Exception):
            self._workspace.report(failure_of(error))
        self.changed.emit()

    def _pass_settings(self) -> None:
        if self.server:
            self.server.settings = self._workspace.settings

    def _run(self, function: Callable[..., Any], arguments: dict[str, Any], cancel: threading.Event) -> Any:
        """On the server's thread."""
        outcome: Future[Any] = Future()
        self._requested.emit(function, arguments, outcome)
        while not wait([outcome], _HEED_SECONDS).done:
            if cancel.is_set():
                self._given_up.emit(outcome)
                raise errors.Cancelled
        return outcome.result()

    @Slot(object, object, object)
    def _submit(self, function: Callable[..., Any], arguments: dict[str, Any], outcome: Future[Any]) -> None:
        def fail(failure: Failure) -> None:
            kind = getattr(errors, failure.kind) if failure.kind in errors.__all__ else errors.CitewellError
            outcome.set_exception(kind(explain(failure)))

        # A request first looks for changed files, which it must not do in the middle of their reading.
        reading = any(job.function in (api.add, api.libraries.rescan) for job in self._workspace.queue.jobs[:1])
        self._tasks[outcome] = task = Task(function, arguments, urgent=not reading)
        task.succeeded.connect(outcome.set_result)
        task.failed.connect(fail)
        task.ended.connect(lambda: self._tasks.pop(outcome))
        self._workspace.model_lane.submit(task)

    @Slot(object)
    def _cancel(self, outcome: Future[Any]) -> None:
        if task := self._tasks.get(outcome):
            task.cancel()
