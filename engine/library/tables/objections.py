"""A valid query can still ask the wrong thing. These are the signs of it that show without understanding."""

import re
from itertools import takewhile

from sqlglot import exp

from citewell.engine.library.tables.intent import Intent, bare, says
from citewell.engine.library.tables.matching import meant_by, values_of
from citewell.engine.library.tables.periods import parts_of_year
from citewell.engine.library.tables.reshaping import DATE_PARTS, columns_in, sole_aggregate, values_in
from citewell.engine.library.tables.store import Tables
from citewell.engine.library.tables.types import Column, QueryResult, Table
from citewell.engine.library.tables.years import BY_YEAR
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_stems, content_words, stems, stop_words, words
from citewell.engine.text.numbers import years_in
from citewell.engine.text.questions import asking_sentence, counted_in, expectation
from citewell.engine.text.wording import listed, pattern
from citewell.resources.messages import tr

_MOST_CATEGORIES = 12
_NAME = re.compile(r"(?<= )[A-ZĀ-Ž]\w{2,}(?: [A-ZĀ-Ž]\w+)*")


def asks_when_most_or_least(question: str, language: str) -> bool:
    ranks = says(question, "most", language) or says(question, "least", language)
    return ranks and expectation(asking_sentence(question), language) == "date"


def objection(question: str, query: exp.Query, result: QueryResult, tables: Tables, table: Table, language: str) -> str:
    """What to put right, or nothing."""
    used = columns_in(query)
    headers = [column.header for column in table.columns if column.name in used]
    if left_out := _column_left_out(question, query, table, headers, language):
        return tr("The question names the column {name}. Use it.", name=left_out)
    unused = [column for column in table.columns if column.kind == "text" and column.name not in used]
    if missing := (
        _category_left_out(question, _placed(query, table, headers, language), unused, tables, table, language)
        or _name_left_out(question, query, result, unused, tables, table, language)
    ):
        return tr("The question asks for {name}. Add that condition.", name=missing)
    if unasked := _filter_not_asked_for(question, query, table, language):
        return tr("The question does not ask for {name}. Leave that condition out.", name=unasked)
    if measure := _measure_missed(query, result, headers, Intent(question, language, tables, table)):
        return measure
    rising = [not each.args.get("desc") for each in query.find_all(exp.Ordered)]
    lowest = {*rising, *(isinstance(each, exp.Min) for each in query.find_all(exp.Min, exp.Max))}
    most, least = says(question, "most", language), says(question, "least", language)
    picks_none = len(result.rows) > 1 and not rising and query.args.get("group") and not query.find(exp.Subquery)
    is_reversed = lowest == {most} and not says(question, "earliest", language)
    if most != least and (is_reversed or (picks_none and not says(question, "each", language))):
        return tr("The question asks for the most.") if most else tr("The question asks for the least.")
    first = result.rows[0][0] if result.rows else None
    is_amount = isinstance(first, int | float) and first > 31 and not years_in(str(first))
    if is_amount and expectation(asking_sentence(question), language) == "date":
        return tr("The question asks for a date or a year.")
    if asks_when_most_or_least(question, language) and (name := _ranked_by_itself(query)):
        return tr("Do not rank by {name}. Use ORDER BY on the amount.", name=name)
    return ""


def stand_in(query: exp.Query, intent: Intent) -> tuple[str, Column] | None:
    """The words for a figure that no header names, such as "payroll", and the column that the query took for it."""
    language, table = intent.language, intent.table
    following = takewhile(lambda word: word not in stop_words(language), words(intent.after("figure") or ""))
    wanted = " ".join(word for word in following if word not in listed("tables.plain"))
    used = {name for each in query.find_all(exp.Sum, exp.Avg, exp.Min, exp.Max) for name in columns_in(each)}
    column = intent.column(used.pop()) if len(used) == 1 else None
    if not wanted or not column or column.kind != "number" or table.name.endswith(BY_YEAR):
        return None
    placed = _placed(query, table, [each.header for each in table.columns], language)
    is_named = set(stems(column.header, language)).intersection(stems(intent.question, language))
    return None if is_named or placed.intersection(stems(wanted, language)) else (wanted, column)


