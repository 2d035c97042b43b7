"""Runs a query over every row, and finds the rows that its result comes from."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from sqlglot import exp
from sqlglot.dialects.sqlite import SQLite
from sqlglot.errors import SqlglotError

from citewell.engine.library.tables.mending import Mender, adds_up
from citewell.engine.library.tables.sandbox import MOST_ROWS, QueryError, Sandbox
from citewell.engine.library.tables.store import Tables
from citewell.engine.library.tables.totals import naming
from citewell.engine.library.tables.types import Column, QueryResult, Table, Value
from citewell.engine.text.folding import fold
from citewell.engine.text.language import yes_and_no
from citewell.engine.text.wording import entry
from citewell.resources.messages import tr, tr_in

_LONGEST_QUERY, _MOST_TIES, _MOST_LOOKED_UP = 5000, 20, 200
_KEEP_THE_UNIT = (
    exp.Alias,
    exp.Sum,
    exp.Avg,
    exp.Min,
    exp.Max,
    exp.Round,
    exp.Abs,
    exp.Paren,
    exp.Add,
    exp.Sub,
    exp.Subquery,
)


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
    tables: Tables, sql: str, among: Sequence[Table], *, loosely: bool = False, language: str = "en"
) -> QueryResult:
    """Total rows are left out, unless the query names one. `loosely` is for a model's query, and mends it first."""
    query, known = parsed(sql), {table.name: table for table in among}
    if not (names := table_names(query)) or names - known.keys():
        raise QueryError(
            tr("The query must read these tables and no other: {names}.", names=", ".join(list(known)[:30]))
        )
    used = [known[name] for name in sorted(names)]
    mender = Mender(tables, used, language)
    run = _Run(tables, used, mender.mended(query) if loosely else query, Sandbox(tables.path, tables.job), loosely)
    if loosely:
        run.keep_ties()
    rows = run.rows(run.query)
    covered = run.covered()
    headers, subjects = run.subjects(len(rows[0]) if rows else 0)
    texts = [run.texts(subject, covered) for subject in subjects]
    shown = [
        tuple(_shown(*each, language) for each in zip(row, subjects, texts, strict=True)) for row in rows[:MOST_ROWS]
    ]
    return QueryResult(
        run.query.sql(SQLite),
        headers,
        tuple(tuple(value.hex() if isinstance(value, bytes) else value for value in row) for row in rows[:MOST_ROWS]),
        tuple(shown),
        sum(map(len, covered.values())),
        sum(table.rows for table in used),
        tuple(source for table, numbers in covered.items() for source in tables.sources(table, numbers)),
        len(rows) > MOST_ROWS,
        (*mender.notes, *run.unread(language)),
    )


@dataclass(frozen=True)
class _Subject:
    """What a column of the result is about."""

    table: Table | None = None
    column: Column | None = None
    is_copied: bool = False
    is_truth: bool = False


