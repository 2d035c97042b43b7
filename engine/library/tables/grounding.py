"""A model that cannot read a language still writes a valid query, so its every part must be in the question."""

from sqlglot import exp

from citewell.engine.library.tables.intent import Intent
from citewell.engine.library.tables.reshaping import columns_in, conditions_of, values_in
from citewell.engine.library.tables.terms import terms_of
from citewell.engine.text.language import stems

_CUES: dict[type[exp.Expr], set[str]] = {
    exp.Sum: {"total", "spending"},
    exp.Avg: {"average"},
    exp.Median: {"median"},
    exp.Max: {"most", "highest", "last"},
    exp.Min: {"least", "lowest", "first"},
}


def is_grounded(query: exp.Query, intent: Intent) -> bool:
    terms, asked = terms_of(intent), set(stems(intent.question, intent.language))
    values = [each.name for each in values_in(query) if each.is_string]
    filters = [each for select in query.find_all(exp.Select) for each in conditions_of(select)]
    filtered = {name for each in filters for name in columns_in(each)}
    wanted = {kind for kind, cues in _CUES.items() if cues & terms.cues}
    given = {type(each) for each in query.find_all(exp.AggFunc)}
    given |= {exp.Max if each.args.get("desc") else exp.Min for each in query.find_all(exp.Ordered)}
    return (
        all(asked.intersection(stems(value, intent.language)) for value in values)
        and all(columns_in(each) <= filtered for each in terms.conditions)
        and columns_in(query) - filtered <= {each.name for each in [*terms.columns, intent.column_asked_for()] if each}
        and given == wanted
        and bool(query.find(exp.Not, exp.NEQ)) == ("negation" in terms.cues)
        and (not terms.bound or bool(query.find(terms.bound[0])))
    )
