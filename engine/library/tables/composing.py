"""Writes the query for a plain question on a sheet without the model, but only if every word of it has found a place.

It gives the plainest form. Mending then makes a share, a change or a quarter of it, as it does with a model's query.
"""

from sqlglot import exp

from citewell.engine.library.tables.intent import Intent
from citewell.engine.library.tables.measures import add_up_quantities, can_be_added, is_category
from citewell.engine.library.tables.periods import fit_periods
from citewell.engine.library.tables.reshaping import columns_in, date_part, names_rows
from citewell.engine.library.tables.terms import Terms, cue_of, terms_of
from citewell.engine.library.tables.types import Column
from citewell.engine.library.tables.years import BY_YEAR, year_columns
from citewell.engine.text.language import stems, words
from citewell.engine.text.questions import counted_in, is_closed

_STATISTICS: dict[str, type[exp.AggFunc]] = {"total": exp.Sum, "average": exp.Avg, "median": exp.Median}
_RANKS = {"most": True, "highest": True, "least": False, "lowest": False}
"""Whether each cue asks for the top."""
_SIDES: dict[str, type[exp.Binary]] = {"before": exp.LT, "after": exp.GT, "since": exp.GTE}


class _Unclear(Exception):
    """The question could mean more than one query."""


def composed(intent: Intent) -> str | None:
    table = intent.table
    if table.sheet is None or table.name.endswith(BY_YEAR) or year_columns(table):
        return None
    terms = terms_of(intent)
    if terms.unread or is_closed(intent.question, intent.language):
        return None
    try:
        return _Composer(intent, terms).query().sql("sqlite")
    except _Unclear:
        return None


def _require(holds: object) -> None:
    if not holds:
        raise _Unclear


def _the_one(columns: list[Column]) -> Column:
    _require(len(set(columns)) == 1)
    return columns[0]


