"""The window's end of a worker: calls go out, and what comes back is announced by signal."""

import itertools
import os
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, Literal

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from citewell.desktop import worker
from citewell.desktop.public import Name
from citewell.desktop.worker import Call, Event, Failure, Stop
from citewell.engine.base.jobs import Progress
from citewell.models.child import Channel, Child, ChildDied

State = Literal["waiting", "running", "done", "failed", "cancelled"]
CRASH = "Crash"
_SLICE_SECONDS = 0.015
_ids = itertools.count(1)


class Task(QObject):
    """One call to a worker, from waiting to its end. One that `gives_way` is cancelled by the next."""

    progressed = Signal(object)
    streamed = Signal(str)
    succeeded = Signal(object)
    failed = Signal(object)
    changed = Signal()
    ended = Signal()
    stop_requested = Signal(int)

    def __init__(
        self,
        function: Callable[..., Any] | Name,
        arguments: dict[str, Any],
        *,
        urgent: bool = False,
        patience: float = 0,
        gives_way: bool = False,
    ) -> None:
        super().__init__()
        self.call = Call(next(_ids), function, arguments, urgent, patience)
        self.state: State = "waiting"
        self.gives_way, self.stopping = gives_way, False
        self.progress = Progress("")
        self._stage_began = (time.monotonic(), 0)

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def seconds_left(self) -> float | None:
        """Of the present stage, at the pace seen so far."""
        began, done_before = self._stage_began
        done, elapsed = self.progress.done - done_before, time.monotonic() - began
        if done <= 0 or elapsed < 2 or not self.progress.total:
            return None
        return (self.progress.total - self.progress.done) * elapsed / done

    def cancel(self) -> None:
        if self.active and not self.stopping:
            self.stopping = True
            self.stop_requested.emit(self.call.id)
            if self.state == "waiting":
                self.handle(Event(self.call.id, "cancelled"))
            self.changed.emit()

    def abandon(self) -> None:
        """Cancels, and announces nothing more."""
        self.cancel()
        if self.active:
            self.state = "cancelled"
            self.deleteLater()

    def handle(self, event: Event) -> None:
        if not self.active:
            return
        if event.kind == "text":
            self.streamed.emit(event.value)
        elif event.kind == "progress":
            self._note(event.value)
        elif event.kind == "started":
            self.state = "running"
        else:
            self.state = event.kind
            if event.kind != "cancelled":
                (self.succeeded if event.kind == "done" else self.failed).emit(event.value)
            self.ended.emit()
            self.deleteLater()  # Its listeners often refer to it, and would keep it for ever.
        self.changed.emit()

    def _note(self, progress: Progress) -> None:
        now = time.monotonic()
        # Rows replayed from a checkpoint arrive at once, and say nothing of the pace.
        if progress.stage != self.progress.stage or now - self._stage_began[0] < 0.05:
            self._stage_began = (now, progress.done)
        self.progress = progress
        self.progressed.emit(progress)