@dataclass
class _Run:
    tables: Tables
    used: list[Table]
    query: exp.Query
    sandbox: Sandbox
    loosely: bool

    def rows(self, query: exp.Query) -> list[tuple[Any, ...]]:
        query = query.copy()
        for named in list(query.find_all(exp.Table)):
            if table := self._table(named):
                stored = ", ".join(f'c{at} AS "{column.name}"' for at, column in enumerate(table.columns))
                # A star stands for the table's own columns, so the row's number joins them only where it is named.
                number = (
                    ", number AS rowid"
                    if any(each.name.lower() == "rowid" for each in query.find_all(exp.Column))
                    else ""
                )
                view = f"SELECT {stored}{number} FROM t{table.id} WHERE {self._wanted(table)}"
                named.replace(
                    exp.maybe_parse(view, into=exp.Select, dialect=SQLite).subquery(
                        exp.to_identifier(named.alias_or_name, quoted=True)
                    )
                )
        for node in list(query.walk()) if self.loosely else ():
            if isinstance(node, exp.Ordered):
                node.set("nulls_first", False)
            elif isinstance(node, exp.Div):
                node.set("typed", False)
            elif isinstance(node, exp.TimeToStr) and node.text("format") in ("%Y", "%m", "%d"):
                node.replace(exp.cast(node.copy(), "INTEGER"))  # Or it would equal no number.
        return self.sandbox.rows(query.sql(SQLite))

    def keep_ties(self) -> None:
        """Of two rows that are both the highest, LIMIT 1 would hide one."""
        query, limit, order = self.query, self.query.args.get("limit"), self.query.args.get("order")
        if (
            isinstance(query, exp.Select)
            and order
            and limit
            and limit.expression.name == "1"
            and not query.args.get("offset")
        ):
            named = {each.alias: each.this for each in query.expressions if isinstance(each, exp.Alias)}
            keys = [named.get(each.this.name, each.this).copy() for each in order.expressions]
            if not any(isinstance(key, exp.Literal) for key in keys):
                top = [row[-len(keys) :] for row in self.rows(query.select(*keys).limit(_MOST_TIES))]
                self.query = query.limit(max(1, len(list(takewhile(lambda key: key == top[0], top)))))

    def covered(self) -> dict[Table, list[int]]:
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
                found[table].update(
                    n for *_, place in self.rows(whole) if place is not None for n in self.sandbox.gathered[place]
                )
            except QueryError:  # It cannot stand alone, so any row may bear on it.
                found[table].update(
                    n for (n,) in self.tables.db.execute(f"SELECT number FROM t{table.id} WHERE NOT is_total")
                )
        return {table: sorted(numbers) for table, numbers in found.items()}

    def subjects(self, width: int) -> tuple[tuple[str, ...], list[_Subject]]:
        every = {column.name: (table, column) for table in self.used for column in table.columns}
        selected = [
            each for node in self.query.selects for each in (map(exp.column, every) if node.is_star else [node])
        ]
        headers, subjects = list[str](), []
        for at in range(width or len(selected)):
            node = selected[at] if len(selected) == width or not width else exp.column(str(at + 1))
            names = _unit_givers(node)
            table, column = every.get(names.pop(), (None, None)) if len(names) == 1 else (None, None)
            is_copied = isinstance(node.unalias(), exp.Column | exp.Min | exp.Max)
            subjects.append(
                _Subject(
                    table,
                    column,
                    is_copied,
                    isinstance(node.unalias().unnest(), exp.Predicate | exp.Connector | exp.Not),
                )
            )
            header = column.header if column and isinstance(node, exp.Column) else node.output_name or node.sql(SQLite)
            headers.append(f"{header} {at + 1}" if header in headers else header)
        return tuple(headers), subjects

    def texts(self, subject: _Subject, covered: dict[Table, list[int]]) -> dict[Value, str]:
        """How the rows behind the result write its values."""
        if not (subject.table and subject.column and subject.is_copied):
            return {}
        at, numbers = subject.table.columns.index(subject.column), covered[subject.table][:_MOST_LOOKED_UP]
        among = ",".join(map(str, numbers))
        sql = f"SELECT c{at}, x{at} FROM t{subject.table.id} WHERE x{at} NOT NULL AND number IN ({among})"
        return {value: text for value, text in self.tables.db.execute(sql) if value is not None or len(numbers) == 1}

    def unread(self, language: str) -> list[str]:
        names, notes = {column.name for column in self.query.find_all(exp.Column)}, []
        for table in self.used:
            for at, column in (
                (at, each) for at, each in enumerate(table.columns) if each.name in names and each.kind != "text"
            ):
                sql = f"SELECT count(*), x{at} FROM t{table.id} WHERE c{at} IS NULL AND x{at} NOT NULL AND NOT is_total"
                count, example = self.tables.db.execute(sql).fetchone()
                if count:
                    values = {"column": column.header, "count": count, "example": example[:40]}
                    notes.append(
                        tr_in(language, "Cells of {column} that count as empty: {count}, such as {example}.", **values)
                    )
        return notes

    def _table(self, node: exp.Expr) -> Table | None:
        return next((each for each in self.used if isinstance(node, exp.Table) and each.name == fold(node.name)), None)

    def _read_by(self, select: exp.Select) -> Table | None:
        return self._table(select.args["from_"].this) if select.args.get("from_") else None

    def _wanted(self, table: Table) -> str:
        """The items, and the total rows that a filter asks for by their name."""
        asking = (
            each
            for each in self.query.find_all(exp.EQ, exp.In, exp.Like)
            if not (each.args.get("negate") or isinstance(each.parent, exp.Not))
        )
        names = {literal.sql(SQLite) for each in asking for literal in each.iter_expressions() if literal.is_string}
        labels = [f"c{at}" for at, column in enumerate(table.columns[:3]) if column.kind == "text"]
        return " OR ".join(
            [
                "NOT is_total",
                *(
                    f"{label} {'LIKE' if naming(name[1:-1].strip('%')) else '='} {name}"
                    for label in labels
                    for name in sorted(names)[:50]
                ),
            ]
        )


def _unit_givers(node: exp.Expr) -> set[str]:
    """The columns whose unit a value is in. The empty name stands for a value that has lost it, as a count has."""
    if isinstance(node, exp.Column):
        return {node.name}
    if isinstance(node, exp.Select):
        return _unit_givers(node.expressions[0])
    if not isinstance(node, _KEEP_THE_UNIT):
        return {""}
    return _unit_givers(node.this) | (_unit_givers(node.expression) if isinstance(node, exp.Binary) else set())


def _shown(value: Value, subject: _Subject, texts: dict[Value, str], language: str) -> str:
    if subject.is_truth and value is not None:
        return yes_and_no(language)[not value]
    text = texts.get(value) or (_written(value, language) if isinstance(value, int | float) else str(value or ""))
    unit = subject.column.unit if subject.column else ""
    if not unit or not text[-1:].isdigit() or fold(unit) in fold(text):
        return text
    return f"{unit}{text}" if unit in "$£¥" else f"{text}{unit}" if unit == "%" else f"{text} {unit}"


def _written(number: float, language: str) -> str:
    """Without the noise of binary fractions, and with the language's decimal mark."""
    rounded = round(number, 2) if abs(number) >= 100 else float(f"{number:.5g}")
    return f"{rounded:.15g}".replace(".", entry("language.decimal_mark", language))
