"""The tables behind the [find table] and [table] tools."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from citewell.engine.programs.table_choice import HITS_TRIED, tables_around
from citewell.engine.tables.api import schema_for
from citewell.engine.tables.compiling import compiled
from citewell.engine.tables.describing import describe, describe_named
from citewell.engine.tables.filters import NoSuchValue
from citewell.engine.tables.querying import run_query
from citewell.engine.tables.schema import Schema
from citewell.engine.tables.sql import NoSuchColumn, parsed, table_names
from citewell.engine.tables.store import Tables
from citewell.engine.tables.types import QueryResult
from citewell.engine.text.language import detect_language


@dataclass
class TableSession:
    """One program's work with tables: those that the model was shown, and what came of its queries."""

    stores: Callable[[], Sequence[Tables]]
    """One for each library, opened when first wanted."""
    shown: Schema | None = None
    may_lack_it: bool = False
    """The last query named a column or value that is not there, so another try might only guess."""

    def find(self, words: str) -> Schema | None:
        """The tables around the passage that matches best."""
        hits = [(hit, store) for store in self.stores() for hit in store.library.search(words, HITS_TRIED)]
        return tables_around(sorted(hits, key=lambda found: -found[0].score), words, detect_language(words))

    def describe(self, words: str) -> str | None:
        if not self.shown:
            return None
        return f"{describe(self.shown)}\n{describe_named(self.shown, words, detect_language(words))}".strip()

    def query(self, sql: str, language: str) -> QueryResult:
        """With no tables shown, the query is one that a person wrote or edited, and runs as it stands."""
        self.may_lack_it = False
        try:
            schema = self.shown or self._schema_for(sql)
            return run_query(
                schema, compiled(sql, schema) if self.shown else sql, by_model=bool(self.shown), language=language
            )
        except (NoSuchColumn, NoSuchValue):
            self.may_lack_it = True
            raise

    def _schema_for(self, sql: str) -> Schema:
        names = table_names(parsed(sql))
        schemas = (schema_for(store, sql) for store in self.stores())
        return max(schemas, key=lambda schema: sum(bool(schema.table(name)) for name in names))
