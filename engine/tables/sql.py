"""A parsed query, and which column of which table each of its names stands for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from sqlglot import exp
from sqlglot.dialects.sqlite import SQLite
from sqlglot.errors import SqlglotError

from citewell.engine.tables.names import sql_name
from citewell.engine.tables.sandbox import QueryError
from citewell.engine.tables.schema import Schema
from citewell.engine.tables.types import Column, Table
from citewell.resources.messages import tr

SUMS = ("sum", "total", "avg", "median")
STATISTICS = (*SUMS, "min", "max")
AGGREGATES = (*STATISTICS, "count", "group_concat")
COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Like, exp.In, exp.Between)
_LONGEST_QUERY, _MOST_NAMED, _DEEPEST = 5000, 30, 20


class NoSuchColumn(QueryError):
    """The tables may not hold what is asked."""


class Verbatim(SQLite):
    """Keeps each function as it was called. sqlglot would otherwise write some as others that it holds equal."""

    class Parser(SQLite.Parser):  # type: ignore[misc, valid-type]
        FUNCTIONS: ClassVar[dict[str, Any]] = {}
        FUNCTION_PARSERS: ClassVar[dict[str, Any]] = {"CAST": SQLite.Parser.FUNCTION_PARSERS["CAST"]}


class Place(NamedTuple):
    table: Table
    column: Column
    source: exp.Table
    """Where the query reads that table."""

    def beside(self, name: str) -> exp.Column:
        """Another column of the same row."""
        is_alone = len(sources(self.source.parent_select)) == 1
        return exp.column(name, table=None if is_alone else self.source.alias_or_name)


def parsed(sql: str) -> exp.Query:
    if len(sql) > _LONGEST_QUERY:
        raise QueryError(tr("The query is longer than the limit of {limit} characters.", limit=_LONGEST_QUERY))
    try:
        statements = [each for each in Verbatim().parse(sql) if each and not isinstance(each, exp.Semicolon)]
    except (SqlglotError, RecursionError) as error:
        raise QueryError(tr("The query is not valid SQL: {error}", error=str(error).partition("\n")[0])) from None
    if len(statements) != 1 or not isinstance(query := statements[0], exp.Query):
        raise QueryError(tr("A query can only read. Give one SELECT statement."))
    return query


def written(node: exp.Expr) -> str:
    return node.sql(Verbatim)


def table_names(query: exp.Query) -> set[str]:
    own = {each.alias.lower() for each in query.find_all(exp.CTE)}
    return {sql_name(each.name, fallback="table") for each in query.find_all(exp.Table) if each.name.lower() not in own}


def called(node: exp.Expr | None) -> str:
    """The name of the function, if the node is a call."""
    return node.name.lower() if isinstance(node, exp.Anonymous) else ""


def call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=list(arguments))


def is_aggregate(node: exp.Expr) -> bool:
    """With two arguments, MIN and MAX compare them."""
    return called(node) in AGGREGATES and (called(node) not in ("min", "max") or len(node.expressions) == 1)


def aggregates_in(part: exp.Expr, select: exp.Select) -> list[exp.Expr]:
    """Those that belong to the SELECT itself, and are not window functions."""
    found = (each for each in part.walk() if is_aggregate(each) and each.parent_select is select)
    return [each for each in found if not isinstance(each.parent, exp.Window)]


def adds_up(select: exp.Select) -> bool:
    """Whether its rows each stand for several of its table's."""
    return bool(select.args.get("group")) or any(aggregates_in(each, select) for each in select.expressions)


def sources(select: exp.Expr | None) -> list[exp.Expr]:
    """What a SELECT reads: tables and subqueries."""
    if select is None or not select.args.get("from_"):
        return []
    return [select.args["from_"].this, *(join.this for join in select.args.get("joins") or ())]


def first_select(query: exp.Expr) -> exp.Expr:
    """That which names a compound query's columns."""
    while isinstance(query, exp.SetOperation | exp.Subquery):
        query = query.this
    return query


def standing_alone(select: exp.Select) -> exp.Select:
    """A copy of a part of a query, with the query's WITH tables."""
    copy, shared = select.copy(), select.root().args.get("with_")
    if shared and not copy.args.get("with_") and not select.find_ancestor(exp.CTE):
        copy.set("with_", shared.copy())
    return copy


