"""Writes the items of a format with markup to the builder."""

from __future__ import annotations

from collections.abc import Sequence

from citewell.engine.documents.builder import PAGE_BREAK, Builder, Row
from citewell.engine.documents.formats.asides import write_aside
from citewell.engine.documents.formats.forms import with_labels
from citewell.engine.documents.formats.items import (
    Aside,
    Box,
    Grid,
    Item,
    Text,
)
from citewell.engine.documents.formats.symbols import UNKNOWN
from citewell.engine.documents.grids import Cell, is_number, named_rows
from citewell.engine.text.sentences import LIST_ITEM

_LONGEST_CELL = 1500
WIDEST_TABLE = 1000


def write(builder: Builder, items: list[Item]) -> None:
    _write(builder, with_labels(items), ())


def _write(builder: Builder, items: Sequence[Item], context: Sequence[str]) -> None:
    for index, item in enumerate(items):
        if isinstance(item, Grid):
            above = next((other for other in reversed(items[max(index - 3, 0) : index]) if _has_text(other)), None)
            _write_grid(builder, item, [*context, *_caption(above)])
            continue
        if not isinstance(item, Text):
            write_aside(builder, item)
            continue
        if UNKNOWN in item.text:
            builder.left_out("symbol")
        page = builder.page
        if item.kind == "heading":
            builder.heading(item.text, item.level)
        else:
            builder.paragraph(item.text, item.kind)
        for breaks, note in item.notes:
            builder.paragraph(note, "footnote", page=page + breaks if PAGE_BREAK in item.text else builder.page)


def _has_text(item: Item) -> bool:
    return isinstance(item, Grid) or (isinstance(item, Text) and bool(item.text.strip()))


def _caption(item: Item | None) -> list[str]:
    if not isinstance(item, Text) or item.kind == "heading":
        return []
    text = item.text.strip()
    leads_in = (
        len(text) < 160
        and (text.endswith(":") or (len(text) < 90 and not text.endswith(".")))
        and not LIST_ITEM.match(text)
    )
    return [text.rstrip(":")] if item.kind == "caption" or leads_in else []


def _write_grid(builder: Builder, grid: Grid, context: Sequence[str]) -> None:
    boxes = [box for row in grid.rows for box in row]
    lays_out = any(text.kind == "heading" for box in boxes for text in box.texts) and not any(
        box.is_header for box in boxes
    )
    one_long_row = len(grid.rows) == 1 and any(
        sum(len(text.text) for text in box.texts) > _LONGEST_CELL for box in boxes
    )
    if lays_out or one_long_row or all(len(row) <= 1 for row in grid.rows):  # A frame around text, not a table.
        for box in boxes:
            _write(builder, box.items, context)
        return
    source = grid.rows if any(box.down > 1 for box in boxes) else [part for row in grid.rows for part in _unstack(row)]
    rows, titles = named_rows(_cells(source))
    waiting: list[Row] = []
    asides: list[tuple[Aside, int]] = []
    for row, row_boxes in zip(rows, source, strict=True):
        nested = [item for box in row_boxes for item in box.items if isinstance(item, Grid)]
        notes = [note for box in row_boxes for text in box.texts for _, note in text.notes]
        # Every cell of a row that crosses a page records the same break.
        parts = [cell.split(PAGE_BREAK) for cell in row.cells]
        if parts and not parts[0][0].strip() and len(parts[0]) > 1:
            parts = [part[1:] if len(part) > 1 and not part[0].strip() else part for part in parts]
            _flush(builder, waiting, [*context, *titles])
            builder.turn_page()
        for step in range(max(map(len, parts), default=0)):
            if step:
                _flush(builder, waiting, [*context, *titles])
                builder.turn_page()
            waiting.append(Row([part[step] if step < len(part) else "" for part in parts], row.headers))
        if nested or notes:
            _flush(builder, waiting, [*context, *titles])
            _write(builder, nested, [*context, *titles, *(cell[:80] for cell in row.cells[:1])])
            _write(builder, [Text(note, "footnote") for note in notes], ())
        asides += [(item, builder.page) for box in row_boxes for item in box.items if isinstance(item, Aside)]
    _flush(builder, waiting, [*context, *titles])
    for aside, page in asides:  # After the table, which would otherwise fall apart.
        write_aside(builder, aside, page)


def _flush(builder: Builder, rows: list[Row], context: Sequence[str]) -> None:
    builder.table(rows, context)
    rows.clear()


def _unstack(row: list[Box]) -> list[list[Box]]:
    """Some authors type a whole column into one cell, a line for each row."""
    if len(row) < 2 or any(len(box.items) > len(box.texts) or PAGE_BREAK in _joined(box) for box in row):
        return [row]
    columns = ["\n".join(text.text for text in box.texts).rstrip().split("\n") for box in row]
    packed = [[line for line in column if line.strip()] for column in columns]
    if len({len(column) for column in packed if column}) == 1:  # Otherwise empty lines keep the rows level.
        columns = packed
    height = max(map(len, columns))
    has_stack = any(sum(is_number(line.strip()) for line in column) > 1 for column in columns)
    has_notes = any(text.notes for box in row for text in box.texts)
    if not has_stack or has_notes or any(1 < len(column) < height - 1 for column in columns):
        return [row]
    return [
        [
            Box([Text(line) for line in column[index : index + 1]], box.across)
            for box, column in zip(row, columns, strict=True)
        ]
        for index in range(height)
    ]


def _joined(box: Box) -> str:
    return " ".join(text.text for text in box.texts)


def _cells(rows: list[list[Box]]) -> list[list[Cell]]:
    """The full grid. A cell merged downward is repeated, since each row is read alone."""
    grid: list[list[Cell]] = []
    above: dict[int, tuple[int, Cell]] = {}
    for number, boxes in enumerate(rows):
        line: list[Cell] = []
        for box in [*boxes, None]:
            while above.get(len(line), (0, None))[0] > number:
                line.append(above[len(line)][1])
            if box is None or len(line) > WIDEST_TABLE:
                continue
            text, written = _joined(box), [text for text in box.texts if text.text.strip()]
            bold = bool(written) and all(text.bold for text in written)
            for step in range(min(box.across, WIDEST_TABLE)):
                copy = Cell(text.replace(PAGE_BREAK, " "), bold, box.is_header, from_left=step > 0, from_above=True)
                above[len(line)] = (number + box.down, copy)
                line.append(Cell(text, bold, box.is_header, from_left=step > 0))
        grid.append(line)
    return grid
