"""A query's result rows as a chart's series, and as a file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from citewell.engine.library.tables.types import Value

Rows = Sequence[Mapping[str, Value]]

_PERIOD = re.compile(r"(?:1[5-9]|20)\d\d(?:-\d\d){0,2}")
_MOST_BARS = 40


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
    label, *others = rows[0]
    is_timeline = all(_PERIOD.fullmatch(str(row[label])) for row in rows)
    rows = sorted(rows, key=lambda row: str(row[label])) if is_timeline else rows
    labels = tuple("" if row[label] is None else str(row[label]) for row in rows)
    numbers = {
        name: tuple(float(value) for row in rows if isinstance(value := row[name], int | float)) for name in others
    }
    values = {name: found for name, found in numbers.items() if len(found) == len(rows)}
    fits = values and len(set(labels)) == len(rows) and (is_timeline or len(rows) <= _MOST_BARS)
    return Series(label, labels, values, is_timeline) if fits else None


def export_rows(rows: Rows, path: Path | str) -> Path:
    """As .xlsx or .csv."""
    from citewell.engine.library.tables.export import export_sheets

    return export_sheets({"Result": rows}, Path(path))
