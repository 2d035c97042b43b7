"""Finds the keys between tables: the columns whose values each name one row of another table.

Values decide. But small whole numbers stand in every column of ids, so for those the headers must agree too.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from citewell.engine.tables.names import header_words, is_id_header, says
from citewell.engine.tables.types import Column, Table, Value
from citewell.engine.text.wording import listed, pattern

Values = Callable[[Table, Column], frozenset[Value]]
"""A column's distinct values, with text in lower case."""

_NEARLY_ALL, _MANY = 0.9, 0.5
_SMALL = 30
_SHORTENED = 3


class Link(NamedTuple):
    """A key, by the ids of its tables."""

    table: int
    column: str
    target: int
    target_column: str


def find_links(tables: Sequence[Table], values: Values, *, across_files: bool = False) -> list[Link]:
    """Each column gets its best target, if any. Across files the headers must agree, whatever the values."""
    values = cache(values)
    tables = [table for table in tables if table.sheet is not None and not (table.derived or table.turned_from)]
    targets = [(table, column) for table in tables for column in table.columns if _identifies(table, column)]
    scores: dict[Link, float] = {}
    for table in tables:
        columns = list(filter(_may_refer, table.columns))
        for target, own in targets:
            if (target.document_id != table.document_id) == across_files and not _are_alike(table, target):
                for column in columns:
                    if score := _score(table, column, target, own, values, across_files):
                        scores[Link(table.id, column.name, target.id, own.name)] = score
    # The surest come first. A column that refers to another is no target, and a target refers to no weaker one.
    links: dict[tuple[int, str], Link] = {}
    for link in sorted(scores, key=lambda each: -scores[each]):
        source, end = link[:2], link[2:]
        is_target = any(each[2:] == source for each in links.values())
        if source not in links and end not in links and not is_target:
            links[source] = link
    # Beside a key to a table's ids, one to its names only says the same again.
    best: dict[tuple[int, int], str] = {}
    for link in links.values():
        best.setdefault((link.table, link.target), link.target_column)
    return sorted(link for link in links.values() if best[link.table, link.target] == link.target_column)


def _are_alike(table: Table, other: Table) -> bool:
    return {column.name for column in table.columns} == {column.name for column in other.columns}


def _may_refer(column: Column) -> bool:
    is_whole = all(not isinstance(value, float) for value in column.examples)
    is_figure = column.unit or column.unit_column or says(column.header, "period")
    is_count = pattern("tables.count_headers").match(" ".join(header_words(column.header)))
    return bool(column.filled) and column.kind != "date" and is_whole and not (is_figure or is_count)


def _identifies(table: Table, column: Column) -> bool:
    """A look-up sheet that people keep by hand may list an entry twice. Figures identify nothing."""
    is_id, is_first = is_id_header(column.header), column is table.columns[0]
    is_unique = column.is_unique or (is_id and column.distinct >= 0.98 * column.filled)
    is_full = column.filled >= _NEARLY_ALL * table.rows
    return _may_refer(column) and is_unique and is_full and (column.kind == "text" or is_id or is_first)


def _score(table: Table, column: Column, target: Table, own: Column, values: Values, across_files: bool) -> float:
    """0 where the column is no key to the target's own."""
    is_id, is_first = is_id_header(own.header), own is target.columns[0]
    is_home = _names(own.header, target.name) or not _subject(own.header)
    is_same = header_words(column.header) == header_words(own.header) and bool(_subject(own.header))
    names_table = _names(column.header, target.name) and (is_home or is_first or own.kind == "text")
    agreement = 2 * names_table + 2 * is_same + (is_id and _names(column.header, own.header))
    opens_its_table = column is table.columns[0] and not (names_table or is_same)
    if column.is_unique and (opens_its_table or (_names(column.header, table.name) and not names_table)):
        return 0  # It is its own table's id.
    if (across_files and not (agreement and (is_id or names_table))) or not _may_hold(own, column, bool(agreement)):
        return 0
    mine = values(table, column)
    share = len(mine & values(target, own)) / len(mine)
    if agreement:
        # Two lists with the same first names, or the same ranks, do not refer to each other.
        is_listed = (
            is_id or own.name.endswith("id") or names_table or (is_first and own.kind == "text") or not column.is_unique
        )
        is_key = is_listed and share >= (_MANY if is_id or is_first else _NEARLY_ALL)
    elif own.kind == "number":
        # Ids that count up from one hold every small figure.
        low, high = float(own.low or 0), float(own.high or 0)
        is_distinctive = low > _SMALL or high - low > 2 * own.distinct + _SMALL
        is_figure = says(column.header, "measure") or says(column.header, "money")
        is_key = share >= _NEARLY_ALL and is_id and is_distinctive and not is_figure
    else:
        is_key = share >= _NEARLY_ALL and (is_id or is_first or len(mine) > 2)
    return is_key * (1 + agreement + 2 * share + is_id + is_first + 2 * is_home + (not column.is_unique) / 2)


def _may_hold(own: Column, column: Column, headers_agree: bool) -> bool:
    """Whether the values are worth comparing, by their count and their range."""
    if not headers_agree and not 1 < column.distinct <= own.distinct / _NEARLY_ALL:
        return False
    ends = [end for end in (own.low, own.high, column.low, column.high) if isinstance(end, int | float)]
    return len(ends) < 4 or (ends[2] <= ends[1] and ends[0] <= ends[3])


@lru_cache(maxsize=8192)
def _subject(header: str) -> str:
    """What a header is about: "item" in "Order item ID", "Item name" and "itemid"."""
    idle = listed("tables.headers.id") | listed("tables.headers.name")
    words = [word for word in header_words(header) if word not in idle and not word.isdigit()]
    return words[-1].removesuffix("id") if words else ""


def _names(header: str, name: str) -> bool:
    """Whether both have one subject, in any form: "Cust. no" names Customers, and "Company" Companies."""
    short, long = sorted((_subject(header), _subject(name)), key=len)
    return len(short) >= _SHORTENED and long.startswith(short[: max(_SHORTENED, len(short) - 1)])
