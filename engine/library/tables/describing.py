"""A table as a model is shown it: its columns, each with a few of its values."""

import textwrap
from pathlib import Path

from citewell.engine.library.tables.matching import named_in, values_of
from citewell.engine.library.tables.store import Tables
from citewell.engine.library.tables.types import Column, Table
from citewell.engine.library.tables.years import year_columns
from citewell.engine.text.language import content_stems, detect_language
from citewell.engine.text.numbers import years_in

_MOST_COLUMNS, _FEW_VALUES, _LONGEST_VALUE = 14, 5, 50


def describe(tables: Tables, table: Table, question: str) -> str:
    """The values that the question names come first. Of a wide table, the columns that it names are described."""
    language = detect_language(question)
    asked = set(content_stems(question, language))
    by_bearing = sorted(table.columns, key=lambda column: not asked & set(content_stems(column.header, language)))
    described = by_bearing[: _MOST_COLUMNS if len(table.columns) <= _MOST_COLUMNS else _MOST_COLUMNS // 2]
    years = year_columns(table)
    if named := [years[year] for year in years_in(question) if year in years]:
        described = [*named, *(column for column in table.columns if column not in years.values())][:_MOST_COLUMNS]
    subject = textwrap.shorten(f"{Path(table.file).stem.replace('_', ' ')}, {table.title}".strip(", "), 120)
    lines = [f"{table.name} ({subject})"]
    lines += [_line(tables, table, column, question, language) for column in table.columns if column in described]
    others = ", ".join(column.name for column in table.columns if column not in described and not named)
    return "\n".join([*lines, f"also {textwrap.shorten(others, 400)}"] if others else lines)


def _line(tables: Tables, table: Table, column: Column, question: str, language: str) -> str:
    if column.kind != "text":
        example = "".join(values_of(tables, table, column, 1))
        return (
            f"{column.name}: {example} {column.unit}".strip()
            if column.kind == "number"
            else f"{column.name}: '{example}'"
        )
    values = values_of(tables, table, column)
    few = len(values) <= _FEW_VALUES and len(values) < table.rows
    named = named_in(question, values, language)[:3]
    shown = list(dict.fromkeys([*named, *values]))[: _FEW_VALUES if few else max(2, len(named))]
    return f"{column.name}: {', '.join(repr(value[:_LONGEST_VALUE]) for value in shown)}"
