"""Turns sums worked in prose into Python, so that the computer redoes the model's arithmetic.

Small models reason better in sentences than in code, but slip on the sums. Each "12 * 7 = 84" becomes
an assignment, and a result that is used again becomes a variable, so a correction carries through.
"""

import ast
import math
import operator
import re
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from citewell.engine.programs.marking import number_of
from citewell.engine.text.numbers import numbers_in
from citewell.engine.text.wording import pattern

_NUMBER = r"\d+(?:\.\d+)?"
_TERM = rf"\(*-?{_NUMBER}%?\)*"
_SUM = rf"{_TERM}(?: ?(?:\*\*|[-+*/]) ?{_TERM})+"
_EQUATION = re.compile(rf"(?<![\w.])({_SUM})(?: ?= ?{_SUM})* ?= ?(-?{_NUMBER})(?![\d:]|\.\d| ?[-+*/] ?[\d(])")
_UNIT = re.compile(r"(?<=[\d%]) [^\W\d]{2,}(?:[ /-][^\W\d]+){0,3}(?= ?[-+*/=] ?[\d(])|(?<=\d)/[^\W\d]+")
# What shows that a sum is only the tail of a longer one.
_CUT_SHORT = re.compile(rf"(?:[-+*/^%)\d]|\d:|\b{pattern('programs.operations').pattern})\s*$")
_DIGITS = re.compile(r"(?<![\w.])(?:\d{1,3}(?:[^\S\n]\d{3})+\b|\d*)(?:[.,]\d+)*")
_SPELLINGS = (
    (r"\\[td]?frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))"),
    (r"<<[^<>]*>>|\\?[$€£]|\\[()\[\]]", ""),
    (rf"[×·]|\\times|\\cdot|(?<= )x(?= [\d(])|(?<=%) {pattern('programs.share_of').pattern}(?= \d)", "*"),
    (r"÷|\\div|(?<=\d ):(?= \d)", "/"),
    (r"[−–]", "-"),
    (r"\^", "**"),
    (r"\\%", "%"),
    (r"(?<=\d)\(", " * ("),
    (r"[ \t]+", " "),
)
_OPERATIONS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}


@dataclass(frozen=True)
class _Equation:
    expression: str
    stated: float


def code_from_working(working: str, question: str = "") -> str | None:
    """Python that prints the working's result, or None if that result does not come from a plain sum."""
    for spelling, plain in _SPELLINGS:
        working = re.sub(spelling, plain, working)
    working = _DIGITS.sub(_as_python, working)
    sentences = [each for each in re.split(r"\n|(?<=\.) ", working) if re.search(r"\d", each)]
    equations = [equation for sentence in sentences for equation in _equations(sentence)]
    if not equations or len(equations) > len(string.ascii_lowercase):
        return None
    given = set(numbers_in(question))
    names: dict[float, str] = {}
    lines = []

    def variable(number: re.Match[str]) -> str:
        return number[0] if float(number[0]) in given else names.get(float(number[0]), number[0])

    for name, equation in zip(string.ascii_lowercase, equations, strict=False):
        lines.append(f"{name} = {re.sub(_NUMBER, variable, equation.expression)}")
        names[equation.stated] = name
    conclusion = numbers_in(sentences[-1].rpartition("=")[2], "en")
    results = [number for number in (equations[-1].stated, *conclusion) if number in conclusion and number in names]
    unexplained = [number for number in conclusion if number not in names and number not in given]
    return "\n".join([*lines, f"print({names[results[0]]})"]) if results and not unexplained else None


def _as_python(digits: re.Match[str]) -> str:
    number = None if digits[0].isdigit() else number_of(digits[0])
    return digits[0] if number is None else f"{number:.15g}"


def _equations(sentence: str) -> Iterator[_Equation]:
    bare = _UNIT.sub("", sentence)
    for found in _EQUATION.finditer(bare):
        expression, stated = re.sub(rf"({_NUMBER})%", r"(\1 / 100)", found[1]), float(found[2])
        if expression.count("(") > expression.count(")"):  # The whole equation stands in brackets.
            expression = expression.removeprefix("(")
        try:
            value = _value(ast.parse(expression, mode="eval").body)
        except (SyntaxError, ArithmeticError, ValueError, RecursionError):
            continue
        plain = found[0] in sentence and "%" not in found[0] and not _CUT_SHORT.search(bare[: found.start()])
        if meant := _as_meant(expression, value, stated, plain):
            yield _Equation(meant, stated)


def _as_meant(expression: str, value: float, stated: float, plain: bool) -> str | None:
    """Tells rounding from a slip. None where the two sides differ and the sum may have been misread."""
    if math.isclose(value, stated, rel_tol=1e-9):
        return expression
    if value == -stated:
        return f"abs({expression})"
    if "/" in expression and stated.is_integer() and abs(value - stated) < 1:  # Elsewhere it is a slip.
        return f"math.{'floor' if stated < value else 'ceil'}({expression})"
    # A result many times off is a change of unit, as in 4 * 25 = 1 dollar.
    same_unit = 0.09 < abs(value / (stated or 1)) < 11
    return expression if math.isclose(value, stated, rel_tol=0.01) or (plain and same_unit) else None


def _value(node: ast.expr) -> float:
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return float(node.value)
    if isinstance(node, ast.UnaryOp):
        return -_value(node.operand)
    if isinstance(node, ast.BinOp):
        return float(_OPERATIONS[type(node.op)](_value(node.left), _value(node.right)))
    raise ValueError("not plain arithmetic")
