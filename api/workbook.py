"""Making test workbooks, as the `workbook` command does. Since `import` is a keyword, that job is `import_rows`."""

from citewell.engine.validation.api import try_chatbot
from citewell.engine.validation.authoring import append_cases
from citewell.engine.validation.cases import read_cases
from citewell.engine.validation.choosing import choose_columns, has_answers, read_columns
from citewell.engine.validation.endpoints import Endpoint
from citewell.engine.validation.generation.api import generate
from citewell.engine.validation.history import read_runs, read_weights, review_order, save_verdicts, save_weights
from citewell.engine.validation.types import TestCase
from citewell.engine.validation.workbook import import_rows, template

__all__ = [
    "Endpoint",
    "TestCase",
    "append_cases",
    "choose_columns",
    "generate",
    "has_answers",
    "import_rows",
    "read_cases",
    "read_columns",
    "read_runs",
    "read_weights",
    "review_order",
    "save_verdicts",
    "save_weights",
    "template",
    "try_chatbot",
]
