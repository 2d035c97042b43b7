"""Questions on tables. The model writes a query, and code runs it over every row."""

from dataclasses import replace

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.concluding import confidence_in
from citewell.engine.asking.querying.drafting import draft_from
from citewell.engine.asking.ways import read
from citewell.engine.evidence.types import Search
from citewell.engine.library.types import Hit
from citewell.engine.programs.table_choice import HITS_TRIED, tables_around
from citewell.engine.tables.sql import parsed, table_names
from citewell.engine.tables.store import Tables, cannot_be_opened, is_spreadsheet
from citewell.engine.tables.types import Table

_READING_FEW_ROWS = ("read", "read.explain", "read.draft", "sweep.list", "query")
_WORDS_OF_PROSE = 10
"""Most addresses have fewer."""


def applies(asked: Asked, search: Search) -> bool:
    hits = search.hits[:HITS_TRIED]
    has_table = any(hit.passage.kind == "table" for hit in hits[:1]) or any(is_spreadsheet(hit) for hit in hits)
    return asked.settings.use_programs and has_table


def claims(asked: Asked, plan: Plan) -> bool:
    """A few rows of a sheet, read as text, would pass for all of them."""
    in_sheets = [is_spreadsheet(hit) for hit in plan.search.hits]
    if plan.way == "compare":
        return plan.form != "versions" and all(in_sheets)
    return in_sheets[0] and f"{plan.way}.{plan.form}".rstrip(".") in _READING_FEW_ROWS


def answer(asked: Asked, plan: Plan) -> Draft | None:
    with Tables(asked.library, asked.job, asked.only) as store:
        needed = [name for turn in asked.history[-1:] if turn.query for name in table_names(parsed(turn.query))]
        schema = tables_around([(hit, store) for hit in plan.search.hits], plan.question, asked.language, needed)
        if not schema:
            # A workbook that cannot be opened may be stored only in part.
            return Draft(notes=list(map(cannot_be_opened, store.away()))) if store.away() else None
        draft, adds_up = draft_from(asked, plan, schema)
        if confidence_in(draft, asked) >= read.ENOUGH_CONFIDENCE:
            return draft
        if schema.tables[0].sheet is None:
            return None
        prose = tuple(hit for hit in plan.search.hits if _is_prose(hit, store, adds_up))
    if not prose:
        return draft
    # With a wording of its own, the plan is not searched again, which would bring the rows back.
    text = read.from_evidence(asked, replace(plan, search=replace(plan.search, hits=prose), wording=plan.question))
    text = replace(text, signals={**text.signals, "after_query": all(map(is_spreadsheet, prose))})
    if confidence_in(text, asked) <= confidence_in(draft, asked):
        return draft
    return replace(text, details={**text.details, "route": "read"})


def _is_prose(hit: Hit, store: Tables, adds_up: bool) -> bool:
    """Other documents, a sheet's notes, and rows of long text, unless those are to be counted."""
    tables = store.behind(hit) if is_spreadsheet(hit) else []
    return not tables or (not adds_up and any(map(_has_long_text, tables)))


def _has_long_text(table: Table) -> bool:
    return any(len(str(each).split()) >= _WORDS_OF_PROSE for column in table.columns for each in column.examples)
