"""Runs the window's calls one at a time, and answers a question between the rows of a long job."""

import contextlib
import inspect
import queue
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from citewell.desktop.public import Name, api, loaded
from citewell.engine.base.errors import Cancelled, CitewellError
from citewell.engine.base.jobs import Job, Progress
from citewell.models.child import Channel


@dataclass(frozen=True)
class Call:
    """The function is also given `job`, `on_text`, `progress` and `cancel`, where it takes them."""

    id: int
    function: Callable[..., Any] | Name
    arguments: dict[str, Any]
    urgent: bool
    patience: float
    """Seconds for which a question waits instead of interrupting, since it depends on this call."""
    passwords: dict[str, str] = field(default_factory=dict)
    """They go with every call, so that a worker that was started anew can open the protected files too."""


@dataclass(frozen=True)
class Stop:
    id: int


@dataclass(frozen=True)
class Failure:
    message: str
    kind: str = ""
    """The name of the error's class."""
    trace: str = ""
    """Set for a fault of ours, which has no cure to offer."""


@dataclass(frozen=True)
class Event:
    id: int
    kind: Literal["started", "progress", "text", "done", "failed", "cancelled"]
    value: Any = None


def serve(channel: Channel) -> None:
    _Worker(channel).run()


def serve_in_background(channel: Channel) -> None:
    """The models use every core, so they and their children give way to the window."""
    import psutil

    process = psutil.Process()
    with contextlib.suppress(psutil.Error):
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", process.nice() + 5))
    serve(channel)


class _Worker:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._thread = threading.current_thread()
        self._arrivals: queue.SimpleQueue[Call | None] = queue.SimpleQueue()
        self._waiting: deque[Call | None] = deque()
        self._stops: dict[int, threading.Event] = {}

    def run(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        while call := (self._waiting.popleft() if self._waiting else self._arrivals.get()):
            self._perform(call)

    def _listen(self) -> None:
        with contextlib.suppress(EOFError):
            while True:
                message = self._channel.receive()
                if isinstance(message, Call):
                    self._stops[message.id] = threading.Event()
                    self._arrivals.put(message)
                elif stop := self._stops.get(message.id):
                    stop.set()
        for stop in list(self._stops.values()):
            stop.set()
        self._arrivals.put(None)

    def _perform(self, call: Call) -> None:
        interruptible_from = time.monotonic() + call.patience

        def listen(progress: Progress) -> None:
            self._tell(call, "progress", progress)
            on_own_thread = threading.current_thread() is self._thread
            if not call.urgent and on_own_thread and time.monotonic() >= interruptible_from:
                self._perform_urgent_calls()

        job = Job(listen, self._stops[call.id])
        offered = {
            "job": job,
            "on_text": partial(self._tell, call, "text"),
            "progress": job.report,
            "cancel": job.cancel,
        }
        try:
            job.check()
            self._tell(call, "started")
            if call.passwords:
                loaded(api.libraries.unlock)(call.passwords)
            function = loaded(call.function)
            taken = inspect.signature(function).parameters
            extras = {name: offered[name] for name in taken.keys() & offered}
            if any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values()):
                extras["job"] = job
            self._tell(call, "done", function(**call.arguments, **extras))
        except Cancelled:
            self._tell(call, "cancelled")
        except Exception as error:
            self._tell(call, "failed", failure_of(error))
        finally:
            del self._stops[call.id]

    def _perform_urgent_calls(self) -> None:
        while not self._arrivals.empty():
            self._waiting.append(self._arrivals.get())
        for call in [call for call in self._waiting if call and call.urgent]:
            self._waiting.remove(call)
            self._perform(call)

    def _tell(self, call: Call, kind: Any, value: Any = None) -> None:
        with contextlib.suppress(BrokenPipeError):  # The window has closed; the job is stopping already.
            self._channel.send(Event(call.id, kind, value))


def failure_of(error: Exception) -> Failure:
    if isinstance(error, CitewellError):
        return Failure(str(error), type(error).__name__)
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return Failure(f"{place}{error.strerror or error}.", "OSError")
    return Failure(str(error), type(error).__name__, traceback.format_exc())
