"""Questions on tables. The model writes a query, and an error or an empty result goes back to it once."""

from dataclasses import replace

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.evidence.types import Cited, Search
from citewell.engine.programs.driving import drive_one
from citewell.engine.programs.program import Program
from citewell.engine.programs.running import Run
from citewell.engine.programs.table_session import TableSession, tables_around
from citewell.engine.programs.task_library import TABLE_TASK, Demonstrations, load_tasks
from citewell.engine.programs.tools import Toolbox, ToolContext
from citewell.engine.programs.tools.table import FindTable, QueryTable
from citewell.engine.tables.store import Tables
from citewell.resources.messages import tr_in

_MOST_STEPS = 3
"""Finding the tables, a query, and another try."""
_MOST_ROWS_IN_WORDS = 30


def applies(asked: Asked, search: Search) -> bool:
    return asked.settings.use_programs and any(hit.passage.kind == "table" for hit in search.hits[:1])


def answer(asked: Asked, plan: Plan) -> Draft | None:
    with Tables(asked.library, asked.job, asked.only) as store:
        if not (schema := tables_around([(hit, store) for hit in plan.search.hits], plan.question)):
            return None
        session = TableSession(lambda: [store], schema)
        shown = Demonstrations(next(each for each in load_tasks() if each.label == TABLE_TASK).programs)
        context, tools = ToolContext(tables=session), Toolbox([FindTable(), QueryTable()])
        run = Run(Program(plan.question), shown, tools, context, max_steps=_MOST_STEPS, concludes=False)
        solution = drive_one(run, asked.model, asked.job)
    if not (result := session.result) or not result.text or session.lacks_a_value:
        # A few rows of a sheet, read as text, would pass for all of them.
        return Draft() if schema.tables[0].sheet is not None else None
    counts = {"covered": result.covered, "total": result.total}
    notes = [
        f"{result.description}.",
        tr_in(asked.language, "From {covered:,} of the table's {total:,} rows.", **counts),
    ]
    text = result.text
    if len(result.rows) > _MOST_ROWS_IN_WORDS:
        text = replace(result, shown=result.shown[:_MOST_ROWS_IN_WORDS]).text + "; …"
    if result.truncated:
        notes.append(tr_in(asked.language, "The first {count:,} rows of the result are kept.", count=len(result.rows)))
    signals = {"queried": 1, "query_likelihood": solution.likelihood, "query_warned": bool(result.warnings)}
    details = {"query": result.query, "table": result.records}
    return Draft([Cited(text, tuple(result.sources))], signals, [*notes, *result.notes], details=details)
