"""Listing a library's tables, and querying them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from citewell.engine.base.jobs import Job
from citewell.engine.library.library import Library
from citewell.engine.tables.querying import run_query
from citewell.engine.tables.sandbox import QueryError
from citewell.engine.tables.schema import Schema, schema_of
from citewell.engine.tables.sql import parsed, table_names
from citewell.engine.tables.store import Tables, cannot_be_opened
from citewell.engine.tables.types import Key, QueryResult, Table


def list_tables(library: Library, only: Sequence[Path | str] = (), job: Job | None = None) -> list[Table]:
    """What is hidden is listed and marked, without its values."""
    with Tables(library, job) as store:
        chosen = {document.id for document in library.documents(only)}
        tables = map(_without_hidden_values, schema_of(store).tables)
        return [each for each in tables if all(part.document_id in chosen for part in each.parts or (each,))]


def list_keys(library: Library, job: Job | None = None) -> list[Key]:
    """The columns along which the tables join."""
    with Tables(library, job) as store:
        return list(schema_of(store).keys)


def query_tables(library: Library, sql: str, job: Job | None = None) -> QueryResult:
    """Runs one SELECT, in SQLite's dialect, over the tables by their listed names. Raises InputError."""
    with Tables(library, job) as store:
        return run_query(schema_for(store, sql), sql)


def schema_for(store: Tables, sql: str) -> Schema:
    """The library's. But a query that was written for one workbook has its sheets' short names, and gets its schema."""
    names, schema = table_names(parsed(sql.strip().strip("`"))), schema_of(store)
    if all(map(schema.table, names)):
        return schema
    holders = {table.document_id for table in store.of() if table.name in names}
    fitting = [each for document in holders if all(map((each := schema_of(store, [document])).table, names))]
    if not fitting and (away := store.away()):
        raise QueryError(" ".join(map(cannot_be_opened, away)))
    return fitting[0] if len(fitting) == 1 else schema


def _without_hidden_values(table: Table) -> Table:
    columns = (
        replace(each, examples=(), low=None, high=None, sum=None, remarks=()) if table.hidden or each.hidden else each
        for each in table.columns
    )
    return replace(table, columns=tuple(columns))
