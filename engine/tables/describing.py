"""A schema as a model is shown it: each table's columns with a few of their values, and the keys."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from citewell.engine.tables.matching import NamedValue
from citewell.engine.tables.schema import Schema
from citewell.engine.tables.types import DURATION, Column, Table

_MOST_COLUMNS, _FEW_VALUES, _MOST_NAMED, _LONGEST_VALUE = 20, 5, 3, 50


def describe(schema: Schema, named: Sequence[NamedValue] = ()) -> str:
    """A column's `named` values come first. Of a wide table, the later columns are only listed."""
    lines = [line for table in schema.tables for line in _lines(table, named)]
    return "\n".join([*lines, *(f"join {k.table}.{k.column} = {k.target}.{k.target_column}" for k in schema.keys)])


def _lines(table: Table, named: Sequence[NamedValue]) -> list[str]:
    subject = textwrap.shorten(f"{Path(table.file).stem.replace('_', ' ')}, {table.title}".strip(", "), 120)
    marks = ["all of " + textwrap.shorten(", ".join(table.combines), 80)] if table.parts else [subject]
    marks += ["a summary of other tables"] * table.derived + ["hidden"] * table.hidden
    lines, others = [f"{table.name} ({'; '.join(marks)})"], []
    for position, column in enumerate(table.columns):
        own = [each.value for each in named if (each.table, each.column) == (table.name, column.name)][:_MOST_NAMED]
        if own or position < _MOST_COLUMNS:
            lines.append(f"{column.name}: {_values(column, own)}".strip())
        else:
            others.append(column.name)
    return [*lines, f"also {textwrap.shorten(', '.join(others), 600)}"] if others else lines


def _values(column: Column, named: Sequence[object]) -> str:
    is_few = column.kind == "text" and column.distinct <= _FEW_VALUES and not column.is_unique
    count = _FEW_VALUES if is_few else max(len(named), 2 if column.kind == "text" else 1)
    shown = list(dict.fromkeys([*named, *column.examples]))[:count]
    values = ", ".join(repr(each[:_LONGEST_VALUE]) if isinstance(each, str) else f"{each:.10g}" for each in shown)
    return f"{values} {'hours' if column.format == DURATION else column.unit}"
