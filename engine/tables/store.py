"""A library's tables, in a database of their own. Each document's are made when they are first wanted."""

import logging
import sqlite3
from collections import Counter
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
from citewell.engine.documents.files import File
from citewell.engine.documents.identify import identify
from citewell.engine.documents.types import Document, Sentence, Span
from citewell.engine.library.library import Library
from citewell.engine.library.types import DocumentInfo, Hit, Source
from citewell.engine.spreadsheets.books import open_book
from citewell.engine.tables import value_index
from citewell.engine.tables.building import Built, build, turned
from citewell.engine.tables.derived import with_derived_marked
from citewell.engine.tables.finding import Found, row_number
from citewell.engine.tables.in_sheets import tables_of_book
from citewell.engine.tables.in_text import tables_of_text
from citewell.engine.tables.keys import Link, find_links
from citewell.engine.tables.names import sql_name
from citewell.engine.tables.types import Column, Remark, Table, Value
from citewell.engine.text.folding import fold
from citewell.engine.text.wording import pattern
from citewell.resources.messages import tr

_DATABASE = "tables-4.sqlite"
"""Number it anew when tables are read differently: it is only ever made from the documents."""
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv")
BY_YEAR = "_by_year"
_LONGEST_CAPTION = 4
_MOST_COLUMNS, _MOST_QUOTED, _ROWS_COMPARED = 500, 5, 20


def create_catalogue(connection: sqlite3.Connection) -> None:
    connection.execute("CREATE TABLE made (document INTEGER PRIMARY KEY, was_away, links)")
    connection.execute("CREATE TABLE tables (id INTEGER PRIMARY KEY, document INTEGER, about TEXT)")
    connection.execute("CREATE TABLE spans (of_table, number, page, start, end, PRIMARY KEY (of_table, number))")
    value_index.create(connection)


class Tables:
    """Table N is stored as tN, where cI is a cell's value and xI its text, if that says more.

    `only` limits it to some documents, by name or path.
    """

    def __init__(self, library: Library, job: Job | None = None, only: Iterable[Path | str] = ()) -> None:
        self.library, self.job, self.path = library, job or Job(), library.folder / _DATABASE
        for outdated in library.folder.glob("tables-[1-3].*"):  # It would keep the rows of removed documents.
            with suppress(OSError):
                outdated.unlink()
        held = {each.id: each for each in library.documents() if each.state != "set aside"}
        chosen = {each.id for each in library.documents(only)} if only else held
        self.documents = {identity: each for identity, each in held.items() if identity in chosen}
        self.db = connect(self.path, [create_catalogue])
        # A document that is read again gets a new id.
        for identity, was_away in self.db.execute("SELECT document, was_away FROM made").fetchall():
            if identity not in held or (was_away and _can_be_opened(Path(held[identity].path))):
                self._forget(identity)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.db.close()

    def of(self, documents: Iterable[int] | None = None) -> list[Table]:
        """The stored tables of some documents, or of all. Their names are unique only within a document."""
        found = []
        for identity in filter(self.documents.__contains__, self.documents if documents is None else documents):
            if not self._is_made(identity):
                self._make(self.documents[identity])
            rows = self.db.execute("SELECT about FROM tables WHERE document = ? ORDER BY id", (identity,))
            found += [adapter(Table).validate_json(about) for (about,) in rows]
        return found

    def links(self, document: int) -> list[Link]:
        """The keys between the tables of one document."""
        row = self.db.execute("SELECT links FROM made WHERE document = ?", (document,)).fetchone()
        return adapter(list[Link]).validate_json(row[0]) if row else []

    def away(self) -> list[str]:
        """The files that have no tables for now, because they cannot be opened."""
        waiting = self.db.execute("SELECT document FROM made WHERE was_away EXCEPT SELECT document FROM tables")
        return [self.documents[identity].path for (identity,) in waiting if identity in self.documents]

    def behind(self, hit: Hit) -> list[Table]:
        """The table that a passage is part of, or those that stand side by side in its rows."""
        holds = "SELECT of_table FROM spans WHERE page = ? AND start <= ? AND end > ?"
        tables = self.of([hit.document_id]) if hit.passage.kind == "table" else []
        spans = [sentence.spans[0] for sentence in hit.passage.sentences[-1:]] if tables else []
        holders = {each for span in spans for (each,) in self.db.execute(holds, (span.page, span.start, span.start))}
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

    def distinct(self, table: Table, column: Column) -> frozenset[Value]:
        """As text in lower case, which is how a join compares them."""
        sql = f"SELECT lower({stored(table, column.name)}) FROM t{table.id} WHERE NOT is_total"
        return frozenset(value for (value,) in self.db.execute(sql)) - {None}

    def overlap(self, table: Table, other: Table) -> bool:
        """Whether most of a sample of one table's rows stand in the other too."""
        names = [column.name for column in table.columns if other.column(column.name)]
        own, theirs = (", ".join(stored(each, name) for name in names) for each in (table, other))
        sample = f"SELECT {own} FROM t{table.id} WHERE NOT is_total AND rowid % {table.rows // _ROWS_COMPARED + 1} = 0"
        missing = f"SELECT count(*) FROM ({sample} EXCEPT SELECT {theirs} FROM t{other.id})"
        return bool(self.db.execute(f"SELECT 2 * ({missing}) < (SELECT count(*) FROM ({sample}))").fetchone()[0])

    def _is_made(self, document: int) -> bool:
        return bool(self.db.execute("SELECT 1 FROM made WHERE document = ?", (document,)).fetchone())

    def _make(self, info: DocumentInfo) -> None:
        with transaction(self.db):
            if self._is_made(info.id):  # Another process held the lock, and made them.
                return
            document, path, tables = self.library.document(info.id), Path(info.path), []
            was_away = is_spreadsheet(info) and not _can_be_opened(path)
            for found in self._found_in(info, document):
                if len(found.headers) <= _MOST_COLUMNS and (found.numbers or found.sheet):
                    built = build(found, info.file, self.library.language())
                    tables.append(self._put(built, found, info))
                    if by_year := turned(built):
                        tables.append(replace(self._put(by_year, found, info), turned_from=tables[-1].id))
            tables = _named(with_derived_marked(tables) if is_spreadsheet(info) else tables, path)
            for table in tables:
                self.db.execute("UPDATE tables SET about = ? WHERE id = ?", (adapter(Table).dump_json(table), table.id))
            links = adapter(list[Link]).dump_json(find_links(tables, self.distinct))
            self.db.execute("INSERT INTO made VALUES (?, ?, ?)", (info.id, was_away, links))

    def _found_in(self, info: DocumentInfo, document: Document) -> Iterator[Found]:
        path = Path(info.path)
        if not is_spreadsheet(info):
            return tables_of_text(document)
        with suppress(InputError, OSError):  # Its drive is unplugged, or it is damaged by now.
            kind = identify(File(path, encoding=info.encoding))
            if kind == "workbook":
                return tables_of_book(open_book(path, encoding=info.encoding), document, self.job, info.file)
            if kind == "web":  # An export that is only named as a workbook.
                return tables_of_text(document)
        # The text of a long sheet is only its opening, and a sum over that would be wrong.
        if _was_cut_short(document):
            logging.getLogger("citewell").warning(cannot_be_opened(info.path))
            return iter(())
        remarks = [] if _can_be_opened(path) else [Remark("from text")]
        return (replace(each, remarks=each.remarks + remarks) for each in tables_of_text(document, is_workbook=True))

    def _put(self, built: Built, found: Found, info: DocumentInfo) -> Table:
        identity = self.db.execute("INSERT INTO tables VALUES (NULL, ?, '')", (info.id,)).lastrowid or 0
        kinds = ("NUMERIC" if each.kind == "number" else "TEXT COLLATE NOCASE" for each in built.table.columns)
        declared = ", ".join(f"c{at} {kind}, x{at}" for at, kind in enumerate(kinds))
        number = "INTEGER PRIMARY KEY" if built.numbers is found.numbers else "INTEGER"
        self.db.execute(f"CREATE TABLE t{identity} (number {number}, is_total, {declared})")
        rows = zip(
            built.numbers, built.is_total, *chain(*((each.values, each.texts) for each in built.columns)), strict=True
        )
        self.db.executemany(f"INSERT INTO t{identity} VALUES (?, ?{', ?, ?' * len(built.columns)})", rows)
        spans = ((number, each.spans[0]) for number, each in found.sentences.items())
        self.db.executemany(
            "INSERT INTO spans VALUES (?, ?, ?, ?, ?)",
            [(identity, n, span.page, span.start, span.end) for n, span in spans],
        )
        value_index.add(self.db, identity, built.columns)
        self.job.check()
        return replace(built.table, id=identity, document_id=info.id)

    def _forget(self, document: int) -> None:
        with transaction(self.db):
            gone = self.db.execute("DELETE FROM tables WHERE document = ? RETURNING id", (document,)).fetchall()
            for (identity,) in gone:
                self.db.execute(f"DROP TABLE t{identity}")
                self.db.execute("DELETE FROM spans WHERE of_table = ?", (identity,))
                value_index.remove(self.db, identity)
            self.db.execute("DELETE FROM made WHERE document = ?", (document,))