def _measure_missed(query: exp.Query, result: QueryResult, headers: list[str], intent: Intent) -> str:
    is_tabulated = pattern("tables.difference_headers").search(fold(" ".join(headers)))
    gives_one = sum(map(len, result.rows)) == 1  # Both periods' figures would show a change too.
    if (intent.says("difference") or (intent.says("change") and gives_one)) and not (
        query.find(exp.Sub) or is_tabulated
    ):
        return tr("The question asks for a difference. Subtract one value from the other.")
    is_amount = isinstance(query, exp.Select) and isinstance(sole_aggregate(query), exp.Count | exp.Sum)
    is_relative = intent.says("change") and intent.says("percent") and not query.find(exp.Div)
    if (is_relative or (intent.says("share") and is_amount)) and "%" not in result.text:
        return tr("The question asks for a share. Divide the part by the whole.")
    gives_figures = {type(each) for row in result.rows for each in row} in ({int}, {float}, {int, float})
    if gives_figures and (column := intent.column_asked_for()):
        return tr("The question names the column {name}. Use it.", name=column.name)
    months = (each for each in query.find_all(exp.TimeToStr) if each.text("format") == DATE_PARTS["month"])
    if parts_of_year(intent.question, intent.language) and any(isinstance(each.parent, exp.EQ) for each in months):
        return tr("The question asks for several months. Use BETWEEN.")
    return ""


def _ranked_by_itself(query: exp.Query) -> str:
    """The column that is both given and ranked. MIN(year) is the first year, not the one with the least."""
    given = {column.name for each in query.selects for column in each.find_all(exp.Column)}
    ranked = {each.this.name for each in query.find_all(exp.Ordered, exp.Min, exp.Max)}
    return ranked.pop() if len(given) == 1 and ranked == given else ""


def _placed(query: exp.Query, table: Table, headers: list[str], language: str) -> set[str]:
    """The stems that these headers, the query's values and the table's name account for."""
    values = [each.name for each in query.find_all(exp.Literal)]
    return set(stems(" ".join([*headers, *values, table.file.replace("_", " "), table.title]), language))


def _column_left_out(question: str, query: exp.Query, table: Table, used_headers: list[str], language: str) -> str:
    """Only of numbers: a column of names is often named for what its rows are."""
    asked = set(content_stems(asking_sentence(question), language))
    counted = " ".join(counted_in(question, language)[:2]) if query.find(exp.Count) else ""
    placed = _placed(query, table, used_headers, language).union(stems(counted, language))
    used = [set(content_stems(bare(header), language)) for header in used_headers]
    for column in table.columns if not any(each.is_star for each in query.selects) else ():
        own = set(content_stems(bare(column.header), language))
        is_total = pattern("tables.totals").fullmatch(fold(column.header))
        # "Revenue from services" is no stand-in for "Revenue".
        is_mistaken = own not in used and any(own < other and (other - own).isdisjoint(asked) for other in used)
        if column.kind == "number" and own and own <= asked and (own - placed or is_mistaken) and not is_total:
            return column.name
    return ""


def _category_left_out(
    question: str, placed: set[str], unused: list[Column], tables: Tables, table: Table, language: str
) -> str:
    """As "executive" in "Which executive directors…?", where some rows of an unused column say just that."""
    asked = set(content_stems(asking_sentence(question), language))
    for column in unused:
        values = values_of(tables, table, column, _MOST_CATEGORIES + 1)
        if 1 < len(values) < min(table.rows, _MOST_CATEGORIES + 1):
            for value in sorted(values, key=len, reverse=True):
                if (own := set(content_stems(value, language))) <= asked and own - placed:
                    return exp.column(column.name).eq(value).sql()
    return ""


def _name_left_out(
    question: str,
    query: exp.Query,
    result: QueryResult,
    unused: list[Column],
    tables: Tables,
    table: Table,
    language: str,
) -> str:
    """As "Acme" in "How many orders came from Acme in May?", where only some rows of an unused column hold it."""
    placed = _placed(query, table, [column.header for column in table.columns], language)
    names = [name for name in _NAME.findall(asking_sentence(question)) if placed.isdisjoint(stems(name, language))]
    named = set(stems(" ".join(names), language))
    # The rows may have been picked in another way, and hold the names all the same.
    if not names or all(named.intersection(stems(row.quote, language)) for row in result.sources):
        return ""
    held = [(column, values_of(tables, table, column)) for column in unused]
    for name in names:
        for column, values in held:
            if any(0 < len(meant_by(word, values, language)) < len(values) for word in content_words(name, language)):
                return exp.column(column.name).like(f"%{name}%").sql()
    return ""


def _filter_not_asked_for(question: str, query: exp.Query, table: Table, language: str) -> str:
    """Only where every word is accounted for, since "won" may well stand for result = 'W'."""
    asked = set(stems(" ".join(word for word in words(question) if word not in listed("tables.plain")), language))
    for value in (each for each in values_in(query) if each.is_string):
        condition = value.find_ancestor(exp.EQ, exp.In, exp.Like)
        filtered = columns_in(condition) if condition else set()
        headers = [column.header for column in table.columns if column.name not in filtered]
        others = [each.name for each in query.find_all(exp.Literal) if each.name != value.name]
        placed = stems(" ".join([*headers, *others, table.file.replace("_", " ")]), language)
        if filtered and asked <= set(placed) and asked.isdisjoint(stems(value.name, language)):
            return value.sql()
    return ""
