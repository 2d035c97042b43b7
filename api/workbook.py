"""Making test workbooks, as the `workbook` command does. Since `import` is a keyword, that job is `import_rows`."""

from citewell.engine.validation.authoring import append_cases
from citewell.engine.validation.cases import read_cases
from citewell.engine.validation.generation.api import generate
from citewell.engine.validation.history import read_runs, read_weights, save_weights
from citewell.engine.validation.types import TestCase
from citewell.engine.validation.workbook import import_rows, template

__all__ = [
    "TestCase",
    "append_cases",
    "generate",
    "import_rows",
    "read_cases",
    "read_runs",
    "read_weights",
    "save_weights",
    "template",
]
