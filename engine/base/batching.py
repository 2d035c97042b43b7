"""Runs several tasks that each call the model, so that their calls reach it together.

Each task has a thread, but only one runs at a time, so they may share a library. A task runs until it needs a reply.
When all are waiting, their requests go to the model as one batch.
"""

import contextvars
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, Generic, TypeVar, cast

from citewell.engine.base.errors import Cancelled
from citewell.models.interface import Generation, LanguageModel, Prompt, Request, Usage

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Task(Generic[Result]):
    """To its own thread, it stands in for the model."""

    def __init__(self, work: Callable[[LanguageModel], Result], model: LanguageModel) -> None:
        self.usage, self.seconds = Usage(), 0.0
        self.result: Future[Result] = Future()
        self.requests: Sequence[Request] = ()
        self.cancel: threading.Event | None = None
        self._work, self._model = work, model
        self._replies: list[Generation] | None = None
        self._may_run, self._has_paused = threading.Semaphore(0), threading.Semaphore(0)
        threading.Thread(target=contextvars.copy_context().run, args=[self._run], daemon=True).start()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def generate(
        self, request: Request, *, on_text: object = None, cancel: threading.Event | None = None
    ) -> Generation:
        return self.generate_many([request], cancel=cancel)[0]

    def generate_many(self, requests: Sequence[Request], *, cancel: threading.Event | None = None) -> list[Generation]:
        self.requests, self.cancel = requests, cancel
        self._has_paused.release()
        replies = self._wait()
        self.usage.prompt_tokens += sum(reply.new_prompt_tokens for reply in replies)
        self.seconds += sum(reply.seconds for reply in replies)
        return replies

    def choose(self, prompt: Prompt, options: Sequence[str], *, cancel: threading.Event | None = None) -> list[float]:
        before = self._model.usage.prompt_tokens
        chances = self._model.choose(prompt, options, cancel=cancel)
        self.usage.prompt_tokens += self._model.usage.prompt_tokens - before
        return chances

    def resume(self, replies: list[Generation] | None) -> None:
        """Returns when the task needs the model again, or has ended. With None, it ends."""
        start, self._replies = time.monotonic(), replies
        self._may_run.release()
        self._has_paused.acquire()
        self.seconds += time.monotonic() - start

    def _wait(self) -> list[Generation]:
        self._may_run.acquire()
        if self._replies is None:
            raise Cancelled
        return self._replies

    def _run(self) -> None:
        try:
            self._wait()
            self.result.set_result(self._work(cast(LanguageModel, self)))
        except BaseException as error:
            self.result.set_exception(error)
        self._has_paused.release()


def run_together(
    work: Callable[[Item, LanguageModel], Result], items: Sequence[Item], model: LanguageModel
) -> list[tuple[Result, float]]:
    """The result for each item, and its share of the seconds. The first failure ends them all."""
    tasks = [_Task(lambda shared, item=item: work(item, shared), model) for item in items]  # type: ignore[misc]
    try:
        replies = iter(list[Generation]())
        while waiting := [task for task in tasks if not task.result.done()]:
            if requests := [request for task in waiting for request in task.requests]:
                replies = iter(model.generate_many(requests, cancel=waiting[0].cancel))
            for task in waiting:
                task.resume([next(replies) for _ in task.requests])
                if task.result.done():
                    task.result.result()
    finally:
        for task in tasks:
            while not task.result.done():
                task.resume(None)
    return [(task.result.result(), task.seconds) for task in tasks]
