"""CSV files as people save them, with any delimiter."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import SimpleNamespace

from citewell.engine.base.errors import InputError
from citewell.engine.spreadsheets.cells import Book, Cell, Stream
from citewell.engine.spreadsheets.package import SheetEntry
from citewell.engine.text.decoding import decode_text
from citewell.resources.messages import tr

__all__ = ["DelimitedBook", "csv_text", "decode_text", "read_csv_rows"]

_DELIMITERS = "\t;,|"
_SAMPLE = 200_000
_END = "\ufffe"
_FIGURE = re.compile(r"[^\w,\"]{0,3}(?:\d[\d .\xa0\u202f]*,\d+|\d{1,3}(?:,\d{3})+(?:\.\d+)?)(?: ?[^\d,\"]{1,4})?")


class DelimitedBook(Book):
    """One sheet with no name, whose cells are text."""

    def __init__(self, text: str, label: str) -> None:
        self.sheets = {"": SheetEntry("", "", 0, "", False, True)}
        self._label = label
        if declared := re.match(r'"?sep=([^"\n])"?[^\w\n]*\n', text, re.IGNORECASE):
            self._delimiter, self._text = declared[1], text[declared.end() :]
        else:
            self._delimiter, self._text = max(_DELIMITERS, key=lambda each: _regularity(text[:_SAMPLE], each)), text

    @property
    def delimiter(self) -> str:
        return self._delimiter

    def stream(self, sheet: str) -> Stream:
        for number, row in enumerate(self.lines(), 1):
            if cells := {column: Cell(text) for column, text in enumerate(row, 1) if text.strip()}:
                yield number, cells

    def sizes(self) -> Iterator[int]:
        return (len(row) - row.count("") for row in self.lines())

    def lines(self) -> Iterator[list[str]]:
        """Every row, empty ones too, so that row numbers match a spreadsheet's. A `sep=` line is not a row."""
        for number, row in enumerate(_split(self._text, self._delimiter, _END), 1):
            if row == [_END]:
                return
            if row and row[-1].endswith(f"\n{_END}"):
                message = tr(
                    'row {row} opens a quotation mark (") that is never closed. Close or remove it.', row=number
                )
                raise InputError(f"{self._label}: {message}")
            yield row


def read_csv_rows(path: Path | str) -> list[list[str]]:
    path = Path(path)
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")):
        raise InputError(
            tr("{file}: is not a CSV file, whatever its name says. Open it and save it as CSV.", file=path.name)
        )
    return list(DelimitedBook(decode_text(data), path.name).lines())


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows end in a line feed. The writer is told CR LF, as it quotes only the breaks that it ends rows with."""
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append), lineterminator="\r\n").writerows(rows)
    return "".join(f"{line[:-2]}\n" for line in lines)


def _split(text: str, delimiter: str, *more: str) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 9))
    lines = (found[0].rstrip("\n") + "\n" for found in re.finditer(r".*\n|.+", text))
    return csv.reader(itertools.chain(lines, more), delimiter=delimiter, skipinitialspace=True)


def _regularity(text: str, delimiter: str) -> float:
    """How well the delimiter gives rows of one width. Commas also stand in prose and numbers, so they rank lower."""
    rows = [row for row in itertools.islice(_split(text, delimiter), 500) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or (delimiter == "," and _is_a_column_of_figures(text)):
        return 0.3 if delimiter == "\t" else 0.0  # One column, in which a stray comma is text.
    share = (max(widths.values()) + widths.total()) / 2 / len(rows)
    stray_quotes = sum(any(cell.count('"') % 2 for cell in row) for row in rows) / len(rows)
    return (share - stray_quotes / 4) * (0.9 if delimiter in ",|" else 1.0)


def _is_a_column_of_figures(text: str) -> bool:
    """Whether every comma stands inside a number, or before a space as in "Weight, kg"."""
    lines = [line.strip() for line in text.split("\n", 500)[:500] if re.search(r",(?! )", line)]
    return bool(lines) and all(map(_FIGURE.fullmatch, lines))