def is_spreadsheet(document: DocumentInfo | Hit) -> bool:
    return document.file.lower().endswith(SPREADSHEETS)


def stored(table: Table, name: str, prefix: str = "c") -> str:
    """What the database calls a column, or NULL where the table has none of that name."""
    return f"{prefix}{column.position}" if (column := table.column(name)) else "NULL"


def cannot_be_opened(path: str) -> str:
    return tr("{path}: cannot be opened, so its tables cannot be queried.", path=path)


def _can_be_opened(path: Path) -> bool:
    try:
        with path.open("rb"):
            return True
    except OSError:
        return False


def _was_cut_short(document: Document) -> bool:
    """Its reader then kept just so many rows of a sheet, and warned of that."""
    rows = Counter(each.page for block in document.blocks for each in block.sentences if row_number(each))
    kept = limits.LONG_SHEET_OPENING
    return bool(document.warnings) and any(0.9 * kept < count < 1.1 * kept for count in rows.values())


def _named(tables: Sequence[Table], path: Path) -> list[Table]:
    """After its sheet. A CSV file, a table in a text and a lone sheet that was never named go by the file's name.

    Tables that share a sheet go by their captions, where those are short.
    """
    names: dict[int, str] = {}
    is_alone = len({table.page for table in tables if not table.hidden}) == 1
    for table in tables:
        is_default = (
            is_alone and not table.hidden and pattern("tables.default_sheets").fullmatch(fold(table.sheet or ""))
        )
        text = path.stem if is_default or not table.sheet else table.sheet
        caption = table.title.rpartition(", ")[2]
        is_shared = sum(other.page == table.page and not other.turned_from for other in tables) > 1
        if (
            table.sheet
            and is_shared
            and caption != table.sheet
            and caption[:1].isalpha()
            and len(caption.split()) <= _LONGEST_CAPTION
        ):
            text = caption
        text = names[table.turned_from] + BY_YEAR if table.turned_from else text
        names[table.id] = sql_name(text, names.values(), "table")
    return [replace(table, name=names[table.id]) for table in tables]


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
