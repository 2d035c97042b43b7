"""The model as the strategies use it: named prompts, and sizes that always fit its context."""

from __future__ import annotations

import re
from collections.abc import Sequence
from string import Template
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.prompts import load_prompts
from citewell.engine.summaries.features import count_words
from citewell.engine.text.folding import fold
from citewell.engine.text.language import language_name
from citewell.engine.text.sentences import split_sentences
from citewell.engine.text.wording import entries
from citewell.models.interface import Entailer, Generation, LanguageModel, Prompt, Request
from citewell.resources.messages import tr

_CHAT_MARKUP_TOKENS = 64
_LONGEST_CHUNK = 1500
"""Small models overlook the middle of longer ones, whatever their context."""
_TOGETHER = 8
_LIST_MARK = re.compile(r"^\s*(?:[-*•#]+\s+|\d{1,2}[.)]\s+(?=[A-Z*]))")


def prompts() -> dict[str, Any]:
    """Each with its examples, by language."""
    return {
        name: parts | ({"examples": examples} if (examples := entries(f"summaries.examples.{name}")) else {})
        for name, parts in load_prompts("summaries").items()
    }


class Writer:
    """A prompt holds a chunk of up to `chunk_tokens`; notes and the reply take up to `note_tokens` each."""

    def __init__(
        self, model: LanguageModel, language: str, sample: str, job: Job, entailer: Entailer | None = None
    ) -> None:
        self.model, self.entailer = model, entailer
        self.language = language
        self.job = job
        self.tokens_per_word = model.count_tokens(sample) / max(count_words(sample), 1)
        blank = {"text": "", "notes": "", "keys": "", "words": 1000}
        instructions = max(model.count_tokens(self.prompt(name, **blank).text) for name in prompts())
        free = model.context_size - instructions - _CHAT_MARKUP_TOKENS
        if free < 160:
            raise InputError(
                tr(
                    "A context of {context_size} tokens is too small to summarise. Raise context_size.",
                    context_size=model.context_size,
                )
            )
        self.chunk_tokens = min(free // 2, _LONGEST_CHUNK)
        self.note_tokens = free // 4

    def prompt(self, name: str, **values: object) -> Prompt:
        parts = prompts()[name]
        values = {"language": language_name(self.language), **values}
        system, user = (Template(parts[part]).substitute(values) for part in ("system", "user"))
        return Prompt.of(user, system=system, examples=parts.get("examples", {}).get(self.language, ()))

    def request(self, name: str, words: int, grammar: str | None = None, **values: object) -> Request:
        """For a reply of about `words` words, with room to finish its last sentence."""
        tokens = min(round(1.25 * words * self.tokens_per_word) + 16, self.note_tokens)
        return Request(self.prompt(name, words=words, **values), tokens, grammar=grammar)

    def generate(self, request: Request) -> Generation:
        return self.model.generate(request, cancel=self.job.cancel)

    def generate_many(self, requests: Sequence[Request], stage: str) -> list[Generation]:
        replies: list[Generation] = []
        for start in range(0, len(requests), _TOGETHER):
            self.job.report(stage, start, len(requests))
            replies += self.model.generate_many(requests[start : start + _TOGETHER], cancel=self.job.cancel)
        return replies

    def clipped(self, text: str, tokens: int) -> str:
        """The opening of `text` that fits, cut at a space where there is one."""
        while len(text) > 1 and (count := self.model.count_tokens(text)) > tokens:
            opening = text[: max(1, min(len(text) - 1, len(text) * tokens // count))]
            text = opening.rpartition(" ")[0] or opening
        return text


def sentences_in(text: str) -> list[str]:
    """Without list marks, or the repeats of a model that loops."""
    lines = (_LIST_MARK.sub("", line).replace("**", "").strip() for line in text.splitlines())
    found = (sentence for line in lines for sentence in split_sentences(line))
    return list({fold(sentence): sentence for sentence in found if count_words(sentence)}.values())


def whole_sentences(reply: Generation) -> list[str]:
    """Leaves out lead-ins such as "Summary:", and a last sentence that the token limit cut short."""
    sentences = sentences_in(reply.text)
    cut = reply.finish == "length" and not reply.text.rstrip().endswith((".", "!", "?"))
    return [sentence for sentence in (sentences[:-1] if cut else sentences) if not sentence.endswith(":")]


def within(sentences: Sequence[str], words: int) -> list[str]:
    """The opening sentences whose length comes nearest to `words`; at least one."""
    kept: list[str] = []
    for sentence in sentences:
        if kept and count_words(sentence) > 2 * words:
            break
        kept.append(sentence)
        words -= count_words(sentence)
    return kept
