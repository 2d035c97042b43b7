"""Adds rows to a test sheet, making the sheet or the workbook if need be."""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import write_atomically
from citewell.engine.spreadsheets.editing import extend_lists, set_cells
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.reading import Cell, Reader
from citewell.engine.spreadsheets.saving import edit_workbook
from citewell.engine.spreadsheets.splice import build_sheets, free_name, splice
from citewell.engine.validation.cases import case_of, cases_of
from citewell.engine.validation.columns import INPUTS
from citewell.engine.validation.rows import field_cells
from citewell.engine.validation.sheets.look import Look
from citewell.engine.validation.sheets.tests import draw_guide, draw_tests
from citewell.engine.validation.tables import KNOWN, Table, choose_table, fitting_sheets, named_sheet
from citewell.engine.validation.types import TestCase, Written
from citewell.resources.messages import tr

DEFAULT_SHEET = "tests"


def append_cases(book: str | Path, rows: Sequence[TestCase | Mapping[str, Any]], sheet: str | None = None) -> Written:
    """Rows are cases, or cells by column name. A `test_id` that is empty or taken is replaced by a free one."""
    book = Path(book)
    cases = [
        row
        if isinstance(row, TestCase)
        else case_of({name: Cell(value) for name, value in row.items() if value is not None})
        for row in rows
    ]
    if not book.exists():
        return create_workbook(book, cases, sheet)
    written: list[Written] = []
    edit_workbook(book, lambda package: written.append(_append(package, book, cases, sheet)), copy=False)
    return written[-1]


def create_workbook(book: Path, cases: Sequence[TestCase], sheet: str | None = None) -> Written:
    """A new workbook: the tests, then the guide to their columns."""
    if book.suffix.lower() != ".xlsx":
        raise InputError(tr("{book}: a new workbook's name must end in .xlsx.", book=book))
    if book.exists():
        raise InputError(tr("{book}: is there already, and is left as it is. Give another name.", book=book))
    cases = _numbered(cases, set())
    guide = build_sheets(lambda workbook: draw_guide(Look(workbook), "guide"))
    name = free_name(guide, sheet or DEFAULT_SHEET)

    def draw(workbook: Any) -> None:
        draw_tests(Look(workbook), name, [_cells(case) for case in cases])
        draw_guide(Look(workbook), "guide")

    write_atomically(book, build_sheets(draw).content)
    return Written(str(book), name, cases)


def existing_cases(book: Path, sheet: str | None) -> list[TestCase]:
    """Those of the sheet that `append_cases` would add to."""
    table = _existing_table(Reader(Package.open(book)), sheet) if book.exists() else None
    return cases_of(table, book.parent) if table else []


def _existing_table(reader: Reader, sheet: str | None) -> Table | None:
    if not (named_sheet(reader, sheet) if sheet else fitting_sheets(reader)):
        return None
    table = choose_table(reader, sheet)
    if table.is_run:
        raise InputError(
            tr(
                "{label}: {sheet} is a run's sheet. Name a sheet of tests instead.",
                label=reader.package.label,
                sheet=table.sheet,
            )
        )
    if table.rows:
        table.check(reader.package.label)
    return table


def _append(package: Package, book: Path, new: Sequence[TestCase], sheet: str | None) -> Written:
    table = _existing_table(Reader(package), sheet)
    cases = _numbered(new, {case.test_id for case in cases_of(table, book.parent)} if table else set())
    rows = [_cells(case) for case in cases]
    if table is None:
        name = free_name(package, sheet or DEFAULT_SHEET)
        splice(package, build_sheets(lambda workbook: draw_tests(Look(workbook), name, rows)))
        return Written(str(book), name, cases)
    # Another table beside the tests may be longer than they are.
    ours = {column for name, column in table.columns.items() if name in KNOWN.values()}
    header, last = (
        table.header or 1,
        max((number for number, cells in table.rows.items() if ours & cells.keys()), default=1),
    )
    filled = dict.fromkeys(name for row in rows for name, value in row.items() if value is not None)
    missing = [name for name in dict.fromkeys([*(() if table.rows else INPUTS), *filled]) if name not in table.columns]
    rightmost = max((max(cells) for number, cells in table.rows.items() if number >= header), default=0)
    columns = table.columns | dict(zip(missing, itertools.count(rightmost + 1)))
    values = {(header, columns[name]): name for name in missing}
    for number, row in enumerate(rows, last + 1):
        values |= {(number, columns[name]): value for name, value in row.items() if value is not None}
    if values:
        set_cells(package, table.sheet, values, styled_like=last if last > header else None)
        extend_lists(package, table.sheet, header, last + len(rows), columns["input_question"])
    return Written(str(book), table.sheet, cases)


def _numbered(cases: Sequence[TestCase], taken: set[str]) -> tuple[TestCase, ...]:
    wished = {case.test_id for case in cases}
    serials = (name for number in itertools.count(len(taken) + 1) if (name := f"q{number:03}") not in wished)
    numbered = []
    for case in cases:
        again = (f"{case.test_id}-{number}" for number in itertools.count(2))
        names = itertools.chain([case.test_id], again) if case.test_id else serials
        name = next(name for name in names if name not in taken)
        taken.add(name)
        cells = {column: value for column, value in case.cells.items() if column != "test_id"}
        numbered.append(dataclasses.replace(case, test_id=name, cells=cells))
    return tuple(numbered)


def _cells(case: TestCase) -> dict[str, Any]:
    """A bad row is written as it was typed, so that it can be mended in place."""
    fields = field_cells(case)
    return fields | {name: value for name, value in case.cells.items() if case.problem or name not in fields}
