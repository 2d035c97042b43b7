"""The one answer type, shared by chat, scorecards, validation and tuning."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field, computed_field

from citewell.engine.base.records import Record
from citewell.engine.library.types import Hit, Query, Source
from citewell.resources.messages import tr

CONFIDENT = 0.8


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
    query: str = ""
    """The SQL that gave the answer, which a follow-up may change."""


@dataclass(frozen=True)
class Search:
    query: Query
    hits: tuple[Hit, ...]
    paths: tuple[str, ...] = ()
    """The documents that it was limited to, by the user or by the names in the question."""
    subject: str = ""
    """The question without those names."""

    @property
    def relevance(self) -> float:
        """The reranker's best logit. Where it was not asked, nothing speaks against the hits."""
        return max((hit.relevance for hit in self.hits if hit.relevance is not None), default=math.inf)


@dataclass(frozen=True)
class Excerpt:
    """A sentence worth reading: `text` for the model, `source` for the user."""

    text: str
    source: Source
    score: float = 0.0
    relevance: float = 0.0
    """The reranker's logit for this sentence alone."""
    further: tuple[Source, ...] = ()
    """The rest of a sentence that crosses a page break, or the other inputs of a figure."""
    in_table: bool = False
    heading: str = ""
    labelled: str = ""
    """A table's row with a header in each cell, where `text` has it as printed."""
    scale: float = 1.0
    """Of a table's figures, where its caption or headers say "in thousands" or the like."""

    @property
    def whole_text(self) -> str:
        """As it can be understood by itself."""
        return self.labelled or self.text

    @property
    def sources(self) -> tuple[Source, ...]:
        return (self.source, *self.further)


@dataclass(frozen=True)
class Evidence:
    search: Search
    excerpts: tuple[Excerpt, ...]
    """In reading order within each passage, the best passage first."""

    @property
    def text(self) -> str:
        return "\n".join(excerpt.text for excerpt in self.excerpts)

    @property
    def best(self) -> Excerpt:
        return max(self.excerpts, key=lambda excerpt: excerpt.score)


@dataclass(frozen=True)
class Section:
    """Paragraphs that follow one another in a document, or a table as printed."""

    heading: str
    paragraphs: tuple[tuple[Excerpt, ...], ...]
    """A table's row is a paragraph of its own."""
    document: str = ""
    """The label of its document's card."""

    @property
    def excerpts(self) -> list[Excerpt]:
        return [excerpt for paragraph in self.paragraphs for excerpt in paragraph]

    @property
    def text(self) -> str:
        return "\n".join(" ".join(excerpt.text for excerpt in paragraph) for paragraph in self.paragraphs)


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
    shown: tuple[tuple[str, ...], ...] = ()
    """The same rows as their table writes them."""
    formats: tuple[str, ...] = ()
    """Excel's number format for each of their columns."""
    unsure: bool = False
    """Something was found, but it is too doubtful to give as the answer. `nearest` holds it."""
    unread_pages: int | None = None
    """After a sweep for a list or an answer, about how many pages were passed over."""
    signals: Annotated[dict[str, float], Field(exclude=True)] = field(default_factory=dict, compare=False, repr=False)
    """What `confidence` was made from, for fitting its weights."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def outcome(self) -> Literal["answer", "unsure", "not_found"]:
        return "answer" if self.answered else "unsure" if self.unsure else "not_found"

    @property
    def may_read_everything(self) -> bool:
        """Whether pages that were not read may hold the answer, or more of it."""
        is_open = not self.answered and self.route != "query"  # A query has gone over every row.
        return is_open if self.unread_pages is None else self.unread_pages > 0

    @property
    def sureness(self) -> str:
        """In words, since the confidence is too rough to show as a percentage."""
        if not self.answered:
            return tr("Not sure") if self.unsure else tr("No answer found")
        return tr("Confident") if self.confidence >= CONFIDENT else tr("Check the quote")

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
        return Turn(self.rewritten or question, self.text if self.answered else "", self.sentences, self.query)
