"""Rebuilds queries that small models write as they would say them, which SQL refuses or reads another way."""

import re
from collections.abc import Sequence

from sqlglot import exp

from citewell.engine.library.tables.showing import PERCENT
from citewell.engine.library.tables.store import Tables
from citewell.engine.library.tables.types import Column, Table
from citewell.engine.text.language import content_stems, stems, words

DATE_PARTS = {"year": "%Y", "month": "%m", "day": "%d"}
_RUN_TOGETHER = re.compile(
    r"(?is)(?P<first>SELECT\b(?:(?!SELECT\b).)+\bWHERE\b(?:(?!SELECT\b).)+?['\d]) +(?P<sign>[-+/]|MINUS) +"
    r"(?:\((?P<bracketed>SELECT\b.+)\)|(?:SELECT\b)?(?P<bare>(?:(?!SELECT\b).)+\bFROM\b.+?));?"
)


def parted(sql: str) -> str:
    """SELECT a FROM t WHERE b = 'x' - a FROM t WHERE b = 'y' means the difference of two queries."""
    found = _RUN_TOGETHER.fullmatch(sql.strip())
    # After a number, a bracketed query may well belong to the filter.
    if not found or (found["bracketed"] and not found["first"].endswith("'")):
        return sql
    sign = "-" if found["sign"].isalpha() else found["sign"]
    return f"SELECT ({found['first']}) {sign} ({found['bracketed'] or 'SELECT ' + found['bare'].strip()})"


def adds_up(select: exp.Select) -> bool:
    """Whether its rows each stand for several of its table's."""
    own = (each for column in select.expressions for each in _aggregates(column, select))
    return bool(select.args.get("group")) or any(not each.find_ancestor(exp.Window) for each in own)


def _aggregates(part: exp.Expr, select: exp.Select) -> list[exp.AggFunc]:
    return [each for each in part.find_all(exp.AggFunc) if each.parent_select is select]


def conditions_of(select: exp.Select) -> list[exp.Expr]:
    where = select.args.get("where")
    return [] if not where else list(where.this.flatten()) if isinstance(where.this, exp.And) else [where.this]


def keep_only(select: exp.Select, conditions: Sequence[exp.Expr]) -> None:
    select.set("where", exp.Where(this=exp.and_(*conditions)) if conditions else None)


def columns_in(part: exp.Expr) -> set[str]:
    return {each.name for each in part.find_all(exp.Column)}


def values_in(part: exp.Expr) -> list[exp.Literal]:
    """The '%Y' of a date's format is none."""
    return [each for each in part.find_all(exp.Literal) if each.arg_key != "format"]


def sole_aggregate(select: exp.Select) -> exp.AggFunc | None:
    """What a query gives, if that is one count, sum or the like over all its rows."""
    given = select.selects[0].unalias()
    return given if isinstance(given, exp.AggFunc) and not (select.selects[1:] or select.args.get("group")) else None


def only_over(amount: exp.Expr, condition: exp.Expr) -> exp.Expr:
    return exp.Filter(this=amount.copy(), expression=exp.Where(this=condition.copy()))


def in_percent(part: exp.Expr, whole: exp.Expr) -> exp.Expr:
    return exp.Div(this=exp.Literal.number("100.0") * part, expression=whole.copy(), typed=True, safe=True).as_(PERCENT)


def date_part(part: str, date: exp.Expr) -> exp.Expr:
    return exp.TimeToStr(this=date.copy(), format=exp.Literal.string(DATE_PARTS[part]))


def aggregate_before_filtering(select: exp.Select) -> None:
    """WHERE x = MAX(x) means the highest of the rows that the other conditions leave; an average is of all."""
    if not select.args.get("from_") or select.args.get("group") or select.args.get("joins"):
        return
    others = [each.copy() for each in conditions_of(select) if not _aggregates(each, select)]
    for aggregate in [each for condition in conditions_of(select) for each in _aggregates(condition, select)]:
        if isinstance(aggregate, exp.Max | exp.Min | exp.Avg) and not aggregate.expressions:
            inner = exp.select(aggregate.copy()).from_(select.args["from_"].this.copy())
            narrowed = others and not isinstance(aggregate, exp.Avg)
            aggregate.replace((inner.where(*others) if narrowed else inner).subquery())


def summed(query: exp.Query) -> exp.Query:
    """For a total, where the query only lists its parts. A model writes x + x for the x of two rows."""
    if not isinstance(query, exp.Select) or len(query.expressions) > 1 or adds_up(query):
        return query
    part = query.expressions[0].unalias()
    part = part.this if isinstance(part, exp.Add) and part.this == part.expression else part
    total = query.select(exp.Sum(this=part.copy()), append=False)
    total.set("distinct", None)
    limit_before_adding(total)
    return total


def limit_before_adding(select: exp.Select) -> None:
    """SELECT SUM(x) ... ORDER BY x LIMIT 3 means the sum of three rows, though SQL would add up all."""
    limit, source = select.args.get("limit"), select.args.get("from_")
    if (
        limit
        and source
        and limit.expression.name != "1"
        and adds_up(select)
        and not (select.args.get("group") or select.args.get("joins"))
    ):
        inner = select.copy().select("*", append=False)
        for clause in ("where", "order", "limit", "offset"):
            select.set(clause, None)
        source.set("this", inner.subquery(source.this.alias_or_name))


def add_up_what_is_counted(
    select: exp.Select, counted: Sequence[str], tables: Tables, table: Table, language: str
) -> None:
    """To "How many nurses are there in Afar?", a column of nurses answers, and not the number of rows."""
    counts = [each for part in select.expressions for each in _aggregates(part, select) if isinstance(each, exp.Count)]
    filtered = {name for condition in conditions_of(select) for name in columns_in(condition)}
    wanted = {stem for word in counted for stem in stems(word, language)}
    names_its_rows = any(names_rows(tables, table, each) for each in table.columns if each.name in filtered)

    def holds_them(column: Column) -> bool:
        # A column "Order" holds each order's own number, and "Orders" how many there are.
        if counted[-1] in words(column.header):
            is_bare = set(content_stems(column.header, language)) <= wanted
            return names_its_rows or (is_bare and not _numbers_rows(tables, table, column))
        return names_its_rows and bool(own := set(stems(column.header, language))) and own <= wanted

    holding = [each for each in table.columns if each.kind == "number" and holds_them(each)]
    if len(holding) == len(counts) == 1 and holding[0].name not in filtered and not counts[0].find(exp.Distinct):
        counts[0].replace(exp.Sum(this=exp.column(holding[0].name)))


def names_rows(tables: Tables, table: Table, column: Column) -> bool:
    return column.kind == "text" and share_distinct(tables, table, column) == 1


def share_distinct(tables: Tables, table: Table, column: Column) -> float:
    """Its number of values, for each row."""
    sql = f"SELECT COUNT(DISTINCT c{table.columns.index(column)}) FROM t{table.id} WHERE NOT is_total"
    return float(tables.db.execute(sql).fetchone()[0] / max(table.rows, 1))


def _numbers_rows(tables: Tables, table: Table, column: Column) -> bool:
    stored = f"c{table.columns.index(column)}"
    steps = f"SELECT {stored} > LAG({stored}) OVER (ORDER BY number) AS up FROM t{table.id} WHERE NOT is_total"
    return bool(tables.db.execute(f"SELECT MIN(up) FROM ({steps})").fetchone()[0])
