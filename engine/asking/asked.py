"""What a way of answering is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from citewell.engine.base.errors import ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.base.runtime import load_entailer, model_writes_well
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.searching import Only, language_of
from citewell.engine.evidence.spelling import respelt
from citewell.engine.evidence.types import Cited, Search, Turn
from citewell.engine.library.library import Library
from citewell.engine.library.types import Hit, Source
from citewell.models.interface import Entailer, Generation, LanguageModel, Prompt, Request


@dataclass
class Asked:
    """A question as it was typed, with all that is needed to answer it."""

    question: str
    library: Library
    model: LanguageModel
    job: Job = field(default_factory=Job)
    history: Sequence[Turn] = ()
    only: Only = ()
    on_text: Callable[[str], None] | None = None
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
        return language_of(self.question, self.library, self.history)

    @cached_property
    def mended(self) -> str:
        """The question with its typos and missing diacritics put right."""
        return respelt(self.question, self.language, self.library)

    def model_knows(self, *languages: str) -> bool:
        return all(model_writes_well(self.settings, language) for language in languages)

    def generate(self, request: Request, shown: bool = False) -> Generation:
        """What is `shown` streams to the user as it is written."""
        return self.model.generate(request, on_text=self.on_text if shown else None, cancel=self.job.cancel)

    def choose(self, prompt: Prompt, options: Sequence[str]) -> dict[str, float]:
        return dict(zip(options, self.model.choose(prompt, options, cancel=self.job.cancel), strict=True))

    def source_of(self, hit: Hit) -> Source:
        on_page = [each for each in hit.passage.sentences if hit.page in (span.page for span in each.spans)]
        return self.library.source(hit.document_id, on_page, hit.passage.headings, hit.page)


@dataclass(frozen=True)
class Plan:
    """How to answer. The question's meaning is worked out once, and carried here."""

    question: str
    """Standing alone."""
    search: Search
    way: str
    form: str = ""
    """Which of its way's forms is wanted, such as "explain"."""
    wording: str = ""
    """What was searched for besides, as a document would put it."""


@dataclass(frozen=True)
class Draft:
    """What a way found. It becomes an answer if its signals give enough confidence. With no sentences, nothing was."""

    sentences: Sequence[Cited] = ()
    signals: Mapping[str, float] = field(default_factory=dict)
    """Their weights are in resources/confidence.json."""
    notes: Sequence[str] = ()
    text: str = ""
    """The sentences joined, if not in the usual way."""
    nearest: Sequence[Source] = ()
    """What came closest, to show if there is no answer. With no sentences, it makes the outcome `unsure`."""
    read: Sequence[Source] = ()
    """All that was read, so that "not found" can say how much that was."""
    unread_pages: int | None = None
    """After a sweep, about how many pages were passed over."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """Further fields of the answer, such as `query` and `table`."""
    if_unsure: Mapping[str, Any] = field(default_factory=dict)
    """The fields that it has instead if it is too doubtful to give, such as a query for the user to confirm."""

    @property
    def sources(self) -> tuple[Source, ...]:
        """Of each sentence in turn, so one may repeat."""
        return tuple(source for sentence in self.sentences for source in sentence.sources)

    @property
    def closest(self) -> tuple[Source, ...]:
        """What to show if it is too doubtful to give. Empty where nothing was found."""
        return tuple(self.nearest or dict.fromkeys(self.sources))
