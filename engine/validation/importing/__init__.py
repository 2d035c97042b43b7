"""Raw questions and answers (CSV, JSON, text, Word, or a plain spreadsheet) read as rows of a test sheet."""

from citewell.engine.validation.importing.account import Account
from citewell.engine.validation.importing.files import read_raw

__all__ = ["Account", "read_raw"]
