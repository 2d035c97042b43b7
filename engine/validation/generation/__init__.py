"""Writes new tests from documents and from the rows that a workbook already has."""

from citewell.engine.validation.generation.kinds import KINDS

__all__ = ["KINDS"]
