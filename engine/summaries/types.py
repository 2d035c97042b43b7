"""A summary, with the evidence for each of its sentences."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Annotated, Any

from pydantic import Field, computed_field

from citewell.engine.base.records import Record
from citewell.engine.documents.types import Sentence
from citewell.engine.library.types import Source
from citewell.resources.messages import later

STRATEGIES: Mapping[str, str] = {
    "default": later("Looks through the whole document for its outcomes and main terms, and notes each."),
    "quick": later("Picks the sentences worth reading, then has the model write from those alone."),
    "base": later("Reads every chunk and keeps notes under topic keys."),
    "bullets": later("Reads every chunk and keeps short bullet notes."),
    "running": later("Reads every chunk and rewrites one running summary each time."),
}
DEFAULT_WORDS = 180
ROUGE_KINDS = ("rouge1", "rouge2", "rougeL", "rougeLsum")


@dataclass(frozen=True)
class SummarySentence(Record):
    text: str
    supported: bool
    support: float
    """From 0 to 1: how much of the sentence its evidence bears out."""
    evidence: Annotated[tuple[Sentence, ...], Field(exclude=True)] = ()
    """The document's own sentences, the closest first. Empty when unsupported."""
    sources: tuple[Source, ...] = ()
    """The same evidence as file, page and quote."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def pages(self) -> list[int]:
        return sorted({sentence.page for sentence in self.evidence})


@dataclass
class Failures:
    """How often each known fault of note-taking was met. All but `copied` are mended as they occur."""

    copied: int = 0
    """Notes that copy the chunk instead of abstracting it."""
    read_after_write: int = 0
    """Attempts to read a note that was just written."""
    outgrown: int = 0
    """Times that the notes had to be shortened to fit the context."""
    duplicate_keys: int = 0
    """New keys that were merged into a near-identical one."""


@dataclass(frozen=True)
class Summary(Record):
    sentences: tuple[SummarySentence, ...]
    notes: dict[str, str]
    """What the summary was written from, by key. Edit them and pass them back as `notes`."""
    strategy: str = "default"
    words_read: int = 0
    """Words of the document that the model read."""
    words_total: int = 0
    file: str = ""
    path: str = ""
    language: str = "en"
    program: str = ""
    """The steps that wrote and read the notes."""
    failures: Failures = field(default_factory=Failures)
    warnings: tuple[str, ...] = ()
    rouge: dict[str, float] | None = None
    """F1 from 0 to 100 for each of ROUGE_KINDS, where a reference was given."""
    seconds: float = 0.0
    """Time spent on it, earlier sittings included."""
    tokens: int = 0
    """Prompt tokens that the model evaluated, plus those it wrote."""
    settings: dict[str, Any] = field(default_factory=dict)

    @computed_field(alias="summary")  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def as_list(self) -> str:
        """For pasting into a message. A brief's points stand on lines of their own."""
        return "\n".join(f"- {each.text}" for each in self.sentences) if self.strategy == "default" else self.text

    @property
    def share_read(self) -> float:
        return self.words_read / max(self.words_total, 1)


@dataclass(frozen=True)
class Comparison(Record):
    """Several strategies over the same documents."""

    summaries: tuple[Summary, ...]
    skipped: dict[str, str] = field(default_factory=dict)
    """Why each file that was left out could not be summarised."""
    chart: str | None = None
    """The path of the chart, where one was drawn."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def table(self) -> list[dict[str, Any]]:
        """A row per strategy: means for scores, words and seconds, totals for faults."""
        strategies = dict.fromkeys(summary.strategy for summary in self.summaries)
        return [_row(name, [s for s in self.summaries if s.strategy == name]) for name in strategies]


def _row(strategy: str, summaries: list[Summary]) -> dict[str, Any]:
    scores = [summary.rouge for summary in summaries if summary.rouge]
    faults = [dataclasses.asdict(summary.failures) for summary in summaries]
    return {
        "strategy": strategy,
        "documents": len(summaries),
        "with_reference": len(scores),
        **{kind: round(fmean(score[kind] for score in scores), 1) if scores else None for kind in ROUGE_KINDS},
        "words": round(fmean(len(summary.text.split()) for summary in summaries)),
        "seconds": round(fmean(summary.seconds for summary in summaries), 1),
        "tokens": round(fmean(summary.tokens for summary in summaries)),
        "unsupported": sum(not sentence.supported for summary in summaries for sentence in summary.sentences),
        **{fault: sum(counts[fault] for counts in faults) for fault in faults[0]},
    }
