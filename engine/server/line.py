"""Requests wait in line for the one model."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from citewell.engine.base.errors import Cancelled, CitewellError
from citewell.engine.base.jobs import Job
from citewell.resources.messages import tr

PLACES = 16

Result = TypeVar("Result")
Run = Callable[[Callable[..., Any], dict[str, Any], threading.Event], Any]
"""Calls a function with its arguments and a job, which the event cancels."""


class Busy(CitewellError):
    """Every place in the line is taken."""


def run_here(function: Callable[..., Any], arguments: dict[str, Any], cancel: threading.Event) -> Any:
    return function(**arguments, job=Job(cancel=cancel))


class Line:
    def __init__(self, run: Run = run_here) -> None:
        self._run = run
        self._thread = ThreadPoolExecutor(1, "citewell-serving")
        self._turn = asyncio.Lock()
        self._cancels: set[threading.Event] = set()

    async def call(self, function: Callable[..., Result], **arguments: Any) -> Result:
        """Cancelling the caller cancels the job, or gives up its place."""
        if len(self._cancels) >= PLACES:
            raise Busy(tr("{count} requests are waiting already. Try again shortly.", count=PLACES))
        cancel = threading.Event()
        self._cancels.add(cancel)
        try:
            async with self._turn:
                if cancel.is_set():
                    raise Cancelled
                return await asyncio.wrap_future(self._thread.submit(self._run, function, arguments, cancel))
        except asyncio.CancelledError:
            cancel.set()
            raise
        finally:
            self._cancels.remove(cancel)

    def cancel_all(self) -> None:
        for cancel in self._cancels.copy():
            cancel.set()
