"""The HTTP client for endpoints that the user names: a chatbot under test, or a model on their own server."""

import concurrent.futures
import contextlib
import email.utils
import ipaddress
import logging
import ssl
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any, TypeVar
from urllib.parse import quote

import anyio
import httpx
import tenacity
import truststore
from anyio.from_thread import start_blocking_portal

from citewell.resources.messages import tr

Result = TypeVar("Result")

_MOST_WAITS = 8
_LONGEST_WAIT = 300
_LARGEST_REPLY = 10 * 2**20
_SHORTEST_SECRET = 6
_SHOWN = 200


class RequestFailed(Exception):
    """`is_setup` where the address, the key or the paths may be wrong. `wait` is what the server asked for."""

    def __init__(self, text: str, *, retry: bool = False, is_setup: bool = False, wait: float | None = None) -> None:
        super().__init__(text)
        self.retry, self.is_setup, self.wait = retry, is_setup, wait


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
        content = bytearray()
        try:
            with anyio.fail_after(self._timeout):
                async with (
                    self._open(url) as client,
                    client.stream(method, url, headers=headers, json=body) as response,
                ):
                    async for piece in response.aiter_bytes():
                        content += piece
                        if len(content) > _LARGEST_REPLY:
                            raise RequestFailed(tr("its reply is over 10 MB."))
        except TimeoutError:
            text = tr("it gave no answer in {seconds:g} seconds.", seconds=self._timeout)
            raise RequestFailed(text, retry=True) from None
        except (httpx.LocalProtocolError, UnicodeError):
            text = tr("a header holds a character that cannot be sent. Check the key.")
            raise RequestFailed(text, is_setup=True) from None
        except httpx.HTTPError as error:
            text = tr("it cannot be reached ({error}). Check the address, and that it runs.", error=repr(error))
            raise RequestFailed(text, retry=True, is_setup=isinstance(error, httpx.ConnectError)) from None
        reply = httpx.Response(response.status_code, content=bytes(content))
        if not response.is_success:
            raise self._refusal(response, self.excerpt(reply.text))
        try:
            return reply.json()
        except ValueError:
            text = tr("its reply is not JSON ({reply}). Check the address, and turn streaming off.")
            raise RequestFailed(text.format(reply=self.excerpt(reply.text)), is_setup=True) from None

    def excerpt(self, text: str) -> str:
        return " ".join(self.hidden(text).split())[:_SHOWN]

    def hidden(self, text: str) -> str:
        """Servers repeat a wrong key in their complaint."""
        for secret in (secret for secret in self._secrets if len(secret) >= _SHORTEST_SECRET):
            text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
        return text

    def _open(self, url: httpx.URL) -> httpx.AsyncClient:
        # A client for each request, so that no cookie joins two conversations. Redirects could carry the key off.
        by_proxy = self._use_proxy and not is_this_computer(url.host)
        return httpx.AsyncClient(timeout=None, verify=self._certificates, trust_env=by_proxy)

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
        if status in (401, 403):
            cure = tr("Check the key, which is read from {name} by default.", name=self._key_variable)
            return RequestFailed(f"{text} {cure}", is_setup=True)
        if status in (404, 405) or response.is_redirect:
            return RequestFailed(f"{text} {tr('Check the address: an OpenAI one usually ends in /v1.')}", is_setup=True)
        if status == 429 or (status == 503 and wait is not None):
            return RequestFailed(text, retry=(wait or 0) <= _LONGEST_WAIT, wait=wait or 0)
        return RequestFailed(text, retry=status >= 500 or status == 408)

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


def _asked_wait(retry_after: str) -> float | None:
    """It is given in seconds or as a date."""
    with contextlib.suppress(ValueError):
        return float(retry_after)
    date = email.utils.parsedate_tz(retry_after)
    return email.utils.mktime_tz(date) - time.time() if date else None
