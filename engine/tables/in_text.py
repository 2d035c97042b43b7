"""Finds the tables in a document's text as it was read."""

import re
from collections.abc import Iterator
from itertools import groupby

from citewell.engine.documents.types import CELL_BREAK, Block, Document, Sentence
from citewell.engine.spreadsheets.cells import Cell
from citewell.engine.tables.finding import Found, Line, row_number, title_of
from citewell.engine.text.struck import live

_CELL_BREAK = re.compile(r"(?:^| )\|(?= |$)")
_Key = tuple[str, int]
"""A column's header, and how many columns before it have the same one."""


def tables_of_text(document: Document, *, is_workbook: bool = False) -> Iterator[Found]:
    """A table that goes on under the same header, as it does over a page break, is one table."""
    blocks = [
        (block, _rows(block, document)) for block in document.blocks if block.kind in ("table", "body", "heading")
    ]
    for (headings, keys), group in groupby(blocks, lambda each: (each[0].headings, _keys(each[1]))):
        if not keys:
            continue
        alike = list(group)
        placed = enumerate((sentence for block, _ in alike for sentence in block.sentences), 1)
        sentences = {(is_workbook and row_number(each)) or number: each for number, each in placed}
        headers, lines, first = [name for name, _ in keys], list[Line](), min(sentences)
        for number, texts in zip(sentences, (row for _, rows in alike for row in rows), strict=False):
            if any(name for name, _ in texts):
                lines.append(Line(number, [Cell(texts[key]) if texts.get(key) else None for key in keys]))
            elif len(texts) == 1 and number > first:
                lines.append(Line(number, [], "".join(texts.values())))
            elif len(texts) == len(keys):  # The rows of a PDF do not repeat the first header.
                headers[0] = headers[0] or next(iter(texts.values()))
        found = Found(sentences[first].page, title_of(headings), headers, sentences)
        if is_workbook:
            found.sheet = document.pages[found.page - 1].label or ""
            found.delimiter = "," if found.sheet else ""  # A workbook's figures are stored with a decimal point.
        found.fill(lines)
        yield found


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
