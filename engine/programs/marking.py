"""Options in a task's text, and whether an answer is the one expected."""

import math
import re

from citewell.engine.text.numbers import quantities_in, read_number

_OPTION = re.compile(r"^[ \t]*\(?([A-Z])[).][ \t]+(.+)$", re.MULTILINE)


def options_in(text: str) -> dict[str, str]:
    """The options of a multiple-choice task, as {"(A)": its text}; empty for any other task."""
    found = _OPTION.findall(text)
    in_order = [letter for letter, _ in found] == [chr(ord("A") + index) for index in range(len(found))]
    return {f"({letter})": option.strip() for letter, option in found} if len(found) > 1 and in_order else {}


def option_meant(answer: str, options: dict[str, str]) -> str | None:
    """The one option whose text, or whose only number, is the answer."""
    same = [label for label, text in options.items() if _words(text) == _words(answer)]
    if not same and number_of(answer) is not None:
        same = [label for label, text in options.items() if _agree(answer, text)]
    return same[0] if len(same) == 1 else None


def number_of(answer: str) -> float | None:
    """An answer that is one number. Programs print theirs with a decimal point, whatever the task's language."""
    number = read_number(answer, "en")
    return number.value if number else None


def is_correct(given: str, expected: str, task_text: str = "") -> bool:
    """Compares options as options, numbers as numbers, and anything else by its words."""
    options, label = options_in(task_text), f"({expected.strip().strip('()').upper()})"
    if options:
        chosen = given.strip()[:3] if given.strip()[:3] in options else option_meant(given, options)
        return chosen is not None and chosen == (label if label in options else option_meant(expected, options))
    return _words(given) == _words(expected) if number_of(expected) is None else _agree(given, expected)


def _agree(given: str, expected: str) -> bool:
    """Each holds one number, and they are equal when rounded to the decimals that the expected one shows."""
    found = [[each for each in quantities_in(text, "en") if not each.is_loose] for text in (given, expected)]
    if list(map(len, found)) != [1, 1]:
        return False
    [stated], [wanted] = found
    same_unit = not (stated.dimension and wanted.dimension) or (stated.dimension, stated.size) == (
        wanted.dimension,
        wanted.size,
    )
    return same_unit and math.isclose(stated.value, wanted.value, abs_tol=wanted.slack if wanted.slack < 0.5 else 0)


def _words(text: str) -> list[str]:
    return re.findall(r"(?:(?<!\w)-(?=\d))?\w+", text.casefold())
