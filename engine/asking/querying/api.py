"""Changing the query behind an answer, and running it again without the model."""

from collections.abc import Mapping

from citewell.engine.asking.confidence import probability
from citewell.engine.asking.querying.results import as_draft
from citewell.engine.base.jobs import Job
from citewell.engine.evidence.searching import Only
from citewell.engine.evidence.types import Answer
from citewell.engine.library.library import Library
from citewell.engine.tables.editing import changed, fields_of
from citewell.engine.tables.querying import run_query
from citewell.engine.tables.schema import Schema, schema_of
from citewell.engine.tables.store import Tables
from citewell.engine.tables.types import QueryField


def query_fields(library: Library, answer: Answer, only: Only = ()) -> list[QueryField]:
    """The columns and filters of an answer's query."""
    with Tables(library, only=only) as store:
        return fields_of(_schema_behind(answer, store), answer.query)


def run_again(
    library: Library,
    answer: Answer,
    fields: Mapping[int, str] | None = None,
    sql: str = "",
    only: Only = (),
    job: Job | None = None,
) -> Answer:
    """With new values for some of its `fields`, by position; or as `sql`, which runs as written. Raises InputError.

    With neither, it confirms the query of an answer that was unsure.
    """
    with Tables(library, job, only) as store:
        schema = _schema_behind(answer, store)
        query = sql or changed(schema, answer.query, fields or {})
        result = run_query(schema, query, by_model=not sql, language=answer.language)
    draft = as_draft(result, answer.language)
    return Answer(
        draft.sentences[0].text,
        True,
        round(probability(draft.signals), 4),
        result.sources,
        answer.language,
        " ".join(draft.notes),
        route="query",
        sentences=tuple(draft.sentences),
        **draft.details,
    )


def _schema_behind(answer: Answer, store: Tables) -> Schema:
    """A table's name holds within its workbook."""
    paths = {source.path for source in (*answer.sources, *answer.nearest)}
    return schema_of(store, [identity for identity, each in store.documents.items() if each.path in paths])
