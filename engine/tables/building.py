"""From a table's cells to its typed rows, with what is known of each column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from math import fsum

from citewell.engine.tables.columns import Typed, typed_columns
from citewell.engine.tables.finding import SECTION, Found, remark
from citewell.engine.tables.names import sql_name
from citewell.engine.tables.totals import Totals, find_totals
from citewell.engine.tables.types import Column, Remark, Table, Value
from citewell.engine.tables.units import with_unit_columns
from citewell.engine.text.numbers import years_in

_EXAMPLES, _LONGEST_EXAMPLE = 6, 60
_MOST_LABELS = 3
_OFTEN_EMPTY = 0.4
_LEAST_YEARS, _MOST_ROWS_TURNED = 4, 5000


@dataclass
class Built:
    table: Table
    """Without its name and its ids so far."""
    numbers: list[int]
    is_total: list[bool]
    columns: list[Typed]


def build(found: Found, file: str, language: str) -> Built:
    columns = typed_columns(found, language)
    totals = find_totals(found, columns)
    remarks = [*found.remarks, *_remarks_on_totals(totals, found, columns)]
    is_total = [at in totals.rows or at in totals.notes for at in range(len(found.numbers))]
    for position, rows in found.merged.items():
        _add_remark(columns[position], remark("merged", rows))
    if found.sheet is not None:
        _fill_down(columns, is_total, found)
    columns += _sections(totals, columns)
    table = Table("", file, found.page, found.title, (), 0, found.sheet, hidden=found.hidden, remarks=tuple(remarks))
    table = replace(table, derived=found.is_pivot or found.summarises)
    return _described(Built(table, found.numbers, is_total, with_unit_columns(columns, is_total)))


def year_columns(table: Table) -> dict[int, Column]:
    """Nothing unless there are many, one for each year."""
    found = [(years_in(each.header), each) for each in table.columns if each.kind == "number" and not each.hidden]
    found = [(years, column) for years, column in found if len(years) == 1]
    by_year = {years[0]: column for years, column in found}
    is_series = len({column.header.replace(str(year), "") for year, column in by_year.items()}) == 1
    return by_year if is_series and len(found) == len(by_year) >= _LEAST_YEARS else {}


def turned(built: Built) -> Built | None:
    """A table with a column for each year, with a row for each instead. A row keeps the number of its source."""
    table, years = built.table, year_columns(built.table)
    kept = [each for each in built.columns if each.column not in years.values()]
    if not years or table.rows > _MOST_ROWS_TURNED or {"year", "value"} & {each.column.name for each in kept}:
        return None
    sources = {year: built.columns[table.columns.index(years[year])] for year in sorted(years)}
    places = [
        (year, at)
        for year, source in sources.items()
        for at, (value, text) in enumerate(zip(source.values, source.texts, strict=True))
        if value is not None or text is not None
    ]
    columns = [
        Typed(each.column, [each.values[at] for _, at in places], [each.texts[at] for _, at in places]) for each in kept
    ]
    for each in columns:
        each.column = replace(each.column, remarks=())
    first = years[min(years)]
    unit = first.unit if len({column.unit for column in years.values()}) == 1 else ""
    columns.append(Typed(Column("year", "Year", "number"), [year for year, _ in places], [None] * len(places)))
    value = Column("value", "Value", "number", unit, first.format, first.unit_column)
    columns.append(
        Typed(value, [sources[y].values[at] for y, at in places], [sources[y].texts[at] for y, at in places])
    )
    return _described(
        Built(table, [built.numbers[at] for _, at in places], [built.is_total[at] for _, at in places], columns)
    )


def _remarks_on_totals(totals: Totals, found: Found, columns: Sequence[Typed]) -> list[Remark]:
    def labels(rows: Sequence[int]) -> str:
        words = ([each.values[at] if each.column.kind == "text" else each.texts[at] for each in columns] for at in rows)
        firsts = (
            next((text for text in row if isinstance(text, str) and any(map(str.isalpha, text))), "") for row in words
        )
        named = list(dict.fromkeys(filter(None, firsts)))
        return ", ".join(name[:_LONGEST_EXAMPLE] for name in named[:_MOST_LABELS]) + ", …" * (len(named) > _MOST_LABELS)

    groups = [
        (remark("totals", []), totals.rows - totals.doubtful),
        (remark("doubtful totals", []), totals.doubtful),
        (remark("possible total", []), totals.possible),
        (remark("headings", []), totals.notes),
    ]
    return [
        remark(kind.cause, [found.numbers[at] for at in sorted(rows)], labels(sorted(rows)))
        for kind, rows in groups
        if rows
    ]


def _add_remark(typed: Typed, added: Remark) -> None:
    typed.column = replace(typed.column, remarks=(*typed.column.remarks, added))


def _fill_down(columns: Sequence[Typed], is_total: Sequence[bool], found: Found) -> None:
    """Pivots and people write a group's name in its first row only. Such columns open the table."""
    items = [at for at, total in enumerate(is_total) if not total]
    for position, (typed, following) in enumerate(zip(columns, columns[1:], strict=False)):  # noqa: RUF007
        empty = [at for at in items if typed.values[at] is None and typed.texts[at] is None]
        names = [typed.values[at] for at in items if typed.values[at] is not None]
        is_grouping = len(names) > 1 and len(empty) >= _OFTEN_EMPTY * len(items)
        is_grouping = is_grouping and (position > 0 or len(set(names)) == len(names))
        is_divided = sum(following.values[at] is not None for at in items) > len(names)
        if not empty or empty[0] == items[0] or not is_divided or not (is_grouping or found.is_pivot):
            return
        for above, at in zip(items, items[1:], strict=False):  # noqa: RUF007
            if typed.values[at] is None and typed.texts[at] is None:
                typed.values[at], typed.texts[at] = typed.values[above], typed.texts[above]
        _add_remark(typed, remark("filled down", [found.numbers[at] for at in empty]))


