"""Finds a document's tables: from its cells where it is a spreadsheet, and else from its text as read."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile, groupby, takewhile
from typing import NamedTuple

from citewell.engine.documents import limits
from citewell.engine.documents.formats.records import Records, records_of, split_tables
from citewell.engine.documents.grids import Line, column_names, filled, find_header, header_depth, is_number
from citewell.engine.documents.types import CELL_BREAK, Block, Document, Sentence
from citewell.engine.spreadsheets.cells import Book, Cell
from citewell.engine.text.struck import live

_CELL_BREAK = re.compile(r"(?:^| )\|(?= |$)")
_LONGEST_ITEM_WORDS = 6
_SECTION = "Section"

Row = tuple[int, Sequence[Cell | None]]
"""Its number, and a cell for each header."""
_Key = tuple[str, int]
"""A column's header, and how many columns before it have the same one."""


@dataclass(frozen=True)
class Found:
    page: int
    title: str
    headers: list[str]
    rows: Iterable[Row]
    sentences: Mapping[int, Sentence]
    """The rows that can be quoted, by number; the header is among them."""
    sheet: str | None = None


class _Line(NamedTuple):
    number: int
    cells: Sequence[Cell | None]
    label: str = ""
    """The text of a line that is no item, but a heading or a note."""


def tables_of_book(book: Book, document: Document) -> Iterator[Found]:
    for name, sheet in book.sheets.items():
        page, opening = sheet.position + 1, records_of(book, name, limits.LONG_SHEET_ROWS)
        placed = [each for block in document.blocks if block.kind == "table" for each in block.sentences]
        sentences = {
            int(number[0]): each
            for each in placed
            if each.page == page and (number := re.search(r"\d+$", each.place or ""))
        }
        parts = [part for part in split_tables(opening) if part]
        for part, used in ((each, used) for each in parts for used in _side_by_side(each)):
            grid = [[line[column] for column in used if column < len(line)] for _, line in part]
            start = find_header(grid)
            end = start + header_depth(grid[start:], has_header=True)
            if end == len(grid):
                continue
            headers = column_names(grid[start:end])
            headers += [""] * (len(used) - len(headers))
            titles = [name, *(" ".join(filled(line)) for line in grid[:start])]
            lines = _sheet_lines(book, name, part[end:], used, goes_on=part is parts[-1])
            labelled = sum(_is_label(line, len(used), False) for line in grid[end:-1]) > 1
            last = part[-1][0] if part is not parts[-1] else max(sentences, default=0)
            own = {number: each for number, each in sentences.items() if part[start][0] <= number <= last}
            yield Found(page, _title(titles), *_with_sections(headers, lines, labelled), own, name)


def _side_by_side(part: Records) -> list[list[int]]:
    """The columns of each table. An empty column parts two only if they end apart or begin with the same header."""
    filled_in: dict[int, list[tuple[int, str]]] = {}
    for number, line in part:
        for column, cell in enumerate(line):
            if cell.shown.strip():
                filled_in.setdefault(column, []).append((number, cell.text))
    runs = [
        [column for _, column in run]
        for _, run in groupby(enumerate(sorted(filled_in)), lambda each: each[1] - each[0])
    ]
    tables = runs[:1]
    for run in runs[1:]:
        left, right = filled_in[tables[-1][0]], filled_in[run[0]]
        differ = left[-1][0] != max(filled_in[column][-1][0] for column in run) or right[0] in left
        if differ and len(run) > 1 and len(tables[-1]) > 1 and not is_number(right[-1][1]):
            tables.append(run)
        else:
            tables[-1] += run
    return tables


