"""What a table's formulas say of it: which rows add others up, and whether it only summarises other tables."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from citewell.engine.spreadsheets.text import column_number

_Role = Literal["total", "summary", "other"]
_AGGREGATE = re.compile(
    r"\b(?:SUM(?:IFS?|PRODUCT)?|SUBTOTAL|AGGREGATE|AVERAGE(?:A|IFS?)?|M(?:IN|AX)(?:IFS)?|MEDIAN|COUNT(?:A|IFS?)?|"
    r"STDEV[.A-Z]*|GETPIVOTDATA)\("
)
_LOOK_UP = re.compile(r"LOOKUP\(|\bINDEX\(")
_OTHER_SHEET = re.compile(r"!|\[\$?[^].[]+\.\$?[A-Z]")
_RANGE = re.compile(r"(?<![\w.])\$?([A-Z]{1,3})\$?(\d+)(?::\$?([A-Z]{1,3})\$?(\d+))?(?![\w(])")
_OPENDOCUMENT_MARKS = re.compile(r"^OF:=|\[\.|(?<=\d)\]|(?<=:)\.")
_THIS_ROW = re.compile(r"@|#THIS ROW")
_NEARLY_ALL = 0.8


@dataclass
class Formulas:
    _rows: dict[tuple[int, _Role], list[int]] = field(default_factory=lambda: defaultdict(list))
    _last: dict[int, _Role] = field(default_factory=dict)

    def add(self, row: int, column: int, formula: str) -> None:
        """A formula that was filled down or across is stored once, and is empty in the other cells."""
        role = _role(formula.upper(), row, column) if formula else self._last.get(column) or self._last.get(column - 1)
        self._last[column] = role = role or "other"
        if role != "other":
            self._rows[column, role].append(row)

    def total_rows(self, filled: dict[int, int]) -> set[int]:
        """`filled` counts each column's cells. One that nearly always builds on itself holds a running figure.

        A column with few cells is a note beside the table, and says nothing of the rows that it stands by.
        """
        most = max(filled.values(), default=0)
        return {
            row
            for (column, role), rows in self._rows.items()
            if role == "total" and len(rows) < _NEARLY_ALL * filled[column] and 3 * filled[column] > most
            for row in rows
        }

    def summarises(self, figures: int) -> bool:
        """Whether most of so many figures are totals of other cells, or copies from other sheets."""
        return sum(map(len, self._rows.values())) > figures * 2 / 3


def _role(formula: str, row: int, column: int) -> _Role:
    """A "total" is made of other rows of its own column, and a "summary" of cells elsewhere."""
    formula = re.sub(r'"[^"]*"', "", formula)
    aggregates = bool(_AGGREGATE.search(formula))
    if _OTHER_SHEET.search(formula):
        return "summary" if aggregates or not (_LOOK_UP.search(formula) or "*" in formula) else "other"
    formula = _OPENDOCUMENT_MARKS.sub("", formula)
    ranges = [
        (int(top), int(bottom or top), column_number(left), column_number(right or left))
        for left, top, right, bottom in _RANGE.findall(formula)
    ]
    if not ranges:  # It names a table's column.
        return "total" if aggregates and "[" in formula and not _THIS_ROW.search(formula) else "other"
    own = [(top, bottom) for top, bottom, left, right in ranges if left <= column <= right]
    uses_its_row = any(top <= row <= bottom for top, bottom, _, _ in ranges)
    # A tax or a reserve is a share of other rows, and yet an item.
    is_scaled = "*" in formula or re.search(r"/\d", formula)
    if own and not uses_its_row and not is_scaled and (aggregates or len(own) == len(ranges) > 1):
        return "total"
    is_conditional = re.search(r"IFS?\(", formula) and aggregates
    return "summary" if is_conditional and not any(top == row < bottom for top, bottom, _, _ in ranges) else "other"
