"""XLS workbooks, through xlrd, which gives fonts and number formats as well as values."""

import io
from collections.abc import Iterator

import xlrd

from citewell.engine.spreadsheets.cells import Book, Cell, Layout, Runs, Stream, typed, with_marks
from citewell.engine.spreadsheets.package import SheetEntry
from citewell.engine.spreadsheets.reading import BUILT_IN_FORMATS


class OldExcelBook(Book):
    def __init__(self, content: bytes) -> None:
        self.workbook = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
        self.sheets = {
            sheet.name: SheetEntry(sheet.name, "", position, "", bool(sheet.visibility), True)
            for position, sheet in enumerate(self.workbook.sheets())
        }

    def sizes(self) -> Iterator[int]:
        return (sheet.row_len(row) for sheet in self.workbook.sheets() for row in range(sheet.nrows))

    def stream(self, sheet: str) -> Stream:
        source = self.workbook.sheet_by_name(sheet)
        for row, line in enumerate(source.get_rows()):
            cells = {
                column + 1: self._cell(cell, source.rich_text_runlist_map.get((row, column)))
                for column, cell in enumerate(line)
                if str(cell.value).strip()
            }
            if cells:
                yield row + 1, cells

    def layout(self, sheet: str) -> Layout:
        source = self.workbook.sheet_by_name(sheet)
        return Layout(
            [(top + 1, left + 1, bottom, right) for top, bottom, left, right in source.merged_cells],
            {column + 1 for column, about in source.colinfo_map.items() if about.hidden},
            {row + 1: about.outline_level for row, about in source.rowinfo_map.items() if about.outline_level},
        )

    def _cell(self, stored: xlrd.sheet.Cell, changes: list[tuple[int, int]] | None) -> Cell:
        style, fonts = self.workbook.xf_list[stored.xf_index], self.workbook.font_list
        font, value = fonts[style.font_index], stored.value
        runs: Runs = []
        if stored.ctype == xlrd.XL_CELL_TEXT:
            cell, starts = Cell(value), [(0, style.font_index), *(changes or ())]
            for (start, index), (end, _) in zip(starts, [*starts[1:], (len(value), 0)], strict=True):
                runs.append((value[start:end], bool(fonts[index].struck_out)))
        elif stored.ctype == xlrd.XL_CELL_BOOLEAN:
            cell = Cell(bool(value))
        elif stored.ctype == xlrd.XL_CELL_ERROR:
            cell = Cell(xlrd.error_text_from_code.get(value, "#N/A"), is_error=True)
        else:
            own = self.workbook.format_map[style.format_key].format_str if style.format_key > 58 else ""
            code = own or BUILT_IN_FORMATS.get(style.format_key, "")
            cell = Cell(typed(float(value), code, bool(self.workbook.datemode)), format=code)
        return with_marks(cell._replace(bold=font.weight >= 600), bool(font.struck_out), runs)
