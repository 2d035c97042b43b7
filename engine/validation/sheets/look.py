"""The look that our sheets share."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from citewell.engine.spreadsheets.text import cell_text

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.format import Format
    from xlsxwriter.worksheet import Worksheet

INK, SLATE, TEAL, GREY, RULE = "#1F3A5F", "#55657A", "#1E6F68", "#666666", "#D9DEE5"
RED, YELLOW, GREEN, EDITABLE = "#F4B6B0", "#FFF2C2", "#B7E1C1", "#FFFBE6"
# With General instead, LibreOffice 7.4 shows 0 and 1, and crashes as it draws such cells that a rule colours.
FLAG = '"TRUE";"TRUE";"FALSE"'
SCORE_SCALE = {
    "type": "3_color_scale",
    **{"min_type": "num", "min_value": 1, "min_color": RED},
    **{"mid_type": "num", "mid_value": 50, "mid_color": YELLOW},
    **{"max_type": "num", "max_value": 100, "max_color": GREEN},
}
_LINE_HEIGHT = 15
_MOST_LINES = 12
_LONGEST_HINT = 255


class Look:
    def __init__(self, workbook: Workbook) -> None:
        self.workbook = workbook
        self._title = workbook.add_format({"bold": True, "font_size": 16, "font_color": INK})
        self.heading = workbook.add_format({"bold": True, "font_size": 12, "font_color": INK})
        self.remark = workbook.add_format({"font_color": GREY})

    def page(self, name: str, title: str) -> Worksheet:
        """A new sheet that is read like a page: a title and no gridlines."""
        sheet = self.workbook.add_worksheet(name)
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.set_row(0, 26)
        sheet.write_string(0, 0, title, self._title)
        return sheet

    def cell(self, **options: Any) -> Format:
        return self.workbook.add_format({"valign": "top", "bottom": 1, "bottom_color": RULE, **options})

    def header(self, colour: str = INK) -> Format:
        return self.cell(bold=True, text_wrap=True, font_color="#FFFFFF", bg_color=colour, left=1, left_color="#FFFFFF")


def write(sheet: Worksheet, row: int, column: int, value: Any, style: Format | None = None) -> None:
    """XlsxWriter's own `write` would take some text for a formula."""
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value, style)
    elif isinstance(value, int | float) and math.isfinite(value):
        sheet.write_number(row, column, value, style)
    elif value is None or value == "":
        sheet.write_blank(row, column, None, style)
    else:
        text = cell_text(str(value))
        # Text that looks like its own rich-text markup would be written into the file unescaped.
        sheet.write_string(row, column, f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text, style)


def write_formula(sheet: Worksheet, row: int, column: int, formula: str, value: Any, style: Format) -> None:
    sheet.write_formula(row, column, formula, style, "" if value is None else value)


def hint(sheet: Worksheet, row: int, column: int, text: str) -> None:
    """Shown while the cell is selected."""
    sheet.data_validation(row, column, row, column, {"validate": "any", "input_message": text[:_LONGEST_HINT]})


def fit_height(sheet: Worksheet, row: int, texts: Iterable[tuple[Any, float]]) -> None:
    """From each text and its column's width. Left to itself, one pasted passage would make a row fill the screen."""
    lines = (
        sum(math.ceil(1.08 * len(line) / width) or 1 for line in text.split("\n"))
        for text, width in texts
        if isinstance(text, str)
    )
    sheet.set_row(row, _LINE_HEIGHT * min(max(lines, default=1), _MOST_LINES) + 2)
