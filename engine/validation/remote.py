"""Asks a chatbot over HTTP."""

import concurrent.futures
import contextlib
import dataclasses
import email.utils
import logging
import ssl
import time
import uuid
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

import anyio
import httpx
import jmespath
import tenacity
from anyio.from_thread import start_blocking_portal
from jmespath.exceptions import JMESPathError

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.store import key_of
from citewell.engine.evidence.types import Turn
from citewell.engine.validation.chatbots import Question, SessionTurn, output_of
from citewell.engine.validation.endpoints import KEY_VARIABLE, Endpoint, filled
from citewell.engine.validation.rows import Output
from citewell.resources.messages import tr

_CHAT = "/chat/completions"
# Citewell's own server gives the answer without its citations as `answer`.
_USUAL_PATHS = {
    "answer": "answer || choices[0].message.content || choices[0].message.refusal || choices[0].message.content",
    "sources": "sources || choices[0].message.sources || citations",
    "file": "file || filename || title || source || url",
    "page": "page",
    "quote": "quote || snippet || text",
}
_MOST_WAITS = 8
_LONGEST_WAIT = 300
_LARGEST_REPLY = 10 * 2**20
_SHORTEST_SECRET = 6
_SHOWN = 200


class _Failure(Exception):
    """`is_setup` where the address, the key or the paths may be wrong. `wait` is what the server asked for."""

    def __init__(self, text: str, *, retry: bool = False, is_setup: bool = False, wait: float | None = None) -> None:
        super().__init__(text)
        self.retry, self.is_setup, self.wait = retry, is_setup, wait


