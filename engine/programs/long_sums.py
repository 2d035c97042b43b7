"""Code for a task that is one long sum. A small model drops terms and signs when it retypes one."""

import ast
import re

_SUM = re.compile(r"(?:(?:what is|calculate|compute|evaluate|cik ir|aprēķini):? )?([\d.()+*/ -]+?)[ =?.]*", re.I)
_FEWEST_NUMBERS = 4  # Fewer may be a date, and are retyped reliably.


def code_for_long_sum(task_text: str) -> str | None:
    """None unless the sum reads the same in Python, so other notations are left to the model."""
    text = task_text.translate(str.maketrans("−×·÷", "-**/"))
    if not (found := _SUM.fullmatch(" ".join(text.split()))):
        return None
    try:
        nodes = list(ast.walk(ast.parse(found[1], mode="eval")))
    except (SyntaxError, RecursionError, MemoryError):
        return None
    multiplies_by_bracket = any(isinstance(node, ast.Call) for node in nodes)
    numbers = sum(isinstance(node, ast.Constant) for node in nodes)
    return f"print({found[1]})" if numbers >= _FEWEST_NUMBERS and not multiplies_by_bracket else None
