"""Asks a chatbot over HTTP."""

import contextlib
import dataclasses
import functools
import time
import uuid
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import httpx
import jmespath
from jmespath.exceptions import JMESPathError

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.store import key_of
from citewell.engine.evidence.types import Turn
from citewell.engine.validation.chatbots import Question, SessionTurn, output_of
from citewell.engine.validation.endpoints import KEY_VARIABLE, Endpoint, filled
from citewell.engine.validation.rows import Output
from citewell.models.http import HttpClient, RequestFailed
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


class RemoteChatbot:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = HttpClient(
            timeout=endpoint.timeout, retries=endpoint.retries, secrets=endpoint.secrets(), key_variable=KEY_VARIABLE
        )
        self.name = f"{endpoint.name} {endpoint.model}".strip()
        self.batch, self.key = 2 * endpoint.parallel, key_of(endpoint.to_dict())
        self._model, self._has_answered = endpoint.model, False
        try:
            host = httpx.URL(filled(endpoint.url, {})).host
            self._paths = {part: jmespath.compile(path) for part, path in (_USUAL_PATHS | endpoint.response).items()}
        except httpx.InvalidURL:
            host = ""
        except JMESPathError as error:
            text = tr("A path under [response] cannot be read ({error}). Write it like data.items[0].text.")
            raise InputError(text.format(error=str(error).splitlines()[0])) from error
        if not host or not endpoint.url.lower().startswith(("http://", "https://", "${")):
            raise InputError(tr("The chatbot's address must look like http://127.0.0.1:8080/v1."))
        if endpoint.request and not any(blank in str(endpoint.request) for blank in ("{question}", "{messages}")):
            raise InputError(
                tr("[request] does not say where the question goes. Put {blank} there.", blank="{question}")
            )

    def answer(self, questions: Sequence[Question], job: Job) -> list[Output]:
        tasks = [functools.partial(self._ask, *question) for question in questions]
        results = self._client.run(tasks, self._endpoint.parallel, job.check)
        self._has_answered |= not all(isinstance(result, RequestFailed) and result.is_setup for result in results)
        if not self._has_answered:
            raise InputError(self._client.hidden(f"{self._endpoint.name}: {results[0]}"))
        return [each if isinstance(each, Output) else Output(error=self._client.hidden(str(each))) for each in results]

    async def _ask(self, question: str, history: Sequence[Turn]) -> Output:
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
        reply = await self._client.send("POST", url, headers, body)
        output = self._read(reply)
        session = self._paths["conversation"].search(reply) or session if "conversation" in self._paths else session
        return dataclasses.replace(output, seconds=time.perf_counter() - started, conversation=session)

    async def _first_model(self, url: httpx.URL, headers: dict[str, str]) -> str:
        """Many endpoints serve one model and list none; any name does for those."""
        with contextlib.suppress(RequestFailed):
            if listed := jmespath.search("data[0].id", await self._client.send("GET", url, headers)):
                return str(listed)
        return "default"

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
            raise RequestFailed(text.format(path=path, reply=self._client.excerpt(str(reply))), is_setup=True)
        output = output_of({"answer": answer, "sources": places} | _own_fields(reply))
        answer, file, quoted = map(self._client.hidden, (output.answer, output.file, output.quote))
        return dataclasses.replace(output, answer=answer, file=file, quote=quoted)


def _own_fields(reply: Any) -> dict[str, Any]:
    """What Citewell's own server says of its answer. Another's fields of these names could mean anything."""
    names = ("answered", "confidence", "retrieved")
    return {name: reply[name] for name in names} if isinstance(reply, dict) and reply.keys() >= set(names) else {}
