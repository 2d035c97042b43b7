"""A table with a column for each year is kept a second time with a row for each, which "in which year" needs."""

import sqlite3
from dataclasses import replace

from citewell.engine.library.tables.types import Column, Table
from citewell.engine.text.numbers import years_in

BY_YEAR = "_by_year"
_LEAST_YEARS, _MOST_ROWS = 4, 5000


def year_columns(table: Table) -> dict[int, Column]:
    """Nothing unless there are many, one for each year."""
    found = [(years_in(each.header), each) for each in table.columns if each.kind == "number"]
    found = [(years, column) for years, column in found if len(years) == 1]
    by_year = {years[0]: column for years, column in found}
    is_series = len({column.header.replace(str(year), "") for year, column in by_year.items()}) == 1
    return by_year if is_series and len(found) == len(by_year) >= _LEAST_YEARS else {}


def turned(table: Table) -> Table | None:
    """Its columns, once the years run down."""
    years = year_columns(table).values()
    kept = [column for column in table.columns if column not in years]
    if not years or table.rows > _MOST_ROWS or {"year", "value"} & {column.name for column in kept}:
        return None
    units = {column.unit for column in years}
    added = Column("year", "Year", "number"), Column("value", "Value", "number", units.pop() if len(units) == 1 else "")
    return replace(table, name=table.name + BY_YEAR, columns=(*kept, *added))


def fill(db: sqlite3.Connection, source: Table, target: Table) -> None:
    """Each row keeps the number of the one that it comes from, and is cited as that."""
    kept = "".join(f"c{at}, x{at}, " for at in map(source.columns.index, target.columns[:-2]))
    for year, column in sorted(year_columns(source).items()):
        at = source.columns.index(column)
        rows = f"SELECT number, is_total, {kept}{year}, NULL, c{at}, x{at} FROM t{source.id} WHERE c{at} NOT NULL"
        db.execute(f"INSERT INTO t{target.id} {rows}")
    copied = "INSERT INTO spans SELECT ?, number, page, start, end FROM spans WHERE of_table = ?"
    db.execute(copied, (target.id, source.id))
