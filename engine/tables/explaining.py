"""Says in words what a query does. It reads the parsed SQL, so the words cannot differ from what was run."""

import re
from dataclasses import dataclass

from sqlglot import exp

from citewell.engine.tables.sql import Place, Query, adds_up, aggregates_in, called, is_aggregate, sources, written
from citewell.resources.messages import later, tr_in

_FUNCTIONS = {
    "sum": later("Sum of {what}"),
    "total": later("Sum of {what}"),
    "avg": later("Average of {what}"),
    "median": later("Median of {what}"),
    "min": later("Lowest {what}"),
    "max": later("Highest {what}"),
    "count": later("Count of {what}"),
    "year": later("Year of {what}"),
    "quarter": later("Quarter of {what}"),
    "month": later("Month of {what}"),
    "day": later("Day of {what}"),
    "weekday": later("Weekday of {what}"),
}
_OF_DATES = {"min": later("Earliest {what}"), "max": later("Latest {what}")}
_DATE_PARTS = {"%Y": "year", "%m": "month", "%Y-%m": "month", "%d": "day", "%w": "weekday"}
_UNSAID = ("round", "lower", "upper", "trim", "date", "julianday", "coalesce", "ifnull", "nullif", "group_concat")
"""Functions that only change how a value is written."""
_SIGNS: dict[type, str] = {exp.Add: "+", exp.Sub: "−", exp.Mul: "×", exp.Div: "÷", exp.DPipe: "&"}
_COMPARISONS: dict[type, str] = {
    exp.EQ: later("{what} is {value}"),
    exp.NEQ: later("{what} is not {value}"),
    exp.GT: later("{what} is over {value}"),
    exp.GTE: later("{what} is at least {value}"),
    exp.LT: later("{what} is under {value}"),
    exp.LTE: later("{what} is at most {value}"),
}
_OF_TIME: dict[type, str] = {
    exp.GT: later("{what} is after {value}"),
    exp.GTE: later("{what} is {value} or later"),
    exp.LT: later("{what} is before {value}"),
    exp.LTE: later("{what} is {value} or earlier"),
}
_PATTERNS = {
    "%x%": later("{what} contains {value}"),
    "x%": later("{what} starts with {value}"),
    "%x": later("{what} ends with {value}"),
    "x": later("{what} is {value}"),
}
_COMPOUNDS: dict[type, str] = {
    exp.Union: later("{first}; together with {second}"),
    exp.Except: later("{first}; except {second}"),
    exp.Intersect: later("{first}; that are also {second}"),
}
_DEEPEST = 30


