"""A line of a financial statement, or a ratio or change made from its lines. Code does it all, and cites each line."""

from collections.abc import Sequence
from dataclasses import replace

from citewell.engine.asking.asked import Asked
from citewell.engine.evidence.types import Answer
from citewell.engine.library.accounts import Worked, inputs_of, work_out, years_meant
from citewell.engine.library.statements import Line
from citewell.engine.text.accounts import Sought, says, scale_in, sought
from citewell.engine.text.questions import asking_sentence
from citewell.engine.text.wording import entry
from citewell.resources.messages import tr_in

_CONFIDENCE = 0.9
"""The sums are sure, but the user may define a ratio in another way."""


def answer(asked: Asked) -> Answer | None:
    return _answer(asked, is_compared=False)


def of_one(asked: Asked) -> Answer | None:
    """One document's part of a comparison, where "compare" asks for no change over time."""
    return _answer(asked, is_compared=True)


def _answer(asked: Asked, is_compared: bool) -> Answer | None:
    """None unless every word of the question is accounted for: a segment's revenue is not the statement's."""
    question = asking_sentence(asked.typed)
    if (wanted := sought(question)) and is_compared and not says(question, "movement"):
        wanted = replace(wanted, asks_change=False)
    if not wanted or not wanted.formula or _defines_it_otherwise(asked.typed, wanted):
        return None
    if not (found := asked.library.statements_meant(question, asked.search.query, asked.only)) or found.other_words:
        return None
    ways = [work_out(wanted.formula, found.statements, year) for year in years_meant(wanted, found.statements)]
    worked = list(filter(None, ways))
    if not worked or len(worked) < len(ways):
        return None
    lines = [line for each in worked for line in each.lines]
    shown = _Shown(asked.language, wanted.is_percent, scale_in(asked.typed) or lines[0].scale)
    figures = [f"{shown.figure(each.value, each)} ({each.lines[0].period})" for each in worked]
    text = _change(worked, figures, shown) if wanted.asks_change else "; ".join(figures)
    rows = {row: line.headings for line in lines for row in line.rows}
    sources = [asked.library.source(found.document, [row], headings) for row, headings in rows.items()]
    note = tr_in(asked.language, "From the statements: {working}", working="; ".join(map(shown.working, worked)))
    return asked.answer(text, _CONFIDENCE, sources, note=note, route="figure")


def _defines_it_otherwise(question: str, wanted: Sought) -> bool:
    whole = sought(question)
    return not whole or says(question, "other_basis") or not inputs_of(wanted.formula).issuperset(whole.figures)


class _Shown:
    def __init__(self, language: str, is_percent: bool, scale: float) -> None:
        self.language, self.is_percent, self._scale = language, is_percent, scale

    def figure(self, value: float, worked: Worked) -> str:
        if not worked.is_ratio:
            return self._amount(value, worked.lines[0], self._scale if worked.lines[0].scale > 1 or value >= 1e3 else 1)
        return self.percent(value) if self.is_percent else self.number(value)

    def percent(self, share: float) -> str:
        return f"{self.number(100 * share, 2 if abs(share) < 0.01 else 1)}%"

    def number(self, value: float, decimals: int = 2) -> str:
        text = f"{value:,.{decimals}f}".rstrip("0").rstrip(".")
        mark = entry("language.decimal_mark", self.language)
        return text if mark == "." else text.replace(",", "\u00a0").replace(".", mark)

    def working(self, worked: Worked) -> str:
        return worked.working.format(*(f"{x.label} {self._amount(x.value, x, x.scale)}" for x in worked.lines))

    def _amount(self, value: float, line: Line, scale: float) -> str:
        names = {float(size): name for size, name in entry("accounts.scales", self.language).items()}
        sign, digits = "-" * (value < 0), f"{self.number(abs(value) / scale, 3)} {names.get(scale, '')}".strip()
        return f"{sign}{digits} {line.currency}" if line.currency.isalpha() else f"{sign}{line.currency}{digits}"


def _change(worked: Sequence[Worked], figures: Sequence[str], shown: _Shown) -> str:
    first, last, language = worked[0], worked[-1], shown.language
    gap = abs(last.value - first.value)
    if shown.is_percent:
        size = tr_in(language, "{points} percentage points", points=shown.percent(gap).removesuffix("%"))
    else:
        # A change from a loss is no percentage of anything.
        share = f" ({shown.percent(gap / first.value)})" if min(first.value, last.value) > 0 else ""
        size = shown.figure(gap, last) + share
    values = {"size": size, "old": figures[0], "new": figures[-1]}
    if not gap:
        return tr_in(language, "Unchanged at {new}.", **values)
    if last.value > first.value:
        return tr_in(language, "It increased by {size}, from {old} to {new}.", **values)
    return tr_in(language, "It decreased by {size}, from {old} to {new}.", **values)
