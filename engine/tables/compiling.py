"""Compiles the short SQL that a model writes into SQLite's.

The model names a column of any table, and the joins that lead there are added along the keys. Its division keeps
the remainder, its rankings put empty cells last, and an empty cell does not make NOT IN match nothing.
"""

from collections.abc import Collection, Sequence

from sqlglot import exp

from citewell.engine.tables.sandbox import QueryError
from citewell.engine.tables.schema import Schema
from citewell.engine.tables.sql import SUMS, adds_up, aggregates_in, called, parsed, sources, written
from citewell.engine.tables.types import Key
from citewell.resources.messages import tr


def compiled(sql: str, schema: Schema) -> str:
    """Raises QueryError."""
    tree = parsed(sql)
    for select in list(tree.find_all(exp.Select)):
        _Joiner(select, schema).join()
    for division in list(tree.find_all(exp.Div)):
        is_fractional = any("." in each.name for each in division.find_all(exp.Literal) if each.is_number)
        if not (is_fractional or drops_remainder_on_purpose(division)):
            division.set("this", exp.Mul(this=exp.Literal.number("1.0"), expression=division.this))
    for key in rising_keys(tree):
        key.set("nulls_first", False)
    return written(tree)


def shortened(sql: str, schema: Schema) -> str:
    """As a model would write it: without the joins that compiling would put back."""
    tree = parsed(sql)
    for join in list(tree.find_all(exp.Join)):
        join.pop()
    try:
        return written(tree) if compiled(written(tree), schema) == sql else sql
    except QueryError:
        return sql


def routes(schema: Schema, known: Collection[str], wanted: Collection[str]) -> list[tuple[Key, ...]]:
    """The shortest ways along the keys from any of the known tables to any of the wanted ones."""
    reached, ways = set(known), [(name, tuple[Key, ...]()) for name in known]
    while ways and not any(end in wanted for end, _ in ways):
        ways = [
            (other, (*way, key))
            for end, way in ways
            for key in schema.keys
            for own, other in ((key.table, key.target), (key.target, key.table))
            if own == end and other not in reached
        ]
        reached.update(end for end, _ in ways)
    return [way for end, way in ways if end in wanted]


def rising_keys(tree: exp.Expr) -> list[exp.Ordered]:
    """Those by which empty cells would rank first, in a ranking that is cut off."""
    cut = (
        each for each in tree.find_all(exp.Ordered) if each.parent and (each.parent.parent or each).args.get("limit")
    )
    return [each for each in cut if each.args.get("nulls_first") and not each.args.get("desc")]


def drops_remainder_on_purpose(division: exp.Expr) -> bool:
    """As in year / 10 * 10."""
    parent = division.parent
    parent = parent.parent if isinstance(parent, exp.Paren) else parent
    is_rounded = isinstance(parent, exp.Mul) and parent.expression.is_int and parent.expression == division.expression
    return bool(is_rounded or division.find_ancestor(exp.Group))


