"""Listing a library's tables, and querying them."""

from collections.abc import Sequence
from pathlib import Path

from citewell.engine.base.jobs import Job
from citewell.engine.library.library import Library
from citewell.engine.library.tables.querying import run_query
from citewell.engine.library.tables.store import Tables
from citewell.engine.library.tables.types import QueryResult, Table


def list_tables(library: Library, only: Sequence[Path | str] = (), job: Job | None = None) -> list[Table]:
    with Tables(library, job) as tables:
        return tables.of(document.id for document in library.documents(only))


def query_tables(library: Library, sql: str, job: Job | None = None) -> QueryResult:
    """Runs one SELECT, in SQLite's dialect, over the tables by their listed names. Raises InputError."""
    with Tables(library, job) as tables:
        return run_query(tables, sql, tables.of())
