"""How a sheet's own headers were read, and settling that where it is ambiguous."""

from dataclasses import dataclass
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.records import Record
from citewell.engine.spreadsheets.answer_keys import HEADER_DEPTH, meaning_of, squashed
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.reading import Reader
from citewell.engine.validation.columns import CHOOSABLE, INPUTS, OPTIONAL, OUTPUTS
from citewell.engine.validation.tables import Choices, Table, choose_table, headers, remember, remembered
from citewell.resources.messages import tr


@dataclass(frozen=True)
class ColumnReading(Record):
    sheet: str
    headers: tuple[str, ...]
    columns: dict[str, str]
    """The header that each of our columns is read from."""
    unsettled: tuple[str, ...]
    """Our columns that several headers fit, or that are needed and were not found."""


def read_columns(book: str | Path, sheet: str | None = None) -> ColumnReading:
    table = choose_table(Reader(Package.open(book)), sheet)
    columns = {name: table.own_headers.get(name, name) for name in CHOOSABLE if name in table.columns}
    unsettled = (name for name in CHOOSABLE if name in table.rivals or (name in table.required and name not in columns))
    return ColumnReading(table.sheet, _typed(table), columns, tuple(unsettled))


def has_answers(book: str | Path, sheet: str | None = None) -> bool:
    """Whether a chatbot's answers have been pasted into the sheet of tests."""
    return choose_table(Reader(Package.open(book)), sheet).has_answers


def choose_columns(book: str | Path, sheet: str | None, columns: Choices) -> str:
    """Remembers which header holds each of our columns, and gives the sheet's name."""
    reader, chosen = Reader(Package.open(book)), {_our_name(name): header.strip() for name, header in columns.items()}
    named = [header for header in chosen.values() if header]
    if len(set(named)) < len(named):
        raise InputError(tr("{book}: one header is chosen for two columns. Choose another.", book=book))
    names = (
        [choose_table(reader, sheet).sheet] if sheet else [each.sheet for each in headers(reader) if not each.is_run]
    )
    before = remembered(book)
    tables = [Table.find(name, reader.rows(name, HEADER_DEPTH), {**before.get(name, {}), **chosen}) for name in names]
    fitting = [table for table in tables if set(map(squashed, named)) <= set(map(squashed, table.own_headers.values()))]
    if not fitting:
        offered = ", ".join(repr(header) for table in tables for header in _typed(table))
        text = tr("{book}: no sheet has the headers {named}. The headers are: {offered}.")
        raise InputError(text.format(book=book, named=", ".join(map(repr, named)), offered=offered))
    name = fitting[0].sheet if len(fitting) == 1 else choose_table(reader, sheet).sheet
    kept = {ours: header for ours, header in before.get(name, {}).items() if header not in named}
    remember(book, name, kept | chosen)
    return name


def _our_name(name: str) -> str:
    """`question` will do for input_question."""
    known = {squashed(each): each for each in (*INPUTS, *OPTIONAL, *OUTPUTS)}
    if ours := known.get(squashed(name)) or (meaning_of(name) or ("",))[0]:
        return ours
    raise InputError(tr("There is no column {name}. Choose among: {names}.", name=name, names=", ".join(CHOOSABLE)))


def _typed(table: Table) -> tuple[str, ...]:
    return tuple(table.own_headers.get(name, name) for name in table.columns)
