"""Makes a query measure what was asked: a share, a group's total or the pieces sold, where a model counts rows."""

from sqlglot import exp

from citewell.engine.library.tables.intent import Intent, says
from citewell.engine.library.tables.reshaping import (
    columns_in,
    conditions_of,
    in_percent,
    keep_only,
    only_over,
    share_distinct,
    sole_aggregate,
    values_in,
)
from citewell.engine.library.tables.showing import PERCENT
from citewell.engine.library.tables.types import Column
from citewell.engine.text.folding import fold
from citewell.engine.text.language import stems, words
from citewell.engine.text.questions import counted_in
from citewell.engine.text.wording import pattern
from citewell.resources.messages import tr

_MOST_DISTINCT = 0.9


def add_up_quantities(select: exp.Select, intent: Intent) -> None:
    """To "How many desks were sold?", each row of desks brings its quantity."""
    is_quantity = pattern("tables.quantity_headers").fullmatch
    columns = intent.headed("quantity_headers", "number")
    count, counted = sole_aggregate(select), counted_in(intent.question, intent.language)
    things = " ".join(word for word in counted if not pattern("tables.cues.traded").fullmatch(word))
    if len(columns) != 1 or not isinstance(count, exp.Count) or count.find(exp.Distinct) or not things:
        return
    values = [stems(each.name, intent.language) for each in select.find_all(exp.Literal) if each.is_string]
    if columns[0].name not in columns_in(select) and (is_quantity(things) or stems(things, intent.language) in values):
        count.replace(exp.Sum(this=exp.column(columns[0].name)))


def take_the_median(select: exp.Select, intent: Intent) -> None:
    amount = sole_aggregate(select)
    is_tabulated = any(says(each.header, "median", intent.language) for each in intent.table.columns)
    if isinstance(amount, exp.Sum | exp.Avg) and intent.says("median") and not is_tabulated:
        amount.replace(exp.Median(this=amount.this))


def rank_dates(select: exp.Select, intent: Intent) -> None:
    """Who has worked here the longest has the lowest date."""
    dates = {each.name for each in intent.table.columns if each.kind == "date"}
    if not intent.says("earliest"):
        return
    for ranking in list(select.find_all(exp.Ordered, exp.Max)):
        if isinstance(ranking.this, exp.Column | exp.Max | exp.Min) and columns_in(ranking) & dates:
            if isinstance(ranking, exp.Ordered):
                ranking.set("desc", False)
            else:
                ranking.replace(exp.Min(this=ranking.this))


def count_each_once(select: exp.Select, intent: Intent) -> None:
    """To "How many offices are there?", a list of staff has an office in every row. "Office workers" are its rows."""
    count, counted = sole_aggregate(select), counted_in(intent.question, intent.language)
    if not isinstance(count, exp.Count) or count.find(exp.Distinct):
        return
    where = select.args.get("where")
    for column in intent.table.columns:
        own = words(column.header)
        named, rest = counted[: len(own)], counted[len(own) :]
        is_counted = stems(" ".join(named), intent.language) == stems(column.header, intent.language)
        describes_rows = rest and named == own
        is_filtered = where and column.name in columns_in(where)
        if named and is_counted and not (describes_rows or is_filtered) and is_category(column, intent):
            count.set("this", exp.Distinct(expressions=[exp.column(column.name)]))


def rank_the_groups(select: exp.Select, intent: Intent) -> None:
    """To "Which country has the fewest invoices?", a count alone is no answer."""
    column, amount = intent.column_asked_for(), sole_aggregate(select)
    most, least = intent.says("most"), intent.says("least")
    if column and amount and most != least and column.name not in columns_in(amount):
        select.select(exp.column(column.name), append=False, copy=False).group_by(exp.column(column.name), copy=False)
        select.order_by(exp.Ordered(this=amount.copy(), desc=most), append=False, copy=False)
        select.limit(1, copy=False)


