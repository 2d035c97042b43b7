"""The language model as the engine sees it: a child process that restarts after a crash, and drops a failing GPU."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from citewell.models.child import Child, ChildDied
from citewell.models.errors import Cancelled, ModelError, PromptTooLong
from citewell.models.fingerprint import file_fingerprint
from citewell.models.interface import BUILT_IN_PARALLEL, Choice, Generation, Prompt, Request, Usage
from citewell.resources.messages import tr

_TUNING = {
    # OpenMP's long default spin makes llama.cpp ten times slower whenever another program holds a core.
    "GOMP_SPINCOUNT": "5000",
    "OPENBLAS_NUM_THREADS": "1",
    # Every token walks all the weights, so huge pages spare many address translations.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}
_POLL_SECONDS = 0.05
_CANCEL_GRACE_SECONDS = 0.8  # A child that does not stop by then is hung, or on a GPU, and is killed.


class LlamaModel:
    """Starts loading at once, in the background; the first call waits for it."""

    def __init__(self, path: Path, context_size: int, threads: int, gpu_layers: int, name: str = "") -> None:
        self.name, self.parallel = name or path.stem, BUILT_IN_PARALLEL
        self.fingerprint = file_fingerprint(path)
        self.usage = Usage()
        self.warning = ""
        self._options = path, context_size, threads, gpu_layers
        self._lock = threading.RLock()
        self._size = 0
        self._on_gpu = False
        self.child: Child | None = None
        self._start()

    @property
    def context_size(self) -> int:
        if not self._size:
            self.count_tokens("")
        return self._size

    def generate(
        self, request: Request, *, on_text: Callable[[str], None] | None = None, cancel: threading.Event | None = None
    ) -> Generation:
        return self._call("stream" if on_text else "generate", ([request],), cancel, on_text)[0]

    def generate_many(self, requests: Sequence[Request], *, cancel: threading.Event | None = None) -> list[Generation]:
        return self._call("generate", (list(requests),), cancel)

    def choose(self, prompt: Prompt, options: Sequence[str], *, cancel: threading.Event | None = None) -> list[float]:
        return self._call("choose", (prompt, list(options)), cancel)

    def choose_many(self, choices: Sequence[Choice], *, cancel: threading.Event | None = None) -> list[list[float]]:
        """In turn, since one prompt already keeps a processor busy."""
        return [self.choose(each.prompt, each.options, cancel=cancel) for each in choices]

    def count_tokens(self, text: str) -> int:
        return self._call("count_tokens", (text,))

    def close(self) -> None:
        with self._lock:
            if self.child:
                self.child.close()
            self.child, self._size = None, 0

    def _start(self) -> Child:
        self.close()
        self.child = Child("citewell.models.llama.server:serve", {**_TUNING, **os.environ})
        self.child.send((self.name, self.fingerprint, self._options))
        return self.child

    def _call(
        self,
        method: str,
        arguments: tuple[Any, ...],
        cancel: threading.Event | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Any:
        pieces: list[str] = []

        def show(text: str) -> None:
            pieces.append(text)
            if on_text:
                on_text(text)

        with self._lock:
            try:
                return self._try(method, arguments, cancel, show)
            except ModelError as error:
                if not self._on_gpu or isinstance(error, PromptTooLong):
                    raise
                logging.getLogger("citewell").warning("Going on without the GPU: %s", error)
                self._options, self._on_gpu = (*self._options[:3], 0), False
                self.close()
            # What has been shown cannot be taken back, so the rest comes with the result.
            return self._try(method, arguments, cancel, None if pieces else show)

    def _try(
        self,
        method: str,
        arguments: tuple[Any, ...],
        cancel: threading.Event | None,
        on_text: Callable[[str], None] | None,
    ) -> Any:
        try:
            child = self.child if self.child and (self.child.alive or not self._size) else self._start()
            if not self._size:
                kind, value = self._await(child, cancel)
                if kind == "failed":
                    self.close()
                    raise value
                self._size, self.warning = value
                if self.warning and self._on_gpu:
                    raise ModelError(self.warning)
                if self.warning:
                    logging.getLogger("citewell").warning(self.warning)
            child.send((method, arguments))
            try:
                kind, value = self._await(child, cancel, on_text)
            except ChildDied:
                raise
            except BaseException:
                self._interrupt(child)
                raise
        except ChildDied as death:
            self.close()
            raise ModelError(
                tr(
                    "The model {name} stopped unexpectedly ({reason}). Nothing was lost: try again. If it "
                    "repeats, close other programs, choose a smaller model or download this one again.",
                    name=self.name,
                    reason=death,
                )
            ) from None
        if kind == "failed":
            raise value
        return value

    def _await(
        self, child: Child, cancel: threading.Event | None, on_text: Callable[[str], None] | None = None
    ) -> tuple[str, Any]:
        while not (cancel and cancel.is_set()):
            try:
                kind, value, usage = child.receive(_POLL_SECONDS)
            except TimeoutError:
                continue
            self._count(usage)
            if kind == "gpu":
                self._on_gpu = value
            elif kind != "text":
                return kind, value
            elif on_text:
                on_text(value)
        raise Cancelled

    def _interrupt(self, child: Child) -> None:
        """Stops the running call and reads its leftovers, so that the next call starts clean."""
        deadline = time.monotonic() + _CANCEL_GRACE_SECONDS
        try:
            child.send("cancel")
            kind = "text"
            while kind == "text":
                kind, _, usage = child.receive(max(deadline - time.monotonic(), 0))
                self._count(usage)
        except (TimeoutError, ChildDied):
            self.close()

    def _count(self, usage: Usage | None) -> None:
        if usage:
            self.usage.prompt_tokens += usage.prompt_tokens
            self.usage.generated_tokens += usage.generated_tokens
