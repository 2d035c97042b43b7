"""Test workbooks, metrics, the judge and the score."""