class _Composer:
    def __init__(self, intent: Intent, terms: Terms) -> None:
        self._intent, self._terms, self._cues = intent, terms, terms.cues
        filtered = [name for each in terms.conditions for name in columns_in(each)]
        self._picks_a_row = any(self._stands_for_rows(each) for each in map(intent.column, filtered) if each)
        self._named = [each for each in dict.fromkeys(terms.columns) if each.name not in filtered]
        """Each must be used."""
        self._rows = [each for each in self._named if self._stands_for_rows(each)]
        """As "invoices" in "How many invoices…?"."""
        self._asked = intent.column_asked_for()
        self._ranks = [top for cue, top in _RANKS.items() if cue in self._cues]
        self._statistics = [kind for cue, kind in _STATISTICS.items() if cue in self._cues]

    def query(self) -> exp.Select:
        intent = self._intent
        _require(len(self._ranks) + len(self._cues & {"first", "last"}) <= 1 and len(self._statistics) <= 1)
        has_period = self._terms.years or self._terms.months or "part" in self._cues
        is_open_ended = "towards" in self._cues and has_period and self._cues.isdisjoint(_SIDES)
        _require(intent.says("change") or not (is_open_ended or self._cues & {"change", "between"}))
        _require("percent" not in self._cues or intent.says("change") or intent.says("share"))
        _require(not (self._ranks and set(self._named) & set(self._intent.headed("rank_headers", "number"))))
        conditions = [*self._values(), *self._period(), *self._bound()]
        select = self._what().from_(intent.table.name).where(*conditions)
        _require(all(each in self._rows or each.name in columns_in(select) for each in self._named))
        _require("part" not in self._cues or fit_periods(select.copy(), intent))
        return select

    def _what(self) -> exp.Select:
        if self._cues & {"first", "last"}:
            _require("when" in self._cues and not self._statistics)
            return exp.select((exp.Max if "last" in self._cues else exp.Min)(this=exp.column(self._date().name)))
        if self._asked and self._ranks:
            return self._ranking(self._asked, self._ranks[0])
        if self._asked:
            _require(not self._statistics and (self._terms.conditions or self._terms.bound))
            _require("negation" not in self._cues or not is_category(self._asked, self._intent))
            return exp.select(exp.column(self._asked.name)).distinct()
        _require("who" not in self._cues and not self._asks_for_a_thing())
        if "when" in self._cues:
            _require(self._picks_a_row and not self._ranks)
            return exp.select(exp.column(self._date().name))
        return exp.select(self._figure())

    def _figure(self) -> exp.Expr:
        if self._ranks:
            _require(self._cues & {"highest", "lowest"} and self._numbers() and not self._statistics)
            return (exp.Max if self._ranks[0] else exp.Min)(this=exp.column(self._amount().name))
        if count := self._count():
            _require(self._statistics in ([], [exp.Sum]))
            return count
        _require("traded" not in self._cues or self._numbers())
        if self._statistics:
            _require(self._statistics != [exp.Sum] or self._numbers() or not self._rows)  # "Total orders" is a count.
            return self._statistics[0](this=exp.column(self._amount().name))
        if self._picks_a_row:
            _require(self._cues.isdisjoint({"change", "percent"}))
            return exp.column(_the_one([each for each in self._named if each not in self._rows]).name)
        _require(self._cues & {"spending", "traded", "change", "percent"} and can_be_added(self._amount()))
        return exp.Sum(this=exp.column(self._amount().name))

    def _count(self) -> exp.Expr | None:
        intent, rows = self._intent, exp.Count(this=exp.Star())
        if "spending" in self._cues:
            return None
        if intent.says("share") and not self._numbers():
            _require(self._rows or self._counts_people())
            return rows
        if not (counted := stems(" ".join(counted_in(intent.question, intent.language)), intent.language)):
            _require(self._numbers() or self._rows or "number" not in self._cues)
            return rows if "number" in self._cues and not self._numbers() else None
        named = [each for each in self._named if not (self._terms.bound and each in self._numbers())]
        candidates = [*named, *filter(self._stands_for_rows, intent.table.columns[:1])]
        columns = {each for each in candidates if set(stems(each.header, intent.language)[:1]) & set(counted)}
        if columns and is_category(column := _the_one([*columns]), intent):
            _require(not self._terms.bound and "negation" not in self._cues)  # Either may be about all of its rows.
            return exp.Count(this=exp.Distinct(expressions=[exp.column(column.name)]))
        if any(map(self._stands_for_rows, columns)) or self._counts_people():
            _require(not self._picks_a_row)
            return rows
        pieces = exp.select(rows).where(*self._terms.conditions)
        add_up_quantities(pieces, intent)
        return pieces.find(exp.Sum)

    def _ranking(self, label: Column, top: bool) -> exp.Select:
        select, in_groups = exp.select(exp.column(label.name)), is_category(label, self._intent)
        is_by_size = bool(self._cues & {"highest", "lowest"}) and "number" not in self._cues
        key: exp.Expr
        if "traded" in self._cues and not self._numbers():
            _require(not (is_by_size or self._rows or self._statistics))
            _require(label not in self._intent.headed("people_headers", "text"))  # They may be ranked by money.
            key = exp.Sum(this=exp.column(_the_one(self._intent.headed("quantity_headers", "number")).name))
        elif not (self._numbers() or is_by_size or "spending" in self._cues):
            _require(in_groups and (self._rows or self._counts_people()) and not self._statistics)
            key = exp.Count(this=exp.Star())
        elif self._statistics or (in_groups and not is_by_size):
            _require(self._statistics or can_be_added(self._amount()))
            key = (self._statistics or [exp.Sum])[0](this=exp.column(self._amount().name))
        else:  # A group's "highest amount" may be its sum or its top row; its "largest invoice" is a row.
            _require(not in_groups or self._rows)
            key = exp.column(self._amount().name)
        select = select if isinstance(key, exp.Column) else select.group_by(exp.column(label.name))
        return select.order_by(exp.Ordered(this=key, desc=top, nulls_first=False)).limit(1)

    def _values(self) -> list[exp.Expr]:
        """Only two values of one column may be joined by "or"."""
        conditions = self._terms.conditions
        repeated = [each for each in conditions if sum(columns_in(each) == columns_in(o) for o in conditions) > 1]
        _require(len(repeated) == (2 if "or" in self._cues else 0))
        _require(all(isinstance(each, exp.EQ) for each in repeated))
        either = [repeated[0].this.isin(*(each.expression for each in repeated))] if repeated else []
        return [*either, *(each for each in conditions if each not in repeated)]

    def _period(self) -> list[exp.Expr]:
        named = {"year": self._terms.years, "month": self._terms.months, "day": self._terms.days}
        sides = self._cues & _SIDES.keys()
        if not (any(named.values()) or sides):
            return []
        date = exp.column(self._date().name)
        if self._intent.says("change"):
            _require(not (named["month"] or sides))
            return [date_part("year", date).isin(*named["year"])]
        _require(all(len(each) <= 1 for each in named.values()))
        if not sides:
            return [date_part(part, date).eq(each[0]) for part, each in named.items() if each]
        _require(len(sides) == 1 and named["year"] and "part" not in self._cues)
        opening = "-".join(f"{each[0]:02}" for each in named.values() if each)
        cut = exp.Substring(this=date, start=exp.Literal.number(1), length=exp.Literal.number(len(opening)))
        return [_SIDES[sides.pop()](this=cut, expression=exp.Literal.string(opening))]

    def _bound(self) -> list[exp.Expr]:
        if not self._terms.bound:
            return []
        _require(not (self._asked and is_category(self._asked, self._intent)))
        _require(self._rows or not (self._statistics or self._ranks))  # "The average salary of those over 40".
        kind, number = self._terms.bound
        return [kind(this=exp.column(self._amount().name), expression=exp.Literal.number(f"{number:.15g}"))]

    def _date(self) -> Column:
        """One that the question names, or one called just "Date": the staff of 2020 did not all start then."""
        named = [each for each in self._named if each.kind == "date"]
        return _the_one(named or self._intent.headed("cues.date", "date"))

    def _amount(self) -> Column:
        """The column of numbers that the question names, or else the sheet's column of money."""
        _require(self._numbers() or self._rows or self._cues & {"spending", "subject"})
        return _the_one(self._numbers() or self._intent.headed("amount_headers", "number"))

    def _numbers(self) -> list[Column]:
        return [each for each in self._named if each.kind == "number" and each not in self._rows]

    def _asks_for_a_thing(self) -> bool:
        """As "Which ship…?" does, and "What is…?" or "What amount…?" does not."""
        following = " ".join(words(self._intent.after("which") or "")[:1])
        amounts = stems(" ".join(each.header for each in self._numbers()), self._intent.language)
        is_amount = set(stems(following, self._intent.language)) & set(amounts)
        return bool(following and not cue_of(following, self._intent.language) and not is_amount)

    def _counts_people(self) -> bool:
        people = self._intent.headed("people_headers", "text") if "people" in self._cues else []
        return not all(is_category(each, self._intent) for each in people)

    def _stands_for_rows(self, column: Column) -> bool:
        if column.kind == "number":
            return column in self._intent.headed("number_headers", "number")
        return names_rows(self._intent.tables, self._intent.table, column)
