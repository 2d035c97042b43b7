"""A schema as a model is shown it: a line for each table, with its columns, a few of their values, and its keys."""

import textwrap

from citewell.engine.tables.matching import find_figures, find_values
from citewell.engine.tables.names import sql_name
from citewell.engine.tables.schema import Schema
from citewell.engine.tables.types import DURATION, Column, Table, Value

_MOST_WITH_VALUES, _FEW_VALUES, _SHORT_VALUE, _LONGEST_TITLE = 20, 5, 24, 80
_MOST_NAMED, _LONGEST_NAMED = 7, 80


def describe(schema: Schema) -> str:
    """It does not depend on the question, so a model evaluates it once for a whole conversation."""
    return "\n".join(_line(table, schema) for table in schema.tables)


def describe_named(schema: Schema, text: str, language: str) -> str:
    """The columns of figures that a text names, and its values as filters would spell them. Empty if it names none."""
    found = [(table.name, column.name) for table, column in find_figures(schema, text, language)]
    values = (each for each in find_values(schema, text, language) if len(str(each.value)) <= _LONGEST_NAMED)
    found += [(each.table, f"{each.column} = {_literal(each.value)}") for each in values]
    listed = ", ".join(f"{table}.{rest}" if schema.tables[1:] else rest for table, rest in found[:_MOST_NAMED])
    return listed and f"Named: {listed}"


def _line(table: Table, schema: Schema) -> str:
    keys = {
        key.column: f"-> {key.target}" + f".{key.target_column}" * (key.target_column != key.column)
        for key in schema.keys
        if key.table == table.name
    }
    columns = []
    for position, column in enumerate(table.columns):
        values = _examples(column, is_alone=len(schema.tables) == 1) if position < _MOST_WITH_VALUES else ""
        unit = "hours" if column.format == DURATION else column.unit
        marks = [
            "per unit" * bool(schema.quantity_for(table, column)),
            "repeats" * (column == schema.repeated_id(table)),
        ]
        columns.append(" ".join(filter(None, [column.name, keys.get(column.name, values), unit, *marks])))
    captions = (each for each in table.title.split(", ") if each != table.sheet and sql_name(each) != table.name)
    remarks = [textwrap.shorten(", ".join(captions), _LONGEST_TITLE), "a summary of other tables" * table.derived]
    return " -- ".join([f"{table.name}({', '.join(columns)})", *filter(None, remarks)])


def _examples(column: Column, is_alone: bool) -> str:
    """Small models copy an example into a filter that nobody asked for, so as few are shown as will do."""
    texts = [each for each in column.examples if isinstance(each, str)]
    is_short = all(len(each) <= _SHORT_VALUE for each in texts)
    if column.kind == "text" and column.distinct <= _FEW_VALUES and is_short and not column.is_unique:
        return "|".join(map(_literal, texts))
    if texts and (is_alone or column.kind == "date"):
        return _literal(texts[0][:_SHORT_VALUE] + "…" * (len(texts[0]) > _SHORT_VALUE))
    return ""


def _literal(value: Value) -> str:
    return "'" + " ".join(value.split()).replace("'", "''") + "'" if isinstance(value, str) else str(value)
