"""Turns code as a model or a person jots it into a script. Nothing here is a security measure."""

import ast
import contextlib
import re
import textwrap

from citewell.engine.programs.sandbox.limits import CodeFailed

LIBRARIES = ("numpy", "scipy", "sympy", "mpmath", "dateutil")
_MODULES = ("math", "numpy", "scipy", "sympy", "re", "json", "itertools", "statistics")
_AT_HAND = {
    **{module: f"import {module}" for module in _MODULES},
    **{name: f"from math import {name}" for name in ("sqrt", "pi", "sin", "cos", "tan", "log", "ceil", "floor")},
    **{name: f"from datetime import {name}" for name in ("date", "datetime", "timedelta")},
    **{name: f"from sympy import {name}" for name in ("Eq", "solve", "symbols")},
    "np": "import numpy as np",
    "sp": "import sympy as sp",
    "Counter": "from collections import Counter",
    "Fraction": "from fractions import Fraction",
    "relativedelta": "from dateutil.relativedelta import relativedelta",
}
_TYPOGRAPHY = str.maketrans("“”„‘’–−×·÷", '"""\'\'--**/')
_FENCED = re.compile(r"^[ \t]*```\w*[ \t]*\n(.*?)(?:^[ \t]*```|\Z)", re.DOTALL | re.MULTILINE)


def uses_libraries(code: str) -> bool:
    """Whether it needs more than Python's own modules."""
    return any(
        library in _AT_HAND.get(name, name).replace(".", " ").split()
        for name in set(re.findall(r"\w+", code))
        for library in LIBRARIES
    )


def as_script(code: str) -> str:
    """The code with the imports it forgot; if it prints nothing, its last value is printed."""
    try:
        tree = _parsed(code)
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        if tree.body and "print" not in used:
            _print_last_value(tree.body)
        imports = [_AT_HAND[name] for name in sorted(used & _AT_HAND.keys() - _bound_names(tree))]
        return "\n".join([*imports, ast.unparse(tree)])
    except SyntaxError as error:
        raise CodeFailed(f"SyntaxError: {error.msg}" + (f", in: {error.text.strip()}" if error.text else "")) from None
    except (ValueError, RecursionError, MemoryError):
        raise CodeFailed("SyntaxError: the code is nested too deeply, or is not text") from None


def works_nothing_out(code: str) -> bool:
    """Of code that has run: whether it only names values, the last of which `as_script` would print."""
    working = ast.BinOp | ast.AugAssign | ast.Call | ast.Compare | ast.Subscript | ast.Expr
    return not any(isinstance(node, working) for node in ast.walk(_parsed(code)))


def _parsed(code: str) -> ast.Module:
    """Forgives a fence, typographic marks, and one closing bracket too many or too few at the very end."""
    fenced = _FENCED.search(code)
    code = textwrap.dedent(fenced[1] if fenced else code).strip()
    plain = code.translate(_TYPOGRAPHY)
    for attempt in (code, plain, plain.removesuffix(")"), f"{plain})"):
        with contextlib.suppress(SyntaxError):
            return ast.parse(attempt)
    return ast.parse(code)


def _bound_names(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias | ast.FunctionDef):
            names.add(getattr(node, "asname", None) or node.name)
    return names


def _print_last_value(body: list[ast.stmt]) -> None:
    last = body[-1]
    if isinstance(last, ast.Expr):
        body[-1] = ast.Expr(ast.Call(ast.Name("print", ast.Load()), [last.value], []))
    elif isinstance(last, ast.Assign | ast.AugAssign):
        target = last.targets[0] if isinstance(last, ast.Assign) else last.target
        body.append(ast.Expr(ast.Call(ast.Name("print", ast.Load()), [target], [])))
