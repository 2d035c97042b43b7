"""The one kind of long job: it reports progress and can be cancelled.

Jobs resume by saving each finished row in `resuming.Checkpoints`.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from citewell.engine.base.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int = 0
    total: int = 0
    """0 when unknown."""
    item: Any = None
    """What was just finished (a row, step, note or trial), for live views. Can be pickled."""


class Job:
    """Passed to a long function by whoever listens to it.

    The listener runs on the job's thread between rows, so it may use the model: that is how
    the window answers a question in the middle of a long run.
    """

    def __init__(
        self, listener: Callable[[Progress], None] | None = None, cancel: threading.Event | None = None
    ) -> None:
        self._listener = listener
        self.cancel = cancel or threading.Event()

    def report(self, stage: str, done: int = 0, total: int = 0, item: Any = None) -> None:
        """Tells the listener, then raises `Cancelled` if the job was stopped. Save first."""
        if self._listener:
            self._listener(Progress(stage, done, total, item))
        self.check()

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled

    def quiet(self) -> "Job":
        """For an inner job: it stops with this one but reports nothing."""
        return Job(cancel=self.cancel)
