"""Reads a filter's value as the column has it: Riga as Rīga, 03.02.2024 as 2024-02-03. A note tells of each."""

import re
from dataclasses import dataclass, field

from sqlglot import exp

from citewell.engine.tables.cell_dates import as_stored, month_in, readings
from citewell.engine.tables.cell_numbers import hours_in
from citewell.engine.tables.matching import meant_by, values_like
from citewell.engine.tables.sandbox import DATE_FUNCTIONS, QueryError
from citewell.engine.tables.sql import COMPARISONS, Place, Query, call, called, written
from citewell.engine.tables.store import stored
from citewell.engine.tables.types import DURATION, MOMENT, Column, Table
from citewell.engine.text.numbers import read_number
from citewell.resources.messages import tr, tr_in

_MOST_MEANT = 30
_TEXT_FUNCTIONS = ("lower", "upper", "trim")
_YEAR_OR_MONTH = {len("2024"): "%Y", len("2024-03"): "%Y-%m"}


class NoSuchValue(QueryError):
    """A filter names something that is nowhere in the table. A count of 0 would pass for an answer."""


def match_filters(query: Query, language: str) -> list[str]:
    """Changes only a value that could match nothing as it is written. Gives the notes. Raises QueryError."""
    matcher = _Matcher(query, language)
    for comparison in list(query.tree.find_all(*COMPARISONS)):
        if literals := [each for each in comparison.iter_expressions() if isinstance(each, exp.Literal)]:
            matcher.match(comparison, literals)
    return matcher.notes