class _Joiner:
    def __init__(self, select: exp.Select, schema: Schema) -> None:
        self.select, self.schema = select, schema
        own = (each for each in select.find_all(exp.Column) if each.parent_select is select)
        self.columns = [each for each in own if not self._is_correlated(each)]

    @property
    def read(self) -> list[str]:
        return [each.name.lower() for each in sources(self.select)]

    def join(self) -> None:
        """A SELECT with an alias or a subquery for a table is left as it is."""
        if not sources(self.select) and (holders := [name for each in self.columns for name in self._holders(each)]):
            self.select.from_(holders[0], copy=False)
        if not all(isinstance(each, exp.Table) and not each.alias for each in sources(self.select)):
            return
        for column in sorted(self.columns, key=lambda each: not each.table):
            if (holders := self._holders(column)) and not set(holders) & set(self.read):
                self._reach(holders)
        for column in self.columns if self.read[1:] else ():
            holders = self.read if column.name == "rowid" else self._holders(column)
            if not column.table and (own := [name for name in self.read if name in holders]):
                column.set("table", exp.to_identifier(own[0]))
        self._drop_repeats()
        self._drop_empty_cells()

    def _is_correlated(self, column: exp.Column) -> bool:
        """Whether a subquery compares it with a column of its own, and it belongs to the query around that."""
        outer = (each.alias_or_name.lower() for each in sources(self.select.parent_select))
        is_pair = isinstance(column.parent, exp.Predicate) and len(list(column.parent.find_all(exp.Column))) == 2
        return is_pair and column.table.lower() in set(outer) - set(self.read)

    def _holders(self, column: exp.Column) -> list[str]:
        """The tables that the name may mean."""
        if not column.table and any(each.alias == column.name for each in self.select.expressions):
            return []
        tables = (each for each in self.schema.tables if column.table.lower() in ("", each.name))
        return [table.name for table in tables if table.column(column.name.lower())]

    def _reach(self, wanted: Sequence[str]) -> None:
        if not (ways := routes(self.schema, self.read, wanted)):
            raise QueryError(tr("No key leads from {table} to {other}.", table=self.read[0], other=wanted[0]))
        # A look-up repeats no row, so it comes before a way through another table's rows.
        way = min(ways, key=lambda way: way[-1].target not in wanted)
        for key in way:
            if rivals := [
                each
                for each in self.schema.keys
                if each != key and (each.table, each.target) == (key.table, key.target)
            ]:
                names = ", ".join(each.column for each in (key, *rivals))
                raise QueryError(
                    tr("Several columns lead to {table}: {names}. Write the JOIN.", table=key.target, names=names)
                )
            is_look_up = key.table in self.read
            name = key.target if is_look_up else key.table
            if not is_look_up:
                self._check_totals(key)
            on = exp.column(key.column, key.table).eq(exp.column(key.target_column, key.target))
            side = "LEFT" if is_look_up or self._looks_for_none(name) else None
            self.select.append("joins", exp.Join(this=exp.table_(name), on=on, side=side))

    def _check_totals(self, key: Key) -> None:
        """Before a join that repeats the rows read so far."""
        table = self.schema.table(key.table)
        if not table or not (column := table.column(key.column)) or column.is_unique:
            return
        for total in aggregates_in(self.select, self.select):
            is_own = all(set(self._holders(each)) & set(self.read) for each in total.find_all(exp.Column))
            counts_rows = total.find(exp.Star) and not self.select.args.get("group")
            if is_own and (called(total) in SUMS or counts_rows):
                raise QueryError(
                    tr(
                        "{total} would take a row several times, once for each row of {table}. Use IN (SELECT …).",
                        total=written(total),
                        table=key.table,
                    )
                )

    def _looks_for_none(self, name: str) -> bool:
        """Whether rows with no match in that table matter: its cells are counted, or tested for being empty."""
        return any(
            (called(each.parent) == "count" or isinstance(each.parent, exp.Is)) and name in self._holders(each)
            for each in self.columns
        )

    def _drop_empty_cells(self) -> None:
        """From the list of a NOT IN."""
        test, listed = self.select.parent and self.select.parent.parent, self.select.expressions[0]
        if not (isinstance(test, exp.In) and isinstance(test.parent, exp.Not) and isinstance(listed, exp.Column)):
            return
        tables = [table for name in self._holders(listed) if name in self.read and (table := self.schema.table(name))]
        has_gaps = any(
            each.name == listed.name and each.filled < table.rows for table in tables for each in table.columns
        )
        if has_gaps and not any(each.this == listed for each in self.select.find_all(exp.Is)):
            self.select.where(listed.is_(exp.null()).not_(), copy=False)

    def _drop_repeats(self) -> None:
        """A customer is listed once, however many of their orders match."""
        if not self.read[1:] or self.select.parent_select or adds_up(self.select) or self.select.is_star:
            return
        keys = [key for key in self.schema.keys if key.table in self.read and key.target in self.read]
        finest = set(self.read) - {key.target for key in keys}
        shown = {column.table for each in self.select.expressions for column in each.find_all(exp.Column)}
        if not shown & finest and not self.select.args.get("limit"):
            self.select.distinct(copy=False)
