"""Whatever the cache has been through, a prompt gets the logits that a fresh context gives it."""

import contextlib
import random

import numpy as np
import pytest
from support.tiny_models import ARCHITECTURES, WINDOW, write_tiny_model

from citewell.models.interface import Prompt, Request
from citewell.models.llama import states
from citewell.models.llama.decoding import Decoder
from citewell.models.llama.native import BATCH_SIZE, Context, Entry
from citewell.models.llama.reply import Reply

ROUNDING = 0.003  # The cache holds 16-bit numbers. A lost prefix moves the logits a thousand times as far.
EXAMPLES = [(f"What follows {number}?", f"{number + 1}") for number in range(3)]


def request(question, system="Count on."):
    return Request(Prompt.of(question, system=system, examples=EXAMPLES), 4, grammar="root ::= [a-z]{9}")


class Bench:
    def __init__(self, path, stack, seen):
        self._path, self._stack, self._seen = path, stack, seen
        self._fresh = self._context(1024)

    def start(self, context_size=1024):
        """As in a new process, which finds only what is on disk."""
        return Decoder(self._context(context_size), "fingerprint")

    def largest_error(self):
        """Among the logits that every token so far was picked from."""
        return max(np.abs(logits - self._fresh_logits(tokens)).max() for tokens, logits in self._seen)

    def _context(self, size):
        return self._stack.enter_context(contextlib.closing(Context(self._path, size, 1, 0)))

    def _fresh_logits(self, tokens):
        self._fresh.cut(0, 0)
        entries = [Entry(token, at, 0, at == len(tokens) - 1) for at, token in enumerate(tokens)]
        for start in range(0, len(entries), BATCH_SIZE):
            self._fresh.decode(entries[start : start + BATCH_SIZE])
        return self._fresh.logits(-1)


@pytest.fixture(params=ARCHITECTURES)
def bench(request, tmp_path, monkeypatch):
    seen, advance = [], Reply.advance

    def watched(reply, logits):
        seen.append((list(reply.tokens), logits.copy()))
        return advance(reply, logits)

    monkeypatch.setattr(Reply, "advance", watched)
    with contextlib.ExitStack() as stack:
        yield Bench(write_tiny_model(tmp_path / "tiny.gguf", request.param), stack, seen)


def test_through_the_cache(bench):
    decoder = bench.start()
    long, other = "word " * 2 * WINDOW, "Something else entirely."
    for each in (request(long), request("Short?", other), request(long[:100]), request(long), request("Next?")):
        decoder.generate([each])
    assert bench.largest_error() < ROUNDING
    assert decoder.generate([request("And next?")])[0].new_prompt_tokens < 40


def test_after_a_restart(bench):
    bench.start().generate([request("What follows 20?")])
    [same_start] = bench.start().generate([request("What follows 21?")])
    assert same_start.new_prompt_tokens < 40
    # It shares only a part of the saved start, which lies beyond a sliding window.
    decoder = bench.start()
    decoder.generate([request("What follows 22?")])
    decoder.generate([Request(Prompt.of("What follows 9?", system="Count on.", examples=EXAMPLES[:1]), 2)])
    assert bench.largest_error() < ROUNDING


def test_in_parallel_and_short_of_room(bench):
    decoder, chance = bench.start(512), random.Random(0)
    for _ in range(5):
        systems = ("Count on.", "Count on, and never stop.")
        decoder.generate([request("so " * chance.randrange(1, 50), chance.choice(systems)) for _ in range(4)])
    assert bench.largest_error() < ROUNDING


def test_starts_that_were_saved_in_an_earlier_format_lapse(tmp_path, monkeypatch):
    def cost():
        with contextlib.closing(Context(path, 1024, 1, 0)) as context:
            return Decoder(context, "fingerprint").generate([request("What follows 20?")])[0].new_prompt_tokens

    path = write_tiny_model(tmp_path / "tiny.gguf", "gemma3")
    with monkeypatch.context() as earlier:
        earlier.setattr(states, "STATE_VERSION", states.STATE_VERSION - 1)
        whole = cost()
    assert cost() == whole > cost()
