"""Sheets and files with the same columns are also one table, with a column for where each row came from."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from citewell.engine.tables.names import is_id_header, sql_name
from citewell.engine.tables.types import Column, Table, Value

Overlap = Callable[[Table, Table], bool]
"""Whether most rows of the first table stand in the second too."""

_MOST_PARTS = 400
"""SQLite joins 500 SELECTs at most."""
_MOST_ADDED, _FEWEST_SHARED = 2, 3
_EXAMPLES = 6


def combined_tables(tables: Sequence[Table], overlap: Overlap) -> list[Table]:
    """Those within each workbook, and those over several files, where it is each file's main table."""
    by_document: dict[int, list[Table]] = defaultdict(list)
    for table in filter(_may_combine, tables):
        by_document[table.document_id].append(table)
    within = {document: _alike(own) for document, own in by_document.items()}
    mains = [max(groups, key=lambda group: sum(table.rows for table in group)) for groups in within.values()]
    across = [group for group in _alike(chain(*mains)) if len({table.document_id for table in group}) > 1]
    groups = (_without_copies(group, overlap) for group in [*chain(*within.values()), *across])
    distinct = {tuple(table.id for table in group): group for group in groups if 1 < len(group) <= _MOST_PARTS}
    return list(map(_combined, distinct.values()))


def origins(table: Table) -> dict[str, list[str]]:
    """For each column that a combined table adds, its value in the rows of each part."""
    taken = [column.name for part in table.parts for column in part.columns]
    return {sql_name(header, taken): values for header, values in _origins(table.parts).items()}


def _origins(parts: Sequence[Table]) -> dict[str, list[str]]:
    one_sheet = len({(part.document_id, part.page) for part in parts}) < len(parts)
    sheets, files = [(part.name if one_sheet else part.sheet) or "" for part in parts], [part.file for part in parts]
    found = {"Sheet": sheets, "File": files}
    return {header: values for header, values in found.items() if len(set(values)) > 1} or {"File": files}


def _may_combine(table: Table) -> bool:
    """A table of ids alone only links others, and its columns say nothing of what it is."""
    is_named = any(not (column.name.startswith("column_") or is_id_header(column.header)) for column in table.columns)
    is_plain = table.sheet is not None and not (table.hidden or table.derived or table.turned_from)
    return is_plain and is_named and len(table.columns) > 1 and table.rows > 0


def _alike(tables: Iterable[Table]) -> list[list[Table]]:
    groups: list[list[Table]] = []
    for table in tables:
        group = next((group for group in groups if _fits(table, group)), None)
        if group is None:
            groups.append([table])
        else:
            group.append(table)
    return groups


def _fits(table: Table, group: Sequence[Table]) -> bool:
    """In any order. One month may have gained a column for remarks, but no figures in another unit."""
    own, theirs = ({column.name for column in each.columns} for each in (table, group[0]))
    added = [each for each in (*table.columns, *group[0].columns) if each.name in own ^ theirs]
    are_remarks = len(added) <= _MOST_ADDED and all(
        each.kind == "text" and not is_id_header(each.header) for each in added
    )
    if added and not (are_remarks and (own < theirs or theirs < own) and len(own & theirs) >= _FEWEST_SHARED):
        return False
    if len(own) < _FEWEST_SHARED and (table.document_id, table.page) == (group[0].document_id, group[0].page):
        return False  # Short lists on one sheet, such as income and expenses.
    pairs = ((column, other.column(column.name)) for column in table.columns for other in group)
    return not any(other and column.unit and other.unit and column.unit != other.unit for column, other in pairs)


def _without_copies(group: Sequence[Table], overlap: Overlap) -> list[Table]:
    """A backup, or an export that a later one holds whole, would count twice. Only dates can show that."""
    kept: list[Table] = []
    for table in sorted(group, key=lambda each: -each.rows) if len(group) > 1 else ():
        if not any(_share_days(table, other) and overlap(table, other) for other in kept):
            kept.append(table)
    return [table for table in group if any(table is each for each in kept)]


def _share_days(table: Table, other: Table) -> bool:
    pairs = [(column, other.column(column.name)) for column in table.columns if column.kind == "date" and column.filled]
    return bool(pairs) and all(
        theirs and str(own.low) <= str(theirs.high) and str(theirs.low) <= str(own.high) for own, theirs in pairs
    )


def _combined(parts: list[Table]) -> Table:
    first = parts[0]
    names = dict.fromkeys(column.name for part in parts for column in part.columns)
    columns = [_column([own for part in parts if (own := part.column(name))]) for name in names]
    rows, added = sum(part.rows for part in parts), _origins(parts)
    for header, values in added.items():
        distinct = tuple(dict.fromkeys(values))
        columns.append(
            Column(sql_name(header, names), header, examples=distinct[:_EXAMPLES], distinct=len(distinct), filled=rows)
        )
    stems = [sql_name(Path(part.file).stem, fallback="table").split("_") for part in parts]
    shared = [word for word in stems[0] if all(word in stem for stem in stems)]
    name = "_".join(["all", *(shared or ["files"])])
    labels = tuple(" ".join(reversed(own)) for own in zip(*added.values(), strict=True))
    return Table(
        name,
        first.file,
        first.page,
        "",
        tuple(columns),
        rows,
        "",
        first.document_id,
        parts=tuple(parts),
        combines=labels,
    )


def _column(own: Sequence[Column]) -> Column:
    """Its count of distinct values is only an upper bound."""
    filled = [each for each in own if each.filled] or own
    kinds = {each.kind for each in filled}
    kind = kinds.pop() if len(kinds) == 1 else "text"
    ends: list[Value] = [end for each in filled for end in (each.low, each.high) if end is not None and kind != "text"]
    ends.sort(key=float if kind == "number" else str)  # type: ignore[arg-type]
    return replace(
        filled[0],
        kind=kind,
        unit=next((each.unit for each in own if each.unit), ""),
        unit_column=next((each.unit_column for each in own if each.unit_column), ""),
        hidden=all(each.hidden for each in own),
        examples=tuple(dict.fromkeys(value for each in own for value in each.examples))[:_EXAMPLES],
        distinct=sum(each.distinct for each in own),
        filled=sum(each.filled for each in own),
        low=ends[0] if ends else None,
        high=ends[-1] if ends else None,
        sum=math.fsum(each.sum or 0 for each in own) if kind == "number" else None,
        remarks=(),
    )
