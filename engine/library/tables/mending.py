"""Makes a model's query mean what it seems to, or says why it cannot."""

import re
from dataclasses import dataclass, field

from sqlglot import exp

from citewell.engine.library.tables import measures
from citewell.engine.library.tables.columns import sql_name
from citewell.engine.library.tables.intent import Intent, says
from citewell.engine.library.tables.matching import meant_by, values_of
from citewell.engine.library.tables.objections import asks_when_most_or_least
from citewell.engine.library.tables.periods import fit_periods
from citewell.engine.library.tables.reshaping import (
    DATE_PARTS,
    add_up_what_is_counted,
    aggregate_before_filtering,
    date_part,
    limit_before_adding,
)
from citewell.engine.library.tables.sandbox import QueryError
from citewell.engine.library.tables.store import Tables
from citewell.engine.library.tables.types import Column, Table
from citewell.engine.text.folding import fold
from citewell.engine.text.numbers import read_day, read_number
from citewell.engine.text.questions import counted_in
from citewell.resources.messages import tr

_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Like, exp.ILike, exp.In, exp.Between)
_MOST_MEANT = 30


class NoSuchValue(QueryError):
    """A filter names something that is nowhere in the table. A count of 0 would pass for an answer."""

    name = ""


class NoSuchColumn(QueryError):
    """The table may not hold what is asked."""


def _no_date_among(literals: list[exp.Literal], language: str) -> str:
    """No date is LIKE '%Saturday%', and a count of 0 would pass for an answer."""
    worded = (each.name for each in literals if re.search(r"[^\W\d_]{2}", each.name))
    return next((text for text in worded if not read_day(text, language)), "")


