"""Tells a row that adds up others from an item, so that no sum counts it twice."""

import math
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from citewell.engine.library.tables.types import Column, Value
from citewell.engine.text.folding import fold
from citewell.engine.text.wording import listed, pattern

_REACH = 500
_FEWEST_UNNAMED = 3

Read = tuple[int, list[tuple[Value, str | None]]]
"""A row's number, and each cell's value and text."""


def with_totals_marked(rows: Iterable[Read], columns: Sequence[Column]) -> Iterator[tuple[Read, bool]]:
    """A row named just "Total" is one. So is "Total assets", or a last row of any name, where the sums bear it out."""
    numeric = [at for at, column in enumerate(columns) if column.kind == "number"]
    items: deque[Read] = deque(maxlen=_REACH)
    remaining = iter(rows)
    row = next(remaining, None)
    while row:
        following = next(remaining, None)
        named = max([naming(label) for value, text in row[1][:3] if isinstance(label := text or value, str)] or [0])
        is_total = named == 2 or (named == 1 and any(_adds_up(row, items, at, whole=False) for at in numeric))
        if not (is_total or following) and len(items) >= _FEWEST_UNNAMED:
            sums = [_adds_up(row, items, at, whole=True) for at in numeric if row[1][at][0]]
            is_total = sum(sums) > 1 or (any(sums) and any(value is None for value, _ in row[1][:1]))
            is_total = is_total or _holds_the_rest(row, items, numeric)
        if not is_total:
            items.append(row)
        yield row, is_total
        row = following


@lru_cache(maxsize=4096)
def naming(label: str) -> int:
    """2 for a label that is only a word for a total, 1 for one that begins or ends with such a word."""
    if not pattern("tables.totals").search(text := fold(label).strip(" :*.")):
        return 0
    word = pattern("tables.totals").pattern
    return 2 if re.fullmatch(word, text) else 1 if re.search(rf"^{word}\b|\b{word}$", text) else 0


def _holds_the_rest(row: Read, items: Sequence[Read], numeric: Sequence[int]) -> bool:
    """As "World" does, under a list of the largest countries."""

    def amount(of: Read, at: int) -> float:
        return value if isinstance(value := of[1][at][0], int | float) else 0

    is_named = any(fold(str(value)) in listed("tables.wholes") for value, _ in row[1][:3])
    return is_named and any(amount(row, at) >= sum(amount(each, at) for each in items) > 0 for at in numeric)


def _adds_up(row: Read, items: Sequence[Read], at: int, *, whole: bool) -> bool:
    """Whether the cell is the sum of those right above it, or with `whole` of all above it, but for rounding."""
    total = row[1][at][0]
    above = [value for _, cells in reversed(items) if isinstance(value := cells[at][0], int | float)]
    sums = list(accumulate(above))[-1 if whole else 0 :]
    return (
        isinstance(total, int | float) and bool(total) and any(math.isclose(total, each, rel_tol=2e-3) for each in sums)
    )
