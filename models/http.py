"""The HTTP client for endpoints that the user names: a chatbot under test, or a model on their own server."""

import concurrent.futures
import contextlib
import email.utils
import functools
import ipaddress
import json
import logging
import ssl
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from typing import Any, TypeVar
from urllib.parse import quote

import anyio
import httpx
import tenacity
import truststore
from anyio.from_thread import start_blocking_portal
from socksio import SOCKSError

from citewell.resources.messages import tr

Result = TypeVar("Result")

_MOST_WAITS = 8
_LONGEST_WAIT = 300
_LARGEST_REPLY = 10 * 2**20
_SHORTEST_SECRET = 6
_SHOWN = 200


class RequestFailed(Exception):
    """`is_setup` where the address, the key or the paths may be wrong. `wait` is what the server asked for."""

    body = ""
    """What the server sent, where it answered with an error."""

    def __init__(
        self, text: str, *, retry: bool = False, is_setup: bool = False, wait: float | None = None, status: int = 0
    ) -> None:
        super().__init__(text)
        self.retry, self.is_setup, self.wait, self.status = retry, is_setup, wait, status


def is_this_computer(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class HttpClient:
    """Sends JSON in parallel, with retries. It follows no redirect, and keeps `secrets` out of messages and logs."""

    def __init__(
        self, *, timeout: float, retries: int, secrets: Sequence[str], key_variable: str, use_proxy: bool = True
    ) -> None:
        """`key_variable` is named when the server turns the key down. This computer is never reached by proxy."""
        self._timeout, self._retries, self._use_proxy = timeout, retries, use_proxy
        self._secrets, self._key_variable = secrets, key_variable
        self._not_before = 0.0
        # The system's certificates, among which is that of a company's own proxy.
        self._certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    def run(
        self, tasks: Sequence[Callable[[], Awaitable[Result]]], parallel: int, check: Callable[[], None]
    ) -> list[Result | RequestFailed]:
        """Each task calls `send`, and is tried again if that may help. `check` may raise to stop them all."""
        with self._unlogged(), start_blocking_portal() as portal:
            slots = portal.call(anyio.Semaphore, parallel)
            running = [portal.start_task_soon(self._attempts, slots, task) for task in tasks]
            while concurrent.futures.wait(running, timeout=0.1).not_done:
                check()
        return [each.result() for each in running]

    async def send(self, method: str, url: httpx.URL, headers: dict[str, str], body: Any = None) -> Any:
        """The reply's JSON. Raises RequestFailed."""
        async with self._request(method, url, headers, body) as (response, _):
            return self._parsed(await _text_of(response), response.status_code)

    async def stream(self, url: httpx.URL, headers: dict[str, str], body: Any, on_event: Callable[[Any], bool]) -> None:
        """Posts, and hangs up once `on_event` gives True. The timeout starts anew with each event.

        The events are server-sent ones or lines of JSON. Any other reply is one event.
        """
        async with self._request("POST", url, headers, body) as (response, limit):
            if not any(kind in response.headers.get("Content-Type", "") for kind in ("event-stream", "ndjson")):
                on_event(self._parsed(await _text_of(response), response.status_code))
                return
            unfinished = b""
            async for piece in _pieces_of(response):
                *lines, unfinished = (unfinished + piece).split(b"\n")
                for line in (line.removeprefix(b"data:").strip() for line in lines):
                    if line.startswith(b"{"):
                        limit.deadline = anyio.current_time() + self._timeout
                        if on_event(self._parsed(line.decode(errors="replace"), response.status_code)):
                            return
            if (last := unfinished.removeprefix(b"data:").strip()).startswith(b"{"):
                try:
                    event = json.loads(last)
                except ValueError:  # The connection was dropped in the middle of an event.
                    raise RequestFailed(tr("its reply broke off."), retry=True) from None
                on_event(event)

    def excerpt(self, text: str) -> str:
        return " ".join(self.hidden(text).split())[:_SHOWN]

    def hidden(self, text: str) -> str:
        """Servers repeat a wrong key in their complaint."""
        for secret in (secret for secret in self._secrets if len(secret) >= _SHORTEST_SECRET):
            text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
        return text

    @contextlib.asynccontextmanager
    async def _request(
        self, method: str, url: httpx.URL, headers: dict[str, str], body: Any
    ) -> AsyncIterator[tuple[httpx.Response, anyio.CancelScope]]:
        """A successful response that is yet to be read, and its time limit."""
        try:
            with anyio.fail_after(self._timeout) as limit:
                async with (
                    self._open(url) as client,
                    client.stream(method, url, headers=headers, json=body) as response,
                ):
                    if not response.is_success:
                        failure = self._refusal(response, self.excerpt(said := await _text_of(response)))
                        failure.body = said
                        raise failure
                    yield response, limit
        except TimeoutError:
            text = tr("it gave no answer in {seconds:g} seconds.", seconds=self._timeout)
            raise RequestFailed(text, retry=True) from None
        except (httpx.LocalProtocolError, UnicodeError):
            text = tr("a header holds a character that cannot be sent. Check the key.")
            raise RequestFailed(text, is_setup=True) from None
        except (httpx.HTTPError, SOCKSError) as error:
            text = tr("it cannot be reached ({error}). Check the address, and that it runs.", error=repr(error))
            raise RequestFailed(text, retry=True, is_setup=isinstance(error, httpx.ConnectError)) from None

    def _open(self, url: httpx.URL) -> httpx.AsyncClient:
        # A client for each request, so that no cookie joins two conversations. Redirects could carry the key off.
        by_proxy = self._use_proxy and not is_this_computer(url.host)
        try:
            return httpx.AsyncClient(timeout=None, verify=self._certificates, trust_env=by_proxy)
        except ValueError:
            raise RequestFailed(tr("the proxy is of a kind other than HTTP or SOCKS5") + ".", is_setup=True) from None

    def _parsed(self, reply: str, status: int) -> Any:
        try:
            return json.loads(reply)
        except ValueError:
            text = tr("its reply is not JSON ({reply}). Check the address.")
            raise RequestFailed(text.format(reply=self.excerpt(reply)), is_setup=True, status=status) from None

    async def _attempts(self, slots: anyio.Semaphore, task: Callable[[], Awaitable[Result]]) -> Result | RequestFailed:
        failures = waits = 0

        def is_retried(error: BaseException) -> bool:
            nonlocal failures, waits
            if not isinstance(error, RequestFailed) or not error.retry:
                return False
            if error.wait is None:
                failures += 1
            else:
                # Every request holds back, not only the one that was told to.
                waits, self._not_before = waits + 1, max(self._not_before, time.monotonic() + error.wait)
            return failures <= self._retries and waits <= _MOST_WAITS

        async def attempt() -> Result:
            await anyio.sleep(max(0, self._not_before - time.monotonic()))
            return await task()

        pause = tenacity.wait_exponential(multiplier=0.25, max=20)
        retrying = tenacity.AsyncRetrying(retry=tenacity.retry_if_exception(is_retried), wait=pause)
        try:
            async with slots:
                return await retrying(attempt)
        except RequestFailed as failure:
            return failure

    def _refusal(self, response: httpx.Response, said: str) -> RequestFailed:
        status, wait = response.status_code, _asked_wait(response.headers.get("Retry-After", ""))
        text = tr("it answered HTTP {status} ({said}).", status=status, said=said or response.reason_phrase)
        failed = functools.partial(RequestFailed, status=status)
        if status in (401, 403):
            cure = tr("Check the key, which is read from {name} by default.", name=self._key_variable)
            return failed(f"{text} {cure}", is_setup=True)
        if status in (404, 405) or response.is_redirect:
            return failed(f"{text} {tr('Check the address: an OpenAI one usually ends in /v1.')}", is_setup=True)
        if status == 429 or (status == 503 and wait is not None):
            return failed(text, retry=(wait or 0) <= _LONGEST_WAIT, wait=wait or 0)
        return failed(text, retry=status >= 500 or status == 408)

    @contextlib.contextmanager
    def _unlogged(self) -> Iterator[None]:
        """httpx logs each address, and an address may hold a key."""

        def is_harmless(record: logging.LogRecord) -> bool:
            return self.hidden(record.getMessage()) == record.getMessage()

        logging.getLogger("httpx").addFilter(is_harmless)
        try:
            yield
        finally:
            logging.getLogger("httpx").removeFilter(is_harmless)


async def _pieces_of(response: httpx.Response) -> AsyncIterator[bytes]:
    size = 0
    async for piece in response.aiter_bytes():
        if (size := size + len(piece)) > _LARGEST_REPLY:
            raise RequestFailed(tr("its reply is over 10 MB."))
        yield piece


async def _text_of(response: httpx.Response) -> str:
    return b"".join([piece async for piece in _pieces_of(response)]).decode("utf-8-sig", errors="replace")


def _asked_wait(retry_after: str) -> float | None:
    """It is given in seconds or as a date."""
    with contextlib.suppress(ValueError):
        return float(retry_after)
    date = email.utils.parsedate_tz(retry_after)
    return email.utils.mktime_tz(date) - time.time() if date else None
