"""Requests to a model's server, whose failures become messages for the user."""

import contextlib
import functools
import os
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextvars import ContextVar
from threading import Event
from typing import Any, TypeVar

import httpx

from citewell.models.endpoint.address import KEY_VARIABLE, Address
from citewell.models.errors import Cancelled, ModelError, PromptTooLong
from citewell.models.http import HttpClient, RequestFailed
from citewell.resources.messages import tr

Result = TypeVar("Result")

TIMEOUT_VARIABLE = "CITEWELL_MODEL_TIMEOUT"
_USUAL_TIMEOUT = 300  # A server may have to load the model, and read a long prompt on a processor.
_LOOK_UP_TIMEOUT = 20
_RETRIES = 2
_OVERFLOW = re.compile(r"context[ _](size|length|window)|overflows", re.IGNORECASE)
_cancel: ContextVar[Event | None] = ContextVar("cancel", default=None)


class Rejected(ModelError):
    """The server understood a request and turned it down, as it does with a field or a path that it lacks."""


@contextlib.contextmanager
def cancelled_by(cancel: Event | None) -> Iterator[None]:
    """Covers every request that this thread makes within it."""
    token = _cancel.set(cancel)
    try:
        yield
    finally:
        _cancel.reset(token)


class Connection:
    def __init__(self, address: Address) -> None:
        self.address = address
        key, timeout = os.environ.get(KEY_VARIABLE, "").strip(), _timeout()
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        # A proxy could read the passages and the key of a plain request, so only an encrypted one goes through it.
        by_proxy = address.base.startswith("https:")
        client = functools.partial(
            HttpClient, retries=_RETRIES, secrets=[key], key_variable=KEY_VARIABLE, use_proxy=by_proxy
        )
        self._patient, self._quick = client(timeout=timeout), client(timeout=min(timeout, _LOOK_UP_TIMEOUT))

    def look_up(self, url: str, body: Any = None) -> Any:
        """The JSON from a path that answers at once."""
        send = functools.partial(self._quick.send, "GET" if body is None else "POST", httpx.URL(url), self._headers)
        return self._run(self._quick, [functools.partial(send, body)], 1, lambda: None)[0]

    def look_up_if_there(self, url: str, body: Any = None) -> dict[str, Any]:
        """Empty from a server that lacks the path."""
        try:
            found = self.look_up(url, body)
        except Rejected:
            return {}
        return found if isinstance(found, dict) else {}

    async def stream(self, url: str, body: Any, on_event: Callable[[Any], bool]) -> None:
        """For a task that is given to `run`. It hangs up once `on_event` gives True."""

        def read(event: Any) -> bool:
            if isinstance(event, dict) and event.get("error"):
                said = self._patient.excerpt(str(event["error"]))
                raise RequestFailed(tr("it reported an error ({said}).", said=said), retry=not _OVERFLOW.search(said))
            try:
                return on_event(event)
            except (AttributeError, KeyError, IndexError, TypeError):
                text = tr("its reply is not that of a language model ({reply}). Check the address.")
                raise RequestFailed(text.format(reply=self._patient.excerpt(str(event)))) from None

        await self._patient.stream(httpx.URL(url), self._headers, body, read)

    def run(
        self, tasks: Sequence[Callable[[], Awaitable[Result]]], parallel: int, while_waiting: Callable[[], None]
    ) -> list[Result]:
        return self._run(self._patient, tasks, parallel, while_waiting)

    def _run(
        self,
        client: HttpClient,
        tasks: Sequence[Callable[[], Awaitable[Result]]],
        parallel: int,
        while_waiting: Callable[[], None],
    ) -> list[Result]:
        def check() -> None:
            if (cancel := _cancel.get()) and cancel.is_set():
                raise Cancelled
            while_waiting()

        check()
        results = client.run(tasks, parallel, check)
        if failure := next((each for each in results if isinstance(each, RequestFailed)), None):
            raise self._explained(failure)
        return [each for each in results if not isinstance(each, RequestFailed)]

    def _explained(self, failure: RequestFailed) -> ModelError:
        reason = self._patient.hidden(str(failure))
        text = tr("The model's server at {address} failed: {reason}", address=self.address.base, reason=reason)
        if _OVERFLOW.search(reason):
            return PromptTooLong(f"{text} {tr('Shorten the text, or give the model a larger context.')}")
        if failure.status and failure.status not in (401, 403, 408, 429) and failure.status <= 501:
            return Rejected(text)
        return ModelError(f"{text} {tr('Finished work is saved.')}" if failure.retry else text)


def _timeout() -> float:
    given = os.environ.get(TIMEOUT_VARIABLE, "").strip() or str(_USUAL_TIMEOUT)
    with contextlib.suppress(ValueError):
        if float(given) > 0:
            return float(given)
    raise ModelError(tr("{name} must be a number of seconds, not {value}.", name=TIMEOUT_VARIABLE, value=repr(given)))
