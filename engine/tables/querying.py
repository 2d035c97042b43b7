"""Runs a query over every row, and makes its result ready to read."""

from sqlglot import exp

from citewell.engine.tables.checks import Rows, check_arithmetic, pitfalls, tied_rows
from citewell.engine.tables.currencies import split_by_currency
from citewell.engine.tables.explaining import Explainer
from citewell.engine.tables.filters import match_filters
from citewell.engine.tables.labels import select_labels, with_names
from citewell.engine.tables.notes import Note, notes_on
from citewell.engine.tables.sandbox import MOST_ROWS, QueryError, Sandbox
from citewell.engine.tables.schema import Schema
from citewell.engine.tables.showing import ResultColumn, result_columns, unique_headers
from citewell.engine.tables.sql import Query, written
from citewell.engine.tables.tracing import trace
from citewell.engine.tables.types import QueryResult
from citewell.engine.tables.views import views
from citewell.resources.messages import interface_language, tr_in

_FEW_TIES = 3
"""More than these suggest a ranking by the wrong thing."""


def run_query(schema: Schema, sql: str, *, by_model: bool = False, language: str = "") -> QueryResult:
    """Gives the rows that SQLite gives over the tables' items. Only sums of several currencies are split.

    A query `by_model` has the values of its filters matched loosely, its groups and ids labelled, and every
    winner of a tie. What would only warn a person, such as a ranking of text as figures, is an error to send back
    to the model. The result's words are in `language`, or else the interface's. Raises QueryError.
    """
    query, language = Query.of(sql, schema), language or interface_language()
    check_arithmetic(query)
    notes = [Note(text) for text in match_filters(query, language)] if by_model else []
    runner = _Runner(query)
    split = split_by_currency(query, runner.rows, language)
    notes += [*map(Note, split.notes), *(Note(text, True) for text in split.warnings)]
    if by_model:
        select_labels(query)
    names, rows = runner.result()
    for pitfall in pitfalls(query, rows, runner.rows, language):
        if by_model:
            raise QueryError(pitfall)
        notes.append(Note(pitfall, True))
    tied, sql, description = tied_rows(query, rows, runner.rows), query.sql, Explainer(query, language).sentence()
    if tied and by_model:
        rows, tied, is_wide = [*rows, *tied], [], len(tied) > _FEW_TIES
        query.replace(query.tree.args["limit"].expression, exp.Literal.number(len(rows)))  # So that all are cited.
        notes.append(Note(tr_in(language, "Rows that rank the same are all given."), is_wide))
    covered, count = trace(query, runner.sandbox), min(len(rows), MOST_ROWS)
    columns = result_columns(query, names, covered, language, keep_aliases=not by_model)
    is_truncated, rows = len(rows) > count, [*rows[:count], *tied]
    if by_model:
        columns, rows = with_names(query, columns, rows)
    shown = _shown(columns, rows, language)
    if tied:
        others = "; ".join(", ".join(filter(None, row)) for row in shown[count:])
        notes.append(Note(tr_in(language, "Others rank the same: {rows}.", rows=others), True))
    notes = list(dict.fromkeys([*notes, *notes_on(query, covered, language)]))
    main = max(covered, key=lambda each: each.count)
    return QueryResult(
        sql,
        unique_headers(columns),
        tuple(rows[:count]),
        tuple(shown[:count]),
        main.count,
        max(main.table.rows, main.count),
        tuple(source for each in covered for part in each.parts for source in schema.store.sources(*part)),
        is_truncated,
        tuple(note.text for note in notes),
        tuple(note.text for note in notes if note.is_warning),
        description,
        tuple(column.format for column in columns),
        next((column.scale for column in columns if column.scale), ""),
    )


class _Runner:
    """Runs a query, and variants of it, over the same views."""

    def __init__(self, query: Query) -> None:
        self.query, self.sandbox = query, Sandbox(query.schema.store.path, query.schema.store.job)
        self._is_numbered = any(each.name.lower() == "rowid" for each in query.tree.find_all(exp.Column))

    def result(self) -> tuple[list[str], Rows]:
        rows = self._run(self.query.sql)
        return self._names, rows

    def rows(self, variant: exp.Query) -> Rows:
        return self._run(written(variant))

    def _run(self, sql: str) -> Rows:
        rows = self.sandbox.rows(sql, views(self.query, numbered=self._is_numbered))
        # A star stands for the table's own columns, and so not for the rows' numbers.
        is_asked = any(name == "rowid" for name, _ in self.query.selected(self.query.tree))
        kept = [at for at, name in enumerate(self.sandbox.names) if is_asked or name != "rowid"]
        self._names = [self.sandbox.names[at] for at in kept]
        return [tuple(row[at].hex() if isinstance(row[at], bytes) else row[at] for at in kept) for row in rows]


def _shown(columns: list[ResultColumn], rows: Rows, language: str) -> list[tuple[str, ...]]:
    for at, column in enumerate(columns):
        column.fit([row[at] for row in rows])
        if name := column.place.column.unit_column if column.place else "":
            givers = (at for at, each in enumerate(columns) if each.place and each.place.column.name == name)
            column.unit_at = next(givers, None)
    return [tuple(column.shown(row, at, language) for at, column in enumerate(columns)) for row in rows]
