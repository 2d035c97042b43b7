"""Our sheets are known by their title cell, so they can be renamed, and a user's sheet is never taken for one."""

from citewell.engine.spreadsheets.reading import Reader

_TITLE_DEPTH = 3


def find_titled(reader: Reader, title: str) -> str | None:
    """The sheet of that name goes before a copy of it."""
    for name in sorted(reader.sheets, key=lambda name: name != title):
        top = reader.rows(name, _TITLE_DEPTH)
        if len(top) == _TITLE_DEPTH and any(cell.value == title for cells in top.values() for cell in cells.values()):
            return name
    return None
