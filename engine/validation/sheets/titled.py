"""Our sheets are known by their title and header, so they can be renamed, and a user's is never taken for one."""

from collections.abc import Iterable

from citewell.engine.spreadsheets.reading import Reader, Rows

_TITLE_DEPTH = 3


def find_titled(reader: Reader, title: str, header: Iterable[str]) -> str | None:
    """The sheet of that name goes before a copy of it."""
    for name in sorted(reader.sheets, key=lambda name: name != title):
        if _has_row(reader.rows(name, _TITLE_DEPTH), {title}) and _has_row(reader.rows(name), set(header)):
            return name
    return None


def _has_row(rows: Rows, texts: set[str]) -> bool:
    return any(texts <= {cell.value for cell in cells.values()} for cells in rows.values())
