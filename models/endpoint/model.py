"""A model on a server as the engine sees it."""

import functools
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from citewell.models.endpoint.address import Address
from citewell.models.endpoint.chat import ChatServer
from citewell.models.endpoint.connection import Connection, cancelled_by
from citewell.models.endpoint.listing import Listing, identify
from citewell.models.endpoint.llama_server import LlamaServer
from citewell.models.endpoint.ollama import Ollama
from citewell.models.endpoint.server import OnText, Server
from citewell.models.interface import Choice, Generation, Prompt, Request
from citewell.models.self_check import self_check

_SERVERS: dict[str, type[Server]] = {"llama-server": LlamaServer, "ollama": Ollama, "openai": ChatServer}
_LISTING_SECONDS = 30  # A server may be restarted with another model, whose results must be kept apart.


class EndpointModel:
    def __init__(self, address: Address, listing: Listing, context_size: int) -> None:
        self.name, self.fingerprint, self.parallel = listing.model, listing.fingerprint, listing.parallel
        self.context_size = min(context_size, listing.context_size or context_size)
        self._server = _SERVERS[listing.api](Connection(address), listing, self.context_size)
        self.usage = self._server.usage
        self.warning = ""
        self._is_checked = False

    @property
    def limitations(self) -> tuple[str, ...]:
        """For the user: what is lost on this server, compared with the built-in runtime."""
        return self._server.limitations

    def generate(
        self, request: Request, *, on_text: Callable[[str], None] | None = None, cancel: Event | None = None
    ) -> Generation:
        with cancelled_by(cancel):
            self._check_once()
            return self._generate([request], on_text)[0]

    def generate_many(self, requests: Sequence[Request], *, cancel: Event | None = None) -> list[Generation]:
        with cancelled_by(cancel):
            self._check_once()
            return self._generate(requests)

    def choose(self, prompt: Prompt, options: Sequence[str], *, cancel: Event | None = None) -> list[float]:
        with cancelled_by(cancel):
            self._check_once()
            return self._server.choose(prompt, options)

    def choose_many(self, choices: Sequence[Choice], *, cancel: Event | None = None) -> list[list[float]]:
        with cancelled_by(cancel):
            self._check_once()
        with ThreadPoolExecutor(self.parallel) as pool:
            return list(pool.map(lambda each: self.choose(each.prompt, each.options, cancel=cancel), choices))

    def count_tokens(self, text: str) -> int:
        return self._server.count_tokens(text)

    def _generate(self, requests: Sequence[Request], on_text: OnText = None) -> list[Generation]:
        start = time.monotonic()
        replies = self._server.generate(requests, on_text)
        return [reply.result((time.monotonic() - start) / len(replies)) for reply in replies]

    def _check_once(self) -> None:
        if self._is_checked:
            return
        self.warning = self_check(self.name, self.fingerprint, lambda request: self._generate([request])[0])
        for text in filter(None, (self.warning, *self.limitations)):
            logging.getLogger("citewell").warning("%s: %s", self._server.connection.address.base, text)
        self._is_checked = True


def listing_at(address: Address) -> Listing:
    return _listing(address, time.monotonic() // _LISTING_SECONDS)


def model_at(address: Address, context_size: int) -> EndpointModel:
    return _model(address, listing_at(address), context_size)


@functools.lru_cache(maxsize=8)
def _listing(address: Address, period: float) -> Listing:
    return identify(Connection(address))


_model = functools.lru_cache(maxsize=8)(EndpointModel)
