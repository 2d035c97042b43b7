"""What the public modules give back. Kept apart from them, since a window must hold these and load no engine."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citewell.models import catalogue

if TYPE_CHECKING:
    from citewell.engine.library.types import DocumentInfo, Skipped
    from citewell.engine.programs.program import Program
    from citewell.engine.programs.types import Mode, Solution
    from citewell.engine.validation.types import Comparison, Estimate, KindResult, RowResult, RunResult
    from citewell.models.catalogue import ModelInfo
    from citewell.models.profile import CheckResult


@dataclass(frozen=True)
class Contents:
    names: tuple[str, ...] = ()
    """Of all the libraries."""
    documents: tuple[DocumentInfo, ...] = ()
    watched: tuple[str, ...] = ()
    watched_paths: tuple[str, ...] = ()
    """The watched folders, those within them, and their documents."""
    skipped: tuple[Skipped, ...] = ()
    is_damaged: bool = False


@dataclass(frozen=True)
class PageImage:
    png: bytes
    page: int
    """Where an estimated page has moved, the one that now holds the quote."""
    page_count: int
    quote_at: tuple[float, float] | None
    """The middle of the highlight, as shares of the page's width and height."""


@dataclass(frozen=True)
class ModelShelf:
    models: tuple[ModelInfo, ...] = ()
    in_use: ModelInfo | None = None
    """The language model that the settings name, where it is installed or on a server."""
    recommended: dict[str, ModelInfo] = field(default_factory=dict)
    """By the code of the documents' language; "" stands for any other."""
    missing_encoders: tuple[ModelInfo, ...] = ()
    checks: dict[str, tuple[CheckResult, ...]] = field(default_factory=dict)
    """By the name of a model on this computer: its latest check in each language."""
    other_hosts: tuple[str, ...] = ()
    """The other computers that the settings send passages to."""

    @property
    def ready(self) -> bool:
        return self.in_use is not None and all(catalogue.is_optional(model.name) for model in self.missing_encoders)

    @property
    def lacks_model(self) -> bool:
        """False until the computer has been looked at."""
        return bool(self.models) and self.in_use is None and not self.ready

    @property
    def can_search(self) -> bool:
        """By meaning, that is. Keywords need no model."""
        return all(model.kind != "embedder" or catalogue.is_optional(model.name) for model in self.missing_encoders)


@dataclass(frozen=True)
class Demonstration:
    name: str
    saved: bool
    program: Program


@dataclass(frozen=True)
class ProgramShelf:
    step_names: list[str]
    memories: dict[str, dict[str, str]]
    demonstrations: list[Demonstration]


@dataclass(frozen=True)
class Attempt:
    mode: Mode
    solution: Solution
    seconds: float


@dataclass(frozen=True)
class Run:
    """A run with its statistics worked out."""

    result: RunResult
    estimate: Estimate | None
    kinds: list[KindResult]
    agreement: float | None
    """The share of human verdicts that the run's match."""
    unsure: int
    is_outdated: bool


@dataclass(frozen=True)
class Book:
    runs: list[Run]
    weights: list[tuple[str, float, str]]
    """Name, value and meaning."""
    default_weights: dict[str, float]


@dataclass(frozen=True)
class Outline:
    sheets: list[str]
    docs: Path | None
    """The folder of documents that stands beside the workbook."""
    sheet: str
    """The one that the rest is about."""
    has_answers: bool
    headers: tuple[str, ...]
    labels: dict[str, str]
    """This and the next are by the name of our column."""
    columns: dict[str, str]
    unsettled: tuple[str, ...]


@dataclass(frozen=True)
class Difference:
    comparison: Comparison | None
    changed: list[tuple[RowResult, RowResult]]
    settings: dict[str, tuple[Any, Any]]
