"""Amounts in several currencies or units are split, and never added together."""

from collections.abc import Callable
from dataclasses import dataclass, field

from sqlglot import exp

from citewell.engine.tables.checks import Rows
from citewell.engine.tables.names import says
from citewell.engine.tables.sandbox import QueryError
from citewell.engine.tables.sql import STATISTICS, Place, Query, call, called, is_aggregate, standing_alone, written
from citewell.resources.messages import tr, tr_in

UNIT = "unit"
"""In an aggregate's `meta`: the one currency of all that it takes in."""


@dataclass
class Split:
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def split_by_currency(query: Query, run: Callable[[exp.Query], Rows], language: str) -> Split:
    """Groups the query by currency where that keeps its meaning, and else raises QueryError."""
    split = Split()
    for aggregate in [each for each in query.tree.walk() if is_aggregate(each) and called(each) in STATISTICS]:
        place = next((place for _, place in query.places(aggregate) if place.column.unit_column), None)
        if place is None or _converts(query, aggregate):
            continue
        select, unit = aggregate.parent_select, place.beside(place.column.unit_column)
        if select is None or select is not place.source.parent_select:  # It adds up what a subquery gives.
            if not _is_named(query, place):
                raise _mixed(place)
            continue
        most, lowest, highest = _currencies(aggregate, select, unit, run)
        if lowest == highest:
            aggregate.meta[UNIT] = lowest or ""
        elif (
            select is query.tree and not any(map(select.args.get, ("limit", "having"))) and not select.find(exp.Window)
        ):
            if _group_by(query, select, unit, place):
                names = {"name": place.column.header, "unit": _unit_header(place)}
                split.notes.append(tr_in(language, "{name} is given for each {unit} apart.", **names))
        elif most > 1:
            raise _mixed(place)
    for node, place in query.places(query.tree):
        is_compared = node.find_ancestor(exp.Ordered, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
        if (
            place.column.unit_column
            and is_compared
            and not _is_filtered(query, place)
            and not _converts(query, is_compared)
        ):
            names = {"name": place.column.header, "unit": _unit_header(place)}
            split.warnings.append(tr_in(language, "{name} was compared as it stands, whatever its {unit}.", **names))
    return split


def _unit_header(place: Place) -> str:
    return (place.table.column(place.column.unit_column) or place.column).header


def _mixed(place: Place) -> QueryError:
    message = tr(
        "The rows of {name} differ in {unit}, so they cannot be added up. Filter on {unit}, or group by it.",
        name=place.column.name,
        unit=place.column.unit_column,
    )
    return QueryError(message)


def _is_named(query: Query, place: Place) -> bool:
    return any(each.column.name == place.column.unit_column for _, each in query.places(query.tree))


def _is_filtered(query: Query, place: Place) -> bool:
    filters = (query.place(each.this) for each in query.tree.find_all(exp.EQ) if each.expression.is_string)
    return any(each and each.column.name == place.column.unit_column for each in filters)


def _converts(query: Query, part: exp.Expr) -> bool:
    """Whether it multiplies or divides by a rate of exchange."""
    factors = (place.column for each in part.find_all(exp.Mul, exp.Div) for _, place in query.places(each))
    return any(says(each.header, "exchange") and each.unit != "%" and not each.unit_column for each in factors)


def _currencies(
    aggregate: exp.Expr, select: exp.Select, unit: exp.Column, run: Callable[[exp.Query], Rows]
) -> tuple[int, str | None, str | None]:
    """The most that one group takes in, and the first and last of all."""
    amount = aggregate.expressions[0]
    counts = f"({written(amount.expressions[0] if isinstance(amount, exp.Distinct) else amount)}) <> 0"
    if isinstance(aggregate.parent, exp.Filter):
        counts += f" AND ({written(aggregate.parent.expression.this)})"
    own = exp.Case(ifs=[exp.If(this=exp.Var(this=counts), true=call("ifnull", unit, exp.Literal.string("")))])
    added = call("count", exp.Distinct(expressions=[own])), call("min", own.copy()), call("max", own.copy())
    probe = standing_alone(select).select(*(each.as_(f"_{name}") for each, name in zip(added, "abc", strict=True)))
    for clause in ("limit", "offset", "having", "order"):
        probe.set(clause, None)
    try:
        [(most, lowest, highest)] = run(exp.select("max(_a)", "min(_b)", "max(_c)").from_(probe.subquery()))
    except QueryError:  # It cannot stand alone.
        return 2, "", None
    return most or 0, lowest, highest


def _group_by(query: Query, select: exp.Select, unit: exp.Column, place: Place) -> bool:
    """False where the query does so already."""

    def lacks(parts: list[exp.Expr]) -> bool:
        parts = [select.expressions[int(each.name) - 1] if each.is_int else each for each in parts]
        return not any((own := query.place(each)) and own.column.name == place.column.unit_column for each in parts)

    group = select.args.get("group")
    must_group, must_show = (
        lacks(group.expressions if group else []),
        lacks([e for e in select.expressions if not e.is_int]),
    )
    if must_group:
        select.group_by(unit.copy(), copy=False)
    if must_show:
        select.select(unit.copy(), copy=False)
    query.is_changed |= must_group or must_show
    return must_group
