"""Comparing the strategies of `summarize`, and exporting what it gives."""

from citewell.engine.summaries.api import compare, export

__all__ = ["compare", "export"]
