"""Code for a task that is one long sum. A small model drops terms and signs when it retypes one."""

import ast
import re

from citewell.engine.text.folding import fold
from citewell.engine.text.wording import pattern

_FEWEST_NUMBERS = 4  # Fewer may be a date, and are retyped reliably.


def code_for_long_sum(task_text: str) -> str | None:
    """None unless the sum reads the same in Python, so other notations are left to the model."""
    text = fold(task_text.translate(str.maketrans("−×·÷²³", "-**/^^")))
    lead_in = pattern("programs.asks_for_sum").pattern
    if not (found := re.fullmatch(rf"(?:{lead_in}:? )?([\d.()+*/ -]+?)[ =?.]*", " ".join(text.split()))):
        return None
    try:
        nodes = list(ast.walk(ast.parse(found[1], mode="eval")))
    except (SyntaxError, RecursionError, MemoryError):
        return None
    multiplies_by_bracket = any(isinstance(node, ast.Call) for node in nodes)
    numbers = sum(isinstance(node, ast.Constant) for node in nodes)
    return f"print({found[1]})" if numbers >= _FEWEST_NUMBERS and not multiplies_by_bracket else None