@dataclass
class Explainer:
    query: Query
    language: str
    _depth: int = 0

    def sentence(self) -> str:
        """Such as "Sum of Sales by Country, where Order Date is in 2021"."""
        return self.words(self.query.tree)

    def words(self, node: Place | exp.Expr) -> str:
        """What has no words is given as SQL."""
        meaning = node if isinstance(node, Place) else self.query.meaning(node)
        if isinstance(meaning, Place):
            return meaning.column.header
        if self._depth > _DEEPEST:  # A recursive query.
            return written(meaning)
        self._depth += 1
        words = self._query(meaning) or self._call(meaning) or self._condition(meaning) or self._value(meaning)
        self._depth -= 1
        return words

    def _say(self, phrase: str, **values: object) -> str:
        return tr_in(self.language, phrase, **values)

    def _list(self, nodes: list[exp.Expr]) -> str:
        return ", ".join(map(self.words, nodes))

    def _where(self, condition: exp.Expr) -> str:
        return self._say(later("where {condition}"), condition=self.words(condition))

    def _query(self, node: exp.Expr) -> str:
        if isinstance(node, exp.Subquery):
            return f"({self.words(node.this)})"
        if phrase := _COMPOUNDS.get(type(node)):
            both = self._say(phrase, first=self.words(node.this), second=self.words(node.expression))
            return ", ".join([both, *self._ranking(node)])
        if not isinstance(node, exp.Select):
            return ""
        group = node.args["group"].expressions if node.args.get("group") else []
        groups = [self.words(self._by_position(each, node)) for each in group]
        given = [self.words(each) for each in node.expressions]
        figures = (
            [each for each in given if each not in groups]
            if any(aggregates_in(e, node) for e in node.expressions)
            else given
        )
        what = ", ".join(figures)
        if groups and set(groups) != set(figures):
            what = self._say(later("{figures} by {groups}"), figures=what, groups=", ".join(groups))
        parts = [what, *self._sources(node)]
        if node.args.get("distinct") and not adds_up(node):
            parts.append(self._say(later("without repeats")))
        if where := node.args.get("where"):
            parts.append(self._where(where.this))
        if having := node.args.get("having"):
            parts.append(self._say(later("for groups where {condition}"), condition=self.words(having.this)))
        return ", ".join([*parts, *self._ranking(node)])

    def _by_position(self, key: exp.Expr, query: exp.Expr) -> exp.Expr:
        selects = query.selects if isinstance(query, exp.Query) else []
        return selects[int(key.name) - 1] if key.is_int and 0 < int(key.name) <= len(selects) else key

    def _sources(self, select: exp.Select) -> list[str]:
        """One table needs no naming: the sources name it."""
        read = sources(select)
        if not read or (len(self.query.tables) == 1 and len(read) == 1 and self.query.table(read[0])):
            return []
        names = [table.label if (table := self.query.table(each)) else self._derived(each) for each in read]
        return [self._say(later("from {tables}"), tables=" + ".join(dict.fromkeys(names)))]

    def _derived(self, source: exp.Expr) -> str:
        defined = self.query.definition(source)
        return f"({self.words(defined)})" if defined and not source.find_ancestor(exp.CTE) else self.words(source)

    def _ranking(self, query: exp.Expr) -> list[str]:
        parts = []
        for each in query.args["order"].expressions if query.args.get("order") else ():
            phrase = (
                later("by {what} from the highest") if each.args.get("desc") else later("by {what} from the lowest")
            )
            parts.append(self._say(phrase, what=self.words(self._by_position(each.this, query))))
        if offset := query.args.get("offset"):
            parts.append(self._say(later("skipping the first {count}"), count=self.words(offset.expression)))
        if limit := query.args.get("limit"):
            parts.append(self._say(later("only the first {count}"), count=self.words(limit.expression)))
        return parts

    def _call(self, node: exp.Expr) -> str:
        if isinstance(node, exp.Filter):
            return f"{self.words(node.this)} ({self._where(node.expression.this)})"
        name, arguments = called(node), node.expressions
        if name == "strftime" and len(arguments) == 2:
            name, arguments = _DATE_PARTS.get(arguments[0].name, ""), arguments[1:]
        if not name or not arguments or (name in ("min", "max") and not is_aggregate(node)):
            return ""
        first = arguments[0].unnest() if isinstance(arguments[0], exp.Paren) else arguments[0]
        if name == "count" and isinstance(first, exp.Star | exp.Literal):
            return self._say(later("Number of rows"))
        if name == "sum" and isinstance(first, exp.Predicate | exp.Connector | exp.Not):
            return f"{self._say(later('Number of rows'))} ({self._where(first)})"
        if (
            name in _UNSAID
            and len(arguments) <= 2
            and not any(each.find(exp.Column) or each.is_string for each in arguments[1:])
        ):
            return self.words(first)
        if name == "abs":
            return f"|{self.words(first)}|"
        phrase = (self._is_time(first) and _OF_DATES.get(name)) or _FUNCTIONS.get(name)
        return self._say(phrase, what=self._operand(first)) if phrase else ""

    def _is_time(self, node: exp.Expr) -> bool:
        meaning = self.query.meaning(node)
        if isinstance(meaning, Place):
            return meaning.column.kind == "date"
        return called(meaning) in ("year", "date", "strftime")

    def _operand(self, node: exp.Expr) -> str:
        meaning = self.query.meaning(node)
        return (
            f"({self.words(node)})" if isinstance(meaning, exp.Add | exp.Sub | exp.Mul | exp.Div) else self.words(node)
        )

    def _condition(self, node: exp.Expr) -> str:
        if isinstance(node, exp.And | exp.Or):
            phrase = later("{first} and {second}") if isinstance(node, exp.And) else later("{first} or {second}")
            first, second = (
                f"({self.words(each)})"
                if isinstance(each.unnest(), exp.Connector) and type(each.unnest()) is not type(node)
                else self.words(each)
                for each in (node.this, node.expression)
            )
            return self._say(phrase, first=first, second=second)
        if isinstance(node, exp.Not):
            return self._denial(node.this.unnest() if isinstance(node.this, exp.Paren) else node.this)
        if node.args.get("negate"):
            return self._denial(node)
        return self._comparison(node)

    def _denial(self, node: exp.Expr) -> str:
        if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null):
            return self._say(later("{what} is not empty"), what=self.words(node.this))
        if isinstance(node, exp.In):
            return self._say(later("{what} is none of {value}"), what=self.words(node.this), value=self._choices(node))
        if isinstance(node, exp.EQ):
            return self._say(_COMPARISONS[exp.NEQ], what=self.words(node.this), value=self.words(node.expression))
        return self._say(later("not ({condition})"), condition=self._comparison(node) or self.words(node))

    def _choices(self, node: exp.In) -> str:
        return self.words(node.args["query"]) if node.args.get("query") else self._list(node.expressions)

    def _comparison(self, node: exp.Expr) -> str:
        if not isinstance(node, exp.Predicate) or isinstance(node, exp.SubqueryPredicate):
            return ""
        what = self.words(node.this)
        if period := self._period(node):
            return self._say(later("{what} is in {value}"), what=self.words(period[0]), value=period[1])
        if isinstance(node, exp.In):
            return self._say(later("{what} is one of {value}"), what=what, value=self._choices(node))
        if isinstance(node, exp.Between):
            ends = {"low": self.words(node.args["low"]), "high": self.words(node.args["high"])}
            return self._say(later("{what} is from {low} to {high}"), what=what, **ends)
        if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null):
            return self._say(later("{what} is empty"), what=what)
        if isinstance(node, exp.Like) and node.expression.is_string:
            phrase = _PATTERNS.get(re.sub("[^%_]+", "x", node.expression.name))
            return self._say(phrase, what=what, value=node.expression.name.strip("%")) if phrase else ""
        phrase = (self._is_time(node.this) and _OF_TIME.get(type(node))) or _COMPARISONS.get(type(node))
        return self._say(phrase, what=what, value=self.words(node.expression)) if phrase else ""

    def _period(self, node: exp.Expr) -> tuple[exp.Expr, str] | None:
        """The date, and the one year or month that a comparison keeps."""
        subject, found = node.this, None
        if isinstance(node, exp.EQ) and isinstance(node.expression, exp.Literal) and subject.expressions:
            code = subject.expressions[0].name if called(subject) == "strftime" else ""
            if called(subject) == "year" or code in ("%Y", "%Y-%m"):
                return subject.expressions[-1], node.expression.name
        elif isinstance(node, exp.Like):
            found = re.fullmatch(r"(\d{4}(?:-\d\d)?)-?%", node.expression.name)
        elif isinstance(node, exp.Between):
            found = re.fullmatch(r"(\d{4})-01-01 \1-12-31", f"{node.args['low'].name} {node.args['high'].name}")
        return (subject, found[1]) if found and self._is_time(subject) else None

    def _value(self, node: exp.Expr) -> str:
        if sign := _SIGNS.get(type(node)):
            if isinstance(node, exp.Mul) and "1.0" in (node.this.name, node.expression.name):
                return self._operand(node.expression if node.this.name == "1.0" else node.this)
            is_sum = isinstance(self.query.meaning(node.this), exp.Add | exp.Sub) and sign in "×÷"
            first = self._operand(node.this) if is_sum else self.words(node.this)
            return f"{first} {sign} {self._operand(node.expression)}"
        if isinstance(node, exp.Distinct):
            return self._say(later("different {what}"), what=self._list(node.expressions))
        if isinstance(node, exp.Case) and not node.this and len(node.args["ifs"]) == 1:
            branch, default = node.args["ifs"][0], node.args.get("default")
            if default is None or default.name == "0":
                return f"{self._operand(branch.args['true'])} ({self._where(branch.this)})"
        if isinstance(node, exp.Cast):
            return self.words(node.this)
        if isinstance(node, exp.Column) and node.name.lower() == "rowid":
            return self._say(later("Row number"))
        if isinstance(node, exp.Star | exp.Column) and node.is_star:
            return self._say(later("All columns"))
        return node.name if isinstance(node, exp.Literal) else written(node)
