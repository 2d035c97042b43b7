"""Finds a report's main financial statements by their headings, and reads their lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from citewell.engine.documents.types import CELL_BREAK, Block, Document, Sentence
from citewell.engine.text.accounts import fit_of, is_kind, ledger, says, scale_in, statement_titled
from citewell.engine.text.numbers import read_number, years_in
from citewell.engine.text.struck import live

_TITLE_DEPTH = 5
"""Headings: a title is followed by the company, the period and the scale."""
_TITLE_WORDS = 16
_CURRENCY = re.compile(r"[$€£¥]|\b(?:EUR|USD|GBP|CHF|SEK|NOK|DKK|PLN)\b")


@dataclass(frozen=True)
class Line:
    label: str
    period: str
    value: float
    """With its scale. A cost is positive however the statement prints it."""
    scale: float
    currency: str
    headings: tuple[str, ...]
    rows: tuple[Sentence, ...]


class Statements:
    def __init__(self, document: Document, language: str) -> None:
        self._document, self._language = document, language
        found: dict[tuple[str, str], list[Block]] = {}
        for block in (each for each in document.blocks if each.kind == "table"):
            if titled := self._title(block):
                blocks = found.setdefault(titled, [])
                if not blocks or block.sentences[0].page <= blocks[0].sentences[0].page + 1:  # Not the notes after it.
                    blocks.append(block)

        def fullness(titled: tuple[str, str]) -> tuple[bool, int]:
            return says(titled[1], "group"), sum(len(block.sentences) for block in found[titled])

        # A summary or a subsidiary's statement has much the same title, and fewer lines.
        self._tables = {kind: found[kind, title] for kind, title in sorted(found, key=fullness)}

    def __bool__(self) -> bool:
        return bool(self._tables)

    @cached_property
    def years(self) -> list[int]:
        blocks = (block for tables in self._tables.values() for block in tables)
        return sorted({year for block in blocks for row in block.sentences for year, _, _ in self._cells(row)})

    def line(self, figure: str, year: int) -> Line | None:
        """None where it is missing, or where two columns or rows disagree about it."""
        printed = self._printed(figure, year)
        if printed and is_kind(figure, "costs"):
            beside = (each for each in self._lines_beside(figure) if is_kind(each, "costs"))
            largest = max((line.value for each in beside if (line := self._printed(each, year))), key=abs)
            return replace(printed, value=printed.value * (-1 if largest < 0 else 1))
        return printed

    @staticmethod
    def _title(block: Block) -> tuple[str, str] | None:
        nearest = block.headings[-_TITLE_DEPTH:]
        for at in reversed(range(len(nearest))):
            if len(nearest[at].split()) <= _TITLE_WORDS and (kind := statement_titled(nearest[at])):
                is_part_year = kind != "balance" and says(" ".join(nearest[at:]), "part_year")
                return None if is_part_year or says(nearest[at], "parent") else (kind, nearest[at])
        return None

    @staticmethod
    def _lines_beside(figure: str) -> list[str]:
        return next((each.split() for each in ledger()["lines"].values() if figure in each.split()), [])

    def _printed(self, figure: str, year: int) -> Line | None:
        kind = next((kind for kind, lines in ledger()["lines"].items() if figure in lines.split()), "")
        whole, parts = [], []
        for block in self._tables.get(kind, ()):
            for row in block.sentences:
                section, _, label = row.text.partition(CELL_BREAK)[0].rpartition(": ")
                fit = fit_of(label, figure) or fit_of(f"{section} {label}", figure)
                is_part = is_kind(figure, "in_parts") and fit_of(section, figure)
                if (fit or is_part) and (line := self._read(block, row, label, year, is_kind(figure, "per_share"))):
                    whole += [(fit, line)] if fit else []
                    parts += [replace(line, label=section)] if is_part else []
        if best := [line for fit, line in whole if fit == min(fit for fit, _ in whole)]:
            return best[0] if len({line.value for line in best}) == 1 else None
        rows = tuple(row for line in parts for row in line.rows)
        return replace(parts[0], value=sum(line.value for line in parts), rows=rows) if parts else None

    def _read(self, block: Block, row: Sentence, label: str, year: int, per_share: bool) -> Line | None:
        cells = [(header, cell) for found, header, cell in self._cells(row) if found == year]
        cells = [each for each in cells if says(each[0], "group")] or cells
        if len(cells) != 1 or not (number := read_number(cells[0][1], self._language)):
            return None
        caption = self._caption(block, cells[0][0])
        scale = number.scale if per_share or number.scale > 1 else scale_in(caption) or 1.0
        value = number.readings[0] * scale
        if says(label, "loss") and not says(label, "gain"):
            value = -abs(value)
        currency = _CURRENCY.search(f"{row.text} {caption} {block.text}")
        return Line(label, cells[0][0], value, scale, currency[0] if currency else "", block.headings, (row,))

    def _caption(self, block: Block, header: str) -> str:
        """The scale stands in a column's header, a heading, a first row or a line above the table."""
        first = block.sentences[0].spans[0]
        above = self._document.pages[first.page - 1].text[: first.end].splitlines()[-_TITLE_DEPTH:]
        texts: Sequence[str] = [*reversed(block.headings[-_TITLE_DEPTH:]), *reversed(above)]
        return " ".join([header, *(text for text in texts if len(text.split()) <= _TITLE_WORDS)])

    def _cells(self, row: Sentence) -> Iterator[tuple[int, str, str]]:
        """Year, header and text of the figures for a whole year."""
        for header, _, cell in (each.rpartition(": ") for each in live(row.text).split(CELL_BREAK)[1:]):
            if len(years := set(years_in(header))) == 1 and "%" not in cell and not says(header, "part_year"):
                yield years.pop(), header, cell
