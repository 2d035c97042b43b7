"""Tells the tables that only summarise others, such as pivots and dashboards, from the rows beneath them."""

import math
from collections.abc import Sequence
from dataclasses import replace

from citewell.engine.tables.names import is_id_header
from citewell.engine.tables.types import Table
from citewell.engine.text.folding import fold
from citewell.engine.text.wording import pattern

_NARROW = 3
_SMALL_SUM = 50


def with_derived_marked(tables: Sequence[Table]) -> list[Table]:
    """Of one workbook. Pivots and formulas have marked some already; pasted values show by their sums.

    A summary with no rows beneath it is all that there is, and so is not marked.
    """
    sources = [table for table in tables if not (table.derived or table.hidden or table.turned_from)]
    derived = {table.id for table in tables if table.derived or _is_pasted(table, sources)}
    derived |= {table.id for table in tables if table.turned_from in derived}
    largest = max((table.rows for table in sources if table.id not in derived), default=0)
    return [replace(table, derived=table.id in derived and largest > 0) for table in tables]


def _is_pasted(table: Table, sources: Sequence[Table]) -> bool:
    if any(pattern("tables.pivot_headers").fullmatch(fold(column.header)) for column in table.columns):
        return any(other.rows > table.rows for other in sources)
    names = {column.name for column in table.columns}
    alike = [other for other in sources if other.id != table.id and {each.name for each in other.columns} >= names]
    for column in table.columns:
        if not column.sum or abs(column.sum) < _SMALL_SUM or is_id_header(column.header):
            continue
        parts = [own.sum or 0 for other in alike if (own := other.column(column.name))]
        if len(parts) > 1 and math.isclose(column.sum, sum(parts)) and table.rows <= max(each.rows for each in alike):
            return True  # The year's sheet, beside one for each month.
        longer = (own for other in sources if other.rows > table.rows for own in other.columns)
        if len(table.columns) <= _NARROW and any(own.sum and math.isclose(own.sum, column.sum) for own in longer):
            return True
    return False
