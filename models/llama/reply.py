"""One reply in the making: picks each token, and watches for its end."""

import codecs
from collections.abc import Callable
from typing import Literal

import numpy as np

from citewell.models.interface import Generation, Request
from citewell.models.llama.chat_format import THOUGHT_TAGS
from citewell.models.llama.native import Grammar, Logits, Vocabulary
from citewell.models.stops import before_stop, settled_length

_SHORTLIST = 128
_LONGEST_MATCH = 6


def log_probability(logits: Logits, token: int) -> float:
    highest = logits.max()
    return float(logits[token] - highest - np.log(np.exp(logits - highest).sum()))


class Reply:
    def __init__(
        self, request: Request, prompt: list[int], vocabulary: Vocabulary, on_text: Callable[[str], None] | None
    ) -> None:
        self.request = request
        self.tokens = list(prompt)
        self.new_prompt_tokens = 0
        self.finish: Literal["end", "stop", "length"] | None = None
        self._vocabulary = vocabulary
        self._on_text = on_text
        self._grammar = Grammar(vocabulary, request.grammar) if request.grammar else None
        self._random = np.random.default_rng(request.seed)
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")  # A token may hold half a letter.
        self._logprobs: list[float] = []
        self._text = ""
        self._prompt_length = len(prompt)
        self._forced: list[int] = []
        self._streamed = 0
        self._guessed: int | None = None
        self._wrong_guesses = 0

    @property
    def tokens_left(self) -> int:
        return self.request.max_tokens - len(self.tokens) + self._prompt_length

    def advance(self, logits: Logits) -> int:
        """Adds the next token and returns it."""
        if self._forced:
            self.tokens.append(self._forced.pop(0))
            self.finish = "length" if self.tokens_left <= 0 else None
            return self.tokens[-1]
        token = self._pick(logits)
        if self._guessed is not None:
            self._wrong_guesses = max(self._wrong_guesses + (1 if token != self._guessed else -1), 0)
            self._guessed = None
        self._logprobs.append(log_probability(logits, token))
        if self._vocabulary.ends_reply(token):
            self.finish = "end"
        else:
            if self._grammar:
                self._grammar.accept(token)
            self.tokens.append(token)
            self._text += self._decoder.decode(self._vocabulary.piece(token))
            self._end_any_thought(token)
            if (kept := before_stop(self._text, self.request.stop)) != self._text:
                self._text, self.finish = kept, "stop"
            elif self.tokens_left <= 0:
                self.finish = "length"
        self._stream()
        return token

    def guess(self, count: int) -> list[int]:
        """What followed the last tokens when they stood earlier in the text. Answers mostly copy."""
        history = np.asarray(self.tokens)
        ends = np.flatnonzero(history[:-1] == history[-1])
        matched = 1
        while matched < _LONGEST_MATCH:
            longer = ends[(ends >= matched) & (history[ends - matched] == history[-1 - matched])]
            if not len(longer):
                break
            ends, matched = longer, matched + 1
        # A wrong guess costs up to a step. Copying breaks off at each sentence, so only a run of them asks for more.
        if not len(ends) or matched < min(2 + self._wrong_guesses // 3, _LONGEST_MATCH):
            return []
        if len(set(history[ends + 1])) > 1:  # Where the text went on in several ways, most guesses are wrong.
            return []
        guess = self.tokens[ends[-1] + 1 :][: min(count, self.tokens_left - 1)]
        self._guessed = guess[0] if guess else None
        return guess

    def result(self, seconds: float) -> Generation:
        return Generation(self._text, self.finish or "length", tuple(self._logprobs), self.new_prompt_tokens, seconds)

    def _end_any_thought(self, token: int) -> None:
        """A model that opens a thought is made to close it at once, so that what it writes next is the answer."""
        opening = self._text.strip() or self._vocabulary.piece(token, True).decode(errors="replace")
        if opening in THOUGHT_TAGS and not self._grammar:
            self._forced = self._vocabulary.tokenize(f"\n\n{THOUGHT_TAGS[opening]}\n\n", special=True)
            self._text, self._logprobs = "", []

    def _pick(self, logits: Logits) -> int:
        if self.request.temperature > 0:  # The Gumbel-max trick: sampling is then an argmax too.
            logits = (logits / self.request.temperature + self._random.gumbel(size=len(logits))).astype(np.float32)
        best = int(logits.argmax())
        # Filtering the whole vocabulary is slow, so the grammar sees more of it only on a rejection.
        if self._grammar is None or self._grammar.allowed([best])[0]:
            return best
        shortlist = min(_SHORTLIST, len(logits))
        for candidates in (np.argpartition(logits, -shortlist)[-shortlist:], np.arange(len(logits))):
            allowed = candidates[self._grammar.allowed(candidates)]
            if len(allowed):
                return int(allowed[logits[allowed].argmax()])
        return self._vocabulary.eos

    def _stream(self) -> None:
        may_be_a_thought = not self.finish and any(tag.startswith(self._text.strip()) for tag in THOUGHT_TAGS)
        if self._on_text is None or may_be_a_thought:
            return
        settled = len(self._text) if self.finish else settled_length(self._text, self.request.stop)
        if settled > self._streamed:
            self._on_text(self._text[self._streamed : settled])
            self._streamed = settled
