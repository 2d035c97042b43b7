"""A library's tables, and rows as files. `citewell.libraries.opened` gives the library."""

from citewell.engine.tables.api import list_keys, list_tables, query_tables
from citewell.engine.tables.results import export_rows

__all__ = ["export_rows", "list_keys", "list_tables", "query_tables"]
