"""Reviewing and exporting what `score` gives."""

from citewell.engine.scorecards.api import clear_review, export, review, sample_questionnaire

__all__ = ["clear_review", "export", "review", "sample_questionnaire"]
