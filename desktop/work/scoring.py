"""Scorecards and their reviews."""

from pathlib import Path
from typing import Any

from citewell.engine.base.jobs import Job
from citewell.engine.scorecards.types import Finding, Scorecard


def score(job: Job, **options: Any) -> Scorecard:
    from citewell.engine.scorecards import api

    return api.score(job=job, **options)


def review(scorecard: Scorecard, finding: Finding, points: int | None, note: str) -> Scorecard:
    """No `points` takes the review back."""
    from citewell.engine.scorecards import api

    reviewed = api.clear_review(scorecard, finding) if points is None else api.review(scorecard, finding, points, note)
    api.save(reviewed)
    return reviewed


def export(scorecard: Scorecard, path: Path) -> Path:
    from citewell.engine.scorecards import api

    api.export(scorecard, path)
    return path


def sample_questionnaire() -> Path:
    from citewell.engine.scorecards import api

    return api.sample_questionnaire()
