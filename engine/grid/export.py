"""A grid as a workbook or a CSV file, with real numbers and dates."""

import datetime
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from citewell.engine.grid.columns import Column
from citewell.engine.grid.types import Cell, Grid
from citewell.engine.spreadsheets.text import cell_text
from citewell.engine.tables.export import export_sheets
from citewell.resources.messages import tr

_MARK = "Citewell grid"
"""A property of the workbook, by which a later grid knows to leave it out."""
_FILE = "file"
_DOUBTFUL_COLOUR = "#ffe9b3"
_LONGEST_NOTE = 1500


@dataclass(frozen=True)
class _Field:
    """A column of the sheet: the values of one of the grid's, or their units."""

    heading: str
    question: str
    is_unit: bool = False

    def of(self, cell: Cell | None) -> Any:
        if cell is None or cell.value is None:
            return None
        if self.is_unit:
            return cell.unit or None
        if isinstance(cell.value, float) and cell.value.is_integer():
            return int(cell.value)
        return cell.entry if isinstance(cell.value, bool) else cell.value


def write_grid(grid: Grid, path: Path, with_sources: bool = True) -> Path:
    """Without the sources, the workbook is the one table, and a search finds nothing else in it."""
    cells, fields = {(cell.path, cell.question): cell for cell in grid.cells}, list(_fields(grid))
    rows = [[cells.get((file, field.question)) for field in fields] for file in grid.files]
    lines = [
        {_FILE: Path(file).name} | {field.heading: field.of(cell) for field, cell in zip(fields, row, strict=True)}
        for file, row in zip(grid.files, rows, strict=True)
    ]
    sheets = {"Grid": lines} | ({"Evidence": list(map(_evidence, grid.cells))} if with_sources else {})
    return export_sheets(sheets, path, _look, partial(_finish, grid, fields, rows if with_sources else []))


def is_grid_workbook(path: str) -> bool:
    if path.lower().endswith(".xlsx"):
        with suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as book:
            return _MARK.encode() in book.read("docProps/custom.xml")
    return False


def _fields(grid: Grid) -> Iterator[_Field]:
    taken = {_FILE}

    def distinct(heading: str) -> str:
        names = (heading if number == 1 else f"{heading} {number}" for number in range(1, len(taken) + 2))
        taken.add(name := next(name for name in names if name not in taken))
        return name

    for column in grid.columns:
        yield _Field(distinct(column.title), column.question)
        if heading := _unit_heading(column, [cell for cell in grid.cells if cell.question == column.question]):
            yield _Field(distinct(heading), column.question, is_unit=True)


def _unit_heading(column: Column, cells: Sequence[Cell]) -> str:
    if not (with_units := [cell.typed for cell in cells if cell.typed and cell.unit]):
        return ""
    if all(each.is_money for each in with_units):
        return tr("{heading} (currency)", heading=column.title)
    return tr("{heading} (unit)", heading=column.title)


def _look(name: str, value: Any) -> dict[str, str]:
    if isinstance(value, datetime.date):
        return {"num_format": "yyyy-mm-dd"}
    return {"num_format": "0%"} if name == "confidence" else {}


def _finish(grid: Grid, fields: Sequence[_Field], rows: Sequence[Sequence[Cell | None]], book: Any) -> None:
    """Links each file, and gives each cell its source as a note."""
    book.set_custom_property(_MARK, True)
    sheet, link = book.get_worksheet_by_name("Grid"), book.add_format({"valign": "top", "hyperlink": True})
    for number, (file, row) in enumerate(zip(grid.files, rows, strict=False), 1):
        sheet.write_url(number, 0, f"external:{file}", link, cell_text(Path(file).name))
        for at, (field, cell) in enumerate(zip(fields, row, strict=True), 1):
            if cell and not field.is_unit:
                _write_cell(book, sheet, (number, at), field.of(cell), cell)


def _write_cell(book: Any, sheet: Any, place: tuple[int, int], value: Any, cell: Cell) -> None:
    look: dict[str, Any] = {"text_wrap": True, "valign": "top", **_look("", value)}
    look |= {"num_format": "#,##0.00"} if cell.typed and cell.typed.is_money else {}
    look |= {"bg_color": _DOUBTFUL_COLOUR} if cell.doubtful else {}
    if isinstance(value, str):
        sheet.write_string(*place, cell_text(value), book.add_format(look))
    else:
        sheet.write(*place, value, book.add_format(look))
    sources = cell.sources or (cell.answer.nearest[:1] if cell.doubtful else ())
    remarks = [cell.remark, cell.note if cell.answered or cell.doubtful else ""]
    if note := "\n".join(filter(None, [*remarks, *(f"{each.citation}: {each.quote}" for each in sources)])):
        sheet.write_comment(*place, cell_text(note[:_LONGEST_NOTE]), {"x_scale": 3, "y_scale": 2.5})


def _evidence(cell: Cell) -> dict[str, Any]:
    return {
        "file": cell.file,
        "question": cell.question,
        "answer": cell.text,
        "confidence": cell.confidence,
        "quotes": "\n".join(each.quote for each in cell.sources),
        "pages": "\n".join(each.citation for each in cell.sources),
        "remarks": f"{cell.remark} {cell.note}".strip(),
    }