def _sections(totals: Totals, columns: Sequence[Typed]) -> list[Typed]:
    """Where subtotals head their items, each item gets the name of its group."""
    labels = next((each.values for each in columns if each.column.kind == "text"), None)
    if len(totals.headings) < 2 or not labels or any(each.column.header == SECTION for each in columns):
        return []
    values: list[Value] = [None] * len(labels)
    for at, items in sorted(totals.headings.items(), key=lambda each: -len(each[1])):
        values[items.start : items.stop] = [labels[at]] * len(items)
    if all(value in (None, label) for value, label in zip(values, labels, strict=True)):
        return []
    name = sql_name(SECTION, [each.column.name for each in columns])
    return [Typed(Column(name, SECTION), values, [None] * len(values))]


def _described(built: Built) -> Built:
    is_item = [not total for total in built.is_total]
    numbers = list(compress(built.numbers, is_item))
    for position, typed in enumerate(built.columns):
        values = list(compress(typed.values, is_item))
        counts = Counter(value for value in values if value is not None)
        common = (value for value, _ in counts.most_common(_EXAMPLES))
        typed.column = replace(
            typed.column,
            examples=tuple(value[:_LONGEST_EXAMPLE] if isinstance(value, str) else whole(value) for value in common),
            distinct=len(counts),
            filled=counts.total(),
            position=position,
        )
        if counts and typed.column.kind != "text":
            total = (
                fsum(float(value) * count for value, count in counts.items()) if typed.column.kind == "number" else None
            )
            typed.column = replace(typed.column, low=whole(min(counts)), high=whole(max(counts)), sum=total)
        rows = zip(numbers, values, compress(typed.texts, is_item), strict=True)
        unread = [(number, text) for number, value, text in rows if value is None and text is not None]
        if failed := [(number, text) for number, text in unread if text]:
            _add_remark(typed, remark("unread", [number for number, _ in failed], failed[0][1][:_LONGEST_EXAMPLE]))
        if uncalculated := [number for number, text in unread if not text]:
            _add_remark(typed, remark("uncalculated", uncalculated))
    built.table = replace(built.table, columns=tuple(each.column for each in built.columns), rows=len(numbers))
    return built


def whole(value: Value) -> Value:
    """12.0 as 12."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
