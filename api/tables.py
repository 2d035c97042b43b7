"""A library's tables, the queries behind answers, and rows as files. `citewell.libraries.opened` gives the library."""

from collections.abc import Mapping, Sequence

from citewell.engine.asking.conversations import Conversation, Exchange, add_exchange
from citewell.engine.asking.querying import api
from citewell.engine.asking.querying.examples import delete_examples, list_examples, save_example
from citewell.engine.base.settings import Settings
from citewell.engine.tables.api import list_keys, list_tables, query_tables
from citewell.engine.tables.results import export_rows
from citewell.engine.tables.types import QueryField
from citewell.libraries import opened

__all__ = [
    "delete_examples",
    "export_rows",
    "list_examples",
    "list_keys",
    "list_tables",
    "query_fields",
    "query_tables",
    "run_again",
    "save_example",
]


def query_fields(
    conversation: Conversation, exchange: Exchange, only: Sequence[str] = (), settings: Settings | None = None
) -> list[QueryField]:
    """The columns and filters of an answer's query, which `run_again` can change."""
    with opened(conversation.library, settings) as library:
        return api.query_fields(library, exchange.answer, only)


def run_again(
    conversation: Conversation,
    exchange: Exchange,
    fields: Mapping[int, str] | None = None,
    sql: str = "",
    only: Sequence[str] = (),
    settings: Settings | None = None,
) -> Conversation:
    """Runs an answer's query without the model, and saves the new answer. Raises InputError.

    `fields` has new values by their positions in `query_fields`, and `sql` replaces the query. With neither, it
    confirms a query that Citewell was not sure of.
    """
    with opened(conversation.library, settings) as library:
        answer = api.run_again(library, exchange.answer, fields, sql, only)
    return add_exchange(conversation, exchange.question, answer)
