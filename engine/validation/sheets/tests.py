"""A new sheet of tests, and the guide that comes with the template."""

from collections.abc import Mapping, Sequence
from typing import Any

from citewell.engine.validation.columns import INPUTS, OPTIONAL, OUTPUTS
from citewell.engine.validation.sheets import look as looks
from citewell.engine.validation.sheets.look import Look, fit_height, hint, write
from citewell.resources.messages import later, tr

_WIDTHS = {
    **{"test_id": 14, "input_is_followup_question": 15, "input_question": 60, "input_answer": 40},
    **{"input_reference_doc_filename": 32, "input_reference_doc_page": 15, "input_language": 16},
}
# As Text, a page range such as 3-4 is not turned into a date.
_FORMATS = {"input_reference_doc_page": "@", "input_is_followup_question": looks.FLAG, "human_is_correct": looks.FLAG}
_USUAL_WIDTH = 21
_LAST_ROW = 1_048_575
_ADVICE = (
    later("Write a test on each row of the sheet tests, in place of the examples."),
    later("Put the documents in a folder named docs beside this file, then run: citewell validate THIS_FILE.xlsx"),
    later("Each run adds a sheet. Your own sheets and columns are left as they are."),
)


def draw_tests(look: Look, name: str, rows: Sequence[Mapping[str, Any]]) -> None:
    sheet = look.workbook.add_worksheet(name)
    names = list(dict.fromkeys([*INPUTS, *(column for row in rows for column in row)]))
    meanings = {**INPUTS, **OPTIONAL, **OUTPUTS}
    for column, header in enumerate(names):
        number_format = _FORMATS.get(header, "General")
        style = look.workbook.add_format(
            {"valign": "top", "align": "left", "text_wrap": True, "num_format": number_format}
        )
        sheet.set_column(column, column, _WIDTHS.get(header, _USUAL_WIDTH), style)
        write(sheet, 0, column, header, look.header())
        if header in meanings:
            hint(sheet, 0, column, tr(meanings[header]))
        for number, row in enumerate(rows, 1):
            if row.get(header) is not None:
                write(sheet, number, column, row[header], style)
    sheet.set_row(0, 32)
    sheet.data_validation(1, 1, _LAST_ROW, 1, {"validate": "list", "source": ["TRUE", "FALSE"], "show_error": False})
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), len(names) - 1)
    sheet.set_landscape()


def draw_guide(look: Look, name: str) -> None:
    sheet = look.page(name, tr("How to write tests"))
    sheet.set_column(0, 0, 32)
    sheet.set_column(1, 1, 95)
    sheet.write_column(1, 0, map(tr, _ADVICE))
    row = len(_ADVICE) + 2
    for heading, colour, columns in ((tr("Column"), looks.INK, INPUTS), (tr("Optional column"), looks.SLATE, OPTIONAL)):
        sheet.write_row(row, 0, (heading, tr("What it holds")), look.header(colour))
        for at, (column, meaning) in enumerate(columns.items(), row + 1):
            write(sheet, at, 0, column, look.cell(bold=True))
            write(sheet, at, 1, tr(meaning), look.cell(text_wrap=True))
            fit_height(sheet, at, [(meaning, 105)])
        row += len(columns) + 2
