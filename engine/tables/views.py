"""What a query sees under a table's name: its items, under the columns' own names."""

from sqlglot import exp

from citewell.engine.tables.combining import origins
from citewell.engine.tables.sql import Query, written
from citewell.engine.tables.store import stored
from citewell.engine.tables.types import Column, Table

ROWS_IN_A_PART = 10**8
"""In a combined table, rowid is the row's number plus this many for each part before its own."""
_MOST_NAMED = 50


def views(query: Query, *, numbered: bool) -> dict[str, str]:
    """The SELECT behind each table that the query reads. A hidden column is there only if the query names it."""
    found = {}
    for table in query.tables:
        columns = [each for each in table.columns if not each.hidden or query.names(each)] or list(table.columns)
        parts = []
        for index, part in enumerate(table.parts or [table]):
            added = {name: values[index] for name, values in origins(table).items()} if table.parts else {}
            cells = [f'{_cell(part, each, added)} AS "{each.name}"' for each in columns]
            cells += [f"number + {index * ROWS_IN_A_PART} AS rowid"] * numbered
            parts.append(f"SELECT {', '.join(cells)} FROM main.t{part.id} WHERE {_wanted(query, table, part)}")
        found[table.name] = " UNION ALL ".join(parts)
    return found


def _cell(part: Table, column: Column, added: dict[str, str]) -> str:
    if column.name in added:
        return f"{written(exp.Literal.string(added[column.name]))} COLLATE NOCASE"
    own = part.column(column.name)
    if own and own.kind != column.kind and own.filled:
        return f"CAST({stored(part, column.name)} AS TEXT) COLLATE NOCASE"
    return stored(part, column.name)


def _wanted(query: Query, table: Table, part: Table) -> str:
    """The items, and the total rows that a filter asks for by a name that no item has."""
    named = []
    for comparison in query.tree.find_all(exp.EQ, exp.In, exp.Like):
        place = query.place(comparison.this)
        excludes = comparison.args.get("negate") or isinstance(comparison.parent, exp.Not)
        if place and place.table.name == table.name and place.column.kind == "text" and not excludes:
            operator = "LIKE" if isinstance(comparison, exp.Like) else "="
            texts = (each for each in comparison.iter_expressions() if each.is_string)
            named += [f"{stored(part, place.column.name)} {operator} {written(text)}" for text in texts]
    items = f"SELECT 1 FROM main.t{part.id} WHERE NOT is_total"
    return " OR ".join(
        ["NOT is_total", *(f"{each} AND NOT EXISTS ({items} AND {each})" for each in named[:_MOST_NAMED])]
    )
