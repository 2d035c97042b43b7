"""Searching the settings against a workbook."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from citewell.engine.jobs import Job
from citewell.engine.settings import Settings
from citewell.engine.tuning.types import Tuning


def tune(
    book: str | Path,
    *,
    sheet: str | None = None,
    trials: int | None = None,
    minutes: float | None = None,
    retrieval_only: bool = False,
    space: str | Path | None = None,
    ray: str | None = None,
    docs: Sequence[str | Path] = (),
    library: str | None = None,
    settings: Settings | str | Path | None = None,
    model: str | None = None,
    job: Job | None = None,
) -> Tuning:
    """Searches from the given settings, within a budget. The job reports each finished `Trial` as its item."""
    raise NotImplementedError


def apply_settings(settings_file: str | Path) -> Settings:
    """Makes a search's settings file the user's own settings."""
    raise NotImplementedError
