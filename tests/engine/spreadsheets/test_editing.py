import openpyxl
import pytest
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

import citewell
from citewell.engine.spreadsheets.editing import set_cells
from citewell.engine.spreadsheets.package import tag
from citewell.engine.spreadsheets.saving import edit_workbook


def book_with(path, arrange):
    book = openpyxl.Workbook()
    book.active.title = "tests"
    for row in (("test_id", "input_question", "input_answer"), ("t1", "When?", "At noon")):
        book.active.append(row)
    arrange(book.active)
    book.save(path)
    return path


@pytest.mark.parametrize(("merged", "note", "table"), [("A5:C5", "Checked in May", "A1:C2"), ("A3:C3", None, "A1:C3")])
def test_new_tests_show_and_no_table_covers_merged_cells(tmp_path, merged, note, table):
    def arrange(sheet):
        sheet.add_table(Table(displayName="Tests", ref="A1:C2"))
        sheet[merged[:2]] = note
        sheet.merge_cells(merged)

    path = book_with(tmp_path / "tests.xlsx", arrange)
    citewell.workbook.append_cases(path, [{"input_question": "Where?", "input_answer": "Kolka"}])
    sheet = openpyxl.load_workbook(path).active
    assert sheet.tables["Tests"].ref == table
    assert [str(each) for each in sheet.merged_cells.ranges] == [merged] * bool(note)
    assert [cell.value for cell in sheet[sheet.max_row]][1:3] == ["Where?", "Kolka"]


def test_writing_over_the_first_cell_of_a_filled_down_formula_leaves_the_rest_working(tmp_path):
    def fill_down(package):
        root = package.xml(part := package.sheet("tests").part)
        first, *rest = root.iter(tag("f"))
        first.attrib.update({"t": "shared", "si": "0", "ref": "D2:D4"})
        for formula in rest:
            formula.attrib.update({"t": "shared", "si": "0"})
            formula.text = None
        package.put(part, root)

    path = book_with(tmp_path / "a.xlsx", lambda sheet: [sheet.cell(row, 4, "=C2=$C$2") for row in (2, 3, 4)])
    edit_workbook(path, fill_down)
    edit_workbook(path, lambda package: set_cells(package, "tests", {(2, 4): False}))
    assert [cell.value for cell in openpyxl.load_workbook(path).active["D"][1:]] == [False, "=C3=$C$2", "=C4=$C$2"]


def test_a_value_written_into_an_array_formula_is_not_calculated_away(tmp_path):
    path = book_with(tmp_path / "a.xlsx", lambda sheet: sheet.cell(2, 4, ArrayFormula("D2:D3", "=C2:C3>1")))
    edit_workbook(path, lambda package: set_cells(package, "tests", {(3, 4): True}))
    assert [cell.value for cell in openpyxl.load_workbook(path).active["D"][1:]] == [None, True]
