"""Finds the header of a test sheet, wherever it stands and however it is spelt, and the right sheet of a workbook."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from citewell.engine.base.errors import InputError
from citewell.engine.judging import COLUMNS
from citewell.engine.spreadsheets.answer_keys import HEADER_DEPTH, squashed
from citewell.engine.spreadsheets.reading import Cell, Reader, Rows
from citewell.engine.spreadsheets.text import address, column_letters
from citewell.engine.validation.columns import INPUTS, OPTIONAL, OUTPUTS, REQUIRED
from citewell.resources.messages import tr

_MOST_TYPOS = 3
Record = dict[str, Cell]


KNOWN = {squashed(name): name for name in (*INPUTS, *OPTIONAL, *OUTPUTS, *(column.name for column in COLUMNS))}


@dataclass(frozen=True)
class Table:
    sheet: str
    rows: Rows
    header: int
    columns: dict[str, int]
    """Ours under their proper names, the user's own as they were typed."""
    repeated: tuple[str, ...] = ()

    @classmethod
    def find(cls, sheet: str, rows: Rows) -> "Table":
        """The header is the top row with the most of our column names."""

        def likeness(number: int) -> tuple[int, int]:
            names = {KNOWN.get(squashed(cell.text[:100])) for cell in rows[number].values()} - {None}
            return len(names), 0 if names else len(rows[number])

        header = max(list(rows)[:HEADER_DEPTH], key=likeness, default=0)
        columns: dict[str, int] = {}
        repeated = []
        for column, cell in sorted(rows.get(header, {}).items()):
            name = KNOWN.get(squashed(cell.text), " ".join(cell.text.split()))
            if name in columns:
                repeated.append(name)
                name = f"{name} ({column_letters(column)})"
            if name:
                columns[name] = column
        return cls(sheet, rows, header, columns, tuple(repeated))

    @property
    def is_run(self) -> bool:
        return {"input_question", "test_group", "result_score", "result_is_correct"} <= self.columns.keys()

    def place(self, label: object) -> str:
        return tr("{book}, sheet {sheet}", book=label, sheet=self.sheet)

    def records(self) -> Iterator[tuple[int, Record]]:
        """The rows under the header, without any that repeat it."""
        for number, cells in self.rows.items():
            record = {name: cells[column] for name, column in self.columns.items() if column in cells}
            if number > self.header and squashed(record.get("input_question", Cell()).text) != "inputquestion":
                yield number, record

    def check(self, label: str, required: Iterable[str] = REQUIRED) -> list[str]:
        """Raises for a column that is needed, misspelt or there twice; gives notes on those merely absent."""
        place, required = self.place(label), set(required)
        for name in self.repeated:
            if name in INPUTS or name in required:
                raise InputError(
                    tr(
                        "{place}: row {header} has two columns named {name}. Rename one of them.",
                        place=place,
                        header=self.header,
                        name=name,
                    )
                )
        unknown = [name for name in self.columns if squashed(name) not in KNOWN]
        notes = []
        for name in dict.fromkeys((*REQUIRED, *sorted(required), *INPUTS)):
            if name in self.columns:
                continue
            nearest = max(unknown or self.columns, key=lambda other: _likeness(name, other), default=None)
            is_misspelt = nearest in unknown and _is_misspelling(name, nearest or "")
            if nearest and (name in required or is_misspelt):
                cell = address(self.header, self.columns[nearest])
                raise InputError(
                    tr(
                        "{place}: there is no column {name}; the nearest header is {nearest!r} ({cell}). Rename that "
                        "header, or add the column.",
                        place=place,
                        name=name,
                        nearest=nearest,
                        cell=cell,
                    )
                )
            if name in required:
                raise InputError(tr("{place}: there is no column {name}. Add the column.", place=place, name=name))
            notes.append(
                tr("On sheet {sheet} there is no column {name}. It is taken as empty.", sheet=self.sheet, name=name)
            )
        return notes


def headers(reader: Reader) -> list[Table]:
    """Each sheet, read only as far as its header could be."""
    return [Table.find(name, reader.rows(name, HEADER_DEPTH)) for name in reader.sheets]


def whole(reader: Reader, sheet: str) -> Table:
    return Table.find(sheet, reader.rows(sheet))


def fitting_sheets(reader: Reader) -> list[str]:
    """The sheets of tests, without those that runs have added. Hidden ones count only when no other does."""
    tables = [table for table in headers(reader) if not table.is_run]
    fitting = [table.sheet for table in tables if set(REQUIRED) <= table.columns.keys()]
    fitting = fitting or [table.sheet for table in tables if len(INPUTS.keys() & table.columns.keys()) >= 2]
    return [name for name in fitting if not reader.sheets[name].hidden] or fitting


def named_sheet(reader: Reader, sheet: str) -> str | None:
    wanted = unicodedata.normalize("NFC", sheet).strip().casefold()
    alike = (name for name in reader.sheets if unicodedata.normalize("NFC", name).strip().casefold() == wanted)
    return sheet if sheet in reader.sheets else next(alike, None)


def choose_table(reader: Reader, sheet: str | None, *, rescore: bool = False) -> Table:
    """The named sheet, or the only one that fits. To rescore: the one that holds answers, or else the last run."""
    label = reader.package.label
    if sheet is not None:
        if (name := named_sheet(reader, sheet)) is None:
            raise InputError(
                tr(
                    "{label}: has no sheet named {sheet!r}. Its sheets are: {sheets}.",
                    label=label,
                    sheet=sheet,
                    sheets=", ".join(reader.sheets),
                )
            )
        return whole(reader, name)
    names = fitting_sheets(reader)
    if rescore:
        answered = [name for name in names if _has_answers(whole(reader, name))]
        runs = [table.sheet for table in headers(reader) if table.is_run and "output_answer" in table.columns]
        names = answered or runs[-1:] or names
    if len(names) > 1:
        names = [name for name in names if any(whole(reader, name).records())] or names
    if len(names) > 1:
        raise InputError(
            tr(
                "{label}: several sheets hold tests ({names}). Name one with --sheet.",
                label=label,
                names=", ".join(names),
            )
        )
    if names:
        return whole(reader, names[0])
    tables = [table for table in headers(reader) if table.columns and not table.is_run]
    if not tables:
        raise InputError(
            tr("{label}: no sheet has the column input_question. Start from: citewell workbook template.", label=label)
        )
    # The check that follows names the missing column and the nearest header.
    return max(tables, key=lambda table: max(_likeness("input_question", name) for name in table.columns))


def _has_answers(table: Table) -> bool:
    return any("output_answer" in record for _, record in table.records())


def _likeness(name: str, header: str) -> float:
    return fuzz.ratio(squashed(name), squashed(header))


def _is_misspelling(name: str, header: str) -> bool:
    ours, theirs = squashed(name), squashed(header)
    return Levenshtein.distance(ours, theirs) <= min(_MOST_TYPOS, len(ours) // 5) or _likeness(name, header) >= 85
