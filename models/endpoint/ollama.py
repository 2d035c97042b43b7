"""Ollama, through its own API. Its OpenAI one cannot set the context, and cuts a long prompt without a word."""

from collections.abc import Sequence
from typing import Any

from citewell.models.endpoint.abilities import Fields, GrammarFields
from citewell.models.endpoint.chat import ChatServer
from citewell.models.endpoint.streaming import Piece
from citewell.models.interface import Request


class Ollama(ChatServer):
    optional_fields: Sequence[Fields] = ({"logprobs": True}, {"think": False})
    grammar_fields: Sequence[GrammarFields] = ()
    prefill_fields: Sequence[Fields] = ({},)

    @property
    def url(self) -> str:
        return f"{self.connection.address.root}/api/chat"

    def sampling_fields(self, request: Request, max_tokens: int) -> Fields:
        options = {
            "num_ctx": self.context_size,
            "num_predict": max_tokens,
            "temperature": request.temperature,
            "seed": request.seed,
            "repeat_penalty": 1.0,  # Answers copy from the passages, which a penalty would discourage.
        }
        return {"options": options, "truncate": False, "shift": False}

    def schema_fields(self, schema: Fields) -> Fields:
        return {"format": schema}

    def read(self, event: Any) -> Piece:
        message, finish = event["message"], event.get("done_reason", "stop") if event["done"] else None
        return Piece(
            message["content"], event.get("logprobs"), finish, event.get("prompt_eval_count"), message.get("thinking")
        )
