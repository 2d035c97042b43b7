"""Finds the column that gives each row its currency or unit, so that euros are never added to dollars."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from citewell.engine.tables.cell_numbers import currency_of
from citewell.engine.tables.columns import Typed
from citewell.engine.tables.names import is_id_header, says, sql_name
from citewell.engine.tables.types import DURATION, Column
from citewell.engine.text.folding import fold
from citewell.engine.text.lexicon import look_up
from citewell.engine.text.numbers import years_in
from citewell.engine.text.wording import listed

_MOST_UNITS = 60


def with_unit_columns(columns: Sequence[Typed], is_total: Sequence[bool]) -> list[Typed]:
    """A column whose own cells are in several currencies gets a new column that names them."""
    columns, is_item = list(columns), [not total for total in is_total]
    units = {
        at: set(compress(each.values, is_item)) - {None}
        for at, each in enumerate(columns)
        if each.column.kind == "text"
    }
    units = {at: own for at, own in units.items() if 0 < len(own) <= _MOST_UNITS}
    money = [at for at, own in units.items() if 3 * sum(bool(currency_of(str(each))) for each in own) >= 2 * len(own)]
    measures = [
        at
        for at, own in units.items()
        if at not in money and says(columns[at].column.header, "unit") and 2 * sum(map(_is_unit, own)) >= len(own)
    ]
    bare = [at for at, each in enumerate(columns) if _may_take_a_unit(each)]
    for at in bare:
        column = columns[at].column
        # A header that says nothing is governed by the column beside it.
        is_money = says(column.header, "money") and not says(column.header, "measure")
        is_plain = not says(column.header, "money") and not says(column.header, "measure")
        givers = [each for each in money if is_money or (is_plain and _is_beside(at, each, bare, columns))]
        givers = givers or [
            each for each in measures if _is_beside(at, each, bare, columns) and not (is_money and len(bare) > 1)
        ]
        if givers:
            giver = min(givers, key=lambda each: abs(each - at))
            if len(units[giver]) > 1:
                columns[at].column = replace(column, unit_column=columns[giver].column.name)
            else:
                columns[at].column = replace(column, unit=str(*units[giver]))
    for typed in [each for each in columns if each.currencies]:
        taken = [each.column.name for each in columns]
        header = f"{typed.column.header} currency" if "currency" in taken else "Currency"
        typed.column = replace(typed.column, unit_column=sql_name(header, taken))
        added = Column(typed.column.unit_column, header, hidden=typed.column.hidden)
        columns.append(Typed(added, typed.currencies, [None] * len(is_total)))
    return columns


def _is_unit(value: object) -> bool:
    word = fold(str(value)).strip(".")
    return word in listed("tables.pieces") or bool(look_up(word, "units"))


def _may_take_a_unit(typed: Typed) -> bool:
    column = typed.column
    is_label = is_id_header(column.header) or (says(column.header, "period") and not says(column.header, "money"))
    return column.kind == "number" and not (column.unit or typed.currencies or is_label or column.format == DURATION)


def _is_beside(at: int, giver: int, bare: Sequence[int], columns: Sequence[Typed]) -> bool:
    """With no other column of figures between them. A row of years shares one unit."""
    between = [each for each in bare if min(at, giver) < each < max(at, giver)]
    return all(years_in(columns[each].column.header) for each in between)
