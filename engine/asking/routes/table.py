"""Questions on tables. The model writes a query, and an error or an empty result goes back to it once."""

from dataclasses import replace
from functools import partial
from itertools import takewhile

from citewell.engine.asking.asked import Asked, Outcome
from citewell.engine.library.types import Hit
from citewell.engine.programs.driving import drive_one
from citewell.engine.programs.program import Program
from citewell.engine.programs.prompting import Prompter
from citewell.engine.programs.running import Run
from citewell.engine.programs.table_session import TableSession, tables_around
from citewell.engine.programs.task_library import TABLE_TASK, Demonstrations, load_tasks
from citewell.engine.programs.tools import Toolbox, ToolContext
from citewell.engine.programs.tools.table import FindTable, QueryTable
from citewell.engine.tables.store import Tables
from citewell.engine.text.language import content_stems, stems
from citewell.engine.text.wording import entry
from citewell.models.interface import Prompt
from citewell.resources.messages import tr_in

_MOST_STEPS = 3
"""Finding the tables, a query, and another try."""
_MOST_ROWS_IN_WORDS = 30
_WITH_A_WARNING = 0.5
"""The highest confidence in a result that comes with one."""
_TOOLS = (FindTable(), QueryTable())


def answer(asked: Asked) -> Outcome:
    """None where no table bears on the question, or no query gave a result."""
    if not asked.settings.use_programs or not any(hit.passage.kind == "table" for hit in asked.search.hits):
        return None
    question = asked.search.query.in_full
    with Tables(asked.library, asked.job, asked.only) as store:
        hits = takewhile(partial(_bears_on, asked), asked.search.hits)
        if not (schema := tables_around([(hit, store) for hit in hits], question)):
            return None
        session = TableSession(lambda: [store], schema)
        context, tools = ToolContext(tables=session), Toolbox(_TOOLS)
        run = Run(Program(question), _demonstrations(), tools, context, max_steps=_MOST_STEPS, concludes=False)
        solution = drive_one(run, asked.model, asked.job)
    if not (result := session.result) or not result.text or session.lacks_a_value:
        return None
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
    return asked.answer(
        text,
        min(solution.likelihood, _WITH_A_WARNING) if result.warnings else solution.likelihood,
        result.sources,
        note=" ".join([*notes, *result.notes]),
        program=str(solution.program),
        query=result.query,
        table=result.records,
    )


def _bears_on(asked: Asked, hit: Hit) -> bool:
    """A query on any table gives some rows. So one that prose outranks must share a word with the question."""
    if hit.passage.kind != "table" or asked.search.hits[0].passage.kind == "table" or hit.passage.sentences[0].place:
        return True
    question = asked.library.impersonal(asked.search.query, asked.only)[0].text
    own = set(content_stems(question, asked.language)) - set(stems(entry("asking.subject", asked.language)))
    return not own.isdisjoint(stems(hit.passage.headed_text, asked.language))


def opening() -> Prompt:
    return Prompter(_demonstrations().programs, _TOOLS).opening()


def _demonstrations() -> Demonstrations:
    return Demonstrations(next(each for each in load_tasks() if each.label == TABLE_TASK).programs)
