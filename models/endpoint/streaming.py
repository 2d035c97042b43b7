"""One reply as it arrives from a server."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from citewell.models.interface import Generation, Request
from citewell.models.llama.chat_format import THOUGHT_TAGS
from citewell.models.stops import before_stop, settled_length


class Piece(NamedTuple):
    """What one event of the stream adds."""

    text: str = ""
    tokens: list[dict[str, Any]] | None = None
    """As OpenAI gives them: each with its `logprob`, and its rivals in `top_logprobs`."""
    finish: str | None = None
    prompt_tokens: int | None = None
    thought: str | None = None


@dataclass
class StreamedReply:
    """Stop strings are found here rather than by the server, which would find them inside a thought as well."""

    request: Request
    prefill_was_quoted: bool = False
    """The model was only told how its reply begins, so it may repeat that."""
    text: str = ""
    finish: Literal["end", "stop", "length"] | None = None
    tokens: list[dict[str, Any]] = field(default_factory=list)
    prompt_tokens: int | None = None
    has_thought: bool = False
    length: int = 0
    """In events, which are mostly one token each."""
    _written: str = ""

    def add(self, piece: Piece) -> bool:
        """True once the reply is whole."""
        self._written += piece.text
        self.prompt_tokens = self.prompt_tokens if piece.prompt_tokens is None else piece.prompt_tokens
        self.has_thought |= bool(piece.thought)
        answer = self._after_thought(self._written, is_last=bool(piece.finish))
        answer = self._after_prefill(answer, is_last=bool(piece.finish)) if self.prefill_was_quoted else answer
        self.length += bool(answer and piece.text)
        if answer or not self.has_thought:
            self.tokens += piece.tokens or ()
        else:
            self.tokens.clear()
        self.text = before_stop(answer, self.request.stop)
        if self.text != answer:
            self.finish = "stop"
        elif piece.finish or self.length > self.request.max_tokens:
            self.finish = "length" if piece.finish in (None, "length") else "end"
        return self.finish is not None

    @property
    def settled(self) -> str:
        """The part of the text that can be shown already."""
        return self.text if self.finish else self.text[: settled_length(self.text, self.request.stop)]

    def result(self, seconds: float) -> Generation:
        logprobs = tuple(token["logprob"] for token in self.tokens if token.get("logprob") is not None)
        return Generation(self.text, self.finish or "length", logprobs, self.prompt_tokens or 0, seconds)

    def _after_thought(self, text: str, is_last: bool) -> str:
        for opening, closing in THOUGHT_TAGS.items():
            if text.lstrip().startswith(opening):
                self.has_thought = True
                return text.partition(closing)[2].lstrip()
        may_open_one = any(opening.startswith(text.strip()) for opening in THOUGHT_TAGS)
        return "" if may_open_one and text.strip() and not is_last else text

    def _after_prefill(self, text: str, is_last: bool) -> str:
        prefill, text = self.request.prompt.prefill, text.lstrip()
        for echo in filter(None, (prefill.strip(), prefill.rpartition("\n")[2].strip())):
            if text.startswith(echo):
                rest = text.removeprefix(echo)
                return rest.lstrip() if prefill[-1].isspace() else rest
            if echo.startswith(text) and not is_last:
                return ""
        # A new turn opens with no space, where a continuation would have had one.
        return f" {text}" if text and (prefill[-1].isalnum() or prefill[-1] in ":,.") else text
