"""Valid SQL that would give a wrong figure without a sign. It is named, and never rewritten."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from sqlglot import exp

from citewell.engine.tables.compiling import drops_remainder_on_purpose, rising_keys
from citewell.engine.tables.sandbox import QueryError
from citewell.engine.tables.sql import SUMS, Place, Query, call, called
from citewell.resources.messages import tr, tr_in

Rows = list[tuple[Any, ...]]
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod)
_PASS_A_VALUE_ON = ("abs", "round", "coalesce", "ifnull", "nullif", "min", "max")
_MOST_TIES = 20


def check_arithmetic(query: Query) -> None:
    """SQLite would read text as 0, and a date as its year."""
    for node in query.tree.walk():
        operands = node.expressions[:1] if called(node) in SUMS else []
        for operand in [node.this, node.expression] if isinstance(node, _ARITHMETIC) else operands:
            for place in _value_givers(query, operand):
                if place.column.kind == "text":
                    raise QueryError(tr("The column {name} does not hold numbers.", name=place.column.name))
                if place.column.kind == "date":
                    raise QueryError(
                        tr(
                            "The column {name} holds dates. To count days, use julianday({name}).",
                            name=place.column.name,
                        )
                    )


def pitfalls(query: Query, rows: Rows, run: Callable[[exp.Query], Rows], language: str) -> Iterator[str]:
    """A division or an order counts only where the query that avoids its pitfall gives other rows."""
    for node in query.tree.walk():
        ranked = (
            node.this if isinstance(node, exp.Ordered | exp.GT | exp.GTE | exp.LT | exp.LTE | exp.Between) else None
        )
        ranked = node.expressions[0] if called(node) in ("min", "max") and node.expressions else ranked
        if ranked and (place := query.place(ranked)) and _are_figures_as_text(place, node):
            yield tr_in(language, "The column {name} holds text, in which 9 ranks above 10.", name=place.column.name)
        summed = query.place(node.expressions[0]) if called(node) == "sum" and node.expressions else None
        if summed and (quantity := query.schema.quantity_for(summed.table, summed.column)):
            name = f"{summed.table.name}.{summed.column.name}"
            yield tr_in(
                language,
                "{name} is for one unit. For a total, write SUM({quantity} * {name}).",
                name=name,
                quantity=quantity,
            )
    divided = query.tree.copy()
    if divisions := list(divided.find_all(exp.Div)):
        for division in divisions:
            division.set("this", exp.Mul(this=exp.Literal.number("1.0"), expression=exp.Paren(this=division.this)))
        is_meant = all(map(drops_remainder_on_purpose, query.tree.find_all(exp.Div)))
        if not is_meant and run(divided) != rows:
            yield tr_in(language, "Dividing whole numbers drops the remainder. To keep it, write 1.0 * a / b.")
    ordered = query.tree.copy()
    if rising := rising_keys(ordered):
        for each in rising:
            each.set("nulls_first", False)
        if run(ordered) != rows:
            yield tr_in(language, "Empty cells rank lowest. To leave them out, add IS NOT NULL or NULLS LAST.")


def tied_rows(query: Query, rows: Rows, run: Callable[[exp.Query], Rows]) -> Rows:
    """Those that LIMIT cut off, though they rank the same as the last that it kept."""
    select = query.tree
    limit, order = select.args.get("limit"), select.args.get("order")
    if (
        not isinstance(select, exp.Select)
        or not order
        or not limit
        or limit.expression.name != str(len(rows))
        or not rows
    ):
        return []
    keys = []
    for key in (each.this for each in order.expressions):
        if key.is_int and int(key.name) <= len(select.expressions):
            key = select.expressions[int(key.name) - 1]
        key = next(
            (each for each in select.expressions if each.alias and each.alias == key.name and not key.text("table")),
            key,
        )
        keys.append(key.unalias().copy())
    if select.args.get("distinct") or any(key.is_star for key in keys):
        return []
    more = run(select.select(*(call("coalesce", key, exp.Null()) for key in keys)).limit(len(rows) + _MOST_TIES))
    last = more[len(rows) - 1][-len(keys) :]
    tied = (row[: len(rows[0])] for row in more if row[-len(keys) :] == last)
    return [row for row in dict.fromkeys(tied) if row not in rows]


def _are_figures_as_text(place: Place, node: exp.Expr) -> bool:
    examples = [str(each) for each in place.column.examples]
    is_ranked = not isinstance(node, exp.Ordered) or bool((node.parent_select or node).args.get("limit"))
    widths = {len(found[1]) for each in examples if (found := re.match(r"\W?(\d[\d:,. ]*)", each))}
    against_number = any(each.is_number for each in node.iter_expressions())
    return place.column.kind == "text" and is_ranked and (against_number or len(widths) > 1)


def _value_givers(query: Query, node: exp.Expr, depth: int = 0) -> Iterator[Place]:
    """The columns whose values come out of an expression unchanged in kind."""
    meaning = query.meaning(node)
    if isinstance(meaning, Place):
        yield meaning
        return
    parts: list[exp.Expr | None] = []
    if isinstance(meaning, exp.Distinct) or called(meaning) in _PASS_A_VALUE_ON:
        parts = [*meaning.expressions[:1]]
    elif isinstance(meaning, exp.Case | exp.If):
        branches = meaning.args.get("ifs") or [meaning]
        parts = [*(each.args.get("true") for each in branches), meaning.args.get("default"), meaning.args.get("false")]
    elif called(meaning) == "iif":
        parts = [*meaning.expressions[1:]]
    elif isinstance(meaning, exp.Subquery) and isinstance(meaning.this, exp.Select):
        parts = [*meaning.this.expressions[:1]]
    for part in filter(None, parts) if depth < _MOST_TIES else ():
        yield from _value_givers(query, part, depth + 1)
