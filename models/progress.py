"""Progress and cancelling while a model is fetched, converted or copied."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from citewell.models.errors import Cancelled
from citewell.resources.messages import tr

OnProgress = Callable[[str, int, int], None]
"""Takes the stage, how much is done, and the total, which is 0 when unknown."""
MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Reporter:
    on_progress: OnProgress | None = None
    cancel: threading.Event | None = None

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        if self.on_progress:
            self.on_progress(stage, done, total)
        self.check()

    def check(self) -> None:
        if self.cancel and self.cancel.is_set():
            raise Cancelled


class ByteMeter:
    """Reports a transfer in whole megabytes, once for each."""

    def __init__(self, reporter: Reporter, stage: str, total: int) -> None:
        self.reporter = reporter
        self.done = 0
        self._stage, self._total = tr("{stage} (MB)", stage=stage), total
        self._shown = -1

    def move_to(self, done: int) -> None:
        self.done = done
        total = self._total // MEGABYTE + 1
        megabytes = total if done >= self._total else done // MEGABYTE
        if megabytes != self._shown:
            self._shown = megabytes
            self.reporter.report(self._stage, megabytes, total)
        self.reporter.check()
