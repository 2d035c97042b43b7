"""Columns for `grid`, and reviewing and querying what it gives."""

from citewell.engine.grid.api import add_to_library
from citewell.engine.grid.columns import Column, read_columns, save_columns
from citewell.engine.grid.reviews import clear_review, review

__all__ = ["Column", "add_to_library", "clear_review", "read_columns", "review", "save_columns"]