def tables_of_text(document: Document) -> Iterator[Found]:
    """A table that goes on under the same header, as it does over a page break, is one table."""
    blocks = [
        (block, _rows(block, document)) for block in document.blocks if block.kind in ("table", "body", "heading")
    ]
    for (headings, keys), group in groupby(blocks, lambda each: (each[0].headings, _keys(each[1]))):
        if not keys:
            continue
        alike = list(group)
        sentences = dict(enumerate((sentence for block, _ in alike for sentence in block.sentences), 1))
        headers, lines = [name for name, _ in keys], list[_Line]()
        for number, texts in enumerate((row for _, rows in alike for row in rows), 1):
            if any(name for name, _ in texts):
                lines.append(_Line(number, [Cell(texts[key]) if texts.get(key) else None for key in keys]))
            elif len(texts) == 1 and number > 1:
                lines.append(_Line(number, (), "".join(texts.values())))
            elif len(texts) == len(keys):  # The rows of a PDF do not repeat the first header.
                headers[0] = headers[0] or next(iter(texts.values()))
        labelled = any(line.label for line in lines[:-1])
        yield Found(sentences[1].page, _title(headings), *_with_sections(headers, lines, labelled), sentences)


def _sheet_lines(book: Book, sheet: str, body: Records, used: list[int], goes_on: bool) -> Iterator[_Line]:
    """The values themselves, since what is shown may be rounded. The last table goes on to the sheet's end."""
    shown, previous = dict(body), body[0][0]
    stream = dropwhile(lambda row: row[0] < body[0][0], book.stream(sheet))
    for number, cells in stream if goes_on else takewhile(lambda row: row[0] <= body[-1][0], stream):
        values = [cells.get(column + 1) for column in used]
        if number in shown:
            line = [shown[number][column] for column in used if column < len(shown[number])]
            if _is_label(line, len(used), number > previous + 1):
                yield _Line(number, (), filled(line)[0])
                continue
            for position, merged in enumerate(line):
                values[position] = Cell(merged.text) if merged.from_above and not merged.from_left else values[position]
        previous = number
        yield _Line(number, values)


def _is_label(line: Line, width: int, after_gap: bool) -> bool:
    if width < 2 or len(filled(line)) != 1 or not (text := line[0].text.strip()):
        return False
    stands_out = line[0].bold or any(cell.from_left for cell in line)
    return stands_out or after_gap or text.endswith(":") or len(text.split()) > _LONGEST_ITEM_WORDS


def _with_sections(headers: list[str], lines: Iterable[_Line], labelled: bool) -> tuple[list[str], Iterable[Row]]:
    """Headings between the rows become a column."""

    def rows() -> Iterator[Row]:
        section = None
        for line in lines:
            if line.label:
                section = Cell(line.label.rstrip(":"))
            elif any(line.cells) and not _repeats(headers, line):
                yield line.number, [*line.cells, section] if labelled else line.cells

    return [*headers, _SECTION] if labelled else headers, rows()


def _repeats(headers: list[str], line: _Line) -> bool:
    """Files that were joined, and sheets made for printing, have their header again."""
    return len(headers) > 1 and [cell.value if cell else "" for cell in line.cells] == headers


def _texts(sentence: Sentence, document: Document) -> dict[_Key, str]:
    """A row's filled cells. The page has them bare, and the sentence has each after its header."""
    span, texts = sentence.spans[0], dict[_Key, str]()
    bare = (text.strip() for text in _CELL_BREAK.split(document.pages[span.page - 1].text[span.start : span.end]))
    for text, named in zip(filter(None, bare), sentence.text.split(CELL_BREAK), strict=False):
        name = named.removesuffix(f": {text}") if named.endswith(f": {text}") else ""
        texts[name, sum(other == name for other, _ in texts)] = live(text)
    return texts


def _rows(block: Block, document: Document) -> list[dict[_Key, str]]:
    """A PDF may name each row's first cell after its section, yet those cells are one column."""
    rows = [_texts(sentence, document) for sentence in block.sentences] if block.kind == "table" else []
    firsts = {next(iter(row)) for row in rows if any(name for name, _ in row)}
    firsts -= {key for row in rows for key in list(row)[1:] if key[0]}
    if len(firsts) < 2:
        return rows
    return [
        {("", -1) if not at and key in firsts else key: text for at, (key, text) in enumerate(row.items())}
        for row in rows
    ]


def _keys(rows: list[dict[_Key, str]]) -> tuple[_Key, ...]:
    named = sorted((row for row in rows if any(name for name, _ in row)), key=len, reverse=True)
    return tuple(dict.fromkeys(key for row in named for key in row))


def _title(parts: Iterable[str]) -> str:
    return ", ".join([part for part in parts if part][-3:])