@dataclass
class Mender:
    tables: Tables
    used: list[Table]
    language: str
    question: str = ""
    notes: list[str] = field(default_factory=list)

    def mended(self, query: exp.Query) -> exp.Query:
        aliases = {fold(each.alias) for each in query.find_all(exp.Alias)} | {"rowid"}
        for column in list(query.find_all(exp.Column)):
            if not column.is_star and fold(column.name) not in aliases:
                self._mend_name(column)
        self._give_the_year_ranked_first(query)
        for part in list(query.find_all(exp.Year, exp.Month, exp.Day, exp.Extract)):
            name, date = (part.name, part.expression) if isinstance(part, exp.Extract) else (part.key, part.this)
            if name.lower() in DATE_PARTS:
                part.replace(self._date_part(name.lower(), date))
        for comparison in list(query.find_all(*_COMPARISONS)):
            self._mend_comparison(comparison)
        for total in query.find_all(exp.Sum, exp.Avg):
            self._check_is_number(total.this)
        for ranking in query.find_all(exp.Ordered, exp.Min, exp.Max):
            self._check_can_be_ranked(ranking.this)
        for select in list(query.find_all(exp.Select)):
            aggregate_before_filtering(select)
            if len(self.used) == 1 and (counted := counted_in(self.question, self.language)):
                add_up_what_is_counted(select, counted, self.tables, self.used[0], self.language)
            limit_before_adding(select)
        self._include_bound(query, "at_least", exp.GT, exp.GTE)
        self._include_bound(query, "at_most", exp.LT, exp.LTE)
        if isinstance(query, exp.Select) and self._reads_one_table(query):
            self._fit_the_question(query, Intent(self.question, self.language, self.tables, self.used[0]))
        self._drop_sign(query)
        return query

    def _reads_one_table(self, select: exp.Select) -> bool:
        source = select.args.get("from_")
        is_direct = source and isinstance(source.this, exp.Table) and not select.find(exp.Join, exp.With)
        return len(self.used) == 1 and bool(is_direct)

    def _fit_the_question(self, select: exp.Select, intent: Intent) -> None:
        measures.add_up_quantities(select, intent)
        measures.take_the_median(select, intent)
        measures.rank_dates(select, intent)
        measures.count_each_once(select, intent)
        measures.rank_the_groups(select, intent)
        self.notes += measures.rank_by_totals(select, intent)
        if not select.find(exp.Subquery):
            self.notes += fit_periods(select, intent)
        measures.give_a_share(select, intent)

    def _give_the_year_ranked_first(self, query: exp.Query) -> None:
        """For "Which year had the least?", models write MIN(year) … ORDER BY amount, where the order does nothing."""
        order, given = query.args.get("order"), query.selects[0].unalias()
        if not order or query.args.get("group") or query.selects[1:] or not isinstance(given, exp.Min | exp.Max):
            return
        if asks_when_most_or_least(self.question, self.language):
            given.replace(given.this)
            query.limit(1, copy=False)

    def _drop_sign(self, query: exp.Query) -> None:
        """The difference between two values is the same whichever is named first."""
        if says(self.question, "difference_between", self.language):
            for sub in [each.unalias() for each in query.selects if isinstance(each.unalias(), exp.Sub)]:
                sub.replace(exp.Abs(this=sub.copy()))

    def _include_bound(self, query: exp.Query, wording: str, strict: type[exp.Binary], loose: type[exp.Binary]) -> None:
        """Models write > for "at least". Above 0 is a fair way to say at least 1."""
        bounds = [each for each in query.find_all(strict) if each.expression.is_number and each.expression.name != "0"]
        if len(bounds) == 1 and self.question and says(self.question, wording, self.language) and not query.find(loose):
            bounds[0].replace(loose(this=bounds[0].this, expression=bounds[0].expression))

    def _find(self, node: exp.Expr) -> tuple[Table, Column] | None:
        while isinstance(node, exp.Lower | exp.Upper | exp.Trim | exp.Cast):
            node = node.this
        name = node.name if isinstance(node, exp.Column) else None
        return next(((table, each) for table in self.used for each in table.columns if each.name == name), None)

    def _mend_name(self, node: exp.Column) -> None:
        """SQLite would take an unknown name in double quotes for text."""
        names = [column.name for table in self.used for column in table.columns]
        if (name := sql_name(node.name, (), "column")) in names:
            node.set("this", exp.to_identifier(name))
        elif node.this.quoted and isinstance(node.parent, _COMPARISONS) and node.arg_key != "this":
            node.replace(exp.Literal.string(node.name))
        else:
            is_cut_short = any(each.startswith(node.name) for each in names)
            raise (QueryError if is_cut_short else NoSuchColumn)(
                tr("There is no column {name}. The columns are: {names}.", name=node.name, names=", ".join(names))
            )

    def _date_part(self, part: str, date: exp.Expr) -> exp.Expr:
        found = self._find(date)
        return date if found and found[1].kind == "number" and part == "year" else date_part(part, date)

    def _check_is_number(self, node: exp.Expr) -> None:
        if (found := self._find(node)) and found[1].kind != "number":
            raise QueryError(tr("The column {name} does not hold numbers.", name=found[1].name))

    def _check_can_be_ranked(self, node: exp.Expr) -> None:
        """As text, 1:900 would rank above 1:12,000."""
        values = values_of(self.tables, *found, 20) if (found := self._find(node)) and found[1].kind == "text" else []
        if 2 * sum(bool(re.match(r"\W?\d", value)) for value in values) > len(values):
            self._check_is_number(node)

    def _mend_comparison(self, comparison: exp.Expr) -> None:
        literals = [each for each in comparison.iter_expressions() if isinstance(each, exp.Literal)]
        if not literals or not (found := self._find(comparison.this)):
            return
        table, column = found
        is_pattern = isinstance(comparison, exp.Like | exp.ILike)
        if column.kind == "date" and all(len(each.name) == 4 and each.name.isdigit() for each in literals):
            comparison.set("this", self._date_part("year", comparison.this))
        elif column.kind == "date" and (text := _no_date_among(literals, self.language)):
            raise QueryError(tr("The column {name} holds dates, not {text!r}.", name=column.name, text=text))
        elif column.kind != "text":
            for literal in (each for each in literals if each.is_string and not is_pattern):
                literal.replace(self._typed(literal.name, column))
        elif is_pattern or isinstance(comparison, exp.EQ | exp.NEQ | exp.In):
            self._mend_names(comparison, literals, table, column)
        elif not literals[0].is_string:
            self._check_is_number(comparison.this)

    def _typed(self, text: str, column: Column) -> exp.Expr:
        if column.kind == "date":
            return exp.Literal.string(read_day(text, self.language) or text)
        if number := read_number(text, "en"):
            return exp.Literal.number(f"{number.value:.15g}")
        raise QueryError(tr("The column {name} holds numbers, not {text!r}.", name=column.name, text=text))

    def _mend_names(self, comparison: exp.Expr, literals: list[exp.Literal], table: Table, column: Column) -> None:
        operator = "LIKE" if isinstance(comparison, exp.Like | exp.ILike) else "="
        holds = f"SELECT 1 FROM t{table.id} WHERE c{table.columns.index(column)} {operator} ?"
        missing = [each.name for each in literals if not self.tables.db.execute(holds, (each.name,)).fetchone()]
        excludes = isinstance(comparison, exp.NEQ) or bool(comparison.args.get("negate"))
        if not missing:
            if isinstance(comparison.this, exp.Lower | exp.Upper):
                comparison.set("this", comparison.this.this)
            return
        names, values = (
            [each.name for each in literals if each.name not in missing],
            values_of(self.tables, table, column),
        )
        for name in (each.replace("%", " ").strip() for each in missing):
            if 0 < len(meant := meant_by(name, values, self.language)) <= _MOST_MEANT:
                self.notes += [tr("{name} was read as {values}.", name=name, values=", ".join(meant))]
                names += meant
            elif not (excludes or isinstance(comparison.parent, exp.Not)):
                raise self._absence(name, table, column)
        if names:
            subject = exp.column(column.name, table=next(comparison.find_all(exp.Column)).table or None)
            mended = subject.isin(*dict.fromkeys(names)) if names[1:] else subject.eq(names[0])
            comparison.replace(mended.not_() if excludes else mended)

    def _absence(self, name: str, table: Table, column: Column) -> QueryError:
        for other in (each for each in table.columns if each.kind == "text" and each != column):
            if meant := meant_by(name, values_of(self.tables, table, other), self.language):
                return QueryError(tr("{value!r} is in the column {name}.", value=meant[0], name=other.name))
        error = NoSuchValue(tr("No {column} is {value!r}.", column=column.name, value=name))
        error.name = name
        return error
