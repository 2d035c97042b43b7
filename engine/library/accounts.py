"""Works a figure out from the lines of a report's financial statements, by the formulas of resources/accounts.toml."""

import ast
import operator
from dataclasses import dataclass

from citewell.engine.library.statements import Line, Statements
from citewell.engine.text.accounts import ledger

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


def work_out(formula: str, statements: Statements, year: int) -> Worked | None:
    """None where an input is missing, the currencies differ, or it would divide by zero."""
    worked = _evaluate(ast.parse(formula, mode="eval").body, statements, year)
    return worked if worked and len({line.currency for line in worked.lines} - {""}) < 2 else None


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
