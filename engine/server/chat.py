"""OpenAI's chat format: its messages as a conversation, and an answer as its reply."""

import json
import re
import secrets
import time
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from citewell.engine.base.errors import InputError
from citewell.engine.evidence.types import Answer, Turn
from citewell.engine.text.refusals import is_refusal
from citewell.resources.messages import tr

# A constraint also makes pydantic refuse half of a surrogate pair, which JSON allows and nothing can store.
Text = Annotated[str, Field(min_length=0)]

_TURNS_KEPT = 20
_REPLIES_KEPT = 256
_CITATIONS = re.compile(r"\n\n\[1\] .*", re.DOTALL)
_MARK = re.compile(r" ?\[\d+\]")


class Part(BaseModel):
    type: Literal["text"]
    text: Text


class Message(BaseModel):
    role: Literal["user", "assistant", "system", "developer", "tool"]
    content: Text | list[Part] | None = None

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content) if isinstance(self.content, list) else self.content or ""


class Chat(BaseModel):
    """OpenAI's other fields, such as `temperature`, are accepted and ignored."""

    model: Text | None = Field(None, description="A library. It may be left out where only one is served.")
    messages: list[Message] = Field(
        min_length=1,
        description="The last is the question. Only the user's and the assistant's are read.",
        examples=[[{"role": "user", "content": "How long is the notice period?"}]],
    )
    stream: bool | None = False

    def conversation(self) -> tuple[str, list[Turn]]:
        """The question, and the turns before it without the marks and citations that we added."""
        spoken = [message for message in self.messages if message.role in ("user", "assistant")]
        if not spoken or spoken[-1].role != "user":
            raise InputError(tr("The last message must be the user's question."))
        turns: list[Turn] = []
        for message in spoken[:-1]:
            if message.role == "user":
                turns.append(Turn(message.text))
            elif turns:
                turns[-1] = _turn(turns[-1].question, message.text)
        return spoken[-1].text, turns


class Replies:
    """The latest replies. A client sends back only their text, but a follow-up also needs their sources."""

    def __init__(self) -> None:
        self._turns: dict[int, Turn] = {}

    def keep(self, library: str, earlier: Sequence[Turn], question: str, answer: Answer) -> None:
        self._turns[_keys(library, [*earlier, _turn(question, content(answer))])[-1]] = answer.as_turn(question)
        if len(self._turns) > _REPLIES_KEPT:
            del self._turns[next(iter(self._turns))]

    def history(self, library: str, earlier: Sequence[Turn]) -> list[Turn]:
        return list(map(self._turns.get, _keys(library, earlier), earlier))[-_TURNS_KEPT:]


def content(answer: Answer) -> str:
    """For clients that show the text alone, the marks are explained under it."""
    citations = "\n".join(f"[{number}] {source.citation}" for number, source in enumerate(answer.sources, 1))
    return "\n\n".join(filter(None, [answer.marked, citations, answer.note]))


def completion(model: str, text: str, data: dict[str, Any]) -> dict[str, Any]:
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return {**data, **_heading("chat.completion", model), "choices": [choice]}


def events(model: str, text: str, data: dict[str, Any]) -> Iterator[str]:
    """The same as server-sent events. A stream cannot be taken back, so it holds the checked answer, not the draft."""
    heading = _heading("chat.completion.chunk", model)

    def event(delta: dict[str, str], finish_reason: str | None = None, **more: Any) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return f"data: {json.dumps({**more, **heading, 'choices': [choice]})}\n\n"

    yield event({"role": "assistant", "content": ""})
    yield from (event({"content": line}) for line in text.splitlines(keepends=True))
    yield event({}, "stop", **data)
    yield "data: [DONE]\n\n"


def _turn(question: str, reply: str) -> Turn:
    return Turn(question, "" if is_refusal(reply) else _MARK.sub("", _CITATIONS.sub("", reply)))


def _keys(library: str, turns: Sequence[Turn]) -> list[int]:
    """For each turn, one that stands for the whole conversation up to it."""
    return list(accumulate(turns, lambda key, turn: hash((key, turn)), initial=hash(library)))[1:]


def _heading(kind: str, model: str) -> dict[str, Any]:
    return {"id": f"chatcmpl-{secrets.token_hex(12)}", "object": kind, "created": int(time.time()), "model": model}
