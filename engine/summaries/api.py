"""Summarising files: one, or several under each strategy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from citewell.engine.jobs import Job
from citewell.engine.settings import Settings
from citewell.engine.summaries.types import DEFAULT_WORDS, STRATEGIES, Comparison, Summary


def summarize(
    file: str | Path,
    *,
    strategy: str = "default",
    words: int = DEFAULT_WORDS,
    reference: str | Path | None = None,
    notes: Mapping[str, str] | None = None,
    language: str | None = None,
    password: str | None = None,
    fresh: bool = False,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> Summary:
    """Summarises a file in about `words` words; `reference` is a file to score it against.

    After each chunk the job reports the notes so far, a dict, as its item. Edited `notes` take
    the place of the saved ones, and the run goes on from where it was stopped or ended.
    """
    raise NotImplementedError


def compare(
    path: str | Path,
    *,
    strategies: Sequence[str] = tuple(STRATEGIES),
    words: int = DEFAULT_WORDS,
    reference: str | Path | None = None,
    chart: str | Path | None = None,
    fresh: bool = False,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> Comparison:
    """Runs each strategy over a file, or over a folder where NAME.abstract.txt is the reference of NAME.

    The job reports each finished `Summary` as its item.
    """
    raise NotImplementedError


def export(summary: Summary, path: str | Path) -> Path:
    """Writes the summary, its pages and its notes as Markdown (.md) or Word (.docx)."""
    raise NotImplementedError
