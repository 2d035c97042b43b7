"""What a route is given, and what it gives back.

A route is a module of `routes` with a function `answer(asked) -> Outcome`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from citewell.engine.base.errors import ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_entailer, model_writes_well
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.claims import is_list_item
from citewell.engine.evidence.gathering import Only, choose_evidence, language_of, search_for
from citewell.engine.evidence.types import Answer, Cited, Evidence, Search, Turn
from citewell.engine.library.library import Library
from citewell.engine.library.types import Hit, Source
from citewell.engine.text.questions import Expectation, expectation
from citewell.engine.text.refusals import refusal
from citewell.models.interface import Entailer, Generation, LanguageModel, Request


@dataclass
class Asked:
    typed: str
    library: Library
    model: LanguageModel
    job: Job = field(default_factory=Job)
    history: Sequence[Turn] = ()
    only: Only = ()
    form: str = ""
    """Which of a route's forms the question calls for, such as "steps"."""
    on_passage: Callable[[Source], None] | None = None

    @property
    def settings(self) -> Settings:
        return self.library.settings

    @property
    def entailer(self) -> Entailer | None:
        """None where it is not installed: sentences are then checked by their words."""
        try:
            return load_entailer(self.settings)
        except ModelError:
            return None

    @cached_property
    def language(self) -> str:
        return language_of(self.typed, self.library, self.history)

    @cached_property
    def search(self) -> Search:
        self.library.for_language(self.language, self.job)  # The first time, this indexes, and shows its progress.
        return self.shown(search_for(self.typed, self.library, self.history, self.only))

    def shown(self, search: Search) -> Search:
        if self.on_passage and search.hits:
            self.on_passage(self.source_of(search.hits[0]))
        return search

    def source_of(self, hit: Hit) -> Source:
        on_page = [each for each in hit.passage.sentences if hit.page in (span.page for span in each.spans)]
        return self.library.source(hit.document_id, on_page, hit.passage.headings, hit.page)

    @property
    def text(self) -> str:
        """With its spelling mended."""
        return self.search.respelt or self.typed

    @cached_property
    def expected(self) -> Expectation:
        return expectation(self.text, self.language)

    def evidence(self, size: int | None = None) -> Evidence:
        return choose_evidence(self.search, self.library, size)

    def model_knows(self, *languages: str) -> bool:
        return all(model_writes_well(self.settings, language) for language in languages)

    def answer(self, text: str, confidence: float, sources: Sequence[Source] = (), **more: Any) -> Answer:
        """A refusal where there is no text."""
        if not text:
            return self.refuse(confidence, **more)
        return Answer(text, True, round(confidence, 4), tuple(sources), self.language, **more)

    def cite(self, sentences: Sequence[Cited], confidence: float, text: str = "", **more: Any) -> Answer:
        """Each sentence has its own sources. `text` is them joined, if not in the usual way."""
        sources = list(dict.fromkeys(source for sentence in sentences for source in sentence.sources))
        return self.answer(text or _joined(sentences), confidence, sources, sentences=tuple(sentences), **more)

    def refuse(self, confidence: float = 0.0, **more: Any) -> Answer:
        return Answer(refusal(self.language), False, round(confidence, 4), language=self.language, **more)


def _joined(sentences: Sequence[Cited]) -> str:
    """An item starts a line, and so does what follows a list, unless it goes on from the last item."""
    items = [is_list_item(each.text) for each in sentences]
    parts = []
    for position, each in enumerate(sentences):
        ends_list = position and items[position - 1] and (each.text.endswith(":") or not any(items[position:]))
        parts.append(("\n" if items[position] or ends_list else " ") + each.text)
    return "".join(parts).strip()


@dataclass(frozen=True)
class Draft:
    """An answer that waits for the model, so that its text can stream and several can be decoded together."""

    request: Request
    finish: Callable[[Generation], "Outcome"]


Outcome = Answer | Draft | None
"""None where the question is not one for this route."""


def settled(outcome: Outcome, asked: Asked) -> Answer:
    """For a route that builds on another."""
    while isinstance(outcome, Draft):
        outcome = outcome.finish(asked.model.generate(outcome.request, cancel=asked.job.cancel))
    return outcome or asked.refuse()
