"""Stand-ins behind the real model interfaces, for tests of control flow."""

import re
import zlib

import numpy as np

from citewell.engine.base.prompts import load_prompts
from citewell.models.errors import Cancelled, PromptTooLong
from citewell.models.interface import Entailment, Generation, Request, Usage


class ScriptedModel:
    """Plays queued replies, then asks `reply(request)`. Likewise `choices`, then `chooser(prompt, options)`.

    In Ask, a reply also makes the choice that comes before it: "Unknown", "Work: …", "Reason: …", or else an answer.
    A reason's "\\nVerdict: No" settles the verdict. The steps before reading take their replies from `plans`,
    `wordings` and `conditions`, and are otherwise silent.
    """

    name = fingerprint = "scripted"
    warning = ""
    parallel = 8

    def __init__(self, *replies, reply=None, choices=(), chooser=None, context_size=3072):
        self.replies, self.reply = list(replies), reply
        self.choices, self.chooser = list(choices), chooser
        self.context_size = context_size
        self.usage = Usage()
        self.requests, self.questions, self.read_ahead = [], [], []
        self.plans, self.wordings, self.conditions, self._peeked, self._verdicts = [], [], [], {}, {}

    def generate(self, request, *, on_text=None, cancel=None):
        tokens = self._admit(request.prompt, cancel)
        if not request.max_tokens:
            self.read_ahead.append(request.prompt)
            return Generation("", "length", (), tokens)
        for name, queue in (("plan", self.plans), ("wording", self.wordings), ("conditions", self.conditions)):
            if request.prompt.messages[0].text == load_prompts(name)["system"]:
                return Generation(queue.pop(0) if queue else "")
        self.requests.append(request)
        peeked = self._peeked.pop(request.prompt.messages, None)
        text = self._next(request) if peeked is None else peeked
        stops = [text.index(stop) for stop in request.stop if stop in text]
        text = text[: min(stops, default=len(text))]
        if on_text:
            on_text(text)
        length = self.count_tokens(text) + 1
        self.usage.generated_tokens += length
        return Generation(text, "stop" if stops else "end", (-0.02,) * length, tokens)

    def generate_many(self, requests, *, cancel=None):
        return [self.generate(request, cancel=cancel) for request in requests]

    def choose(self, prompt, options, *, cancel=None):
        self._admit(prompt, cancel)
        self.questions.append((prompt, tuple(options)))
        if "Unknown" in options and "Answer" in options:
            return self._opening(prompt, options)
        if (
            prompt.prefill.endswith("Verdict:")
            and (verdict := self._verdicts.get(prompt.messages))
            and not self.choices
        ):
            return [0.999 if option.strip() == verdict else 0.001 for option in options]
        if self.choices:
            return list(self.choices.pop(0))
        return self.chooser(prompt, options) if self.chooser else [1 / len(options)] * len(options)

    def choose_many(self, choices, *, cancel=None):
        return [self.choose(each.prompt, each.options, cancel=cancel) for each in choices]

    def count_tokens(self, text):
        return len(re.findall(r"\w+|[^\w\s]", text))

    def _next(self, request):
        assert self.replies or self.reply, f"No reply is scripted for: {request.prompt.text[-300:]}"
        return self.replies.pop(0) if self.replies else self.reply(request)

    def _opening(self, prompt, options):
        """A second reading that has no reply of its own finds nothing."""
        text = self._next(Request(prompt)) if self.replies or self.reply or not self.requests else "Unknown"
        opening = next((each for each in options if text == each or text.startswith(f"{each}: ")), "Answer")
        self._peeked[prompt.messages] = None if opening == "Unknown" else text.removeprefix(f"{opening}:")
        self._verdicts[prompt.messages] = next(iter(re.findall(r"(?:^|\nVerdict: )(Yes|No)\b", text)), None)
        if opening == "Unknown":
            self.requests.append(Request(prompt))
        return [0.9995 if option == opening else 0.0001 for option in options]

    def _admit(self, prompt, cancel):
        if cancel is not None and cancel.is_set():
            raise Cancelled
        tokens = self.count_tokens(prompt.text)
        if tokens >= self.context_size:
            raise PromptTooLong(f"{tokens} tokens do not fit a context of {self.context_size}.")
        self.usage.prompt_tokens += tokens
        return tokens


def _words(text):
    return re.findall(r"\w+", text.lower())


class WordEmbedder:
    """Hashed bags of words: texts that share words are near."""

    max_tokens = 512

    def __init__(self, name="words"):
        self.name = self.fingerprint = name
        self.embedded = []

    def embed(self, texts, kind="passage"):
        self.embedded += texts
        vectors = np.full((len(texts), 256), 1e-3, dtype=np.float32)
        for row, text in enumerate(texts):
            for word in _words(text):
                vectors[row, zlib.crc32(f"{self.name}{word[:6]}".encode()) % 256] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def count_tokens(self, text):
        return len(_words(text))


class WordReranker:
    """Scores the share of the query's longer words that the text holds."""

    name = "words"
    multilingual = True

    def score(self, pairs):
        scores = []
        for query, text in pairs:
            wanted = {word[:5] for word in _words(query) if len(word) > 3}
            scores.append(16 * len(wanted & {word[:5] for word in _words(text)}) / max(len(wanted), 1) - 8)
        return scores


class WordEntailer:
    """A claim is entailed by the share of its numbers and longer words that the premise holds.

    A "not" in the premise contradicts a question instead.
    """

    name = "words"
    multilingual = True

    def judge(self, pairs):
        verdicts = []
        for premise, claim in pairs:
            wanted = {word[:5] for word in _words(claim) if len(word) > 3 or word.isdigit()}
            share = 1 - len(wanted - {word[:5] for word in _words(premise)}) / max(len(wanted), 1)
            denies = claim.endswith("?") and "not" in _words(premise)
            verdicts.append(Entailment(0.0, 1 - share, share) if denies else Entailment(share, 1 - share, 0.0))
        return verdicts
