"""Figures with units, brought to one unit so that they can be held against a limit."""

import re

from citewell.engine.text.numbers import quantities_in
from citewell.engine.text.values import Quantity

_REPEATED_IN_DIGITS = re.compile(r"(?:[^\W\d_]+-)?[^\W\d_]+ ?\((\d+)\)")


def in_digits(text: str) -> str:
    """Contracts write "thirty (30) days", which parts the number from its unit."""
    return _REPEATED_IN_DIGITS.sub(r"\1", text)


def measures_in(text: str, language: str) -> list[Quantity]:
    """The figures that have a known unit."""
    return [each for each in quantities_in(in_digits(text), language) if each.dimension]


def converted(figure: Quantity, unit: Quantity) -> float | None:
    """The figure's value in the other's unit. None where they measure different things, as two currencies do."""
    return float(f"{figure.value * figure.size / unit.size:.12g}") if figure.dimension == unit.dimension else None
