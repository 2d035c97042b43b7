"""Reviewing and exporting what `score` gives."""

from citewell.engine.scorecards import api
from citewell.engine.scorecards.api import export, sample_questionnaire
from citewell.engine.scorecards.types import Finding, Scorecard

__all__ = ["export", "review", "sample_questionnaire"]


def review(scorecard: Scorecard, finding: Finding, points: int | None, note: str = "") -> Scorecard:
    """Also rewrites the run's answer and score files. No `points` takes the review back."""
    reviewed = api.clear_review(scorecard, finding) if points is None else api.review(scorecard, finding, points, note)
    api.save(reviewed)
    return reviewed
