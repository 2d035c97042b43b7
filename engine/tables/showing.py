"""A query's result as people read it: with the table's own headers, formats and units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal

from sqlglot import exp

from citewell.engine.tables.cell_numbers import currency_of
from citewell.engine.tables.currencies import UNIT
from citewell.engine.tables.explaining import Explainer
from citewell.engine.tables.names import says
from citewell.engine.tables.sql import STATISTICS, Place, Query, called
from citewell.engine.tables.store import stored
from citewell.engine.tables.tracing import Covered
from citewell.engine.tables.types import DURATION, Value
from citewell.engine.text.language import words, yes_and_no
from citewell.engine.text.lexicon import look_up
from citewell.engine.text.wording import entry

_MOST_LOOKED_UP, _DEEPEST = 200, 20
_GROUPED_FROM = 100_000
_KEEP_THE_UNIT = (*STATISTICS, "round", "abs", "coalesce", "ifnull")
_BEFORE_THE_FIGURE = ("$", "£", "¥")


@dataclass
class ResultColumn:
    header: str
    place: Place | None = None
    """The column whose unit and format its values are in."""
    is_copied: bool = False
    """Its values stand in that column as they are."""
    is_truth: bool = False
    unit: str = ""
    scale: str = ""
    """Such as "(in thousands)", which a statement says once, above all its figures."""
    unit_at: int | None = None
    """The result's column that gives each row its unit."""
    grouped: bool = False
    decimals: int | None = None
    texts: dict[Value, str] = field(default_factory=dict)
    """How the rows behind the result write its values."""

    @property
    def is_duration(self) -> bool:
        return bool(self.place and self.place.column.format == DURATION)

    @property
    def format(self) -> str:
        """Excel's code for it."""
        if self.decimals is None:
            return ""
        digits = f"{'#,##' * self.grouped}0{'.' * bool(self.decimals)}{'0' * self.decimals}"
        unit = self.unit.replace('"', "")
        return _with_unit(digits, unit).replace(unit, f'"{unit}"', 1) if unit else digits

    def fit(self, values: Sequence[Value]) -> None:
        """One format for all its figures: the column's own, with two decimals where that would round them away."""
        own = self.place.column.format if self.place else ""
        figures = [value for value in values if isinstance(value, int | float) and value - value == 0]
        if not figures or self.is_truth or self.is_duration:
            return
        needed = max(-int(Decimal(f"{value:.13g}").normalize().as_tuple().exponent) for value in figures)
        smallest = min((abs(value) for value in figures if value), default=1)
        enough = max(2, 2 - Decimal(smallest).adjusted()) if smallest < 1 else 2
        is_exact = self.is_copied or (bool(self.place) and needed <= 4)
        self.decimals = max(len(own.partition(".")[2]), min(needed, enough) if own or not is_exact else needed, 0)
        self.grouped = "," in own or (not self.is_copied and max(map(abs, figures)) >= _GROUPED_FROM)
        if (
            self.place
            and self.decimals == 1
            and not own
            and any(round(float(each), 1) != each for each in self.place.column.examples if isinstance(each, float))
        ):
            self.decimals = 2  # A sum of cents that happens to end in a zero.
        if self.is_copied and not own:
            self.decimals = None

    def shown(self, row: Sequence[Value], at: int, language: str) -> str:
        value = row[at]
        if self.is_truth and value is not None:
            return yes_and_no(language)[not value]
        text = self.texts.get(value, "" if value is None else str(value))
        if value not in self.texts and isinstance(value, int | float) and value - value == 0:
            text = _duration(value) if self.is_duration else self._figure(value, language)
        unit = self.unit if self.unit_at is None else str(row[self.unit_at] or "")
        return _with_unit(text, unit) if unit and re.fullmatch(r"-?[\d.,\s]+", text) else text

    def _figure(self, value: float, language: str) -> str:
        number = Decimal(f"{value:.15g}")
        if self.decimals is not None:
            number = number.quantize(Decimal(1).scaleb(-self.decimals), ROUND_HALF_UP, Context(prec=400))
        mark = entry("language.decimal_mark", language)
        text = f"{number or abs(number):{',' * self.grouped}f}".replace(",", "_").replace(".", mark)
        return text.replace("_", "," if mark == "." else " ")


