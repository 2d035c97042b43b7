"""The one answer type, shared by chat, scorecards, validation and tuning."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from citewell.engine.base.records import Record
from citewell.engine.library.types import Hit, Query, Source


@dataclass(frozen=True)
class Cited:
    """A sentence of an answer, with the quotes that bear it out."""

    text: str
    sources: tuple[Source, ...] = ()


@dataclass(frozen=True)
class Turn:
    """An earlier exchange of the conversation. `answer` is empty after a refusal."""

    question: str
    answer: str = ""
    sentences: tuple[Cited, ...] = ()
    """Of the answer, so that reworking it keeps its sources."""


@dataclass(frozen=True)
class Search:
    query: Query
    hits: tuple[Hit, ...]
    respelt: str = ""
    """The question with its spelling mended, if it needed that."""
    found_by: str = ""
    """Another wording of the question, if that is what found the hits."""
    restated: bool = False
    """Whether that wording is the model's."""

    @property
    def relevance(self) -> float:
        """The reranker's best logit. Where it was not asked, nothing speaks against the hits."""
        return max((hit.relevance for hit in self.hits if hit.relevance is not None), default=math.inf)


@dataclass(frozen=True)
class Excerpt:
    """A sentence worth reading: `text` for the model, `source` for the user."""

    text: str
    source: Source
    score: float
    relevance: float = 0.0
    """The reranker's logit for this sentence alone."""
    overleaf: Source | None = None
    """The rest of a sentence that crosses a page break."""
    in_table: bool = False
    heading: str = ""

    @property
    def sources(self) -> tuple[Source, ...]:
        return (self.source, self.overleaf) if self.overleaf else (self.source,)


@dataclass(frozen=True)
class Evidence:
    query: str
    """The question as searched, with what a follow-up borrows from the conversation."""
    hits: tuple[Hit, ...]
    excerpts: tuple[Excerpt, ...]
    """In reading order within each passage, the best passage first."""
    language: str = "en"
    """Of the question."""
    follows_up: bool = False
    respelt: str = ""
    """The question with its spelling mended, if it needed that."""
    found_by: str = ""
    """Another wording of the question, if that is what found the hits."""

    @classmethod
    def of(cls, search: Search, excerpts: Iterable[Excerpt]) -> Evidence:
        query, follows_up = search.query, bool(search.query.context)
        return cls(
            query.in_full, search.hits, tuple(excerpts), query.language, follows_up, search.respelt, search.found_by
        )

    @property
    def text(self) -> str:
        return "\n".join(excerpt.text for excerpt in self.excerpts)

    @property
    def best(self) -> Excerpt:
        return max(self.excerpts, key=lambda excerpt: excerpt.score)


@dataclass(frozen=True)
class Answer(Record):
    text: Annotated[str, Field(alias="answer")]
    answered: bool
    confidence: float
    """The probability that the best answer found is right; it is withheld when this is low."""
    sources: tuple[Source, ...] = ()
    language: str = "en"
    note: str = ""
    """A caveat to show with the answer, such as how much was read."""
    program: str = ""
    """The steps, where a program worked the answer out."""
    retrieved: tuple[tuple[str, int], ...] = ()
    """File and page of each search hit, best first."""
    new_tokens: int = 0
    seconds: float = 0.0
    route: str = ""
    """The way of answering that gave it."""
    sentences: tuple[Cited, ...] = ()
    """`text` in its parts. An item of a list has its number or dash."""
    rewritten: str = ""
    """A follow-up, as it was understood."""
    nearest: tuple[Source, ...] = ()
    """With a refusal: the passages that came closest."""
    query: str = ""
    """The SQL, where a table gave the answer."""
    table: tuple[dict[str, str | int | float | None], ...] = ()
    """The rows that `query` gave."""
    signals: Annotated[dict[str, float], Field(exclude=True)] = field(default_factory=dict, compare=False, repr=False)
    """What `confidence` was made from, for fitting its weights."""

    @property
    def marked(self) -> str:
        """The text, with the numbers of each sentence's sources after it."""
        parts, rest = [], self.text
        for sentence in self.sentences or (Cited(self.text, self.sources),):
            before, found, rest = rest.partition(sentence.text)
            marks = "".join(f"[{number}]" for number, each in enumerate(self.sources, 1) if each in sentence.sources)
            parts.append(f"{before}{found} {marks}" if marks else before + found)
        return "".join(parts) + rest

    def as_turn(self, question: str) -> Turn:
        return Turn(self.rewritten or question, self.text if self.answered else "", self.sentences)
