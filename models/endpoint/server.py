"""What every kind of server has in common: replies are streamed, several at once."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from citewell.models.endpoint.connection import Connection
from citewell.models.endpoint.listing import Listing
from citewell.models.endpoint.streaming import Piece, StreamedReply
from citewell.models.http import RequestFailed
from citewell.models.interface import Prompt, Request, Usage
from citewell.resources.messages import tr

OnText = Callable[[str], None] | None


class Call(NamedTuple):
    request: Request
    body: dict[str, Any]
    prefill_is_quoted: bool = False


class Server(ABC):
    def __init__(self, connection: Connection, listing: Listing, context_size: int) -> None:
        self.connection, self.listing, self.context_size = connection, listing, context_size
        self.usage = Usage()

    @property
    @abstractmethod
    def url(self) -> str:
        """Where replies are asked for."""

    @property
    @abstractmethod
    def limitations(self) -> tuple[str, ...]:
        """For the user: what is lost on this server, compared with the built-in runtime."""

    @abstractmethod
    def generate(self, requests: Sequence[Request], on_text: OnText = None) -> list[StreamedReply]: ...

    @abstractmethod
    def choose(self, prompt: Prompt, options: Sequence[str]) -> list[float]: ...

    @abstractmethod
    def count_tokens(self, text: str) -> int: ...

    def read(self, event: Any) -> Piece:
        """An event in OpenAI's form. A server that does not stream sends the whole reply as one."""
        choice = (event["choices"] or [{}])[0]
        message = choice.get("delta") or choice.get("message") or {"content": choice.get("text")}
        return Piece(
            message.get("content") or "",
            (choice.get("logprobs") or {}).get("content"),
            choice.get("finish_reason") or ("stop" if "message" in choice else None),
            (event.get("timings") or {}).get("prompt_n") or (event.get("usage") or {}).get("prompt_tokens"),
            message.get("reasoning_content") or message.get("reasoning"),
        )

    def send(self, calls: Sequence[Call], on_text: OnText = None) -> list[StreamedReply]:
        """`on_text` gets the first reply as it comes, on the caller's thread."""
        replies = [StreamedReply(call.request) for call in calls]
        shown = ""

        async def attempt(index: int, call: Call) -> None:
            replies[index] = reply = StreamedReply(call.request, call.prefill_is_quoted)
            await self.connection.stream(self.url, call.body, lambda event: reply.add(self.read(event)))
            if not reply.finish:
                raise RequestFailed(tr("its reply broke off."), retry=True)

        def show() -> None:
            nonlocal shown
            # What has been shown cannot be taken back, so a second attempt shows only what goes on from it.
            if on_text and (text := replies[0].settled) != shown and text.startswith(shown):
                on_text(text.removeprefix(shown))
                shown = text

        self.connection.run(
            [functools.partial(attempt, *each) for each in enumerate(calls)], self.listing.parallel, show
        )
        show()
        for reply in replies:
            if reply.prompt_tokens is None:
                reply.prompt_tokens = self.count_tokens(reply.request.prompt.text)
            self.usage.prompt_tokens += reply.prompt_tokens
            self.usage.generated_tokens += len(reply.tokens) or reply.length
        return replies
