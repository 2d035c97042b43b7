"""Options in a task's text, and whether an answer is the one expected."""

import math
import re

_OPTION = re.compile(r"^[ \t]*\(?([A-Z])[).][ \t]+(.+)$", re.MULTILINE)
_NUMBER = r"(?:(?<!\w)-)?(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?"


def options_in(text: str) -> dict[str, str]:
    """The options of a multiple-choice task, as {"(A)": its text}; empty for any other task."""
    found = _OPTION.findall(text)
    in_order = [letter for letter, _ in found] == [chr(ord("A") + index) for index in range(len(found))]
    return {f"({letter})": option.strip() for letter, option in found} if len(found) > 1 and in_order else {}


def option_meant(answer: str, options: dict[str, str]) -> str | None:
    """The one option whose text, or whose only number, is the answer."""
    same = [label for label, text in options.items() if _words(text) == _words(answer)]
    if not same and is_number(answer):
        same = [label for label, text in options.items() if len(numbers_in(text)) == 1 and _agree(answer, text)]
    return same[0] if len(same) == 1 else None


def numbers_in(text: str) -> list[float]:
    """A comma before exactly three digits groups thousands; any other is a decimal comma."""
    spellings = re.findall(_NUMBER, text.replace("−", "-"))
    return [float(re.sub(r"(?<!^0),(?=\d{3}(?!\d))", "", each).replace(",", ".")) for each in spellings]


def is_number(text: str) -> bool:
    return bool(re.fullmatch(rf"[$€£]?{_NUMBER}", text.strip().replace("−", "-")))


def is_correct(given: str, expected: str, task_text: str = "") -> bool:
    """Compares options as options, numbers as numbers, and anything else by its words."""
    options, label = options_in(task_text), f"({expected.strip().strip('()').upper()})"
    if options:
        chosen = given.strip()[:3] if given.strip()[:3] in options else option_meant(given, options)
        return chosen is not None and chosen == (label if label in options else option_meant(expected, options))
    if is_number(expected):
        return len(numbers_in(given)) == 1 and _agree(given, expected)
    return _words(given) == _words(expected)


def _agree(given: str, expected: str) -> bool:
    """Equal, or equal when rounded to the decimals that the expected number shows."""
    value, wanted = numbers_in(given)[0], numbers_in(expected)[0]
    decimals = re.search(r"\.(\d+)$", repr(wanted))
    margin = 0.5 * 10 ** -len(decimals[1]) if decimals and not wanted.is_integer() else 0
    return math.isclose(value, wanted, rel_tol=1e-9, abs_tol=margin)


def _words(text: str) -> list[str]:
    return re.findall(r"(?:(?<!\w)-(?=\d))?\w+", text.casefold())
