"""Step 4, working out: the model points at figures and names an operation, and code reads them and calculates."""

import contextlib
import datetime
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from citewell.engine.asking.date_arithmetic import PERIODS, days_between, shifted
from citewell.engine.base.prompts import one_of
from citewell.engine.evidence.amounts import amounts_in, currency_code, decimal_mark_in
from citewell.engine.evidence.types import Excerpt
from citewell.engine.text.date_writing import without_year, written_date
from citewell.engine.text.folding import fold
from citewell.engine.text.language import detect_language
from citewell.engine.text.numbers import quantities_in
from citewell.engine.text.tokens import read_tokens
from citewell.engine.text.values import Date
from citewell.engine.text.wording import entry, pattern

_CALL = re.compile(r"(\w+)\(([^()]*)\)")
_SHIFTS = {"after": 1, "before": -1}
_COMMON_FACTORS = ("2", "3", "4", "7", "12", "52", "100", "365")


@dataclass(frozen=True)
class Figure:
    value: float
    """As printed, with its sign, but before its scale."""
    scale: float = 1.0
    currency: str = ""
    symbol: str = ""
    """The currency's sign, where the document puts one in front."""
    is_percent: bool = False
    working: str = ""
    excerpts: tuple[Excerpt, ...] = ()
    """Where its inputs stand. One that the question gives has none."""
    is_scale_stated: bool = False
    """Its scale stands beside it. A table's own may not be meant for every row, such as one that counts staff."""


@dataclass(frozen=True)
class Worked:
    result: Figure | datetime.date
    working: str
    excerpts: tuple[Excerpt, ...]


@dataclass(frozen=True)
class _Operation:
    calculate: Callable[..., float]
    working: str | Callable[..., str]
    inputs: int | None = 2
    """None for two or more."""
    gives: str = "amount"
    """Or "percent", or "number" for one without a unit."""


_OPERATIONS = {
    "sum": _Operation(lambda *each: sum(each), lambda *each: " + ".join(each), None),
    "average": _Operation(lambda *each: fmean(each), lambda *each: f"({' + '.join(each)}) / {len(each)}", None),
    "difference": _Operation(lambda one, other: one - other, "{0} − {1}"),
    "change": _Operation(lambda old, new: new - old, "{1} − {0}"),
    "percent_change": _Operation(lambda old, new: 100 * (new - old) / old, "({1} − {0}) / {0}", gives="percent"),
    "percent_of": _Operation(lambda part, whole: 100 * part / whole, "{0} / {1}", gives="percent"),
    "ratio": _Operation(lambda one, other: one / other, "{0} / {1}", gives="number"),
    "multiply": _Operation(lambda *each: math.prod(each), lambda *each: " × ".join(each), None),
    "divide": _Operation(lambda amount, parts: amount / parts, "{0} / {1}"),
    "prorate": _Operation(lambda amount, part, whole: amount * part / whole, "{0} × {1} / {2}", 3),
}
_SCALING = ("multiply", "divide", "prorate")
"""Their inputs are of different kinds, so they are not brought to one scale."""


class Calculator:
    """Knows the figures and dates of the question and the evidence. Nothing else can be an input."""

    def __init__(self, question: str, excerpts: Sequence[Excerpt], language: str) -> None:
        """Where a figure stands more than once, the earliest of `excerpts` gives its sign and unit."""
        self._figures: dict[str, Figure] = {}
        self._dates: dict[str, tuple[datetime.date, tuple[Excerpt, ...]]] = {}
        # The documents may be in another language than the question, and so write 1,250 for another figure.
        evidence = "\n".join(each.text for each in excerpts)
        own = detect_language(evidence, language)
        mark = decimal_mark_in(evidence, own)
        texts = [(each.text, (each,), mark, own) for each in excerpts]
        for text, where, mark, own in [*texts, (question, (), decimal_mark_in(question, language), language)]:
            table_scale = next((each.scale for each in where), 1.0)
            for digits, figure in _figures_in(text, mark, own):
                is_stated = figure.scale > 1
                scale = figure.scale if is_stated or figure.is_percent else table_scale
                self._figures.setdefault(
                    digits, replace(figure, scale=scale, excerpts=where, is_scale_stated=is_stated)
                )
            for day in _dates_in(text, own):
                self._dates.setdefault(written_date(day, "en"), (day, where))
        for factor in _COMMON_FACTORS:
            self._figures.setdefault(factor, Figure(float(factor), working=factor))

    def grammar(self) -> str:
        def call(inner: str) -> str:
            return " | ".join(
                f'{one_of(name for name, each in _OPERATIONS.items() if each.inputs == count)} "(" {inner} '
                f'("; " {inner}){repeats} ")"'
                for count, repeats in ((2, ""), (3, "{2}"), (None, "+"))
            )

        shift = f' | {one_of(_SHIFTS)} "(" {one_of(self._dates)} "; " figure " " {one_of(PERIODS)} ")"'
        span = f' | "days_between(" {one_of(self._dates)} "; " {one_of(self._dates)} ")"'
        return (
            f'root ::= " " ({call("input")}{shift + span if self._dates else ""})\n'
            f"input ::= figure | {call('figure')}\nfigure ::= {one_of(self._figures)}"
        )

    def work_out(self, call: str) -> Worked | None:
        """None where the call is not of the grammar, or cannot be calculated."""
        known = dict(self._figures)
        try:
            while found := _CALL.search(call):
                inputs = [each.strip() for each in found[2].split(";")]
                if found[1] not in _OPERATIONS:
                    return self._with_dates(found[1], *inputs)
                name = f"#{len(known)}"
                known[name] = _applied(found[1], [known[each] for each in inputs])
                call = f"{call[: found.start()]}{name}{call[found.end() :]}"
            figure = known[call.strip()]
        except (KeyError, TypeError, IndexError, ValueError, ArithmeticError):
            return None
        return Worked(figure, figure.working, figure.excerpts) if call.strip().startswith("#") else None

    def _with_dates(self, operation: str, start: str, other: str) -> Worked:
        day, excerpts = self._dates[start]
        if operation == "days_between":
            end, more = self._dates[other]
            return Worked(Figure(days_between(day, end)), f"{other} − {start}", (*excerpts, *more))
        period = max(filter(other.endswith, PERIODS), key=len)
        digits = other.removesuffix(period).strip()
        length = self._figures[digits]
        count = (_direction_of(digits, length.excerpts) or _SHIFTS[operation]) * abs(length.value)
        result = shifted(day, count, period)
        return Worked(result, f"{start} {'+' if count > 0 else '−'} {other}", (*length.excerpts, *excerpts))


