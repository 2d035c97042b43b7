"""Finds the report that a question is about, and works a figure out from the lines of its statements."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from citewell.engine.documents.types import Passage, Sentence
from citewell.engine.library.statements import Line, Statements
from citewell.engine.library.steering import steer
from citewell.engine.library.types import Query
from citewell.engine.text.accounts import Sought, ledger, says, sought
from citewell.engine.text.language import words
from citewell.engine.text.questions import asking_sentence

_MOST_REPORTS = 30
"""Past this many, a question must name its report to be answered from the statements."""
_OPERATIONS = {ast.Add: (operator.add, "+"), ast.Sub: (operator.sub, "−"), ast.Div: (operator.truediv, "/")}


@dataclass(frozen=True)
class Worked:
    value: float
    lines: tuple[Line, ...]
    working: str
    """The formula, with {} for each line."""

    @property
    def is_ratio(self) -> bool:
        return "/" in self.working


@dataclass(frozen=True)
class Meant:
    """The report that a question is about."""

    document: int
    statements: Statements
    other_words: tuple[str, ...]
    """Of the question, that name neither the figure nor the company."""


def report_meant(
    question: str, query: Query, names: Mapping[int, str], chosen: Collection[int], read: Callable[[int], Statements]
) -> Meant | None:
    """None where no report has the statements for it, or several fit it equally."""
    if not (wanted := sought(asking_sentence(question))):
        return None
    steers = [steer(text, query.language, names) for text in (question, query.context)]
    named = next((each.documents for each in steers if each.firm), names.keys())
    candidates = [identity for identity in named if not chosen or identity in chosen] or list(chosen)
    # When one document of several is asked, the words that contrast it with the others say nothing.
    said = [word for word in wanted.other_words if not (chosen and says(word, "contrast"))]
    found = []
    for identity in candidates if len(candidates) <= _MOST_REPORTS else ():
        if (statements := read(identity)) and set(wanted.years) <= set(statements.years):
            known = {*steers[0].words, *statements.owner, *words(names[identity])}
            found.append(Meant(identity, statements, tuple(word for word in said if word not in known)))
    fewest = [each for each in found if len(each.other_words) == min(len(other.other_words) for other in found)]
    return fewest[0] if len(fewest) == 1 else None


def passages_for(wanted: Sought, meant: Meant) -> list[Passage]:
    """The lines that hold each input, statement by statement, where the question is about the statements."""
    if meant.other_words and not wanted.names_statement:
        return []
    rows: dict[tuple[str, ...], dict[Sentence, None]] = {}
    for figure in wanted.figures + (("revenue",) if wanted.formula.endswith("/ revenue") else ()):
        for year in years_meant(wanted, meant.statements):
            for line in worked.lines if (worked := work_out(figure, meant.statements, year)) else ():
                rows.setdefault(line.headings, {}).update(dict.fromkeys(line.rows))
    return [Passage("table", headings, tuple(found)) for headings, found in rows.items()]


def work_out(formula: str, statements: Statements, year: int) -> Worked | None:
    """None where an input is missing, the currencies differ, or it would divide by zero."""
    worked = _evaluate(ast.parse(formula, mode="eval").body, statements, year)
    return worked if worked and len({line.currency for line in worked.lines} - {""}) < 2 else None


def years_meant(wanted: Sought, statements: Statements) -> list[int]:
    """The latest where none is named. A change is from the year before."""
    years = list(wanted.years or statements.years[-1:])
    return [years[0] - 1, *years] if wanted.asks_change and len(years) == 1 else years


def inputs_of(formula: str) -> set[str]:
    """Every figure that it may be worked out from."""
    named = set(re.findall(r"\w+", formula))
    return named.union(*(inputs_of(each) for name in named for each in ledger()["formulas"].get(name, ())))


def _evaluate(node: ast.expr, statements: Statements, year: int) -> Worked | None:
    if isinstance(node, ast.Name):
        if line := statements.line(node.id, year):
            return Worked(line.value, (line,), "{}")
        ways = (work_out(each, statements, year) for each in ledger()["formulas"].get(node.id, ()))
        return next(filter(None, ways), None)
    assert isinstance(node, ast.BinOp)
    left, right = _evaluate(node.left, statements, year), _evaluate(node.right, statements, year)
    operation, sign = _OPERATIONS[type(node.op)]
    if not left or not right or left.is_ratio or right.is_ratio or (sign == "/" and not right.value):
        return None
    sides = (f"({side.working})" if len(side.lines) > 1 else side.working for side in (left, right))
    return Worked(operation(left.value, right.value), left.lines + right.lines, f" {sign} ".join(sides))
