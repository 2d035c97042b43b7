"""A query's result as an answer, whether the model wrote the query or a person did."""

from dataclasses import replace

from citewell.engine.asking.asked import Draft
from citewell.engine.evidence.types import Cited
from citewell.engine.tables.types import QueryResult
from citewell.resources.messages import tr_in

_MOST_ROWS_IN_WORDS = 30


def as_draft(result: QueryResult, language: str) -> Draft:
    """Its signals are those of a query that a person has checked: only a warning about its cells casts doubt."""
    text = replace(result, shown=result.shown[:_MOST_ROWS_IN_WORDS]).text or tr_in(language, "No rows match.")
    text += "; …" * (len(result.rows) > _MOST_ROWS_IN_WORDS)
    notes = [
        f"{result.description}.",
        tr_in(language, "From {covered:,} of the table's {total:,} rows.", covered=result.covered, total=result.total),
    ]
    if result.truncated:
        notes.append(tr_in(language, "The first {count:,} rows of the result are kept.", count=len(result.rows)))
    doubt = tr_in(language, "I am not sure that this is what you asked: {plan}.", plan=result.description)
    return Draft(
        [Cited(text, result.sources)],
        {"exact": not result.warnings},
        [*notes, *result.notes],
        details={"query": result.query, "table": result.records, "shown": result.shown, "formats": result.formats},
        if_unsure={"text": doubt, "query": result.query},
    )
