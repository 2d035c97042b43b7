"""The tables behind the [find table] and [table] tools."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from citewell.engine.library.types import Hit
from citewell.engine.tables.api import schema_for
from citewell.engine.tables.describing import describe
from citewell.engine.tables.filters import NoSuchValue
from citewell.engine.tables.matching import find_values
from citewell.engine.tables.querying import run_query
from citewell.engine.tables.schema import Schema, schema_of
from citewell.engine.tables.sql import NoSuchColumn, parsed, table_names
from citewell.engine.tables.store import Tables
from citewell.engine.tables.types import QueryResult, Table
from citewell.engine.text.language import detect_language

_HITS_TRIED, _MOST_TABLES = 3, 4


@dataclass
class TableSession:
    """One program's work with tables: those that the model was shown, and what came of its queries."""

    stores: Callable[[], Sequence[Tables]]
    """One for each library, opened when first wanted."""
    shown: Schema | None = None
    result: QueryResult | None = None
    may_lack_it: bool = False
    """The last query named a column or value that is not there, so another try might only guess."""
    lacks_a_value: bool = False
    """Some query filtered on a name that the tables do not hold."""

    def find(self, words: str) -> Schema | None:
        """The tables around the passage that matches best."""
        hits = [(hit, store) for store in self.stores() for hit in store.library.search(words, _HITS_TRIED)]
        return tables_around(sorted(hits, key=lambda found: -found[0].score), words)

    def describe(self, words: str) -> str | None:
        return describe(self.shown, find_values(self.shown, words, detect_language(words))) if self.shown else None

    def query(self, sql: str, language: str) -> QueryResult:
        """With no tables shown, the query is one that a person wrote or edited, and runs as it stands."""
        self.result, self.may_lack_it = None, False
        try:
            schema = self.shown or self._schema_for(sql)
            self.result = run_query(schema, sql, by_model=bool(self.shown), language=language)
        except (NoSuchColumn, NoSuchValue) as error:
            self.may_lack_it = True
            self.lacks_a_value |= isinstance(error, NoSuchValue)
            raise
        return self.result

    def _schema_for(self, sql: str) -> Schema:
        names = table_names(parsed(sql))
        schemas = (schema_for(store, sql) for store in self.stores())
        return max(schemas, key=lambda schema: sum(bool(schema.table(name)) for name in names))


def tables_around(hits: Sequence[tuple[Hit, Tables]], words: str) -> Schema | None:
    """The table of the best hit that has one, and those that it has keys with."""
    for hit, store in hits[:_HITS_TRIED]:
        if ids := {table.id for table in store.behind(hit)}:
            schema = schema_of(store, [hit.document_id]).offered(words)
            if found := _standing_for(ids, schema):
                names = {table.name for table in found}
                ends = [{key.table, key.target} for key in schema.keys]
                linked = [each for each in schema.tables if any({name, each.name} in ends for name in names)]
                return schema.within(list({each.name: each for each in [*found, *linked]}.values())[:_MOST_TABLES])
    return None


def _standing_for(ids: set[int], schema: Schema) -> list[Table]:
    """All the months stand for one month's sheet, and the rows beneath for a pivot."""
    wholes = [table for table in schema.tables if any(part.id in ids for part in table.parts)]
    found = wholes[-1:] or [table for table in schema.tables if table.id in ids]
    if found and all(table.derived for table in found):
        beneath = [table for table in schema.tables if not table.derived]
        return sorted(beneath, key=lambda table: -table.rows * len(table.columns))[:1]
    return found
