"""Excel workbooks: a page for each sheet, with values as Excel shows them. Macros are never run."""

import datetime
import re
import warnings
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from citewell.engine.documents.builder import Builder, Row
from citewell.engine.documents.formats.grids import Cell
from citewell.engine.documents.formats.package import Package, attribute
from citewell.engine.documents.formats.records import Records, check_cell_count, write_records
from citewell.engine.documents.formats.tree import WIDEST_TABLE
from citewell.engine.documents.types import Document
from citewell.engine.documents.workers import beat

_MERGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NEVER_CALCULATED = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*>([^<]+)</f>(?:<v ?/>|<v></v>)?</c>')
_EMPTY = Cell("")


def read(path: Path) -> Document:
    builder = Builder()
    warnings.filterwarnings("ignore", module="openpyxl")
    with Package(path) as package, path.open("rb") as file:
        parts = package.related("xl/workbook.xml", "worksheet")
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        cells = 0
        for number, entry in enumerate(package.xml("xl/workbook.xml").iter("{*}sheet"), 1):
            builder.page, name, part = number, entry.get("name"), parts.get(attribute(entry, "id"))
            builder.labels[number] = name
            if part is None:  # A chart's own sheet.
                continue
            markup = package.read(part)
            cells += markup.count(b"</c>")
            check_cell_count(path, cells)
            records = list(_records(book[name]))
            _spread_merges(records, [found.decode() for found in _MERGE.findall(markup)])
            write_records(builder, records, name)
            builder.table(list(_remarks(package, part, name)), [name], "footnote")
            if missing := _NEVER_CALCULATED.findall(markup):
                builder.warnings.append(
                    f"Sheet {name} has {len(missing)} formula(s) with no stored result, the first in "
                    f"{missing[0][0].decode()}. Open the file in Excel and save it to have them read."
                )
    return builder.finish(builder.page)


def _records(sheet: Any) -> Iterator[tuple[int, list[Cell]]]:
    sheet.reset_dimensions()  # Other programs often record the wrong size.
    for number, row in enumerate(sheet.iter_rows(), 1):
        if not number % 10_000:
            beat()
        line = [_EMPTY if cell.value is None else _cell(cell) for cell in row]
        while line and not line[-1].text:
            line.pop()
        if line:
            yield number, line


def _cell(cell: Any) -> Cell:
    try:
        return Cell(shown(cell.value, cell.number_format or ""), bool(cell.font.b))
    except IndexError:  # A style that the file does not define.
        return Cell(shown(cell.value, ""))


def shown(value: Any, number_format: str) -> str:
    """Dates are given year first, so that no reader has to guess."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(":00").removesuffix(" 00:00")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, int | float):
        return _number(value, number_format.partition(";")[0])
    return unescape(str(value)).strip()


def _number(value: float, number_format: str) -> str:
    """The format's unit, grouping and decimals. One that would round a figure to zero or scale it is left aside."""
    plain = str(value) if isinstance(value, int) else f"{value:.15g}"
    bare = re.sub(r'"[^"]*"|\[[^]]*\]|[_*\\].', "", number_format)
    digits = re.search(r"[#,]*0*(?:\.([0#]+))?(?<=[0#])", bare)
    if not digits or re.search(r"[Ee/?]|[0#],(?![0#])|[0#][- ][0#]", bare):
        return plain
    exact = Decimal(plain) * (100 if "%" in bare else 1)
    rounded = exact.quantize(Decimal(1).scaleb(-len(digits[1] or "")), ROUND_HALF_UP, Context(prec=400))
    text = f"{abs(rounded if rounded or not exact else exact.normalize()):{',' if ',' in digits[0] else ''}f}"
    text = text.zfill(digits[0].count("0")) if "." not in digits[0] else text
    units = re.sub(r"\[\$([^]-]*)[^]]*\]|\[[^]]*\]|[_*].|[\"\\()]", lambda found: found[1] or "", number_format)
    before, after = (re.split(r"[#0][#0,.]*", units, maxsplit=1) + [""])[:2]  # noqa: RUF005
    return f"{'-' * (value < 0)}{before.lstrip(' +')}{text}{after}".strip()


def _spread_merges(records: Records, merges: list[str]) -> None:
    lines = dict(records)
    for merge in merges:
        left, top, right, bottom = range_boundaries(merge)
        if len(lines.get(top, ())) < left or not (first := lines[top][left - 1]).text:
            continue
        for number in filter(lines.__contains__, range(top, min(bottom, records[-1][0]) + 1)):
            line, end = lines[number], min(right, left + WIDEST_TABLE)
            line += [_EMPTY] * (end - len(line))
            for column in range(left, end + 1):
                line[column - 1] = Cell(first.text, first.bold, from_left=column > left, from_above=number > top)


def _remarks(package: Package, part: str, sheet: str) -> Iterator[Row]:
    """Comments and text boxes. A threaded comment is also stored as a note, for older programs."""
    threads = list(package.related_xml(part, "threadedComment").iter("{*}threadedComment"))
    threaded = {comment.get("ref") for comment in threads}
    notes = [
        note for note in package.related_xml(part, "comments").iter("{*}comment") if note.get("ref") not in threaded
    ]
    for comment in notes + threads:
        address = comment.get("ref", "")
        text = "".join(element.text or "" for element in comment.iter("{*}t", "{*}text"))
        yield Row([text], [f"Comment on {address}"], f"{sheet}, row {re.sub('[A-Z]', '', address)}")
    for box in package.related_xml(part, "drawing").iter("{*}txBody"):
        if not any(ancestor.tag.endswith("Fallback") for ancestor in box.iterancestors()):
            yield Row(
                [" ".join("".join(run.text or "" for run in line.iter("{*}t")) for line in box.iter("{*}p"))],
                place=sheet,
            )
