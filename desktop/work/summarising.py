"""Summaries."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.summaries.types import Summary


def summarize(file: str, job: Job, passwords: Mapping[str, str] | None = None, **options: Any) -> Summary:
    from citewell.engine.summaries import api

    return api.summarize(file, password=(passwords or {}).get(file), job=job, **options)


def compare(file: str, job: Job, **options: Any) -> None:
    from citewell.engine.summaries import api

    if skipped := api.compare(file, job=job, **options).skipped:
        raise InputError("\n".join(f"{name}: {reason}" for name, reason in skipped.items()))


def export(summary: Summary, path: Path) -> Path:
    from citewell.engine.summaries import api

    return api.export(summary, path)
