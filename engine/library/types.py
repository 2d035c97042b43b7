"""What a library gives back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field, computed_field

from citewell.engine.base.records import Record
from citewell.engine.documents.types import Passage
from citewell.resources.messages import tr

DocumentState = Literal["ready", "vectors pending", "vectors failed", "set aside"]
OnDisk = Literal["same", "changed", "missing"]


@dataclass(frozen=True)
class Source(Record):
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
        page = tr("about page {page}", page=self.page) if self.page_estimated else tr("page {page}", page=self.page)
        label = " " + tr("(printed {label})", label=self.page_label) if self.page_label and not self.place else ""
        return ", ".join(filter(None, [self.file, page + label, self.place]))


@dataclass(frozen=True)
class Query:
    text: str
    language: str = "en"
    context: str = ""
    """What a follow-up leaves unsaid, from the conversation before it."""
    by_meaning: bool = False
    """It is partly a guess at a document's words, so keywords count half."""

    @property
    def in_full(self) -> str:
        return f"{self.context} {self.text}".strip()


@dataclass(frozen=True)
class Hit(Record):
    file: str
    page: int
    score: float
    """From 0 to 1; higher is better."""
    passage: Annotated[Passage, Field(exclude=True)]
    document_id: Annotated[int, Field(exclude=True)]
    path: str
    page_label: str | None = None
    relevance: Annotated[float | None, Field(exclude=True)] = None
    """The reranker's logit, where it was asked."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return self.passage.text

    @computed_field(alias="headings")
    def _headings(self) -> tuple[str, ...]:
        return self.passage.headings


@dataclass(frozen=True)
class DocumentInfo(Record):
    id: int
    file: str
    path: str
    title: str
    pages: int
    scanned_pages: int
    unreadable_pages: int
    state: DocumentState
    reason: str = ""
    encoding: str | None = None
    """The one that the user named."""
    on_disk: OnDisk = "same"
    """How the file now compares with the stored text."""
    protection: Literal["", "in memory", "unasked"] = ""
    """Of a file with a password: its text is held in memory alone, or was stored without the user being asked."""

    @property
    def staleness(self) -> str:
        return {
            "same": "",
            "missing": tr("The file was deleted, renamed or moved, or its drive is away. This is its last known text."),
            "changed": tr("The file has changed, and its new version has not been read. This is the earlier text."),
        }[self.on_disk]


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str
    path: str
    needs_password: bool = False


@dataclass
class AddReport(Record):
    """Base names, by what happened to each file."""

    added: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: dict[str, list[str]] = field(default_factory=dict)
    """What each added document holds that was not read, or may be read wrongly."""
    in_memory: list[str] = field(default_factory=list)
    """Those of the added files that a password opened, and whose text was not stored."""


@dataclass(frozen=True)
class SearchResult(Record):
    hits: list[Hit]


@dataclass
class Listing(Record):
    """Documents, watched folders and skipped files, by library name."""

    libraries: Annotated[dict[str, list[DocumentInfo]], Field(exclude=True)] = field(default_factory=dict)
    watched: Annotated[dict[str, list[str]], Field(exclude=True)] = field(default_factory=dict)
    skipped: Annotated[dict[str, list[Skipped]], Field(exclude=True)] = field(default_factory=dict)
    problems: Annotated[dict[str, str], Field(exclude=True)] = field(default_factory=dict)
    """Why a library could not be opened."""

    @computed_field(alias="libraries")
    def _libraries(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "documents": self.libraries[name],
                "watched": self.watched[name],
                "skipped": self.skipped.get(name, []),
                "problem": self.problems.get(name, ""),
            }
            for name in self.libraries
        ]


@dataclass(frozen=True)
class Introduction:
    lines: tuple[tuple[str, str], ...] = ()
    """The file name of each of the latest documents, and what it is."""
    questions: tuple[str, ...] = ()
    """Some to start with."""