@dataclass
class Query:
    schema: Schema
    tree: exp.Query
    text: str
    """As it was given."""
    is_changed: bool = False

    @classmethod
    def of(cls, sql: str, schema: Schema) -> "Query":
        """A sheet or a column may also be called by its own name, in quotes. Raises QueryError."""
        sql = sql.strip()
        sql = sql.strip("`").removeprefix("sql").strip() if sql.startswith("`") else sql
        query, known = cls(schema, parsed(sql), sql), [table.name for table in schema.tables]
        names = table_names(query.tree)
        if not names or names.difference(known) or any(each.db for each in query.tree.find_all(exp.Table)):
            raise QueryError(
                tr("The query must read these tables and no other: {names}.", names=", ".join(known[:_MOST_NAMED]))
            )
        for node in query.tree.find_all(exp.Table):
            if (table := query.table(node)) and table.name != node.name.lower():
                node.set("alias", node.args.get("alias") or exp.TableAlias(this=node.this.copy()))
                query.replace(node.this, exp.to_identifier(table.name))
        for column in list(query.tree.find_all(exp.Column)):
            query._settle_name(column)
        return query

    @property
    def sql(self) -> str:
        return written(self.tree) if self.is_changed else self.text

    @property
    def tables(self) -> list[Table]:
        """Those that it reads."""
        found = (self.table(node) for node in self.tree.find_all(exp.Table, bfs=False))
        return list({table.name: table for table in found if table}.values())

    def replace(self, old: exp.Expr, new: exp.Expr) -> None:
        old.replace(new)
        self.is_changed = True

    def table(self, node: exp.Expr) -> Table | None:
        if not isinstance(node, exp.Table) or self.definition(node):
            return None
        return self.schema.table(sql_name(node.name, fallback="table"))

    def meaning(self, node: exp.Expr) -> Place | exp.Expr:
        """What a name stands for, through aliases and subqueries. Any other node stands for itself."""
        for _ in range(_DEEPEST):
            node = node.unalias()
            node = node.this if isinstance(node, exp.Paren) else node
            found = self._look_up(node) if isinstance(node, exp.Column) else None
            if isinstance(found, Place):
                return found
            if found is None and not isinstance(node, exp.Paren | exp.Column):
                break
            node = node if found is None else found
        return node

    def place(self, node: exp.Expr) -> Place | None:
        return found if isinstance(found := self.meaning(node), Place) else None

    def places(self, part: exp.Expr) -> Iterator[tuple[exp.Column, Place]]:
        return ((node, place) for node in list(part.find_all(exp.Column)) if (place := self.place(node)))

    def selected(self, select: exp.Expr, depth: int = 0) -> list[tuple[str, Place | exp.Expr]]:
        """The name and the meaning of each column of a SELECT, with its stars spelt out."""
        select, found = first_select(select), []
        for node in select.expressions if depth < _DEEPEST else ():
            if not isinstance(node, exp.Star | exp.Column) or not node.is_star:
                found.append((node.output_name.lower(), node))
                continue
            for source in sources(select):
                if node.text("table").lower() in ("", source.alias_or_name.lower()):
                    found += [each for each in self._columns(source, depth) if self._is_in_star(each[1])]
        return found

    def names(self, column: Column) -> bool:
        return any(node.name.lower() == column.name for node in self.tree.find_all(exp.Column, exp.Identifier))

    def _is_in_star(self, meaning: Place | exp.Expr) -> bool:
        return not isinstance(meaning, Place) or not meaning.column.hidden or self.names(meaning.column)

    def definition(self, node: exp.Expr) -> exp.Expr | None:
        """Of a table that the query's WITH makes."""
        return next(
            (each.this for each in self.tree.find_all(exp.CTE) if each.alias.lower() == node.name.lower()), None
        )

    def _columns(self, source: exp.Expr, depth: int = 0) -> list[tuple[str, Place | exp.Expr]]:
        if isinstance(source, exp.Table) and (table := self.table(source)):
            return [(column.name, Place(table, column, source)) for column in table.columns]
        inner = self.definition(source) if isinstance(source, exp.Table) else source
        return self.selected(inner, depth + 1) if inner else []

    def _look_up(self, node: exp.Column, name: str = "") -> Place | exp.Expr | None:
        name, select = name or node.name.lower(), node.parent_select
        while select:
            clause = next(
                (each for each in select.iter_expressions() if any(node is part for part in each.walk())), None
            )
            may_be_alias = not node.table and clause is not None and clause.arg_key not in ("expressions", "with_")
            aliased = [each for each in select.expressions if may_be_alias and each.alias.lower() == name]
            read = [each for each in sources(select) if node.table.lower() in ("", each.alias_or_name.lower())]
            found = [meaning for source in read for own, meaning in self._columns(source) if own == name]
            if choices := [*aliased, *found] if isinstance(clause, exp.Order) else [*found, *aliased]:
                return choices[0]
            select = select.parent_select
        return None

    def _settle_name(self, node: exp.Column) -> None:
        aliases = {each.alias.lower() for each in self.tree.find_all(exp.Alias)} | {"rowid"}
        aliases |= {each.name.lower() for alias in self.tree.find_all(exp.TableAlias) for each in alias.columns}
        if node.is_star or node.name.lower() in aliases or not node.parent_select or self._look_up(node):
            return
        is_value = (
            node.this.quoted and not node.table and node.arg_key != "this" and isinstance(node.parent, COMPARISONS)
        )
        if is_value:  # SQLite reads a name in double quotes as text where no column has it.
            node.replace(exp.Literal.string(node.name))
        elif self._look_up(node, name := sql_name(node.name)):
            self.replace(node.this, exp.to_identifier(name))
        else:
            tables = (
                f"{each.name} ({', '.join(own.name for own in each.columns if not own.hidden)})" for each in self.tables
            )
            raise NoSuchColumn(
                tr("There is no column {name}. The columns are: {names}.", name=written(node), names="; ".join(tables))
            )
