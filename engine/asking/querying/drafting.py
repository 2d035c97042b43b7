"""From a question and its tables to a draft, with the signals that its confidence is made of."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from citewell.engine.asking.asked import Asked, Draft, Plan
from citewell.engine.asking.confidence import at_most_doubtful, scaled
from citewell.engine.asking.querying.examples import fits, is_for, likest, list_examples
from citewell.engine.asking.querying.results import as_draft
from citewell.engine.asking.querying.writing import Writer
from citewell.engine.base.odds import log_odds
from citewell.engine.tables.filters import NoSuchValue
from citewell.engine.tables.matching import find_figures, find_values
from citewell.engine.tables.names import header_words
from citewell.engine.tables.querying import run_query
from citewell.engine.tables.schema import Schema
from citewell.engine.tables.sql import parsed
from citewell.engine.text.folding import fold
from citewell.engine.text.language import stems
from citewell.engine.text.negation import stated_verdict
from citewell.resources.messages import tr_in

_MISSING = 0.6
"""The model's chance that the tables lack the answer, from which it writes no query."""
_LONGEST_CODE = 3
"""A value such as "F" or "USA" stands for a word that the question spells out."""
_HOPELESS, _SURE = 0.005, 0.4
"""The chances of a query between which others are sampled, to see if they agree."""


def draft_from(asked: Asked, plan: Plan, schema: Schema) -> tuple[Draft, bool]:
    """And whether its query adds rows up."""
    language, question = asked.language, plan.question
    saved = likest([each for each in list_examples(asked.library.name) if fits(each.query, schema)], question, language)
    if saved and is_for(saved[-1], asked.question):
        draft = as_draft(run_query(schema, saved[-1].query, language=language), language)
        return replace(draft, notes=[tr_in(language, "This is your saved query."), *draft.notes]), True

    writer = Writer(asked, schema, question, saved)
    if (missing := writer.chance_of_missing()) >= _MISSING:
        return Draft(notes=[_nothing_in(schema, language)]), False

    first = attempt = writer.first()
    if first.fault:
        attempt = min(writer.again(first), first, key=lambda each: (bool(each.fault), not each.result))
    lacked = [str(first.error)] if isinstance(first.error, NoSuchValue) else []
    others = writer.others() if not first.fault and _HOPELESS < first.chance < _SURE else []
    if not (result := attempt.result):
        # A query that fails does not show that the answer is not there.
        return Draft(notes=lacked, nearest=[] if lacked else [asked.source_of(plan.search.hits[0])]), True

    draft = as_draft(result, language)
    signals = {
        "queried": 1,
        "query_missing": scaled(log_odds(missing)),
        "query_doubt": -scaled(log_odds(attempt.chance)),
        "query_disputed": sum(not attempt.agrees_with(each) for each in others) / 2,
        "query_retried": bool(first.fault),
        "query_faulty": bool(attempt.fault),
        "query_lacked": bool(lacked),
        "query_empty": not any(cell for row in result.rows for cell in row) and result.covered == 0,
        "query_omits": _omits(result.query, plan.search.subject, schema, language),
        "query_unasked": _adds_a_value(result.query, asked, question, [each.query for each in saved]),
        "query_warned": bool(result.warnings),
    }
    notes = [*draft.notes, *lacked]
    if not asked.model_knows(language):
        signals = at_most_doubtful({**signals, "query_weak_language": 1})
        notes.append(tr_in(language, "The model reads this language poorly. Confirm that this is what you asked."))
    return replace(draft, signals=signals, notes=notes), result.covered > len(result.rows)


def _omits(sql: str, question: str, schema: Schema, language: str) -> bool:
    """Whether the question names a value or a column of figures of which the query has no word."""
    named = [each.words for each in find_values(schema, question, language) if each.match == "exact"]
    named += [header_words(column.header) for _, column in find_figures(schema, question, language)]
    return not all(word in fold(sql) for words in named for word in words)


def _adds_a_value(sql: str, asked: Asked, question: str, examples: Sequence[str]) -> bool:
    """Whether it filters by a word that nobody used. A model may have copied it from the tables' sample values."""
    earlier = (text for turn in asked.history[-1:] for text in (turn.question, turn.query))
    said = set(stems(" ".join([question, *earlier, *examples]), asked.language))
    values = (each.name for each in parsed(sql).find_all(exp.Literal) if isinstance(each.parent, exp.EQ | exp.In))
    named = [value for value in values if any(map(str.isalpha, value)) and stated_verdict(value) is None]
    return any(len(value) > _LONGEST_CODE and said.isdisjoint(stems(value, asked.language)) for value in named)


def _nothing_in(schema: Schema, language: str) -> str:
    names = ", ".join(dict.fromkeys(table.label for table in schema.tables))
    return tr_in(language, "I found no columns for this in: {names}.", names=names)