class RemoteChatbot:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self._secrets = endpoint, endpoint.secrets()
        self.name = f"{endpoint.name} {endpoint.model}".strip()
        self.batch, self.key = 2 * endpoint.parallel, key_of(endpoint.to_dict())
        self._model, self._has_answered, self._not_before = endpoint.model, False, 0.0
        try:
            self._host = httpx.URL(filled(endpoint.url, {})).host
            self._paths = {part: jmespath.compile(path) for part, path in (_USUAL_PATHS | endpoint.response).items()}
        except httpx.InvalidURL:
            self._host = ""
        except JMESPathError as error:
            text = tr("A path under [response] cannot be read ({error}). Write it like data.items[0].text.")
            raise InputError(text.format(error=str(error).splitlines()[0])) from error
        if not self._host or not endpoint.url.lower().startswith(("http://", "https://", "${")):
            raise InputError(tr("The chatbot's address must look like http://127.0.0.1:8080/v1."))
        if endpoint.request and not any(blank in str(endpoint.request) for blank in ("{question}", "{messages}")):
            raise InputError(
                tr("[request] does not say where the question goes. Put {blank} there.", blank="{question}")
            )
        # The system's certificates, among which is that of a company's own proxy.
        self._certificates = ssl.create_default_context()

    def answer(self, questions: Sequence[Question], job: Job) -> list[Output]:
        with self._unlogged(), start_blocking_portal() as portal:
            slots = portal.call(anyio.Semaphore, self._endpoint.parallel)
            tasks = [portal.start_task_soon(self._attempts, slots, *question) for question in questions]
            while concurrent.futures.wait(tasks, timeout=0.2).not_done:
                job.check()
        results = [task.result() for task in tasks]
        self._has_answered |= not all(isinstance(result, _Failure) and result.is_setup for result in results)
        if not self._has_answered:
            raise InputError(self._hidden(f"{self._endpoint.name}: {results[0]}"))
        return [each if isinstance(each, Output) else Output(error=self._hidden(str(each))) for each in results]

    async def _attempts(self, slots: anyio.Semaphore, question: str, history: Sequence[Turn]) -> Output | _Failure:
        failures = waits = 0

        def is_retried(error: BaseException) -> bool:
            nonlocal failures, waits
            if not isinstance(error, _Failure) or not error.retry:
                return False
            if error.wait is None:
                failures += 1
            else:
                # Every request holds back, not only the one that was told to.
                waits, self._not_before = waits + 1, max(self._not_before, time.monotonic() + error.wait)
            return failures <= self._endpoint.retries and waits <= _MOST_WAITS

        pause = tenacity.wait_exponential(multiplier=0.25, max=20)
        retrying = tenacity.AsyncRetrying(retry=tenacity.retry_if_exception(is_retried), wait=pause)
        try:
            async with slots:
                return await retrying(self._ask, question, history)
        except _Failure as failure:
            return failure

    async def _ask(self, question: str, history: Sequence[Turn]) -> Output:
        await anyio.sleep(max(0, self._not_before - time.monotonic()))
        endpoint, started = self._endpoint, time.perf_counter()
        session = next((turn.conversation for turn in reversed(history) if isinstance(turn, SessionTurn)), None)
        if session is None and "conversation" not in self._paths and "{conversation}" in repr(endpoint.to_dict()):
            session = str(uuid.uuid4())
        earlier = [
            {"role": role, "content": text}
            for turn in history
            for role, text in (("user", turn.question), ("assistant", turn.answer))
        ]
        messages = [*earlier, {"role": "user", "content": question}]
        blanks = {"question": question, "conversation": session, "history": earlier, "messages": messages}
        url = httpx.URL(filled(endpoint.url, {"conversation": quote(str(session or ""), safe="")}))
        headers = {name: str(value) for name, value in filled(endpoint.all_headers, blanks).items()}
        if endpoint.request:
            body = filled(endpoint.request, blanks)
        else:
            base = url.path.rstrip("/").removesuffix(_CHAT)
            self._model = self._model or await self._first_model(url.copy_with(path=f"{base}/models"), headers)
            url, body = url.copy_with(path=base + _CHAT), {"model": self._model, "messages": messages}
        reply = await self._send("POST", url, headers, body)
        output = self._read(reply)
        session = self._paths["conversation"].search(reply) or session if "conversation" in self._paths else session
        return dataclasses.replace(output, seconds=time.perf_counter() - started, conversation=session)

    async def _first_model(self, url: httpx.URL, headers: dict[str, str]) -> str:
        """Many endpoints serve one model and list none; any name does for those."""
        with contextlib.suppress(_Failure):
            if listed := jmespath.search("data[0].id", await self._send("GET", url, headers, None)):
                return str(listed)
        return "default"

    async def _send(self, method: str, url: httpx.URL, headers: dict[str, str], body: Any) -> Any:
        # A client for each request, so that no cookie joins two conversations. Redirects could carry the key off.
        is_local = self._host in ("localhost", "127.0.0.1", "::1")
        client = httpx.AsyncClient(timeout=None, verify=self._certificates, trust_env=not is_local)
        content = bytearray()
        try:
            with anyio.fail_after(self._endpoint.timeout):
                async with client, client.stream(method, url, headers=headers, json=body) as response:
                    async for piece in response.aiter_bytes():
                        content += piece
                        if len(content) > _LARGEST_REPLY:
                            raise _Failure(tr("its reply is over 10 MB."))
        except TimeoutError:
            text = tr("it gave no answer in {seconds:g} seconds.", seconds=self._endpoint.timeout)
            raise _Failure(text, retry=True) from None
        except (httpx.LocalProtocolError, UnicodeError):
            raise _Failure(
                tr("a header holds a character that cannot be sent. Check the key."), is_setup=True
            ) from None
        except httpx.HTTPError as error:
            text = tr("it cannot be reached ({error}). Check the address, and that it runs.", error=repr(error))
            raise _Failure(text, retry=True, is_setup=isinstance(error, httpx.ConnectError)) from None
        reply = httpx.Response(response.status_code, content=bytes(content))
        if not response.is_success:
            raise _refusal(response, self._excerpt(reply.text))
        try:
            return reply.json()
        except ValueError:
            text = tr("its reply is not JSON ({reply}). Check the address, and turn streaming off.")
            raise _Failure(text.format(reply=self._excerpt(reply.text)), is_setup=True) from None

    def _read(self, reply: Any) -> Output:
        try:
            answer, sources = (self._paths[part].search(reply) for part in ("answer", "sources"))
            places = [
                {part: self._paths[part].search(each) for part in ("file", "page", "quote")}
                if isinstance(each, dict)
                else {"file": each}
                for each in (sources if isinstance(sources, list) else [sources])
            ]
        except JMESPathError:
            answer, places = None, []
        if isinstance(answer, list) and all(isinstance(part, str) for part in answer):
            answer = "\n".join(answer)
        if not isinstance(answer, str | int | float):
            text = tr(
                "its reply has no text at {path}: {reply}. Give the answer's path under [response] in a TOML file."
            )
            path = self._paths["answer"].expression.rpartition(" || ")[2]
            raise _Failure(text.format(path=path, reply=self._excerpt(str(reply))), is_setup=True)
        output = output_of({"answer": answer, "sources": places} | _own_fields(reply))
        answer, file, quoted = map(self._hidden, (output.answer, output.file, output.quote))
        return dataclasses.replace(output, answer=answer, file=file, quote=quoted)

    def _excerpt(self, text: str) -> str:
        return " ".join(self._hidden(text).split())[:_SHOWN]

    def _hidden(self, text: str) -> str:
        """Servers repeat a wrong key in their complaint."""
        for secret in (secret for secret in self._secrets if len(secret) >= _SHORTEST_SECRET):
            text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
        return text

    @contextlib.contextmanager
    def _unlogged(self) -> Iterator[None]:
        """httpx logs each address, and an address may hold a key."""

        def is_harmless(record: logging.LogRecord) -> bool:
            return self._hidden(record.getMessage()) == record.getMessage()

        logging.getLogger("httpx").addFilter(is_harmless)
        try:
            yield
        finally:
            logging.getLogger("httpx").removeFilter(is_harmless)


def _own_fields(reply: Any) -> dict[str, Any]:
    """What Citewell's own server says of its answer. Another's fields of these names could mean anything."""
    names = ("answered", "confidence", "retrieved")
    return {name: reply[name] for name in names} if isinstance(reply, dict) and reply.keys() >= set(names) else {}


def _refusal(response: httpx.Response, said: str) -> _Failure:
    status, wait = response.status_code, _asked_wait(response.headers.get("Retry-After", ""))
    text = tr("it answered HTTP {status} ({said}).", status=status, said=said or response.reason_phrase)
    if status in (401, 403):
        return _Failure(
            f"{text} {tr('Check the key, which is read from {name} by default.', name=KEY_VARIABLE)}", is_setup=True
        )
    if status in (404, 405) or response.is_redirect:
        return _Failure(f"{text} {tr('Check the address: an OpenAI one usually ends in /v1.')}", is_setup=True)
    if status == 429 or (status == 503 and wait is not None):
        return _Failure(text, retry=(wait or 0) <= _LONGEST_WAIT, wait=wait or 0)
    return _Failure(text, retry=status >= 500 or status == 408)


def _asked_wait(retry_after: str) -> float | None:
    """It is given in seconds or as a date."""
    with contextlib.suppress(ValueError):
        return float(retry_after)
    date = email.utils.parsedate_tz(retry_after)
    return email.utils.mktime_tz(date) - time.time() if date else None
