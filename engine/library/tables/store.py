"""A library's tables, in a database of their own. Each document's are made when they are first wanted."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Self

from citewell.engine.base.database import connect, transaction
from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.records import adapter
from citewell.engine.documents import limits
from citewell.engine.documents.types import Document, Sentence, Span
from citewell.engine.library.library import Library
from citewell.engine.library.tables import years
from citewell.engine.library.tables.columns import Reading, readings_for, sql_name
from citewell.engine.library.tables.finding import Found, tables_of_book, tables_of_text
from citewell.engine.library.tables.totals import with_totals_marked
from citewell.engine.library.tables.types import Column, Table
from citewell.engine.library.types import DocumentInfo, Hit, Source
from citewell.engine.spreadsheets.books import open_book
from citewell.resources.messages import tr

_DATABASE = "tables-3.sqlite"
"""Number it anew when tables are read differently: it is only ever made from the documents."""
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv")
_SAMPLE_ROWS, _BATCH_ROWS, _MOST_COLUMNS, _MOST_QUOTED = 500, 1000, 500, 5


def create_catalogue(connection: sqlite3.Connection) -> None:
    connection.execute("CREATE TABLE made (document INTEGER PRIMARY KEY)")
    connection.execute("CREATE TABLE tables (id INTEGER PRIMARY KEY, document INTEGER, name TEXT, about TEXT)")
    connection.execute("CREATE TABLE spans (of_table, number, page, start, end, PRIMARY KEY (of_table, number))")


class Tables:
    """Table N is stored as tN: its rowid is the row's number, cI a cell's value, and xI its text where that differs."""

    def __init__(self, library: Library, job: Job | None = None) -> None:
        self.library, self.job, self.path = library, job or Job(), library.folder / _DATABASE
        for outdated in library.folder.glob("tables-[12].sqlite*"):  # It would keep the rows of removed documents.
            with suppress(OSError):
                outdated.unlink()
        self.db = connect(self.path, [create_catalogue])
        self._documents = {each.id: each for each in library.documents() if each.state != "set aside"}
        # A document that is read again gets a new id.
        for (gone,) in self.db.execute("SELECT document FROM made").fetchall():
            if gone not in self._documents:
                self._forget(gone)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.db.close()

    def of(self, documents: Iterable[int] | None = None) -> list[Table]:
        """The tables of some documents, or of all."""
        found = []
        for identity in self._documents if documents is None else documents:
            if identity in self._documents and not self._is_made(identity):
                self._make(self._documents[identity])
            rows = self.db.execute("SELECT about FROM tables WHERE document = ? ORDER BY id", (identity,))
            found += [adapter(Table).validate_json(about) for (about,) in rows]
        return found

    def behind(self, hit: Hit) -> list[Table]:
        """The table that a passage is part of, or those that stand side by side in its rows."""
        span = hit.passage.sentences[-1].spans[0]
        holds = "SELECT of_table FROM spans WHERE page = ? AND start <= ? AND end > ?"
        tables = self.of([hit.document_id]) if hit.passage.kind == "table" else []
        holders = {each for (each,) in self.db.execute(holds, (span.page, span.start, span.start))} if tables else ()
        return [table for table in tables if table.id in holders]

    def sources(self, table: Table, numbers: Sequence[int]) -> list[Source]:
        """A few rows are quoted each. Many, or those past a long sheet's stored text, are cited through the header."""
        rows = self.db.execute("SELECT number, page, start, end FROM spans WHERE of_table = ? ORDER BY 1", (table.id,))
        spans = {number: Span(*span) for number, *span in rows}
        cited = [(spans[number], [number]) for number in numbers[: _MOST_QUOTED + 1] if number in spans]
        if not 0 < len(cited) == len(numbers) <= _MOST_QUOTED:
            cited = [(span, list(numbers)) for span in islice(spans.values(), 1)]
        sentences = (Sentence("", (span,), _place(table, own)) for span, own in cited)
        return [self.library.source(table.document_id, [sentence], [table.title]) for sentence in sentences]

    def _is_made(self, document: int) -> bool:
        return bool(self.db.execute("SELECT 1 FROM made WHERE document = ?", (document,)).fetchone())

    def _make(self, info: DocumentInfo) -> None:
        with transaction(self.db):
            if not self._is_made(info.id):  # Another process may have held the lock, and made them.
                for found in _tables_in(Path(info.path), info.encoding, self.library.document(info.id)):
                    self._put(found, info)
                self.db.execute("INSERT INTO made VALUES (?)", (info.id,))

    def _put(self, found: Found, info: DocumentInfo) -> None:
        rows = iter(found.rows)
        if not (sample := list(islice(rows, _SAMPLE_ROWS))) or len(found.headers) > _MOST_COLUMNS:
            return
        readings = readings_for(found.headers, [cells for _, cells in sample], self.library.language())
        columns = tuple(reading.column for reading in readings)
        taken = [name for (name,) in self.db.execute("SELECT name FROM tables")]
        name = sql_name(Path(info.file).stem, taken, "table", most_words=2)
        identity = self._create(info.id, name, columns, "INTEGER PRIMARY KEY")
        read = ((number, list(map(Reading.read, readings, cells))) for number, cells in chain(sample, rows))
        read = (row for row in read if row[1].count((None, None)) < len(columns))
        marked = ((number, is_total, *chain(*cells)) for (number, cells), is_total in with_totals_marked(read, columns))
        done = 0
        while batch := list(islice(marked, _BATCH_ROWS)):
            self.db.executemany(f"INSERT INTO t{identity} VALUES (?, ?{', ?, ?' * len(columns)})", batch)
            self.job.report(tr("Reading the tables of {file}", file=info.file), done := done + len(batch))
        spans = ((number, each.spans[0]) for number, each in found.sentences.items())
        self.db.executemany(
            "INSERT INTO spans VALUES (?, ?, ?, ?, ?)",
            [(identity, n, span.page, span.start, span.end) for n, span in spans],
        )
        [count] = self.db.execute(f"SELECT count(*) FROM t{identity} WHERE NOT is_total").fetchone()
        table = Table(name, info.file, found.page, found.title, columns, count, found.sheet, info.id, identity)
        self._describe(table)
        if by_year := years.turned(table):
            by_year = replace(by_year, id=self._create(info.id, by_year.name, by_year.columns, "INTEGER"))
            years.fill(self.db, table, by_year)
            self._describe(by_year)

    def _create(self, document: int, name: str, columns: Sequence[Column], number: str) -> int:
        identity = self.db.execute("INSERT INTO tables VALUES (NULL, ?, ?, '')", (document, name)).lastrowid or 0
        kinds = ("NUMERIC" if column.kind == "number" else "TEXT COLLATE NOCASE" for column in columns)
        stored = ", ".join(f"c{at} {kind}, x{at}" for at, kind in enumerate(kinds))
        self.db.execute(f"CREATE TABLE t{identity} (number {number}, is_total, {stored})")
        return identity

    def _describe(self, table: Table) -> None:
        self.db.execute("UPDATE tables SET about = ? WHERE id = ?", (adapter(Table).dump_json(table), table.id))

    def _forget(self, document: int) -> None:
        with transaction(self.db):
            for (identity,) in self.db.execute(
                "DELETE FROM tables WHERE document = ? RETURNING id", (document,)
            ).fetchall():
                self.db.execute(f"DROP TABLE t{identity}")
                self.db.execute("DELETE FROM spans WHERE of_table = ?", (identity,))
            self.db.execute("DELETE FROM made WHERE document = ?", (document,))