def rank_by_totals(select: exp.Select, intent: Intent) -> list[str]:
    """Who "spent the most" has the highest sum, not the highest row. Gives a note if it changes the query."""
    label = intent.column(select.selects[0].unalias().name)
    if not label or not intent.says("most_in_all") or intent.says("one_row") or not is_category(label, intent):
        return []
    ranking = _as_a_ranking(select)
    keys = ranking.args["order"].expressions if ranking.args.get("order") else []
    if len(keys) != 1 or not isinstance(keys[0].this, exp.Column | exp.Max | exp.Min) or ranking.find(exp.Subquery):
        return []
    amount = intent.column(" ".join(columns_in(keys[0])))
    if not amount or not can_be_added(amount) or any(columns_in(each) != {amount.name} for each in select.selects[1:]):
        return []
    total = exp.Sum(this=exp.column(amount.name))
    keys[0].set("this", total)
    for clause in ("where", "order", "limit"):
        select.set(clause, ranking.args.get(clause))
    select.select(exp.column(label.name), *[total.copy()] * bool(select.selects[1:]), append=False, copy=False)
    select.group_by(exp.column(label.name), append=False, copy=False)
    return [tr("{amount} was added up for each {label}.", amount=amount.header, label=label.header)]


def _as_a_ranking(select: exp.Select) -> exp.Select:
    """A copy, with ORDER BY x LIMIT 1 in place of WHERE x = (SELECT MAX(x) …)."""
    ranking = select.copy()
    for condition in conditions_of(ranking):
        top = condition.find(exp.Max, exp.Min)
        if isinstance(condition, exp.EQ) and top and top.this == condition.this:
            keep_only(ranking, [each for each in conditions_of(ranking) if each is not condition])
            return ranking.order_by(exp.Ordered(this=top.this, desc=isinstance(top, exp.Max)), append=False).limit(1)
    return ranking


def give_a_share(select: exp.Select, intent: Intent) -> None:
    """In percent. The whole is what "What share of … " names before its verb, in the period asked about."""
    if (rest := intent.after("share")) is None or select.selects[1:] or select.args.get("group"):
        return
    given = select.selects[0].unalias()
    amounts = list(given.find_all(exp.AggFunc))
    # Under one WHERE, a count divided by a count is always the whole.
    are_alike = len(set(amounts)) == 1 or (bool(amounts) and all(isinstance(each, exp.Count) for each in amounts))
    are_alike = are_alike and not given.find(exp.Select, exp.Predicate) and not _counts_filled_cells(amounts)
    if given.find(exp.Div) and not are_alike:
        is_scaled = any(each.is_number and float(each.name) == 100 for each in given.find_all(exp.Literal))
        select.set("expressions", [(given if is_scaled else given * 100).as_(PERCENT)])
    elif are_alike and isinstance(amount := amounts[0], exp.Count | exp.Sum):
        summed = map(intent.column, columns_in(amount))
        verb = pattern("tables.asks.share_verbs", intent.language).search(rest)
        whole = set(stems(rest[: verb.start()] if verb else "", intent.language))
        parts = [each for each in conditions_of(select) if not _is_named(each, whole, intent.language)]
        dates = {each.name for each in intent.table.columns if each.kind == "date"}
        parts = [each for each in parts if not columns_in(each) <= dates] or parts
        if len(parts) == 1 and not any(each and each.unit == "%" for each in summed):
            select.set("expressions", [in_percent(only_over(amount, parts[0]), amount)])
            keep_only(select, [each for each in conditions_of(select) if each is not parts[0]])


def _counts_filled_cells(amounts: list[exp.AggFunc]) -> bool:
    """As COUNT(rating) / COUNT(*) does."""
    return {type(each.this) for each in amounts} == {exp.Column, exp.Star}


def _is_named(condition: exp.Expr, named: set[str], language: str) -> bool:
    values = " ".join(each.name for each in values_in(condition))
    return bool(values) and named.issuperset(stems(values, language))


def can_be_added(column: Column) -> bool:
    is_rate = column.unit == "%" or pattern("tables.rate_headers").search(fold(column.header))
    return column.kind == "number" and not is_rate


def is_category(column: Column, intent: Intent) -> bool:
    """A few people may share a name, but customers come back."""
    return column.kind == "text" and share_distinct(intent.tables, intent.table, column) <= _MOST_DISTINCT
