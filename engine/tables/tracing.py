"""Finds the rows that a query's result comes from."""

from collections import defaultdict
from dataclasses import dataclass

from sqlglot import exp

from citewell.engine.tables.sandbox import QueryError, Sandbox
from citewell.engine.tables.sql import Query, adds_up, call, sources, standing_alone, written
from citewell.engine.tables.types import Table
from citewell.engine.tables.views import ROWS_IN_A_PART, views


@dataclass(frozen=True)
class Covered:
    table: Table
    numbers: dict[int, list[int]]
    """Of its rows, by the id of the stored table that has them."""

    @property
    def count(self) -> int:
        return sum(map(len, self.numbers.values()))

    @property
    def parts(self) -> list[tuple[Table, list[int]]]:
        """The stored tables that gave rows, or all of them if none did."""
        stored = self.table.parts or (self.table,)
        return [(each, self.numbers.get(each.id, [])) for each in stored if each.id in self.numbers or not self.numbers]


def trace(query: Query, sandbox: Sandbox) -> list[Covered]:
    """Each SELECT that reads a table is run again for its rows' numbers; the outermost ones tell."""
    numbered, found = views(query, numbered=True), defaultdict[str, set[int]](set)
    selects = [each for each in query.tree.find_all(exp.Select) if any(map(query.table, sources(each)))]
    for select in selects:
        if any(select.parent_select is other for other in selects) and select.find_ancestor(exp.Where, exp.Having):
            continue
        read = [(table, each.alias_or_name) for each in sources(select) if (table := query.table(each))]
        try:
            rows = sandbox.rows(written(_gathering(select, [alias for _, alias in read])), numbered, is_limited=False)
        except QueryError:  # It cannot stand alone, so any row may bear on it.
            wholes = ", ".join(f'(SELECT gather(rowid) FROM "{table.name}")' for table, _ in read)
            rows = sandbox.rows(f"SELECT {wholes}", numbered)
        for row in rows:
            for (table, _), place in zip(read, row[-len(read) :], strict=True):
                found[table.name].update(() if place is None else sandbox.gathered[place])
    return [_covered(table, found[table.name]) for table in query.tables]


def _gathering(select: exp.Select, aliases: list[str]) -> exp.Select:
    """Its last columns give, for each table, the place of its rows' numbers in `Sandbox.gathered`."""
    numbers, tracing = [exp.column("rowid", table=alias, quoted=True) for alias in aliases], standing_alone(select)
    tracing.set("distinct", None)
    if adds_up(select):
        return tracing.select(*(call("gather", each) for each in numbers))
    tracing = tracing.select(*(each.as_(f"_{at}") for at, each in enumerate(numbers)))
    return exp.select(*(f"gather(_{at})" for at in range(len(numbers)))).from_(tracing.subquery())


def _covered(table: Table, rowids: set[int]) -> Covered:
    numbers = defaultdict[int, list[int]](list)
    parts = table.parts or (table,)
    for rowid in sorted(rowids - {None}):
        numbers[parts[rowid // ROWS_IN_A_PART].id].append(rowid % ROWS_IN_A_PART)
    return Covered(table, dict(numbers))
