"""What a reader of a result must know: rows that were left out, cells that were not understood, and guesses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp

from citewell.engine.tables.finding import remark
from citewell.engine.tables.sql import Place, Query, called
from citewell.engine.tables.store import stored
from citewell.engine.tables.tracing import Covered
from citewell.engine.tables.types import Cause, Column, Remark, Table
from citewell.resources.messages import later, tr_in

_WORDING: dict[Cause, str] = {
    "totals": later("Left out as totals: {rows}."),
    "doubtful totals": later("Left out as totals, though the other rows do not add up to them: {rows}."),
    "possible total": later("Counted as an item, though it equals the sum of all the others: {rows}."),
    "headings": later("Left out as headings or notes: {rows}."),
    "ragged": later("Some rows have more or fewer cells than the header, so their values may be misplaced: {rows}."),
    "from text": later("The file cannot be opened, so its figures are as they were shown when it was added."),
    "unread": later("Cells of {column} that were not understood count as empty: {rows}."),
    "uncalculated": later(
        "Formulas of {column} that have no stored result count as empty: {rows}. Open the file in Excel and save it."
    ),
    "merged": later("A figure of {column} that is merged over several rows counts once, in the first: {rows}."),
    "filled down": later("Empty cells of {column} were read as the value above them."),
    "read as": later("In {column}, {text} was read as {value}."),
    "decimal mark": later("In {column}, {text} was read as {value}. The table does not show which mark is decimal."),
    "date order": later("In {column}, {text} was read as {value}. The table does not show whether the day is first."),
}
_HARMLESS = ("totals", "headings", "merged", "filled down", "read as")
_MOST_NAMED = 5


class Note(NamedTuple):
    text: str
    is_warning: bool = False


def notes_on(query: Query, covered: Sequence[Covered], language: str) -> Iterator[Note]:
    is_one_sheet = len(covered) == 1 and not covered[0].table.parts
    for each in covered:
        yield from _on_kind_of_table(query, each.table, language)
        for part, name in zip(each.table.parts or [each.table], each.table.combines or [each.table.label], strict=True):
            numbers = each.numbers.get(part.id, [])
            for column, found in _remarks(query, each.table, part, numbers):
                text = tr_in(
                    language,
                    _WORDING[found.cause],
                    rows=_rows(found, part, language),
                    column=column,
                    text=found.text,
                    value=found.read_as,
                )
                yield Note(text if is_one_sheet else f"{name}: {text}", found.cause not in _HARMLESS)


def _on_kind_of_table(query: Query, table: Table, language: str) -> Iterator[Note]:
    if table.parts:
        yield Note(tr_in(language, "Read as one table: {names}.", names=_some(table.combines)))
        contents = Counter((part.rows, *((own.sum, own.examples) for own in part.columns)) for part in table.parts)
        if max(contents.values()) > 1:
            yield Note(tr_in(language, "Some of them seem to hold the same rows, which then count twice."), True)
    read = {part.id for each in query.tables for part in each.parts or (each,)}
    for whole in [each for each in query.schema.tables if table.id in (part.id for part in each.parts)][-1:]:
        if others := [name for name, part in zip(whole.combines, whole.parts, strict=True) if part.id not in read]:
            yield Note(tr_in(language, "Not read, though they have the same columns: {names}.", names=_some(others)))
    if table.derived:
        yield Note(
            tr_in(language, "{name} summarises other tables, and may be filtered or out of date.", name=table.label)
        )
    counts_rows = any(called(each.parent) == "count" for each in query.tree.find_all(exp.Star))
    if counts_rows and (own := query.schema.repeated_id(table)):
        text = tr_in(language, "Rows were counted, and some rows share their {name}.", name=own.header)
        yield Note(text, True)
    hidden = [each.header for each in table.columns if each.hidden and query.names(each)]
    for name in [table.label] if table.hidden else hidden:
        yield Note(tr_in(language, "{name} is hidden in the workbook.", name=name))


def _remarks(query: Query, table: Table, part: Table, numbers: list[int]) -> Iterator[tuple[str, Remark]]:
    """On the table, and on the columns that the query uses."""
    for found in part.remarks:
        if not (found.cause.endswith("totals") and set(found.rows) & set(numbers)):
            yield "", found
    used = [(node, place) for node, place in query.places(query.tree) if place.table.name == table.name]
    shown = {each.column.name for _, each in query.selected(query.tree) if isinstance(each, Place)}
    for column in part.columns:
        uses = [node for node, place in used if place.column.name == column.name]
        picks_rows = any(node.find_ancestor(exp.Where, exp.Order, exp.Having, exp.Join) for node in uses)
        for found in column.remarks if uses or column.name in shown else ():
            if found.cause in ("unread", "uncalculated") and not picks_rows:
                found = _among(query, part, column, found, set(numbers))
            if found.count or not found.cause.startswith("un"):
                yield column.header, found


def _among(query: Query, table: Table, column: Column, found: Remark, numbers: set[int]) -> Remark:
    """A cell that was not read matters only in a row that the query took in."""
    value, text = stored(table, column.name), stored(table, column.name, "x")
    sql = f"SELECT number, {text} FROM t{table.id} WHERE {value} IS NULL AND ({text} = '') = ?"
    cells = [row for row in query.schema.store.db.execute(sql, (found.cause == "uncalculated",)) if row[0] in numbers]
    return remark(found.cause, [number for number, _ in cells], cells[0][1][:60] if cells else "")


def _rows(found: Remark, table: Table, language: str) -> str:
    """The rows of a table in a text have no numbers that a reader could see."""
    numbers = ", ".join(map(str, found.rows))
    if table.sheet is None:
        rows = tr_in(language, "{count:,} row(s)", count=found.count)
    elif found.count > len(found.rows):
        rows = tr_in(
            language, "rows {numbers} and {count:,} more", numbers=numbers, count=found.count - len(found.rows)
        )
    elif found.count > 1:
        rows = tr_in(language, "rows {numbers}", numbers=numbers)
    else:
        rows = tr_in(language, "row {number}", number=numbers)
    return f"{rows} ({found.text})" if found.text else rows


def _some(names: Sequence[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names if len(names) <= _MOST_NAMED else [*names[: _MOST_NAMED - 1], "…", names[-1]])
