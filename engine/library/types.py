"""What a library gives back."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field
from typing import Any, Literal

from citewell.engine.documents.types import Passage

DocumentState = Literal["ready", "vectors pending", "vectors failed", "set aside"]


@dataclass(frozen=True)
class Source:
    """Evidence for an answer. `quote` is always a span of the stored page, never a model's text."""

    file: str
    page: int
    quote: str
    path: str = ""
    page_label: str | None = None
    place: str | None = None
    """The sheet and row, or the heading where the page is an estimate."""
    page_estimated: bool = False

    @property
    def citation(self) -> str:
        page = f"about page {self.page}" if self.page_estimated else f"page {self.page}"
        label = f" (printed {self.page_label})" if self.page_label and not self.place else ""
        return ", ".join(filter(None, [self.file, page + label, self.place]))

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


@dataclass(frozen=True)
class Query:
    text: str
    language: str = "en"
    context: str = ""
    """What a follow-up leaves unsaid, from the conversation before it."""

    @property
    def in_full(self) -> str:
        return f"{self.context} {self.text}".strip()


@dataclass(frozen=True)
class Hit:
    file: str
    page: int
    score: float
    """From 0 to 1; higher is better."""
    passage: Passage
    document_id: int
    path: str
    page_label: str | None = None
    relevance: float | None = None
    """The reranker's logit, where it was asked."""

    @property
    def text(self) -> str:
        return self.passage.text

    def to_dict(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "page": self.page,
            "page_label": self.page_label,
            "text": self.text,
            "score": self.score,
            "headings": list(self.passage.headings),
            "path": self.path,
        }


@dataclass(frozen=True)
class DocumentInfo:
    id: int
    file: str
    path: str
    title: str
    pages: int
    scanned_pages: int
    unreadable_pages: int
    state: DocumentState
    reason: str = ""

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str
    path: str
    needs_password: bool = False


@dataclass
class AddReport:
    """Base names, by what happened to each file."""

    added: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


@dataclass(frozen=True)
class SearchResult:
    hits: list[Hit]

    def to_dict(self) -> dict[str, Any]:
        return {"hits": [hit.to_dict() for hit in self.hits]}


@dataclass
class Listing:
    """Documents and watched folders, by library name."""

    libraries: dict[str, list[DocumentInfo]] = field(default_factory=dict)
    watched: dict[str, list[str]] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        libraries = [
            {"name": name, "documents": [document.to_dict() for document in documents], "watched": self.watched[name]}
            for name, documents in self.libraries.items()
        ]
        return {"libraries": libraries}