def _figures_in(text: str, decimal_mark: str, language: str) -> Iterator[tuple[str, Figure]]:
    """Each under the digits by which the model may name it."""
    for amount in (each for each in amounts_in(text, decimal_mark, language) if not each.is_in_a_name):
        printed, currency = amount.digits.replace(" ", "\u00a0"), amount.unit * bool(currency_code(amount.unit))
        working = f"(−{printed})" if amount.number < 0 else printed
        figure = Figure(amount.number, amount.scale, currency, amount.symbol, amount.unit == "%", working)
        groups = re.split(r"[^\d.,]", amount.digits)
        yield from dict.fromkeys([amount.digits, " ".join(groups), "".join(groups)], figure).items()
        if " " in amount.digits and not amount.unit:  # In a table without rules, "120 135" may be two figures.
            yield from _figures_in("; ".join(groups), decimal_mark, language)
    for spelt in quantities_in(text, language):
        if spelt.value.is_integer() and 0 < spelt.value < 100:
            yield f"{spelt.value:.0f}", Figure(spelt.value, working=f"{spelt.value:.0f}")


def _dates_in(text: str, language: str) -> Iterator[datetime.date]:
    for token in read_tokens(text, language):
        if isinstance(token.value, Date) and len(token.value.readings) == 1:
            year, month, day = token.value.readings[0]
            if month and day:
                with contextlib.suppress(ValueError):  # Such as 31 June.
                    yield datetime.date(year, month, day) if year else without_year(month, day)


def written(result: Figure | datetime.date, language: str) -> str:
    if isinstance(result, datetime.date):
        return written_date(result, language)
    decimals = 2 if abs(result.value) >= 0.1 else 4
    digits, mark = (
        f"{abs(result.value):,.{decimals}f}".rstrip("0").rstrip("."),
        entry("language.decimal_mark", language),
    )
    digits = digits if mark == "." else digits.replace(",", "\u00a0").replace(".", mark)
    scale = next(
        (f" {name}" for size, name in entry("accounts.scales", language).items() if float(size) == result.scale), ""
    )
    unit = "%" if result.is_percent else f"{scale} {'' if result.symbol else result.currency}".rstrip()
    return f"{'-' * (result.value < 0)}{result.symbol}{digits}{unit}"


def _direction_of(digits: str, excerpts: Sequence[Excerpt]) -> int:
    """A period's sign, where its text gives one, as in "30 days before". Models count back for every deadline."""
    text = fold(" ".join(each.text for each in excerpts))
    following = re.findall(rf"(?<![\d.,]){re.escape(digits)}\b\W*(?=((?:\w+\W+){{1,3}}\w*))", text)
    signs = {
        sign for name, sign in _SHIFTS.items() for words in following if pattern(f"asking.periods.{name}").search(words)
    }
    return signs.pop() if len(signs) == 1 else 0


def _applied(name: str, inputs: Sequence[Figure]) -> Figure:
    operation = _OPERATIONS[name]
    if len(inputs) < 2 or len({each.currency for each in inputs} - {""}) > 1:
        raise ValueError(name)
    scale, currency = max(each.scale for each in inputs), max(each.currency for each in inputs)
    if name in _SCALING:
        values = [each.value / 100 if each.is_percent else each.value for each in inputs]
        if name != "multiply" and any(each.is_scale_stated for each in inputs[1:]):  # A divisor's scale cancels.
            values, scale = [value * each.scale for value, each in zip(values, inputs, strict=True)], 1.0
    else:
        # In "from $1.2 to $1.5 million", one word gives both their scale.
        values = [each.value * (each.scale / scale if each.scale > 1 else 1) for each in inputs]
    shown = [f"({each.working})" if " " in each.working else each.working + "%" * each.is_percent for each in inputs]
    working = operation.working.format(*shown) if isinstance(operation.working, str) else operation.working(*shown)
    excerpts = tuple(dict.fromkeys(excerpt for each in inputs for excerpt in each.excerpts))
    value = operation.calculate(*values)
    if operation.gives != "amount":
        return Figure(value, is_percent=operation.gives == "percent", working=working, excerpts=excerpts)
    is_percent = name not in _SCALING and any(each.is_percent for each in inputs)
    is_stated = scale > 1 and any(each.is_scale_stated for each in inputs)
    money = ("", "") if is_percent else (currency, max(each.symbol for each in inputs))
    return Figure(value, scale, *money, is_percent, working, excerpts, is_stated)
