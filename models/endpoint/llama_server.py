"""llama.cpp's own server. It takes tokens, so it reads exactly what the built-in runtime would."""

import dataclasses
import functools
import re
from collections.abc import Sequence
from typing import Any

from citewell.models.choices import option_probabilities
from citewell.models.endpoint.connection import Connection
from citewell.models.endpoint.listing import Listing
from citewell.models.endpoint.server import Call, OnText, Server
from citewell.models.endpoint.streaming import StreamedReply
from citewell.models.errors import ModelError
from citewell.models.interface import Prompt, Request
from citewell.models.llama.chat_format import ChatFormat
from citewell.resources.messages import tr

_MARKER = re.compile(rb"[<\[].*\w.*[>\]]")
_RIVALS = (50, 5000)  # How many of the likeliest tokens are asked for: first a few, and then, if need be, many.
# Whatever the server was started with, tokens are picked as the built-in runtime picks them.
_PLAIN_SAMPLING = {"samplers": ["temperature"], "mirostat": 0}


class _RemoteTokenizer:
    def __init__(self, connection: Connection, listing: Listing) -> None:
        self._connection, self._model = connection, listing.model
        self._pieces: dict[int, bytes] = {}
        self._tokens = functools.lru_cache(maxsize=2048)(self._ask)
        self.bos, self.eos = (next(iter(self.tokenize(text, True)), -1) for text in (listing.bos, listing.eos))
        self.adds_bos = self._ask("", True, add_special=True)[:1] == (self.bos,)

    def tokenize(self, text: str, special: bool = False) -> list[int]:
        return list(self._tokens(text, special))

    def is_special(self, token: int) -> bool:
        """The server does not say, but in a chat template only such a token is a whole tag."""
        return token in (self.bos, self.eos) or bool(_MARKER.fullmatch(self.piece(token)))

    def piece(self, token: int, special: bool = False) -> bytes:
        return self._pieces[token]

    def _ask(self, text: str, special: bool, add_special: bool = False) -> tuple[int, ...]:
        options = {"parse_special": special, "add_special": add_special, "with_pieces": True}
        body = {"model": self._model, "content": text.encode(errors="replace").decode(), **options}
        tokens = self._connection.look_up(f"{self._connection.address.root}/tokenize", body)["tokens"]
        for token in tokens:  # Half a letter comes as a list of bytes.
            piece = token["piece"]
            self._pieces[token["id"]] = piece.encode() if isinstance(piece, str) else bytes(piece)
        return tuple(token["id"] for token in tokens)


class LlamaServer(Server):
    @property
    def url(self) -> str:
        return f"{self.connection.address.base}/completions"

    @property
    def limitations(self) -> tuple[str, ...]:
        return ()

    def generate(self, requests: Sequence[Request], on_text: OnText = None) -> list[StreamedReply]:
        calls = [self._call(each, self._format.fitting_tokens(each.prompt, self.context_size)) for each in requests]
        return self.send(calls, on_text)

    def choose(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        rivals = functools.cache(self._rivals)

        def log_probability(context: list[int], token: int) -> float:
            for count in _RIVALS:
                if token in (known := rivals(tuple(context), count)):
                    return known[token]
            return min(known.values())

        return option_probabilities(self._format.with_options(prompt, options, self.context_size), log_probability)

    def count_tokens(self, text: str) -> int:
        return len(self._format.plain_tokens(text))

    @functools.cached_property
    def _format(self) -> ChatFormat:
        return ChatFormat(self.listing.template, _RemoteTokenizer(self.connection, self.listing))

    def _rivals(self, context: tuple[int, ...], count: int) -> dict[int, float]:
        """The log-probabilities of the likeliest next tokens, which the server takes before any grammar."""
        # It reports nothing for a token that holds half a letter, so the one that it writes is a digit.
        request = Request(Prompt(()), max_tokens=1, grammar='root ::= "0"')
        [reply] = self.send([self._call(request, list(context), count)])
        if not reply.tokens:
            raise ModelError(tr("The server gave no probabilities. Start it without speculative decoding."))
        return {each["id"]: each["logprob"] for each in reply.tokens[0]["top_logprobs"]}

    def _call(self, request: Request, tokens: list[int], rivals: int = 1) -> Call:
        body: dict[str, Any] = {
            "model": self.listing.model,
            "prompt": tokens,
            "max_tokens": min(request.max_tokens, self.context_size - len(tokens)),
            "temperature": request.temperature,
            "seed": request.seed,
            "grammar": request.grammar or "",
            "n_probs": rivals,
            "stream": True,
            "timings_per_token": True,
            **_PLAIN_SAMPLING,
        }
        return Call(dataclasses.replace(request, stop=(*request.stop, *self._format.stop_strings)), body)
