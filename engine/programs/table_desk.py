"""The tables behind the [find table] and [table] tools."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from citewell.engine.library.tables.describing import describe
from citewell.engine.library.tables.mending import NoSuchColumn, NoSuchValue
from citewell.engine.library.tables.objections import objection
from citewell.engine.library.tables.querying import parsed, run_query, table_names
from citewell.engine.library.tables.reshaping import parted
from citewell.engine.library.tables.sandbox import QueryError
from citewell.engine.library.tables.store import Tables
from citewell.engine.library.tables.types import QueryResult, Table
from citewell.engine.library.tables.years import BY_YEAR, year_columns
from citewell.engine.library.types import Hit
from citewell.engine.text.language import content_stems, detect_language
from citewell.engine.text.numbers import years_in

_HITS_TRIED = 3


@dataclass
class TableDesk:
    """One program's work with tables: the one that it has before it, and what came of its queries."""

    shelves: Callable[[], Sequence[Tables]]
    """One for each library, opened when first wanted."""
    current: tuple[Tables, Table] | None = None
    result: QueryResult | None = None
    absent: list[str] = field(default_factory=list)
    """Names that filters asked for, and the table does not hold."""
    may_lack_it: bool = False
    """The last query named a column or value that is not there, so another try might only guess."""

    def find(self, words: str) -> tuple[Tables, Table] | None:
        """The table of the passage that matches best."""
        hits = [(hit, tables) for tables in self.shelves() for hit in tables.library.search(words, _HITS_TRIED)]
        return table_among(sorted(hits, key=lambda found: -found[0].score), words)

    def describe(self, words: str) -> str | None:
        return describe(*self.current, words) if self.current else None

    def query(self, sql: str, question: str) -> QueryResult:
        sql, self.result, self.may_lack_it = parted(sql), None, False
        names, language = table_names(parsed(sql)), detect_language(question)
        if self.current:
            tables, among = self.current[0], [self.current[1]]
            among += [each for each in tables.of([among[0].document_id]) if each.name in names - {among[0].name}]
        else:  # A program that was edited, and is run on.
            held = [(tables, tables.of()) for tables in self.shelves()]
            tables, among = max(held, key=lambda shelf: len(names & {table.name for table in shelf[1]}))
        try:
            result = run_query(tables, sql, among, loosely=True, language=language, question=question)
        except (NoSuchColumn, NoSuchValue) as error:
            self.may_lack_it = True
            self.absent += [error.name] if isinstance(error, NoSuchValue) else []
            raise
        # A query that a person wrote or edited comes with no table found, and is theirs to judge.
        if self.current and (fault := objection(question, parsed(result.query), result, *self.current, language)):
            raise QueryError(fault)
        self.result = result
        return result


def _shaped_for(question: str, tables: Sequence[Table]) -> list[Table]:
    """Years run across for a question that names some, and down for any other."""
    by_name, shaped = {table.name: table for table in tables}, []
    for table in (each for each in tables if not each.name.endswith(BY_YEAR)):
        names_years = year_columns(table).keys() & set(years_in(question))
        shaped.append(table if names_years else by_name.get(table.name + BY_YEAR, table))
    return shaped


def table_among(hits: Sequence[tuple[Hit, Tables]], question: str) -> tuple[Tables, Table] | None:
    """That of the best hit that has one. Of several side by side, the one whose headers the question names."""
    asked = set(content_stems(question))
    for hit, tables in hits[:_HITS_TRIED]:
        if found := _shaped_for(question, tables.behind(hit)):
            headers = {table: " ".join(column.header for column in table.columns) for table in found}
            return tables, max(found, key=lambda table: len(asked.intersection(content_stems(headers[table]))))
    return None
