"""A figure is shown with its group, an amount with its currency, and an id with its name."""

from sqlglot import exp

from citewell.engine.tables.checks import Rows
from citewell.engine.tables.showing import ResultColumn
from citewell.engine.tables.sql import Query, adds_up, aggregates_in
from citewell.engine.tables.store import stored


def select_labels(query: Query) -> None:
    """Adds columns, and changes no row."""
    select = query.tree
    if not isinstance(select, exp.Select) or select.args.get("distinct") or select.is_star:
        return
    group, order = select.args.get("group"), select.args.get("order")
    if group and all(aggregates_in(each, select) for each in select.expressions):
        for key in (each.this for each in order.expressions) if order else ():
            if key.is_int:
                key.replace(exp.Literal.number(int(key.name) + len(group.expressions)))
        select.set("expressions", [*(each.copy() for each in group.expressions), *select.expressions])
        query.is_changed = True
    places = [place for each in select.expressions if (place := query.place(each))] if not adds_up(select) else []
    shown = {place.column.name for place in places}
    for place in places:
        if (unit := place.column.unit_column) and unit not in shown and place.source.parent_select is select:
            select.select(place.beside(unit), copy=False)
            shown.add(unit)
            query.is_changed = True


def with_names(query: Query, columns: list[ResultColumn], rows: Rows) -> tuple[list[ResultColumn], Rows]:
    """After each column of ids, their names, unless the result has those already."""
    for at in reversed(range(len(columns))):
        place = columns[at].place if columns[at].is_copied else None
        found = place and query.schema.names_for(place.table, place.column)
        if not found or {each.header for each in found[2]} & {column.header for column in columns}:
            continue
        home, ids, names = found
        cells = ", ".join(stored(home, each.name) for each in names)
        own = stored(home, ids.name)
        sql = f"SELECT DISTINCT {own}, {cells} FROM t{home.id} WHERE NOT is_total AND {own}"
        wanted = list({row[at] for row in rows})
        listed = query.schema.store.db.execute(f"{sql} IN ({', '.join('?' * len(wanted))})", wanted)
        known = {str(key).lower(): " ".join(filter(None, parts)) for key, *parts in listed}
        rows = [(*row[: at + 1], known.get(str(row[at]).lower()), *row[at + 1 :]) for row in rows]
        columns = [*columns[: at + 1], ResultColumn(", ".join(each.header for each in names)), *columns[at + 1 :]]
    return columns, rows
