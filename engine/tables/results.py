"""A query's result rows as a chart's series, and as a file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citewell.engine.tables.names import says
from citewell.engine.tables.types import Value

Rows = Sequence[Mapping[str, Value]]

_PERIOD = re.compile(r"(?:1[5-9]|20)\d\d(?:(?:-\d\d){0,2}|[- ]?[QHW]\d\d?)")
_MOST_BARS, _MOST_LINES = 40, 12


@dataclass(frozen=True)
class Series:
    label: str
    labels: tuple[str, ...]
    values: dict[str, tuple[float, ...]]
    is_timeline: bool
    """Its labels are years, months or days, and in order."""


def series(rows: Rows) -> Series | None:
    """Where the first column tells the rows apart, and others hold a number in each."""
    if len(rows) < 2:
        return None
    rows = _with_whole_periods(rows)
    label, *others = rows[0]
    is_timeline = all(_PERIOD.fullmatch(str(row[label])) for row in rows)
    rows = sorted(rows, key=lambda row: str(row[label])) if is_timeline else rows
    labels = tuple("" if row[label] is None else str(row[label]) for row in rows)
    if len(others) == 2 and is_timeline and len(set(labels)) < len(rows):
        return _line_for_each(rows, label, *others)
    if not is_timeline and others and all(isinstance(row[others[0]], str) for row in rows):  # An id and its name.
        labels = tuple(f"{text} {row[others[0]]}" for text, row in zip(labels, rows, strict=True))
    numbers = {
        name: tuple(float(value) for row in rows if isinstance(value := row[name], int | float)) for name in others
    }
    values = {name: found for name, found in numbers.items() if len(found) == len(rows)}
    fits = values and len(set(labels)) == len(rows) and (is_timeline or len(rows) <= _MOST_BARS)
    return Series(label, labels, values, is_timeline) if fits else None


def _with_whole_periods(rows: Rows) -> Rows:
    """Years beside the numbers of their months or quarters become one column."""
    first, second, *others = *rows[0], ""
    are_years = all(len(str(row[first])) == 4 and _PERIOD.fullmatch(str(row[first])) for row in rows)
    if not (others[1:] and are_years and says(second, "period") and all(str(row[second]).isdigit() for row in rows)):
        return rows
    periods = (f"{row[first]}-{str(row[second]).zfill(2)}" for row in rows)
    return [
        {f"{first}, {second}": period} | {name: row[name] for name in others[:-1]}
        for period, row in zip(periods, rows, strict=True)
    ]


def _line_for_each(rows: Rows, period: str, group: str, figure: str) -> Series | None:
    """From a row for each period and group. Only if each group has a figure in every period: a gap is not a zero."""
    labels, values = tuple(dict.fromkeys(str(row[period]) for row in rows)), dict[str, list[float]]()
    for row in rows:
        if isinstance(row[group], str) and isinstance(value := row[figure], int | float):
            values.setdefault(str(row[group]), []).append(float(value))
    is_whole = len({(row[period], row[group]) for row in rows}) == len(rows) == len(labels) * len(values)
    fits = is_whole and len(values) <= _MOST_LINES and all(len(each) == len(labels) for each in values.values())
    return Series(period, labels, {name: tuple(each) for name, each in values.items()}, True) if fits else None


def as_shown(rows: Rows, shown: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    """The rows' texts. Answers that an earlier release saved have only the values."""
    return shown or [
        [f"{each:.12g}" if isinstance(each, float) else str(each if each is not None else "") for each in row.values()]
        for row in rows
    ]


def for_pasting(rows: Rows, shown: Sequence[Sequence[str]]) -> str:
    """With headers and tabs, as spreadsheets and word processors paste a table. Text never becomes a formula."""
    from citewell.engine.tables.export import as_text

    lines = [[(name, name) for name in rows[0]], *map(zip, (row.values() for row in rows), as_shown(rows, shown))]
    cells = ((str(as_text(text)) if isinstance(value, str) else text for value, text in line) for line in lines)
    return "\n".join("\t".join(" ".join(cell.split()) for cell in line) for line in cells)


def export_rows(rows: Rows, path: Path | str, formats: Sequence[str] = ()) -> Path:
    """As .xlsx, where a series over time gets a line chart, or as .csv. `formats` are a query result's."""
    from citewell.engine.tables.export import add_sheet, export_sheets

    def finish(book: Any) -> None:
        sheet = book.worksheets()[0]
        if not (found := series(rows)) or not found.is_timeline:
            return
        # The chart needs the periods in order and in one column, which the rows may not have.
        lines = [
            {found.label: label, **{name: values[at] for name, values in found.values.items()}}
            for at, label in enumerate(found.labels)
        ]
        source, chart = add_sheet(book, "Chart data", lines).name, book.add_chart({"type": "line"})
        for at in range(1, len(found.values) + 1):
            places = {"name": [source, 0, at], "categories": [source, 1, 0, len(lines), 0]}
            chart.add_series({**places, "values": [source, 1, at, len(lines), at]})
        chart.set_legend({"position": "bottom"})
        chart.set_size({"width": 720, "height": 360})
        sheet.insert_chart(1, len(rows[0]) + 1, chart)

    codes = dict(zip(rows[0], formats, strict=False)) if rows else {}
    return export_sheets({"Result": rows}, Path(path), lambda name, _: {"num_format": codes.get(name, "")}, finish)
