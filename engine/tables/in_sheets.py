"""Finds the tables among a spreadsheet's cells, with the values themselves and not as they are shown."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from citewell.engine.base.jobs import Job
from citewell.engine.documents import limits
from citewell.engine.documents.builder import clean
from citewell.engine.documents.formats.records import records_of
from citewell.engine.documents.types import Document
from citewell.engine.spreadsheets.cells import Area, Book, Cell, Layout
from citewell.engine.spreadsheets.delimited import DelimitedBook
from citewell.engine.tables.cell_numbers import is_stored_number
from citewell.engine.tables.finding import Found, Line, remark, row_number, title_of
from citewell.engine.tables.formulas import Formulas
from citewell.engine.tables.names import is_id_header, says
from citewell.engine.tables.regions import END, Region, find_regions
from citewell.engine.text.struck import live
from citewell.resources.messages import tr

_LONGEST_ITEM_WORDS = 6
_REPORT_EVERY = 5000


@dataclass
class _TableReader:
    """Gathers one table's rows while its sheet is streamed."""

    found: Found
    region: Region
    lines: list[Line] = field(default_factory=list)
    formulas: Formulas = field(default_factory=Formulas)
    _plain: dict[Cell, Cell | None] = field(default_factory=dict)

    def add(self, number: int, cells: dict[int, Cell]) -> None:
        line, is_bold = [], False
        for hole in self.region.holes:
            cells = {column: cell for column, cell in cells.items() if not hole.holds(number, column)}
        for column in self.region.columns:
            if cell := cells.get(column):
                is_bold = is_bold or cell.bold
                if cell.formula is not None:
                    self.formulas.add(number, column, cell.formula)
                    cell = cell._replace(formula=None)
                cell = self._plain_cell(cell)
            line.append(cell)
        if any(line):
            self.lines.append(Line(number, line))
            if is_bold:
                self.found.bold.add(number)

    def _plain_cell(self, cell: Cell) -> Cell | None:
        """Equal cells become one object, which keeps a long sheet small in memory."""
        if isinstance(cell.value, bool):  # Python holds TRUE and 1 equal.
            cell = Cell(cell.marked or cell.text)
        if cell not in self._plain:
            if cell.marked or isinstance(cell.value, str):
                text = live(cell.marked) if cell.marked else clean(cell.value)
                self._plain[cell] = Cell(text, is_error=cell.is_error) if text else None
            else:
                self._plain[cell] = Cell(cell.value, format=cell.format) if cell.bold else cell
        return self._plain[cell]


def tables_of_book(book: Book, document: Document, job: Job, file: str) -> Iterator[Found]:
    """The opening of a long sheet shows its layout, and its last table goes on to the end."""
    for name in book.sheets:
        regions = find_regions(records_of(book, name, limits.LONG_SHEET_ROWS), book.layout(name))
        readers = [_TableReader(_found(region, book, name, document), region) for region in regions]
        for number, cells in book.stream(name) if regions else ():
            for reader in readers:
                if reader.region.header_row < number <= reader.region.last_row:
                    reader.add(number, cells)
            if not number % _REPORT_EVERY:
                job.report(tr("Reading the tables of {file}", file=file), number)
        layout = book.layout(name)
        for reader in readers:
            if isinstance(book, DelimitedBook):
                reader.found.delimiter = book.delimiter
                _mark_ragged_rows(reader, book)
            if not reader.region.holes or reader.lines:
                yield _finished(reader, layout)


def _found(region: Region, book: Book, name: str, document: Document) -> Found:
    sheet, hidden_columns = book.sheets[name], book.layout(name).hidden_columns
    hidden = {at for at, column in enumerate(region.columns) if column in hidden_columns}
    page, sentences = sheet.position + 1, {}
    for block in (each for each in document.blocks if each.kind == "table" and each.sentences[0].page == page):
        for sentence in block.sentences:
            if (number := row_number(sentence)) and region.first_row <= number <= region.last_row:
                sentences[number] = sentence
            elif not number and (hidden or sheet.hidden):  # The line that names what is hidden.
                sentences[END] = sentence
    found = Found(page, title_of([name, *region.captions]), region.headers, sentences, name)
    found.hidden, found.hidden_columns, found.is_pivot = sheet.hidden, hidden, region.is_pivot
    return found


def _mark_ragged_rows(reader: _TableReader, book: DelimitedBook) -> None:
    """In a row with more or fewer fields than the header, the values may stand under the wrong headers."""
    region, lines = reader.region, {line.number: line.cells for line in reader.lines}
    widths = {number: len(row) for number, row in enumerate(book.lines(), 1) if number <= region.last_row}
    if not (counts := Counter(widths[number] for number in lines)):
        return
    usual = counts.most_common(1)[0][0]
    header = widths[region.header_row] if any(region.headers) else usual
    under_header = sum(column <= header for column in region.columns)
    ragged = [
        number
        for number, cells in lines.items()
        if any(cells[under_header:]) or (widths[number] != usual == header and sum(map(bool, cells)) > 1)
    ]
    if 0 < len(ragged) < len(lines):  # If all are longer, the header only lacks a name.
        reader.found.remarks.append(remark("ragged", ragged))


def _finished(reader: _TableReader, layout: Layout) -> Found:
    found, lines = reader.found, reader.lines
    merged_across = {top for top, left, _, right in layout.merges if left == reader.region.columns[0] < right}
    _spread_merges(reader, layout.merges)
    previous = reader.region.header_row
    for index, line in enumerate(lines):
        if (
            len(line.cells) > 1
            and (first := line.cells[0])
            and isinstance(first.value, str)
            and not any(line.cells[1:])
        ):
            stands_out = line.number in found.bold or line.number in merged_across or line.number > previous + 1
            if stands_out or first.value.endswith(":") or len(first.value.split()) > _LONGEST_ITEM_WORDS:
                lines[index] = Line(line.number, [], first.value)
        previous = line.number
    found.fill(lines)
    counts = {
        column: len(cells) - cells.count(None)
        for column, cells in zip(reader.region.columns, found.cells, strict=False)
    }
    figures = sum(bool(cell) and not isinstance(cell.value, str) for cells in found.cells for cell in cells if cell)
    found.formula_totals, found.levels = reader.formulas.total_rows(counts), layout.levels
    found.summarises = reader.formulas.summarises(figures)
    return found


def _spread_merges(reader: _TableReader, merges: list[Area]) -> None:
    """A merged label holds for each of its rows. A merged amount counts once."""
    lines = {line.number: line.cells for line in reader.lines} if merges else {}
    for top, left, bottom, _ in merges:
        if bottom == top or top not in lines or left not in reader.region.columns:
            continue
        at = reader.region.columns.index(left)
        cell, header = lines[top][at], reader.found.headers[at]
        if cell and is_stored_number(cell) and at and not (is_id_header(header) or says(header, "period")):
            reader.found.merged.setdefault(at, []).append(top)
            continue
        for number in filter(lines.__contains__, range(top + 1, min(bottom, reader.lines[-1].number) + 1)):
            lines[number][at] = cell