class WorkerThread:
    """The worker on a thread of this process, behind the same pipes, so that tests can script its models."""

    def __init__(self, background: bool) -> None:
        (calls_in, calls_out), (events_in, events_out) = os.pipe(), os.pipe()
        self._calls, self._events = os.fdopen(calls_out, "wb"), os.fdopen(events_out, "wb")
        channel = Channel(os.fdopen(events_in, "rb"), self._calls)
        self.send, self.receive = channel.send, channel.receive
        far_end = Channel(os.fdopen(calls_in, "rb"), self._events)
        self._thread = threading.Thread(target=worker.serve, args=(far_end,), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._calls.close()
        self._thread.join()
        self._events.close()


def worker_process(background: bool) -> Child:
    return Child(f"{worker.__name__}:{'serve_in_background' if background else 'serve'}")


Launcher = Callable[[bool], Child | WorkerThread]


class Lane(QObject):
    """One worker. It starts on first use, and again after a crash or a stop that it ignored."""

    _arrived = Signal()

    def __init__(
        self, launch: Launcher, parent: QObject | None = None, *, background: bool = False, grace_ms: int = 8000
    ) -> None:
        super().__init__(parent)
        self._launch, self._background, self._grace_ms = launch, background, grace_ms
        self.passwords: dict[str, str] = {}
        self._worker: Child | WorkerThread | None = None
        self._tasks: dict[int, Task] = {}
        self._inbox: deque[tuple[object, Event | str]] = deque()
        self._outbox = ThreadPoolExecutor(1)  # A full pipe must not hold up the window.
        self._announced = threading.Event()
        self._closed = False
        self._closing = threading.Lock()
        self._drain_timer = QTimer(self, singleShot=True, interval=1)
        self._drain_timer.timeout.connect(self._drain)
        self._arrived.connect(self._drain_soon, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def submit(self, task: Task) -> Task:
        if not self._closed:
            for other in [each for each in self._tasks.values() if each.gives_way]:
                other.cancel()
            self._tasks[task.call.id] = task
            task.stop_requested.connect(self._stop)
            self._send(task.call)
        return task

    def close(self, finish_seconds: float = 0) -> None:
        """Ends the worker, after giving calls such as a save some time to finish."""
        with self._closing:
            self._closed = True
        deadline = time.monotonic() + finish_seconds
        while self._tasks and time.monotonic() < deadline:
            time.sleep(0.01)
            self._drain()
        self._tasks.clear()
        self._drain_timer.stop()
        self._discard_worker()
        self._outbox.shutdown()

    def _send(self, message: Call | Stop) -> None:
        if self._closed:
            return
        if self._worker is None:
            self._worker = self._launch(self._background)
            threading.Thread(target=self._relay, args=(self._worker,), daemon=True).start()
        if isinstance(message, Call):
            message = replace(message, passwords=dict(self.passwords))
        self._outbox.submit(self._worker.send, message)  # If the worker is dead, the relay reports it.

    def _relay(self, source: Child | WorkerThread) -> None:
        message: Event | str | None = None
        while not isinstance(message, str):
            try:
                message = source.receive()
            except (ChildDied, EOFError, ValueError) as death:
                message = str(death)
            self._inbox.append((source, message))
            # A closed lane may be deleted at any moment, and a signal from it then crashes the process.
            with self._closing:
                if not self._closed and not self._announced.is_set():
                    self._announced.set()
                    self._arrived.emit()

    @Slot()
    def _drain_soon(self) -> None:
        self._announced.clear()
        if not self._drain_timer.isActive():
            self._drain_timer.start()

    def _drain(self) -> None:
        """Handles events a slice at a time, so that thousands of rows cannot freeze the window."""
        deadline = time.monotonic() + _SLICE_SECONDS
        while self._inbox and time.monotonic() < deadline:
            source, message = self._inbox.popleft()
            if self._inbox:
                self._drain_timer.start()  # Before the handler, which may open a dialog and wait.
            if source is not self._worker:
                continue
            if isinstance(message, str):
                self._recover_from_crash(message)
            elif task := self._tasks.get(message.id):
                if message.kind in ("done", "failed", "cancelled"):
                    del self._tasks[message.id]
                task.handle(message)

    def _stop(self, task_id: int) -> None:
        if task_id in self._tasks:
            self._send(Stop(task_id))
            QTimer.singleShot(self._grace_ms, self, lambda: self._enforce_stop(task_id))

    def _enforce_stop(self, task_id: int) -> None:
        task = self._tasks.get(task_id)
        # One that gives way is loading what the next call needs too, so a restart would only lose that.
        if task and task.state == "running" and not task.gives_way:
            self._restart([task], Event(task_id, "cancelled"))

    def _recover_from_crash(self, last_words: str) -> None:
        running = [task for task in self._tasks.values() if task.state == "running"]
        # The call that began last was the one at work. If none had begun, the worker cannot start at all.
        culprits = [max(running, key=lambda task: task.call.urgent)] if running else list(self._tasks.values())
        self._restart(culprits, Event(0, "failed", Failure(last_words, CRASH, last_words)))

    def _restart(self, ending: list[Task], end: Event) -> None:
        self._discard_worker()
        self._tasks = {id_: task for id_, task in self._tasks.items() if task.active and task not in ending}
        for task in self._tasks.values():
            task.state = "waiting"
            self._send(task.call)
            if task.stopping:
                self._send(Stop(task.call.id))
        for task in ending:
            task.handle(end)

    def _discard_worker(self) -> None:
        discarded, self._worker = self._worker, None
        if discarded:
            discarded.close()