def _tables_in(path: Path, encoding: str | None, document: Document) -> Iterator[Found]:
    if path.suffix.lower() not in SPREADSHEETS:
        return tables_of_text(document)
    try:
        return tables_of_book(open_book(path, encoding=encoding), document)
    except (InputError, OSError):  # It has a password, or its drive is unplugged.
        pass
    # The text of a long sheet is only its opening, and a sum over that would be wrong.
    if any(page.text.count("\n") >= limits.LONG_SHEET_OPENING - 1 for page in document.pages):
        logging.getLogger("citewell").warning(
            tr("{path}: cannot be opened, so its tables cannot be queried.", path=path)
        )
        return iter(())
    return (replace(found, sheet=document.pages[found.page - 1].label or "") for found in tables_of_text(document))


def _place(table: Table, numbers: Sequence[int]) -> str | None:
    if table.sheet is None or not numbers:
        return table.sheet or None
    if len(numbers) == 1:
        rows = tr("row {number}", number=numbers[0])
    elif len(numbers) <= 2 * _MOST_QUOTED:
        rows = tr("rows {numbers}", numbers=", ".join(map(str, numbers)))
    else:
        rows = tr("{count:,} rows from {first} to {last}", count=len(numbers), first=numbers[0], last=numbers[-1])
    return ", ".join(filter(None, (table.sheet, rows)))
