"""Questions on a table, answered by a query over all its rows."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile

from citewell.engine.asking.asked import Asked, Outcome
from citewell.engine.asking.prompts import choice_request
from citewell.engine.library.tables.composing import composed
from citewell.engine.library.tables.grounding import is_grounded
from citewell.engine.library.tables.intent import Intent
from citewell.engine.library.tables.objections import stand_in
from citewell.engine.library.tables.periods import names_a_month, parts_of_year, without_parts_of_year
from citewell.engine.library.tables.querying import parsed
from citewell.engine.library.tables.sandbox import QueryError
from citewell.engine.library.tables.store import Tables
from citewell.engine.library.tables.types import QueryResult, Table
from citewell.engine.library.types import Hit
from citewell.engine.programs.driving import drive_one
from citewell.engine.programs.program import Program
from citewell.engine.programs.prompting import Prompter
from citewell.engine.programs.running import Run
from citewell.engine.programs.table_desk import TableDesk, table_among
from citewell.engine.programs.task_library import TABLE_TASK, Demonstrations, load_tasks
from citewell.engine.programs.tools import Toolbox, ToolContext
from citewell.engine.programs.tools.table import FindTable, QueryTable
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_stems, stems, words
from citewell.engine.text.lexicon import look_up
from citewell.engine.text.negation import stated_verdict
from citewell.engine.text.numbers import quantities_in
from citewell.engine.text.wording import entry, pattern
from citewell.models.interface import Prompt
from citewell.resources.messages import tr_in

_MOST_STEPS = 3
"""Finding the table, a query, and another try."""
_MOST_ROWS_IN_WORDS = 30
_BY_CODE = 0.9
"""The confidence of a query that no model wrote."""
_PLAINLY_ANOTHER = 0.02
"""Low, since a small model doubts even that a payroll is made of salaries."""
_TOOLS = (FindTable(), QueryTable())


def answer(asked: Asked) -> Outcome:
    """None where no table bears on the question, or the query leaves part of it out."""
    with _intent(asked) as intent:
        if not intent:
            return None
        desk = TableDesk(lambda: [intent.tables], (intent.tables, intent.table))
        program, confidence = _by_code(desk, intent) or _by_model(desk, intent, asked)
    result = desk.result
    if not result or not result.text or desk.absent or not _answers(asked, intent.question, result, intent.table):
        return None
    counts = {"covered": result.covered, "total": result.total}
    notes = [tr_in(asked.language, "From {covered:,} of the table's {total:,} rows.", **counts), *result.notes]
    if taken := stand_in(parsed(result.query), intent):
        wanted, header = taken[0], taken[1].header
        if not _may_stand_for(header, wanted, asked):
            return None
        notes.append(tr_in(asked.language, "{name} was read as {values}.", name=wanted, values=header))
    text = f"{result.text} {_scale_of(intent.table, result)}".strip()
    if len(result.rows) > _MOST_ROWS_IN_WORDS:
        text = replace(result, shown=result.shown[:_MOST_ROWS_IN_WORDS]).text + "; …"
        notes.append(
            tr_in(asked.language, "The first {count:,} rows of the result are kept.", count=len(result.rows))
            * result.truncated
        )
    more = {
        "note": " ".join(filter(None, notes)),
        "program": program,
        "query": result.query,
        "table": result.records,
    }
    return asked.answer(text, confidence, result.sources, **more)


def is_plain(asked: Asked) -> bool:
    """Whether code can write its query."""
    with _intent(asked) as intent:
        return bool(intent and composed(intent))


@contextmanager
def _intent(asked: Asked) -> Iterator[Intent | None]:
    if not asked.settings.use_programs or not any(hit.passage.kind == "table" for hit in asked.search.hits):
        yield None
        return
    question = asked.search.query.in_full
    with Tables(asked.library, asked.job) as tables:
        hits = takewhile(partial(_bears_on, asked), asked.search.hits)
        found = table_among([(hit, tables) for hit in hits], question)
        yield Intent(question, asked.language, *found) if found else None


def _by_code(desk: TableDesk, intent: Intent) -> tuple[str, float] | None:
    """Leaves its result on the desk, as the model's program does."""
    with suppress(QueryError):
        if (sql := composed(intent)) and desk.query(sql, intent.question).text:
            return "", _BY_CODE
    return None


def _by_model(desk: TableDesk, intent: Intent, asked: Asked) -> tuple[str, float]:
    desk.result = None
    shown, context = _demonstrations(), ToolContext(tables=desk)
    run = Run(Program(intent.question), shown, Toolbox(_TOOLS), context, max_steps=_MOST_STEPS, concludes=False)
    solution = drive_one(run, asked.model, asked.job)
    if desk.result and not asked.model_knows(asked.language) and not is_grounded(parsed(desk.result.query), intent):
        desk.result = None
    return str(solution.program), solution.likelihood


def _may_stand_for(header: str, wanted: str, asked: Asked) -> bool:
    """Asked for an age that the table lacks, a model averages the salaries. Asked about the two words, it knows."""
    if not asked.model_knows(asked.language):
        return True
    yes, _ = asked.model.choose(*choice_request("column", wanted=wanted, header=header), cancel=asked.job.cancel)
    return yes >= _PLAINLY_ANOTHER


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


def _scale_of(table: Table, result: QueryResult) -> str:
    """Such as "(in thousands)", which a statement says once, above all its figures."""
    remarks = re.findall(r"\([^()]*\)", f"{table.title} {table.columns[0].header}")
    has_figures = "COUNT(" not in result.query and any(isinstance(value, int | float) for value in result.rows[0])
    return next((each for each in remarks if has_figures and any(look_up(word, "scales") for word in words(each))), "")


def _gives_figures_for_names(result: QueryResult, table: Table) -> bool:
    """Some tables name their rows by number, or open with a rank."""
    has_words = any(isinstance(value, str) for row in result.rows for value in row)
    return not has_words and table.columns[0].kind == "text"


def _divides_years(about: str) -> bool:
    has_header = any(pattern(f"tables.{group}").search(fold(about)) for group in ("period_headers", "month_headers"))
    return has_header or names_a_month(about)


def _answers(asked: Asked, question: str, result: QueryResult, table: Table) -> bool:
    """Whether the result is of the kind asked for, and the question's numbers all found a place."""
    if (
        asked.expected == "yes_no"
        and stated_verdict(result.text) is None
        and isinstance(result.rows[0][0], int | float)
    ):
        return False
    if asked.expected == "name" and _gives_figures_for_names(result, table):
        return False
    about = " ".join([result.query, table.file, table.title, *(column.header for column in table.columns)])
    if any(column.kind == "date" and column.name in result.query for column in table.columns):
        question = without_parts_of_year(question, asked.language)
    elif table.sheet is not None and parts_of_year(question, asked.language) and not _divides_years(about):
        return False
    placed = {float(digits) for digits in re.findall(r"\d+(?:\.\d+)?", about)}
    given = [each for each in quantities_in(question, asked.language) if not each.is_loose and each.value > 2]
    return all(placed & {abs(each.value), abs(each.readings[0]), each.value / 100} for each in given)
