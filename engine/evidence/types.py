"""The one answer type, shared by chat, scorecards, validation and tuning."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from citewell.engine.library.types import Hit, Source


@dataclass(frozen=True)
class Turn:
    """An earlier exchange of the conversation. `answer` is empty after a refusal."""

    question: str
    answer: str = ""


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

    @property
    def text(self) -> str:
        return "\n".join(excerpt.text for excerpt in self.excerpts)


@dataclass(frozen=True)
class Answer:
    text: str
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

    def to_dict(self) -> dict[str, Any]:
        data = dict(vars(self), sources=[source.to_dict() for source in self.sources])
        return {"answer": data.pop("text"), **data}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Answer:
        fields: dict[str, Any] = dict(data, sources=tuple(Source(**source) for source in data["sources"]))
        fields["retrieved"] = tuple((file, page) for file, page in data["retrieved"])
        return cls(text=fields.pop("answer"), **fields)
