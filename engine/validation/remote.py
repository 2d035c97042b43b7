"""Asks a chatbot over HTTP."""

import contextlib
import dataclasses
import functools
import json
import re
import time
import uuid
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import httpx
import jmespath

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.store import key_of
from citewell.engine.evidence.types import Turn
from citewell.engine.validation.chatbots import Question, SessionTurn, output_of
from citewell.engine.validation.endpoints import KEY_VARIABLE, Endpoint, filled
from citewell.engine.validation.replies import ReplyReader, is_filtered
from citewell.engine.validation.rows import Output
from citewell.models.http import HttpClient, RequestFailed
from citewell.resources.messages import tr

_CHAT = "/chat/completions"
# OpenAI's list of models does not say what each is for, so the name or type has to.
_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|minilm|mpnet|whisper|moderation|transcribe|dall-e|\b(?:bge|e5|gte|tts|image|audio|realtime)\b", re.I
)


class RemoteChatbot:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self._reader = endpoint, ReplyReader(endpoint.response)
        self._client = HttpClient(
            timeout=endpoint.timeout, retries=endpoint.retries, secrets=endpoint.secrets(), key_variable=KEY_VARIABLE
        )
        self.batch, self.key = 2 * endpoint.parallel, key_of(endpoint.to_dict())
        self._model, self._has_answered = filled(endpoint.model, endpoint.parameters), False
        try:
            host = httpx.URL(self._url(None)).host
        except httpx.InvalidURL:
            host = ""
        if not host or not endpoint.url.lower().startswith(("http://", "https://", "${")):
            raise InputError(tr("The chatbot's address must look like http://127.0.0.1:8080/v1."))
        endpoint.check_blanks()

    @property
    def name(self) -> str:
        return f"{self._endpoint.name} {self._model}".strip()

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
        if session is None and "conversation" not in endpoint.response and "conversation" in endpoint.blanks():
            session = str(uuid.uuid4())
        earlier = [
            {"role": role, "content": text}
            for turn in history
            for role, text in (("user", turn.question), ("assistant", turn.answer))
        ]
        messages = [*earlier, {"role": "user", "content": question}]
        blanks = {"question": question, "conversation": session, "history": earlier, "messages": messages}
        blanks = endpoint.parameters | blanks
        url = httpx.URL(self._url(session))
        headers = {name: str(value) for name, value in filled(endpoint.all_headers, blanks).items()}
        if endpoint.request:
            body = filled(endpoint.request, blanks)
        else:
            url, body = await self._chat_request(url, headers, messages)
        events = await self._post(url, headers, body)
        session = self._reader.conversation(events) or session
        return dataclasses.replace(self._read(events), seconds=time.perf_counter() - started, conversation=session)

    def _url(self, session: object) -> str:
        blanks = self._endpoint.parameters | {"conversation": session or ""}
        return str(filled(self._endpoint.url, {name: quote(str(value), safe="") for name, value in blanks.items()}))

    async def _chat_request(
        self, url: httpx.URL, headers: dict[str, str], messages: list[dict[str, str]]
    ) -> tuple[httpx.URL, dict[str, Any]]:
        """In OpenAI's shape. Each parameter with no blank of its own is a field, and `system` the system message."""
        placed, base = self._endpoint.blanks(), url.path.rstrip("/").removesuffix(_CHAT)
        fields = {name: value for name, value in self._endpoint.parameters.items() if name not in placed}
        system = [{"role": "system", "content": text}] if (text := fields.pop("system", "")) else []
        self._model = fields.pop("model", self._model)
        self._model = self._model or await self._chat_model(url.copy_with(path=f"{base}/models"), headers)
        return url.copy_with(path=base + _CHAT), fields | {"model": self._model, "messages": [*system, *messages]}

    async def _chat_model(self, url: httpx.URL, headers: dict[str, str]) -> str:
        """Many endpoints serve one model and list none; any name does for those."""
        with contextlib.suppress(RequestFailed):
            for model in jmespath.search("data[?id]", await self._client.send("GET", url, headers)) or ():
                if not _NOT_FOR_CHAT.search(f"{model['id']} {model.get('type', '')}"):
                    return str(model["id"])
        return "default"

    async def _post(self, url: httpx.URL, headers: dict[str, str], body: Any) -> list[Any]:
        """The reply's one value, or the events of its stream."""
        events: list[Any] = []

        def keep(event: Any) -> bool:
            events.append(event)
            return False

        try:
            await self._client.stream(url, headers, body, keep)
        except RequestFailed as failure:
            with contextlib.suppress(ValueError):
                if is_filtered(complaint := json.loads(failure.body)):
                    return [complaint]
                # It comes as a 429, like a rate limit, but waiting does not help.
                if jmespath.search("error.code || error.type", complaint) == "insufficient_quota":
                    failure.retry, failure.is_setup = False, True
            raise
        return events

    def _read(self, events: list[Any]) -> Output:
        if len(events) > 1 and (errors := jmespath.search("[].error", events)) and any(errors):
            # Half an answer must not be scored as the whole.
            text = tr("its reply broke off ({error}).", error=self._client.excerpt(str(next(filter(None, errors)))))
            raise RequestFailed(text, retry=True)
        if (reply := self._reader.read(events)) is None:
            text = tr(
                "its reply has no text at {path}: {reply}. Give the answer's path under [response] in a TOML file."
            )
            shown = self._client.excerpt(", ".join(map(str, events)))
            raise RequestFailed(text.format(path=self._reader.answer_path, reply=shown), is_setup=True)
        return output_of(self._without_secrets(reply))

    def _without_secrets(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._without_secrets(each) for name, each in value.items()}
        if isinstance(value, list):
            return [self._without_secrets(each) for each in value]
        return self._client.hidden(value) if isinstance(value, str) else value
