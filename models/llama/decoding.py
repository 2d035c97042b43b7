"""The decoding loop: parallel sequences over shared prefixes, with guesses checked ahead."""

import dataclasses
import os
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from citewell.models.choices import common_length, option_probabilities, shared_length
from citewell.models.interface import BUILT_IN_PARALLEL, Generation, Message, Prompt, Request, Usage
from citewell.models.llama.chat_format import ChatFormat
from citewell.models.llama.native import BATCH_SIZE, Context, Entry, Logits
from citewell.models.llama.prefixes import PrefixCache, Slot
from citewell.models.llama.reply import Reply, log_probability
from citewell.models.llama.states import SavedStarts, Tokens

_LEAST_START = 100  # A shorter one is evaluated soon enough.
# llama.cpp's repacked kernels multiply four rows at once, so guesses that fill a group cost little.
_ROW_GROUP = 4
_SMALL_STEP = 32  # For reading ahead, which is often cancelled and then keeps only its finished steps.
_RESERVED_CELLS = 24  # For each running reply; one that outgrows the cache waits its turn again.


class Decoder:
    def __init__(self, context: Context, fingerprint: str = "") -> None:
        """With the model's `fingerprint`, the fixed starts of prompts are kept on disk."""
        self.context = context
        self.format = ChatFormat(context.template, context.vocabulary)
        self.usage = Usage()
        self.speculate = context.can_rewind and os.environ.get("CITEWELL_SPECULATE") != "0"
        self._cache = PrefixCache(context, SavedStarts(fingerprint, context.build) if fingerprint else None)
        self._opening = lru_cache(maxsize=32)(self._tokens_before_the_question)

    def count_tokens(self, text: str) -> int:
        return len(self.format.plain_tokens(text))

    def generate(self, requests: Sequence[Request], on_text: Callable[[str], None] | None = None) -> list[Generation]:
        start = time.monotonic()
        replies = [self._new_reply(request, on_text) for request in requests]
        starts = {reply: self._fixed_start(reply.request.prompt, reply.tokens) for reply in replies}
        self._cache.prepare([(reply.tokens, fixed) for reply, fixed in starts.items()])
        waiting = deque(replies)
        running: dict[Reply, Slot] = {}
        try:
            while waiting or running:
                while waiting and len(running) < BUILT_IN_PARALLEL:
                    spare = _RESERVED_CELLS * (len(running) + 1) if running else 0
                    if (slot := self._cache.claim(waiting[0].tokens, spare)) is None:
                        break
                    reply = waiting.popleft()
                    running[reply] = slot
                    reply.new_prompt_tokens += len(reply.tokens) - len(slot.tokens)
                    if reply.tokens_left:
                        self._advance(reply, self._evaluate(slot, reply.tokens, starts[reply]))
                    else:
                        self._evaluate(slot, reply.tokens, starts[reply], _SMALL_STEP)
                        reply.finish = "length"
                    self._retire(running)
                while len(running) > 1 and not self._cache.make_room(len(running) + _ROW_GROUP):
                    reply, slot = running.popitem()
                    slot.busy = False
                    waiting.appendleft(reply)
                if running:
                    self._step(running)
                    self._retire(running)
        finally:
            self._cache.release_all()
        seconds = (time.monotonic() - start) / max(len(replies), 1)
        return [reply.result(seconds) for reply in replies]

    def choose(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        texts = self.format.with_options(prompt, options, self.context.size)
        fixed = self._fixed_start(prompt, texts[0][: shared_length(texts)])
        self._cache.prepare([(tokens, fixed) for tokens in texts])
        logits = cache(lambda context: self._next_logits(list(context), fixed))
        return option_probabilities(texts, lambda context, token: log_probability(logits(tuple(context)), token))

    def _fixed_start(self, prompt: Prompt, tokens: list[int]) -> Tokens:
        """Nothing for a prompt without examples, whose system text may change with every call."""
        start = self._opening(prompt.messages[:-1]) if len(prompt.messages) > 2 else ()
        return start if common_length(start, tokens) == len(start) >= _LEAST_START else ()

    def _tokens_before_the_question(self, messages: tuple[Message, ...]) -> Tokens:
        one, other = (self.format.tokens(Prompt((*messages, Message("user", text)))) for text in ("a", "1"))
        return tuple(one[: common_length(one, other) - 1])  # The last may merge with what follows.

    def _next_logits(self, tokens: list[int], start: Tokens) -> Logits:
        try:
            slot = self._cache.claim(tokens)
            assert slot, "An idle cache has room for any prompt that fits the context."
            return self._evaluate(slot, tokens, start).copy()
        finally:
            self._cache.release_all()

    def _new_reply(self, request: Request, on_text: Callable[[str], None] | None) -> Reply:
        tokens = self.format.fitting_tokens(request.prompt, self.context.size)
        limit = min(request.max_tokens, self.context.size - len(tokens))
        request = dataclasses.replace(request, max_tokens=limit, stop=(*request.stop, *self.format.stop_strings))
        return Reply(request, tokens, self.context.vocabulary, on_text)

    def _evaluate(self, slot: Slot, tokens: list[int], start: Tokens, step: int = BATCH_SIZE) -> Logits:
        """Brings the slot up to `tokens`, and gives the logits that follow."""
        while len(slot.tokens) < len(tokens):
            positions = range(len(slot.tokens), min(len(slot.tokens) + step, len(tokens)))
            self.context.decode([Entry(tokens[at], at, slot.id, at == len(tokens) - 1) for at in positions])
            self._cache.record(slot, tokens[positions.start : positions.stop])
            self.usage.prompt_tokens += len(positions)
        self._cache.keep_start(slot, start)
        return self.context.logits(-1)

    def _step(self, running: dict[Reply, Slot]) -> None:
        """One batch: each reply's newest token, and guesses at the tokens after it."""
        free_rows = -len(running) % _ROW_GROUP if self.speculate else 0
        entries: list[Entry] = []
        fed = {}
        for reply, slot in running.items():
            guess = reply.guess(free_rows) if free_rows else []
            free_rows -= len(guess)
            fed[reply] = len(entries), [reply.tokens[-1], *guess]
            entries += [Entry(token, len(slot.tokens) + i, slot.id, True) for i, token in enumerate(fed[reply][1])]
        self._cache.make_room(len(entries))
        self.context.decode(entries)
        for reply, (first_row, tokens) in fed.items():
            kept = 0
            for row, expected in enumerate([*tokens[1:], None], first_row):
                kept += 1
                if self._advance(reply, self.context.logits(row)) != expected or reply.finish:
                    break
            slot = running[reply]
            self._cache.record(slot, tokens[:kept])
            if kept < len(tokens):
                self._cache.cut(slot, len(slot.tokens))

    def _advance(self, reply: Reply, logits: Logits) -> int:
        self.usage.generated_tokens += 1
        return reply.advance(logits)

    @staticmethod
    def _retire(running: dict[Reply, Slot]) -> None:
        for reply in [reply for reply in running if reply.finish]:
            running.pop(reply).busy = False