@dataclass
class _Matcher:
    query: Query
    language: str
    notes: list[str] = field(default_factory=list)

    def match(self, comparison: exp.Expr, literals: list[exp.Literal]) -> None:
        subject = comparison.this
        if called(subject) == "strftime":  # It gives text, which equals no number.
            width = 2 if subject.expressions[0].name in ("%m", "%d", "%H") else 1
            for literal in (each for each in literals if each.name.isdigit()):
                self._swap(literal, exp.Literal.string(literal.name.zfill(width)))
        elif called(subject) in DATE_FUNCTIONS:
            for literal in (each for each in literals if each.is_string):
                self._swap(literal, exp.Literal.number(self._date_part(literal.name, subject)))
        while called(subject) in _TEXT_FUNCTIONS and len(subject.expressions) == 1:
            subject = subject.expressions[0]
        if not (place := self.query.place(subject)):
            return
        if place.column.kind == "text" and isinstance(comparison, exp.EQ | exp.NEQ | exp.In | exp.Like):
            self._match_names(comparison, subject, literals, place)
        elif place.column.kind == "date":
            self._match_dates(comparison, literals, place.column)
        elif place.column.kind == "number" and not isinstance(comparison, exp.Like):
            self._match_numbers(literals, place.column)

    def _swap(self, literal: exp.Expr, value: exp.Expr) -> None:
        if literal != value:
            self.query.replace(literal, value)

    def _note(self, name: str, *values: str) -> None:
        self.notes.append(tr_in(self.language, "{name} was read as {values}.", name=name, values=", ".join(values)))

    def _date_part(self, text: str, subject: exp.Expr) -> int:
        if text.isdigit():
            return int(text)
        if called(subject) == "month" and (month := month_in(f"{text} 2000")):
            return int(month[-2:])
        raise QueryError(tr("The column {name} holds numbers, not {text!r}.", name=written(subject), text=text))

    def _match_numbers(self, literals: list[exp.Literal], column: Column) -> None:
        for literal in (each for each in literals if each.is_string and not re.fullmatch(r"-?[\d.]*", each.name)):
            value = hours_in(literal.name) if column.format == DURATION else None
            if value is None and (number := read_number(literal.name, "en")):
                value = number.value
            if value is None:
                raise QueryError(
                    tr("The column {name} holds numbers, not {text!r}.", name=column.name, text=literal.name)
                )
            self._note(literal.name, f"{value:.15g}")
            self._swap(literal, exp.Literal.number(repr(value).removesuffix(".0")))

    def _match_dates(self, comparison: exp.Expr, literals: list[exp.Literal], column: Column) -> None:
        """A year, a month or a day stands for all its moments."""
        values = []
        for text in (each.name for each in literals):
            days = readings(text)[: 1 if "." in text else 2]  # With points, the day comes first.
            value = month_in(text) or (as_stored(days[0]) if len(days) == 1 else text)
            is_pattern = isinstance(comparison, exp.Like) and not re.search(r"[^\W\d_]", text)
            if is_pattern:
                return
            if isinstance(comparison, exp.Like) or not re.fullmatch(r"\d{4}(?:-\d\d){0,2}(?: [\d:]+)?", value):
                raise QueryError(
                    tr("The column {name} holds dates such as 2024-03-15, not {text!r}.", name=column.name, text=text)
                )
            if value != text:
                self._note(text, value)
            values.append(value)
        for literal, value in zip(literals, values, strict=True):
            self._swap(literal, exp.Literal.string(value))
        lengths, subject = set(map(len, values)), comparison.this
        if len(lengths) > 1 or isinstance(comparison, exp.GTE | exp.LT):
            return
        if period := _YEAR_OR_MONTH.get(length := lengths.pop()):
            self._swap(subject, call("strftime", exp.Literal.string(period), subject.copy()))
        elif column.format == MOMENT and length == len("2024-03-15"):
            self._swap(subject, call("date", subject.copy()))

    def _match_names(self, comparison: exp.Expr, subject: exp.Expr, literals: list[exp.Literal], place: Place) -> None:
        missing = [each.name for each in literals if each.name and not self._is_held(comparison, each, place)]
        excludes = isinstance(comparison, exp.NEQ) or bool(comparison.args.get("negate"))
        names, is_changed = [each.name for each in literals if each.name not in missing], False
        for name in (each.replace("%", " ").strip() for each in missing):
            if 0 < len(meant := self._meant(name, place.table, place.column)) <= _MOST_MEANT:
                self._note(name, *meant)
                names, is_changed = [*names, *meant], True
            elif not (excludes or isinstance(comparison.parent, exp.Not)):
                raise self._absence(name, place)
        if is_changed:
            matched = subject.isin(*dict.fromkeys(names)) if names[1:] else subject.eq(names[0])
            self.query.replace(comparison, matched.not_() if excludes else matched)

    def _is_held(self, comparison: exp.Expr, literal: exp.Literal, place: Place) -> bool:
        """By the column, or by the one that it is a key to: a customer may have no orders."""
        schema, operator = self.query.schema, "LIKE" if isinstance(comparison, exp.Like) else "="
        holders = [(part, place.column.name) for part in place.table.parts or [place.table]]
        for key in schema.keys:
            if (key.table, key.column) == (place.table.name, place.column.name) and (home := schema.table(key.target)):
                holders.append((home, key.target_column))
        for table, name in holders:
            cell = stored(table, name)
            cell = f"{called(comparison.this)}({cell})" if called(comparison.this) in _TEXT_FUNCTIONS else cell
            holds = f"SELECT 1 FROM t{table.id} WHERE {cell} {operator} ?"
            if schema.store.db.execute(holds, (literal.name,)).fetchone():
                return True
        is_origin = place.table.parts and not any(part.column(place.column.name) for part in place.table.parts)
        return bool(is_origin) and literal.name in values_like(schema.store, place.table, place.column, literal.name)

    def _meant(self, name: str, table: Table, column: Column) -> list[str]:
        return meant_by(name, values_like(self.query.schema.store, table, column, name), self.language)

    def _absence(self, name: str, place: Place) -> QueryError:
        for table in dict.fromkeys([place.table, *self.query.tables]):
            for other in (each for each in table.columns if each.kind == "text" and not each.hidden):
                if other is not place.column and (meant := self._meant(name, table, other)):
                    where = other.name if table is place.table else f"{table.name}.{other.name}"
                    return QueryError(tr("{value!r} is in the column {name}.", value=meant[0], name=where))
        return NoSuchValue(tr("No {column} is {value!r}.", column=place.column.name, value=name))
