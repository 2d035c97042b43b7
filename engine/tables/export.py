"""Rows with named columns as a new workbook or CSV file, in which text stays text."""

import contextlib
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import xlsxwriter

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import write_atomically
from citewell.engine.spreadsheets.delimited import csv_text
from citewell.engine.spreadsheets.text import cell_text
from citewell.resources.messages import tr

Lines = Sequence[Mapping[str, Any]]
Look = Callable[[str, Any], dict[str, str]]
"""Gives a cell's format from its column's name and its value."""

_FORMULA = re.compile(r"\s*(?!-[\d.e]+$)[=+@-]")
_NARROWEST, _WIDEST = 12, 60


def check_format(path: Path, suffixes: Collection[str] = (".xlsx", ".csv")) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(
            tr("{path}: cannot be exported to. End the name with {names}.", path=path, names=", ".join(suffixes))
        )


def export_sheets(
    sheets: Mapping[str, Lines],
    path: Path,
    look: Look = lambda name, value: {},
    finish: Callable[[Any], None] = lambda book: None,
) -> Path:
    """A CSV file gets the first sheet alone. `finish` may add to the workbook."""
    check_format(path)
    first, content = next(iter(sheets.values())), io.BytesIO()
    with writing(path):
        if path.suffix.lower() == ".csv":
            write_csv([*map(list, first[:1]), *(line.values() for line in first)], path, for_excel=True)
            return path
        with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
            for title, lines in sheets.items():
                add_sheet(book, title, lines, look)
            finish(book)
        write_atomically(path, content.getvalue())
    return path


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = tr(
            "{path}: cannot be written ({reason}). Close it, or choose another place.", path=path, reason=error.strerror
        )
        raise InputError(message) from error


def add_sheet(
    book: Any, title: str, lines: Lines, look: Look = lambda name, value: {}, heading: Callable[[str], str] = str
) -> Any:
    sheet, header = book.add_worksheet(title), book.add_format({"bold": True, "bottom": 1, "text_wrap": True})
    names = list(dict.fromkeys(name for line in lines for name in line))
    for column, name in enumerate(names):
        values = [line.get(name) for line in lines]
        longest = max(len(each) for each in (name, *values) if isinstance(each, str))
        sheet.set_column(column, column, min(max(longest + 4, _NARROWEST), _WIDEST))
        sheet.write_string(0, column, cell_text(heading(name)), header)
        for number, value in enumerate(values, 1):
            style = book.add_format({"text_wrap": True, "valign": "top", **look(name, value)})
            if isinstance(value, str):
                sheet.write_string(number, column, cell_text(value), style)
            else:
                sheet.write(number, column, value, style)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(lines), max(len(names) - 1, 0))
    return sheet


def write_csv(rows: Iterable[Iterable[object]], path: Path, *, for_excel: bool = False) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    text = csv_text([as_text(cell) for cell in row] for row in rows)
    write_atomically(path, text.encode("utf-8-sig" if for_excel else "utf-8", errors="replace"))


def as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
