"""The columns and filters of a query as fields, so that people can change it without knowing SQL."""

import re
from collections.abc import Iterator, Mapping

from sqlglot import exp

from citewell.engine.tables.compiling import compiled
from citewell.engine.tables.explaining import Explainer
from citewell.engine.tables.matching import values_like
from citewell.engine.tables.schema import Schema
from citewell.engine.tables.sql import COMPARISONS, Place, Query, is_aggregate
from citewell.engine.tables.types import QueryField
from citewell.resources.messages import interface_language, tr

_MOST_OPTIONS = 200
_BLANK = "…"


def fields_of(schema: Schema, sql: str) -> list[QueryField]:
    return [field for field, _ in _fields(Query.of(sql, schema))]


def changed(schema: Schema, sql: str, values: Mapping[int, str]) -> str:
    """With new values for some of its fields, by their positions. A column of another table brings its join."""
    query = Query.of(sql, schema)
    for position, (field, nodes) in enumerate(list(_fields(query))):
        if (value := values.get(position, field.value).strip()) == field.value:
            continue
        for node in nodes:
            table, _, name = value.partition(".")
            if field.is_filter:
                query.replace(
                    node,
                    exp.Literal.number(value) if node.is_number and _is_number(value) else exp.Literal.string(value),
                )
            elif place := query.place(node):
                query.replace(node, place.beside(name) if table == place.table.name else exp.column(name, table))
    return compiled(query.sql, schema)


def _fields(query: Query) -> Iterator[tuple[QueryField, list[exp.Expr]]]:
    """Each with the nodes that it stands for."""
    uses: dict[tuple[str, str], tuple[Place, list[exp.Expr]]] = {}
    for node, place in sorted(query.places(query.tree), key=lambda found: found[0].this.meta.get("start", 0)):
        if not node.find_ancestor(exp.Join, exp.Where) and node.name.lower() == place.column.name:
            uses.setdefault((place.table.name, place.column.name), (place, []))[1].append(node)
    for place, nodes in uses.values():
        total = nodes[0].parent if nodes[0].parent and is_aggregate(nodes[0].parent) else None
        label = _blanked(query, total, [place.column.header]) if total else tr("Column")
        yield (
            QueryField(label, f"{place.table.name}.{place.column.name}", _alike(query.schema, place), False),
            nodes,
        )
    for comparison in query.tree.find_all(*COMPARISONS, bfs=False):
        literals: list[exp.Expr] = [each for each in comparison.iter_expressions() if isinstance(each, exp.Literal)]
        whole = comparison.parent if isinstance(comparison.parent, exp.Not) else comparison
        label = _blanked(query, whole, [each.name.strip("%") for each in literals])
        yield from ((QueryField(label, each.name, _values(query, comparison), True), [each]) for each in literals)


def _alike(schema: Schema, place: Place) -> dict[str, str]:
    """The columns of its kind, in its table and in those that this looks up."""
    targets = {key.target for key in schema.keys if key.table == place.table.name}
    tables = [place.table, *(each for each in schema.tables if each.name in targets and not each.hidden)]
    return {
        f"{table.name}.{column.name}": column.header if table is place.table else f"{column.header} ({table.label})"
        for table in tables
        for column in table.columns
        if column == place.column or (column.kind == place.column.kind and not column.hidden)
    }


def _blanked(query: Query, node: exp.Expr, texts: list[str]) -> str:
    """A part of the query in words, without these texts: "Amount is over …"."""
    words = Explainer(query, interface_language()).words(node)
    for text in filter(None, reversed(texts)):
        words = _BLANK.join(words.rsplit(text, 1))
    return words


def _values(query: Query, comparison: exp.Expr) -> dict[str, str]:
    place = query.place(comparison.this)
    if not place or place.column.kind != "text" or place.column.distinct > _MOST_OPTIONS:
        return {}
    return {each: each for each in sorted(values_like(query.schema.store, place.table, place.column, ""))}


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d+)?", text))
