"""The child processes that parse and render. They are kept between calls and closed when idle."""

import importlib
import sys
import threading
import time
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import Cancelled
from citewell.engine.documents import limits
from citewell.engine.documents.errors import ParserFailed, UnreadableDocument
from citewell.models.child import Channel, Child, ChildDied
from citewell.resources.messages import tr

_BEAT = "beat"
_channel: Channel | None = None


class Workers:
    def __init__(self, count: int, idle_seconds: float = 30) -> None:
        self._slots = threading.Semaphore(count)
        self._idle_seconds = idle_seconds
        self._lock = threading.Lock()
        self._idle: list[Child] = []
        self._timer: threading.Timer | None = None

    def call(self, target: str, path: Path, *arguments: Any, stop: threading.Event | None = None) -> Any:
        """Runs `module:function` on the file in a child. Raises UnreadableDocument or Cancelled."""
        stop = stop or threading.Event()
        while not self._slots.acquire(timeout=0.1):
            if stop.is_set():
                raise Cancelled
        try:
            if stop.is_set():
                raise Cancelled
            child = self._take()
            try:
                child.send((target, path.absolute(), arguments))
                result = _wait(child, path, stop)
            except ChildDied as death:
                cause = str(death).partition(":")[0]
                raise ParserFailed(
                    path, tr("crashed the parser ({cause}). Try again, or save a fresh copy.", cause=cause)
                ) from None
            except BaseException:
                child.close()
                raise
            self._give_back(child)
        finally:
            self._slots.release()
        if isinstance(result, UnreadableDocument):
            raise result
        return result

    def close_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for child in idle:
            child.close()

    def _take(self) -> Child:
        with self._lock:
            while self._idle:
                if (child := self._idle.pop()).alive:
                    return child
                child.close()
        # Tesseract's own threads only slow it down beside a second child.
        return Child(f"{__name__}:serve", env={"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"})

    def _give_back(self, child: Child) -> None:
        with self._lock:
            self._idle.append(child)
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(self._idle_seconds, self.close_idle)
            self._timer.daemon = True
            self._timer.start()


def _wait(child: Child, path: Path, stop: threading.Event) -> Any:
    megabytes = path.stat().st_size / limits.MEGABYTE if path.exists() else 0
    patience = limits.SILENCE_SECONDS * (1 + min(megabytes / 10, 9))
    deadline = time.monotonic() + patience
    while not stop.is_set():
        try:
            kind, result = child.receive(timeout=0.1)
        except TimeoutError:
            if time.monotonic() > deadline:
                reason = tr("hung the parser for {time:.0f} seconds. Try again, or save a fresh copy.", time=patience)
                raise ParserFailed(path, reason) from None
            continue
        if kind != _BEAT:
            return result
        deadline = time.monotonic() + patience
    raise Cancelled


def beat() -> None:
    """Tells the parent that a long parse is still moving."""
    if _channel:
        _channel.send((_BEAT, None))


def serve(channel: Channel) -> None:
    global _channel
    _channel = channel
    sys.setrecursionlimit(5000)
    while True:
        target, path, arguments = channel.receive()
        channel.send(("result", _attempt(target, path, arguments)))


def _attempt(target: str, path: Path, arguments: tuple[Any, ...]) -> Any:
    module, function = target.split(":")
    try:
        return getattr(importlib.import_module(module), function)(path, *arguments)
    except UnreadableDocument as error:
        return error
    except (MemoryError, ImportError) as error:
        return ParserFailed(
            path, tr("stopped the parser ({cause}). Close other programs and try again.", cause=repr(error))
        )
    except Exception as error:
        return UnreadableDocument.of_error(path, error)
