"""The tables that a query may read, under the names that it uses for them, and the keys between them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from citewell.engine.tables.combining import combined_tables
from citewell.engine.tables.keys import Link, find_links
from citewell.engine.tables.names import header_words, is_id_header, says, sql_name
from citewell.engine.tables.store import Tables, is_spreadsheet
from citewell.engine.tables.types import Column, Key, Table

_MOST_NAME_COLUMNS, _MOST_LINES = 2, 10


@dataclass(frozen=True)
class Schema:
    store: Tables
    tables: tuple[Table, ...]
    """Combined tables come first, then the sheets in their order, and derived and hidden ones last."""
    keys: tuple[Key, ...]

    def table(self, name: str) -> Table | None:
        return next((table for table in self.tables if table.name == name), None)

    def offered(self, text: str) -> "Schema":
        """Without the hidden sheets and columns, unless the text calls one by a name that nothing visible has."""
        visible = [table for table in self.tables if not table.hidden]
        names = [f"{table.file} {table.title}" for table in visible]
        names += [column.header for table in visible for column in table.columns if not column.hidden]
        taken, said = set(header_words(" ".join(names))), f" {' '.join(header_words(text))} "

        def is_named(name: str) -> bool:
            words = header_words(name)
            return f" {' '.join(words)} " in said and not taken.issuperset(words)

        tables = [
            replace(table, columns=tuple(each for each in table.columns if not each.hidden or is_named(each.header)))
            for table in self.tables
            if not table.hidden or is_named(table.sheet or "")
        ]
        return self.within(tables)

    def within(self, tables: Iterable[Table]) -> "Schema":
        """Only these of its tables."""
        kept = tuple(tables)
        ends = {(table.name, column.name) for table in kept for column in table.columns}
        keys = (key for key in self.keys if {(key.table, key.column), (key.target, key.target_column)} <= ends)
        return Schema(self.store, kept, tuple(keys))

    def quantity_for(self, table: Table, column: Column) -> str:
        """Where the column is an amount in a price list: the column of quantities that it must be multiplied by."""
        prices = [each for each in table.columns if each.kind == "number" and says(each.header, "price")]
        if not prices or column.kind != "number" or not says(column.header, "money"):
            return ""
        users = (self.table(key.table) for key in self.keys if key.target == table.name)
        quantities = ((user, each) for user in filter(None, users) for each in user.columns if each.kind == "number")
        return next((f"{user.name}.{each.name}" for user, each in quantities if says(each.header, "quantity")), "")

    def repeated_id(self, table: Table) -> Column | None:
        """Its own id, where one item takes up several rows, as the lines of an order do."""
        first = table.columns[0]
        is_key = any((key.table, key.column) == (table.name, first.name) for key in self.keys)
        is_own = is_id_header(first.header) and not is_key and not table.parts
        return first if is_own and first.filled / _MOST_LINES < first.distinct < first.filled else None

    def names_for(self, table: Table, column: Column) -> tuple[Table, Column, list[Column]] | None:
        """Where a column holds ids: the table that lists them, its column of ids, and its columns of names."""
        for other in (table, *self.tables):  # "Type name" spells out the codes of "Type".
            codes, names = other.column(column.name), other.column(f"{column.name}_name")
            if (
                codes
                and names
                and not (other.parts or other.hidden or names.hidden)
                and codes.distinct == names.distinct
            ):
                return other, codes, [names]
        key = next((key for key in self.keys if (key.table, key.column) == (table.name, column.name)), None)
        home = self.table(key.target) if key else table
        ids = home and home.column(key.target_column if key else column.name)
        is_referred_to = any((each.target, each.target_column) == (table.name, column.name) for each in self.keys)
        if not (home and ids and (key or is_referred_to)) or not (is_id_header(ids.header) or ids.kind == "number"):
            return None
        texts = [each for each in home.columns if each.kind == "text" and each != ids and not each.hidden]
        subject = set(header_words(ids.header)[:-1]) | {home.name, home.name.removesuffix("s")}
        naming = [each for each in texts if says(each.header, "name") or each.name in subject]
        naming = [each for each in naming if 2 * each.distinct > home.rows]
        own = [each for each in naming if each.name in subject or subject.intersection(header_words(each.header))]
        return (home, ids, (own or naming)[:_MOST_NAME_COLUMNS]) if naming else None


def schema_of(store: Tables, documents: Iterable[int] | None = None) -> Schema:
    """Of some documents, or of all. A spreadsheet brings the files that have its columns, or that its keys lead to.

    A table has its sheet's name. Where two files have that name, the file's goes before it.
    """
    chosen = set(store.documents if documents is None else documents) & store.documents.keys()
    sheets = {identity for identity, each in store.documents.items() if is_spreadsheet(each)}
    known = store.of(each for each in store.documents if each in chosen or (each in sheets and chosen & sheets))
    combined = [
        table
        for table in combined_tables(known, store.overlap)
        if any(part.document_id in chosen for part in table.parts)
    ]
    links = [link for document in chosen for link in store.links(document)]
    ids = {table.id for table in known if table.document_id in chosen}
    across = _links_across_files(store, known)
    for _ in range(2):  # From orders to their lines, and on to the products.
        ids |= {end for link in across if ids & {link.table, link.target} for end in (link.table, link.target)}
    tables = [*combined, *(table for table in known if table.id in ids)]
    tables = _with_unique_names(sorted(tables, key=lambda table: (table.hidden, table.derived)))
    return Schema(store, tuple(tables), tuple(_keys([*links, *across], tables)))


def _links_across_files(store: Tables, tables: Sequence[Table]) -> list[Link]:
    """Between the files of one folder that each hold one table, as a database's export has them."""
    sheets = [table for table in tables if table.sheet is not None and not (table.hidden or table.turned_from)]
    counts, folders = Counter(table.document_id for table in sheets), dict[Path, list[Table]]()
    for table in (each for each in sheets if counts[each.document_id] == 1):
        folders.setdefault(Path(store.documents[table.document_id].path).parent, []).append(table)
    return [link for own in folders.values() for link in find_links(own, store.distinct, across_files=True)]


def _with_unique_names(tables: Sequence[Table]) -> list[Table]:
    counts, named = Counter(table.name for table in tables), list[Table]()
    taken = {name for name, count in counts.items() if count == 1}
    for table in tables:
        name, stem = table.name, sql_name(Path(table.file).stem, fallback="table")
        if counts[name] > 1:
            name = sql_name(name if stem in name else f"{stem} {name}", taken, "table")
            taken.add(name)
        named.append(replace(table, name=name))
    return named


def _keys(links: Sequence[Link], tables: Sequence[Table]) -> list[Key]:
    """A combined table has the keys of its parts."""
    keys = (
        Key(table.name, link.column, target.name, link.target_column)
        for link in links
        for table in tables
        if link.table in (table.id, *(part.id for part in table.parts))
        for target in tables
        if link.target == target.id and link.target not in (part.id for part in table.parts)
    )
    return list(dict.fromkeys(keys))
