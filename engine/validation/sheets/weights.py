"""The visible weights that every run's formulas point to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from citewell.engine.base.errors import InputError
from citewell.engine.judging import Weights
from citewell.engine.spreadsheets.editing import set_cells
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.reading import Cell, Reader
from citewell.engine.spreadsheets.splice import build_sheets, free_name, splice
from citewell.engine.spreadsheets.text import column_letters, quoted
from citewell.engine.validation.sheets.look import EDITABLE, Look, write
from citewell.engine.validation.sheets.titled import find_titled
from citewell.resources.messages import later, tr

TITLE = "Citewell weights"
_HEADER = ("Name", "Weight", "Default", "Meaning")
_REMARKS = (
    later("Edit a yellow cell, and result_score changes in every run. Later runs use the weights that stand here."),
    later(
        "result_match is the logistic of the bias plus each weight times its metric. The costs then turn it"
        " into a score."
    ),
)
_FIRST_ROW = 6


@dataclass(frozen=True)
class WeightsSheet:
    name: str
    weights: Weights
    places: Mapping[str, tuple[int, int]]
    last_row: int

    @classmethod
    def read(cls, reader: Reader) -> WeightsSheet | None:
        name = find_titled(reader, TITLE, _HEADER[:2])
        if name is None:
            return None
        weights, rows = Weights.default(), reader.rows(name)
        places: dict[str, tuple[int, int]] = {}
        for number, cells in rows.items():
            column = min(cells)
            weight = cells[column].text.strip()
            if weight in weights.values and weight not in places:
                places[weight] = (number, column + 1)
                # An empty cell is 0 to a formula.
                cell = cells.get(column + 1, Cell(0))
                try:
                    weights = weights.changed({weight: f"={cell.formula}" if cell.value is None else cell.value})
                except InputError as error:
                    raise InputError(f"{reader.package.label}, sheet {name}, row {number}: {error}") from error
        return cls(name, weights, places, max(rows))

    @classmethod
    def ensure(cls, package: Package, wanted: Weights | None = None) -> WeightsSheet:
        """The package's sheet, added or completed as needed, and holding the `wanted` weights if there are any."""
        sheet = cls.read(Reader(package))
        if sheet is None:
            name = free_name(package, TITLE)
            splice(package, build_sheets(lambda workbook: _draw(Look(workbook), name, wanted or Weights.default())))
        elif changes := sheet._changes(wanted or sheet.weights):
            set_cells(package, sheet.name, changes, styled_like=sheet.last_row)
        else:
            return sheet
        sheet = cls.read(Reader(package))
        assert sheet is not None
        return sheet

    def addresses(self) -> dict[str, str]:
        return {
            name: f"{quoted(self.name)}!${column_letters(column)}${row}" for name, (row, column) in self.places.items()
        }

    def _changes(self, wanted: Weights) -> dict[tuple[int, int], object]:
        changes: dict[tuple[int, int], object] = {}
        row = self.last_row
        for name, default, meaning in Weights.default().rows():
            if name not in self.places:
                row += 1
                changes |= {(row, at): value for at, value in enumerate((name, wanted[name], default, meaning), 1)}
            elif wanted[name] != self.weights[name]:
                changes[self.places[name]] = wanted[name]
        return changes


def _draw(look: Look, name: str, weights: Weights) -> None:
    sheet = look.page(name, TITLE)
    sheet.fit_to_pages(1, 0)
    sheet.write_column(1, 0, map(tr, _REMARKS), look.remark)
    sheet.write_row(_FIRST_ROW - 2, 0, _HEADER, look.header())
    styles = (look.cell(bold=True), look.cell(bg_color=EDITABLE), look.cell(), look.cell(indent=1, align="left"))
    rows = Weights.default().rows()
    for row, (weight, default, meaning) in enumerate(rows, _FIRST_ROW - 1):
        for column, (value, style) in enumerate(zip((weight, weights[weight], default, meaning), styles, strict=True)):
            write(sheet, row, column, value, style)
    for column, width in enumerate((20, 10, 10, 90)):
        sheet.set_column(column, column, width)
    number = {"validate": "decimal", "criteria": "between", "minimum": -1000, "maximum": 1000}
    sheet.data_validation(_FIRST_ROW - 1, 1, _FIRST_ROW + len(rows) - 2, 1, number)
    sheet.freeze_panes(_FIRST_ROW - 1, 0)
