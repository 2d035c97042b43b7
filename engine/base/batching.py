"""Runs several tasks that each call the model, so that their calls reach it together.

Each task has a thread, but only one runs at a time, so they may share a library. A task runs until it needs a reply.
When all are waiting, their requests go to the model as one batch.
"""

import contextvars
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, Generic, NamedTuple, TypeVar, cast

from citewell.engine.base.errors import Cancelled
from citewell.models.interface import Choice, Generation, LanguageModel, Prompt, Request, Usage

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Outcome(NamedTuple):
    value: Any
    prompt_tokens: int
    seconds: float


class _Task(Generic[Result]):
    """To its own thread, it stands in for the model."""

    def __init__(self, work: Callable[[LanguageModel], Result], model: LanguageModel) -> None:
        self.usage, self.seconds = Usage(), 0.0
        self.result: Future[Result] = Future()
        self.calls: Sequence[Request | Choice] = ()
        self.cancel: threading.Event | None = None
        self._work, self._model = work, model
        self._outcomes: list[_Outcome] | None = None
        self._may_run, self._has_paused = threading.Semaphore(0), threading.Semaphore(0)
        threading.Thread(target=contextvars.copy_context().run, args=[self._run], daemon=True).start()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def generate(
        self, request: Request, *, on_text: object = None, cancel: threading.Event | None = None
    ) -> Generation:
        return self.generate_many([request], cancel=cancel)[0]

    def generate_many(self, requests: Sequence[Request], *, cancel: threading.Event | None = None) -> list[Generation]:
        return self._call(requests, cancel)

    def choose(self, prompt: Prompt, options: Sequence[str], *, cancel: threading.Event | None = None) -> list[float]:
        return self.choose_many([Choice(prompt, tuple(options))], cancel=cancel)[0]

    def choose_many(self, choices: Sequence[Choice], *, cancel: threading.Event | None = None) -> list[list[float]]:
        return self._call(choices, cancel)

    def resume(self, outcomes: list[_Outcome] | None) -> None:
        """Returns when the task needs the model again, or has ended. With None, it ends."""
        start, self._outcomes = time.monotonic(), outcomes
        self._may_run.release()
        self._has_paused.acquire()
        self.seconds += time.monotonic() - start

    def _call(self, calls: Sequence[Request | Choice], cancel: threading.Event | None) -> list[Any]:
        self.calls, self.cancel = calls, cancel
        self._has_paused.release()
        outcomes = self._wait()
        self.usage.prompt_tokens += sum(each.prompt_tokens for each in outcomes)
        self.seconds += sum(each.seconds for each in outcomes)
        return [each.value for each in outcomes]

    def _wait(self) -> list[_Outcome]:
        self._may_run.acquire()
        if self._outcomes is None:
            raise Cancelled
        return self._outcomes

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
        while waiting := [task for task in tasks if not task.result.done()]:
            outcomes = iter(_outcomes([call for task in waiting for call in task.calls], model, waiting[0].cancel))
            for task in waiting:
                task.resume([next(outcomes) for _ in task.calls])
                if task.result.done():
                    task.result.result()
    finally:
        for task in tasks:
            while not task.result.done():
                task.resume(None)
    return [(task.result.result(), task.seconds) for task in tasks]


def _outcomes(
    calls: Sequence[Request | Choice], model: LanguageModel, cancel: threading.Event | None
) -> list[_Outcome]:
    """Choices have no cost of their own to report, so they share theirs evenly."""
    requests, choices = [c for c in calls if isinstance(c, Request)], [c for c in calls if isinstance(c, Choice)]
    distinct, start, before = list(dict.fromkeys(choices)), time.monotonic(), model.usage.prompt_tokens
    chances = dict(zip(distinct, model.choose_many(distinct, cancel=cancel) if choices else (), strict=True))
    shares = max(len(choices), 1)
    cost = (model.usage.prompt_tokens - before) // shares, (time.monotonic() - start) / shares
    replies = model.generate_many(requests, cancel=cancel) if requests else []
    written = (_Outcome(each, each.new_prompt_tokens, each.seconds) for each in replies)
    return [_Outcome(list(chances[call]), *cost) if isinstance(call, Choice) else next(written) for call in calls]