def result_columns(
    query: Query, names: Sequence[str], covered: Sequence[Covered], language: str, *, keep_aliases: bool
) -> list[ResultColumn]:
    """`names` are SQLite's for them. An alias in quotes is always kept."""
    selected, explainer = [each for _, each in query.selected(query.tree)], Explainer(query, language)
    if len(selected) != len(names):  # A star over a join that shares columns.
        known = dict(reversed(query.selected(query.tree)))
        selected = [known.get(name.lower(), exp.column(name)) for name in names]
    columns: list[ResultColumn] = []
    for node in selected:
        meaning = node if isinstance(node, Place) else query.meaning(node)
        is_kept = isinstance(node, exp.Alias) and (keep_aliases or node.args["alias"].quoted)
        column = ResultColumn(node.alias if isinstance(node, exp.Alias) and is_kept else explainer.words(meaning))
        column.is_truth = isinstance(meaning, exp.Predicate | exp.Connector | exp.Not)
        givers = [meaning] if isinstance(meaning, Place) else _unit_givers(query, meaning)
        if givers and all(each and givers[0] and each.column.unit == givers[0].column.unit for each in givers):
            column.place = givers[0]
        if isinstance(query.tree, exp.SetOperation) and query.tree.find(exp.Union):
            column.place = column.place if len(query.tables) == 1 and _selects_alike(query.tree) else None
        if place := column.place:
            is_extreme = not isinstance(meaning, Place) and called(meaning) in ("min", "max")
            column.is_copied = isinstance(meaning, Place) or (is_extreme and bool(query.place(meaning.expressions[0])))
            column.unit = place.column.unit or ("" if isinstance(meaning, Place) else _one_currency(meaning))
            column.scale = _scale_of(place)
            column.texts = _texts(query, place, covered) if column.is_copied else {}
        elif not isinstance(meaning, Place) and _is_percentage(meaning):
            column.unit = "%"
        columns.append(column)
    return columns


def unique_headers(columns: Sequence[ResultColumn]) -> tuple[str, ...]:
    headers: list[str] = []
    for column in columns:
        headers.append(f"{column.header} {len(headers) + 1}" if column.header in headers else column.header)
    return tuple(headers)


def _with_unit(figure: str, unit: str) -> str:
    if unit in _BEFORE_THE_FIGURE:
        return f"-{unit}{figure[1:]}" if figure.startswith("-") else f"{unit}{figure}"
    return f"{figure}{unit}" if unit == "%" else f"{figure} {unit}"


def _duration(hours: float) -> str:
    minutes, seconds = divmod(round(abs(hours) * 3600), 60)
    return f"{'-' * (hours < 0)}{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")


def _selects_alike(compound: exp.Query) -> bool:
    return len({tuple(each.unalias() for each in select.expressions) for select in compound.find_all(exp.Select)}) == 1


def _scale_of(place: Place) -> str:
    if place.column.kind != "number" or place.column.unit == "%" or says(place.column.header, "period"):
        return ""
    remarks = re.findall(r"\([^()]*\)", f"{place.table.title} {place.table.columns[0].header}")
    return next((each for each in remarks if any(look_up(word, "scales") for word in words(each))), "")


def _one_currency(node: exp.Expr) -> str:
    units = {each.meta[UNIT] for each in node.walk() if UNIT in each.meta}
    return units.pop() if len(units) == 1 else ""


def _is_percentage(node: exp.Expr) -> bool:
    """A ratio that is multiplied by a hundred."""
    node = node.expressions[0] if called(node) == "round" else node
    hundreds = (each for each in node.find_all(exp.Literal) if each.is_number and each.name in ("100", "100.0"))
    is_scaled = any(isinstance(each.parent, exp.Mul) for each in hundreds)
    return isinstance(node, exp.Mul | exp.Div) and is_scaled and bool(node.find(exp.Div))


def _texts(query: Query, place: Place, covered: Sequence[Covered]) -> dict[Value, str]:
    """A value that was not understood is shown only where the result has just that row."""
    own, texts = next(each for each in covered if each.table.name == place.table.name), dict[Value, str]()
    for part, numbers in own.parts if own.count <= _MOST_LOOKED_UP else ():
        value, text = stored(part, place.column.name), stored(part, place.column.name, "x")
        sql = f"SELECT {value}, {text} FROM t{part.id} WHERE {text} <> '' AND number IN ({','.join(map(str, numbers))})"
        texts |= {row[0]: row[1] for row in query.schema.store.db.execute(sql) if row[0] is not None or own.count == 1}
    return texts


def _unit_givers(query: Query, node: exp.Expr, depth: int = 0) -> list[Place | None]:
    """The columns whose unit a value is in. None stands for a part that has lost it, as a count has."""
    meaning = query.meaning(node)
    if isinstance(meaning, Place):
        return [meaning]
    parts: list[exp.Expr] = []
    if isinstance(meaning, exp.Literal | exp.Null):
        return []
    if isinstance(meaning, exp.Select | exp.Distinct) or called(meaning) in _KEEP_THE_UNIT:
        parts = meaning.expressions[:1]
    elif isinstance(meaning, exp.Subquery | exp.Filter | exp.Window | exp.Neg):
        parts = [meaning.this]
    elif isinstance(meaning, exp.Add | exp.Sub):
        parts = [meaning.this, meaning.expression]
    elif isinstance(meaning, exp.Case):
        parts = [each.args["true"] for each in meaning.args["ifs"]] + [meaning.args.get("default") or exp.Null()]
    elif isinstance(meaning, exp.Mul) and depth < _DEEPEST:
        # A quantity times a price is money.
        factors = [_unit_givers(query, each, depth + 1) for each in (meaning.this, meaning.expression)]
        priced = [
            each for (each, *_) in filter(None, factors) if each and (each.column.unit or each.column.unit_column)
        ]
        if len(priced) == 1 and all(factors) and (currency_of(priced[0].column.unit) or priced[0].column.unit_column):
            return [*priced]
    if not parts or depth > _DEEPEST:
        return [None]
    return [giver for part in parts for giver in _unit_givers(query, part, depth + 1)]
