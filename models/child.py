"""A restartable child process, for native code that may crash or hang.

Messages are pickled over the child's standard streams. Unlike `multiprocessing`, this never
re-imports the caller's script, and a child may have children of its own.
"""

import contextlib
import importlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping
from typing import IO, Any, TypeVar

from citewell.models.errors import CitewellError

CHILD_FLAG = "--citewell-child"
_CLOSED = object()

Result = TypeVar("Result")


class ChildDied(Exception):
    """The child ended. The message holds its exit status and last words."""


class Channel:
    """One end of the pipe pair. Sending is thread-safe."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes], on_close: Callable[[], None] | None = None) -> None:
        self._outgoing = outgoing
        self._sending = threading.Lock()
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._pump, args=(incoming, on_close), daemon=True).start()

    def _pump(self, incoming: IO[bytes], on_close: Callable[[], None] | None) -> None:
        with contextlib.suppress(EOFError, OSError, ValueError, pickle.UnpicklingError), incoming:
            while True:
                self._inbox.put(pickle.load(incoming))
        self._inbox.put(_CLOSED)
        if on_close:
            on_close()

    def send(self, message: Any) -> None:
        payload = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        with self._sending:
            self._outgoing.write(payload)
            self._outgoing.flush()

    def receive(self, timeout: float | None = None) -> Any:
        """The next message. Raises TimeoutError, or EOFError once the other side is gone."""
        try:
            message = self._inbox.get(timeout=timeout)
        except queue.Empty:
            raise TimeoutError from None
        if message is _CLOSED:
            self._inbox.put(_CLOSED)
            raise EOFError
        return message


class Child:
    """Runs `module:function` in a new process; the function takes a `Channel`."""

    def __init__(self, target: str, env: Mapping[str, str] | None = None) -> None:
        frozen = getattr(sys, "frozen", False)
        # -P keeps the working folder, which may hold anything, off the import path.
        launcher = [CHILD_FLAG] if frozen else ["-P", "-c", f"from {__name__} import main; main()"]
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (lives as long as the child)
        self.process = subprocess.Popen(
            [sys.executable, *launcher, target],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={**os.environ, **(env or {})},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self.process.stdin and self.process.stdout
        self._channel = Channel(self.process.stdout, self.process.stdin)

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def send(self, message: Any) -> None:
        try:
            self._channel.send(message)
        except (OSError, ValueError):
            raise self._death() from None

    def receive(self, timeout: float | None = None) -> Any:
        """The next message. Raises TimeoutError or ChildDied."""
        try:
            return self._channel.receive(timeout)
        except EOFError:
            raise self._death() from None

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()
        self._log.close()

    def _death(self) -> ChildDied:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=2)
        last_words = ""
        if not self._log.closed:
            self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 600))
            last_words = self._log.read().decode(errors="replace").strip()
        self.close()
        return ChildDied(f"exit status {self.process.returncode}" + (f": {last_words}" if last_words else ""))


def call_in_child(
    function: Callable[..., Result],
    *arguments: Any,
    env: Mapping[str, str] | None = None,
    while_waiting: Callable[[], None],
) -> Result:
    """`while_waiting` is called several times a second, and may raise to stop the work. Raises ChildDied."""
    with contextlib.closing(Child(f"{__name__}:serve_call", env)) as child:
        child.send(pickle.dumps((function, arguments)))  # So that the child's main thread does the importing.
        while True:
            try:
                result, error = child.receive(timeout=0.2)
            except TimeoutError:
                while_waiting()
                continue
            if error:
                raise error
            return result


def serve_call(channel: Channel) -> None:
    function, arguments = pickle.loads(channel.receive())
    try:
        channel.send((function(*arguments), None))
    except (CitewellError, OSError) as error:
        channel.send((None, error))


def main() -> None:
    """The child's side. The bundled app calls this when its first argument is CHILD_FLAG."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Stray prints must not reach the message stream.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    module, function = sys.argv[-1].split(":")
    # Imported before the channel's thread starts to unpickle, which imports too and could deadlock.
    target = getattr(importlib.import_module(module), function)
    # A child whose parent was killed must not go on using the processor.
    channel = Channel(incoming, outgoing, on_close=lambda: os._exit(0))
    with contextlib.suppress(EOFError):
        target(channel)
    os._exit(0)  # A normal exit would wait on the pipe that the reading thread holds.
