"""Which tables a model is shown for a question, in Ask and in Solve."""

from collections.abc import Sequence

from citewell.engine.library.types import Hit
from citewell.engine.tables.compiling import routes
from citewell.engine.tables.matching import NamedValue, find_values
from citewell.engine.tables.names import header_words
from citewell.engine.tables.schema import Schema, schema_of
from citewell.engine.tables.store import Tables, is_spreadsheet
from citewell.engine.tables.types import Table
from citewell.engine.text.language import stem, stems, stop_words

HITS_TRIED = 3
_MOST_COLUMNS = 42
"""About 300 tokens, which a laptop reads in four seconds. The likeliest table is shown whatever its width."""
_MOST_NAMED = 4


def tables_around(
    hits: Sequence[tuple[Hit, Tables]], text: str, language: str, needed: Sequence[str] = ()
) -> Schema | None:
    """Of the best hit that has any: a table in a text alone, and a workbook's as far as they fit.

    Those that are `needed` come before the ones that the text names.
    """
    for hit, store in hits[:HITS_TRIED]:
        ids, is_sheet = {table.id for table in store.behind(hit)}, is_spreadsheet(hit)
        if not (ids or is_sheet):
            continue
        schema = schema_of(store, [hit.document_id]).offered(text)
        found = [each for each in schema.tables if ids & {each.id, *(part.id for part in each.parts)}]
        if tables := _of_workbook(schema, found, text, language, needed) if is_sheet else found:
            return schema.within(tables)
    return None


def _of_workbook(
    schema: Schema, found: Sequence[Table], text: str, language: str, needed: Sequence[str]
) -> list[Table]:
    named, said = find_values(schema, text, language), set(stems(text, language))
    parts = {part.id for table in schema.tables for part in table.parts}
    # All the months stand for one month's sheet.
    tables = [table for table in schema.tables if table.id not in parts]
    beneath = [table for table in tables if not table.derived]
    tables = [
        each for each in tables if not (beneath and each.derived) or _adds_to(each, beneath, said, named, language)
    ]

    def bearing(table: Table) -> float:
        """A header that many tables have says little about each."""
        own = _words(table.name, language)
        headers = {word for column in table.columns for word in _words(column.header, language)} & said
        holders = (
            sum(any(word in _words(each.header, language) for each in other.columns) for other in tables)
            for word in headers
        )
        values = {each.words for each in named if each.table == table.name and each.match != "partial"}
        by_name = 3 * (len(own & said) / len(own)) ** 2 if own else 0
        return (
            9 * (table.name in needed)
            + by_name
            + sum(1 / count for count in holders)
            + 2 * bool(values)
            + (table in found) / 2
        )

    ranked = sorted(tables, key=lambda table: (-bearing(table), -table.rows))
    schema, chosen = schema.within(tables), {table.name for table in ranked[:1]}
    for table in ranked[1:]:
        ways = routes(schema, sorted(chosen), [table.name])
        more = chosen | {table.name, *(end for way in ways[:1] for key in way for end in (key.table, key.target))}
        if sum(len(each.columns) for each in tables if each.name in more) <= _MOST_COLUMNS or (
            table in ranked[:_MOST_NAMED] and bearing(table) >= 2
        ):
            chosen = more
    return [table for table in tables if table.name in chosen]


def _adds_to(
    summary: Table, beneath: Sequence[Table], said: set[str], named: Sequence[NamedValue], language: str
) -> bool:
    """The rows beneath stand for a pivot or a dashboard, unless the text names something that only it has."""
    names = {table.name for table in beneath}
    held = {word for table in beneath for column in table.columns for word in _words(column.header, language)}
    held |= {stem(word, language) for each in named if each.table in names for word in each.words}
    labels = [" ".join(each.words) for each in named if each.table == summary.name and each.match != "partial"]
    wanted = (_words(label, language) for label in labels)
    return any(words and words <= said and not words & held for words in wanted)


def _words(name: str, language: str) -> set[str]:
    return {stem(word, language) for word in header_words(name) if word not in stop_words(language)}
