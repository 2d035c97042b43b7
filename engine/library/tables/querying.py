"""Runs a query over every row, and finds the rows that its result comes from."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from sqlglot import exp
from sqlglot.dialects.sqlite import SQLite
from sqlglot.errors import SqlglotError

from citewell.engine.library.tables.intent import says
from citewell.engine.library.tables.mending import Mender
from citewell.engine.library.tables.reshaping import DATE_PARTS, adds_up, summed
from citewell.engine.library.tables.sandbox import MOST_ROWS, QueryError, Sandbox
from citewell.engine.library.tables.showing import Covered, notes_on_unread_cells, result_columns
from citewell.engine.library.tables.store import Tables
from citewell.engine.library.tables.totals import naming
from citewell.engine.library.tables.types import QueryResult, Table
from citewell.engine.text.folding import fold
from citewell.resources.messages import tr

_LONGEST_QUERY, _MOST_TIES, _MOST_NAMES = 5000, 20, 50


def parsed(sql: str) -> exp.Query:
    if len(sql) > _LONGEST_QUERY:
        raise QueryError(tr("The query is longer than the limit of {limit} characters.", limit=_LONGEST_QUERY))
    try:
        statements = [each for each in SQLite().parse(sql.strip().strip("`")) if each]
    except (SqlglotError, RecursionError) as error:
        raise QueryError(tr("The query is not valid SQL: {error}", error=str(error).partition("\n")[0])) from None
    if len(statements) != 1 or not isinstance(query := statements[0], exp.Query):
        raise QueryError(tr("A query can only read. Give one SELECT statement."))
    return query


def table_names(query: exp.Query) -> set[str]:
    return {fold(each.name) for each in query.find_all(exp.Table)} - {
        fold(each.alias) for each in query.find_all(exp.CTE)
    }


def run_query(
    tables: Tables, sql: str, among: Sequence[Table], *, loosely: bool = False, language: str = "en", question: str = ""
) -> QueryResult:
    """Total rows are left out, unless the query names one. `loosely` is for a model's query, and mends it.

    The `question` that it is meant to answer helps in that.
    """
    query, known = parsed(sql), {table.name: table for table in among}
    if not (names := table_names(query)) or names - known.keys():
        raise QueryError(
            tr("The query must read these tables and no other: {names}.", names=", ".join(list(known)[:30]))
        )
    used = [known[name] for name in sorted(names)]
    mender = Mender(tables, used, language, question)
    run = _Run(tables, used, mender.mended(query) if loosely else query, Sandbox(tables.path, tables.job), loosely)
    if question and says(question, "total", language) and not says(question, "several", language):
        parts = run.rows(run.query)
        if len(parts) > 1 and all(isinstance(row[0], int | float | None) for row in parts):
            run.query = summed(run.query)
    if loosely:
        run.keep_ties()
    rows = [tuple(each.hex() if isinstance(each, bytes) else each for each in row) for row in run.rows(run.query)]
    covered = run.covered()
    columns = result_columns(tables, run.query, covered, len(rows[0]) if rows else 0)
    shown = [tuple(column.shown(value, language) for column, value in zip(columns, row, strict=True)) for row in rows]
    unread = (note for table in used for note in notes_on_unread_cells(tables, run.query, table, language))
    return QueryResult(
        run.query.sql(SQLite),
        tuple(column.header for column in columns),
        tuple(rows[:MOST_ROWS]),
        tuple(shown[:MOST_ROWS]),
        sum(map(len, covered.values())),
        sum(table.rows for table in used),
        tuple(source for table, numbers in covered.items() for source in tables.sources(table, numbers)),
        len(rows) > MOST_ROWS,
        (*mender.notes, *unread),
    )


@dataclass
class _Run:
    tables: Tables
    used: list[Table]
    query: exp.Query
    sandbox: Sandbox
    loosely: bool

    def rows(self, query: exp.Query) -> list[tuple[Any, ...]]:
        """Each table's name gives way to a view of what is stored."""
        query = query.copy()
        # A star stands for the table's own columns, so the row's number joins them only where it is named.
        numbered = any(each.name.lower() == "rowid" for each in query.find_all(exp.Column))
        for named in list(query.find_all(exp.Table)):
            if table := self._table(named):
                stored = [f'c{at} AS "{column.name}"' for at, column in enumerate(table.columns)]
                view = exp.select(*stored, *["number AS rowid"] * numbered).from_(f"t{table.id}")
                alias = exp.to_identifier(named.alias_or_name, quoted=True)
                named.replace(view.where(self._wanted(table)).subquery(alias))
        for node in list(query.walk()) if self.loosely else ():
            if isinstance(node, exp.Ordered):
                node.set("nulls_first", False)
            elif isinstance(node, exp.Div):
                node.set("typed", False)
            elif isinstance(node, exp.TimeToStr) and node.text("format") in DATE_PARTS.values():
                node.replace(exp.cast(node.copy(), "INTEGER"))  # Or it would equal no number.
        return self.sandbox.rows(query.sql(SQLite))

    def keep_ties(self) -> None:
        """Of two rows that are both the highest, LIMIT 1 would hide one."""
        query = self.query
        limit, order, offset = map(query.args.get, ("limit", "order", "offset"))
        if isinstance(query, exp.Select) and order and limit and limit.expression.name == "1" and not offset:
            named = {each.alias: each.this for each in query.expressions if isinstance(each, exp.Alias)}
            keys = [named.get(each.this.name, each.this).copy() for each in order.expressions]
            if not any(isinstance(key, exp.Literal) for key in keys):
                top = [row[-len(keys) :] for row in self.rows(query.select(*keys).limit(_MOST_TIES))]
                self.query = query.limit(max(1, len(list(takewhile(lambda key: key == top[0], top)))))

    def covered(self) -> Covered:
        """Each SELECT that reads a table is run again for its rows' numbers; the outermost ones tell."""
        found: dict[Table, set[int]] = {table: set() for table in self.used}
        selects = [each for each in self.query.find_all(exp.Select) if self._read_by(each)]
        for select in (each for each in selects if not any(each.parent_select is other for other in selects)):
            table, number = self._read_by(select), exp.column("rowid", table=select.args["from_"].this.alias_or_name)
            assert table is not None
            tracing = select.select(exp.Anonymous(this="gather", expressions=[number]) if adds_up(select) else number)
            tracing.set("distinct", None)
            try:
                whole = tracing if adds_up(select) else exp.select("gather(rowid)").from_(tracing.subquery())
                places = [row[-1] for row in self.rows(whole) if row[-1] is not None]
                found[table].update(*(self.sandbox.gathered[place] for place in places))
            except QueryError:  # It cannot stand alone, so any row may bear on it.
                every = self.tables.db.execute(f"SELECT number FROM t{table.id} WHERE NOT is_total")
                found[table].update(number for (number,) in every)
        return {table: sorted(numbers) for table, numbers in found.items()}

    def _table(self, node: exp.Expr) -> Table | None:
        return next((each for each in self.used if isinstance(node, exp.Table) and each.name == fold(node.name)), None)

    def _read_by(self, select: exp.Select) -> Table | None:
        return self._table(select.args["from_"].this) if select.args.get("from_") else None

    def _wanted(self, table: Table) -> exp.Expr:
        """The items, and the total rows that a filter asks for by their name."""
        filters = self.query.find_all(exp.EQ, exp.In, exp.Like)
        asking = [each for each in filters if not (each.args.get("negate") or isinstance(each.parent, exp.Not))]
        names = sorted({part.name for each in asking for part in each.iter_expressions() if part.is_string})
        labels = [exp.column(f"c{at}") for at, column in enumerate(table.columns[:3]) if column.kind == "text"]
        named = (
            label.like(name) if naming(name.strip("%")) else label.eq(name)
            for label in labels
            for name in names[:_MOST_NAMES]
        )
        return exp.or_("NOT is_total", *named)
