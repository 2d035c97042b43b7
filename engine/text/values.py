"""Quantities and dates as values, and when two of them are the same."""

from __future__ import annotations

import datetime
import math
from contextlib import suppress
from dataclasses import dataclass

_LARGEST_ROUNDING = 0.02
_CONVERSION_SLACK = 0.01


@dataclass(frozen=True)
class Quantity:
    readings: tuple[float, ...]
    """Before the scale. Two where the writing is ambiguous: in Latvian, 1,234 and 1.234."""
    slack: float = 0.0
    """Half of the last digit written: how far rounding can have moved it."""
    scale: float = 1.0
    dimension: str = ""
    size: float = 1.0
    """Of the unit, within its dimension."""
    is_year: bool = False
    is_loose: bool = False
    """May be no number at all, like "one" or a footnote's mark."""
    is_approximate: bool = False
    sign_is_loose: bool = False
    """The minus may be in the words instead: "fell by 3%"."""
    unit: str = ""
    """As it was written, folded."""

    @property
    def value(self) -> float:
        """By the likelier reading, with its scale."""
        return self.readings[0] if self.scale == 1 else float(f"{self.readings[0] * self.scale:.15g}")

    @property
    def is_ambiguous(self) -> bool:
        return len(self.readings) > 1

    def equals(self, given: Quantity, asked_scale: float = 1.0) -> bool:
        """`asked_scale` is the one that the question sets for bare numbers, as "in millions" does."""
        if self.dimension and given.dimension and self.dimension != given.dimension:
            return False
        return any(
            self._is_near(true * mine, given, stated * theirs, mine, theirs)
            for mine, theirs in self._factors(given, asked_scale)
            for true in self.readings
            for stated in given.readings
        )

    def _factors(self, given: Quantity, asked_scale: float) -> list[tuple[float, float]]:
        """The ways to bring both to one unit."""
        scales = [(self.scale, given.scale)]
        if asked_scale > 1:
            scales.append((max(self.scale, 1) if self.scale > 1 else asked_scale, given.scale))
            scales.append((self.scale, given.scale if given.scale > 1 else asked_scale))
        elif self.scale == 1 and len(f"{abs(self.readings[0]):g}".replace(".", "").strip("0")) >= 3:
            # A figure copied from a table often leaves the table's scale out.
            scales.append((1, 1))
        sizes = [(self.size, given.size)] if self.dimension and given.dimension else [(1.0, 1.0)]
        if {self.dimension, given.dimension} == {"share", ""}:
            sizes.append((self.size, given.size))
        return [(mine * my_size, theirs * their_size) for mine, theirs in scales for my_size, their_size in sizes]

    def _is_near(self, true: float, given: Quantity, stated: float, mine: float, theirs: float) -> bool:
        if self.sign_is_loose or given.sign_is_loose:
            true, stated = abs(true), abs(stated)
        if math.isclose(true, stated, rel_tol=1e-9):
            return True
        if self.is_year or given.is_year or not true:
            return False
        gap, my_slack, their_slack = abs(true - stated) * (1 - 1e-9), self.slack * mine, given.slack * theirs
        error = gap / abs(true)
        if self.dimension == given.dimension and not math.log10(self.size / given.size).is_integer():
            return error <= _CONVERSION_SLACK
        if my_slack > their_slack * 1.01:
            return gap <= my_slack and (error <= _LARGEST_ROUNDING or self.slack < 0.5 or self.is_approximate)
        return their_slack > my_slack * 1.01 and gap <= their_slack and error <= _LARGEST_ROUNDING


@dataclass(frozen=True)
class Date:
    readings: tuple[tuple[int | None, int | None, int | None], ...]
    """Year, month and day. Two for 03/04/2020."""

    @property
    def days(self) -> tuple[datetime.date, ...]:
        """The readings that are whole dates and exist in the calendar."""
        days = []
        for year, month, day in self.readings:
            with suppress(ValueError):
                days.append(datetime.date(year or 0, month or 0, day or 0))
        return tuple(days)

    def share_given(self, given: Date) -> float:
        """How much of this date the other states; 0 if they clash."""
        return max(_share(true, stated) for true in self.readings for stated in given.readings)


def as_date(value: object) -> Date | None:
    if isinstance(value, Quantity) and value.is_year:
        return Date(tuple((int(year), None, None) for year in value.readings))
    return value if isinstance(value, Date) else None


def _share(true: tuple[int | None, ...], stated: tuple[int | None, ...]) -> float:
    shared = [(mine, theirs) for mine, theirs in zip(true, stated, strict=True) if mine and theirs]
    if any(mine != theirs for mine, theirs in shared):
        return 0.0
    return len(shared) / sum(part is not None for part in true)
