import datetime
import os
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from support.workbooks import LISTS, edit, parts

from citewell.engine.base.errors import InputError
from citewell.engine.spreadsheets.editing import extend_lists, set_cells, set_saved_values
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.reading import Cell, Reader
from citewell.engine.spreadsheets.saving import edit_workbook
from citewell.engine.spreadsheets.splice import build_sheets, free_name, splice
from citewell.engine.spreadsheets.text import LONGEST_TEXT, cell_text


def charted(workbook, name, text):
    sheet = workbook.add_worksheet(name)
    sheet.write_string("A1", text, workbook.add_format({"bold": True, "bg_color": "#112233"}))
    sheet.write_number("A2", 0.5, workbook.add_format({"num_format": "0.000%"}))
    sheet.write_formula("A3", "=A2*2", None, 1)
    sheet.conditional_format("A2", {"type": "no_blanks", "format": workbook.add_format({"font_color": "#445566"})})
    sheet.autofilter("A1:A3")
    chart = workbook.add_chart({"type": "line"})
    chart.add_series({"values": [name, 1, 0, 2, 0]})
    sheet.insert_chart("C1", chart)
    return sheet


def add(path, name="New", text="=1+1"):
    built = build_sheets(lambda workbook: charted(workbook, name, text))
    return edit_workbook(path, lambda package: splice(package, built))


def rewrite(path, changes):
    content = parts(path) | changes
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in content.items():
            archive.writestr(name, data)


@pytest.fixture
def book(tmp_path):
    """With a chart, a note, a table, validation, names, saved values and a macro project."""
    path, macros = tmp_path / "book.xlsm", tmp_path / "vbaProject.bin"
    macros.write_bytes(b"opaque")
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet("Table")
        sheet.add_table("A1:B3", {"data": [[1, 2], [3, 4]]})
        sheet.write_comment("A1", "A note")
        sheet.data_validation("B2", {"validate": "list", "source": [2, 4]})
        sheet.write_number("D1", 1, workbook.add_format({"num_format": "0.0 €", "italic": True}))
        charted(workbook, "Mine", "my own text")
        workbook.add_vba_project(str(macros))
    return path


def test_every_part_but_the_lists_stays_byte_for_byte(book):
    before = parts(book)
    assert add(book) == book
    after = parts(book)
    assert {name for name in before if before[name] != after.get(name)} == LISTS


def test_new_sheet_brings_its_look_values_chart_and_filter(book):
    add(book)
    workbook = openpyxl.load_workbook(book, data_only=True)
    sheet = workbook["New"]
    assert (sheet["A1"].value, sheet["A1"].data_type, sheet["A3"].value) == ("=1+1", "s", 1)
    assert (sheet["A1"].font.b, sheet["A1"].fill.fgColor.rgb, sheet["A2"].number_format) == (True, "FF112233", "0.000%")
    assert next(iter(sheet.conditional_formatting)).rules[0].dxf.font.color.rgb == "FF445566"
    assert [workbook[name]._charts[0].series[0].val.numRef.f for name in ("Mine", "New")] == [
        "Mine!$A$2:$A$3",
        "New!$A$2:$A$3",
    ]
    assert (workbook["Table"]["D1"].font.i, workbook["Table"]["D1"].number_format) == (True, "0.0 €")
    assert not sheet.sheet_view.tabSelected
    assert b'localSheetId="2"' in parts(book)["xl/workbook.xml"]


def test_replacing_a_sheet_leaves_nothing_behind(book):
    add(book, text="first")
    once = parts(book)
    add(book, text="second")
    twice = parts(book)
    assert twice.keys() == once.keys()
    assert (twice["xl/styles.xml"], twice["xl/workbook.xml"]) == (once["xl/styles.xml"], once["xl/workbook.xml"])
    assert openpyxl.load_workbook(book)["New"]["A1"].value == "second"


def test_calculation_chain_goes_only_when_it_names_a_replaced_sheet(book):
    link = b'<Relationship Id="c" Type="http://x/relationships/calcChain" Target="calcChain.xml"/></Relationships>'
    links = parts(book)["xl/_rels/workbook.xml.rels"].replace(b"</Relationships>", link)
    rewrite(
        book, {"xl/calcChain.xml": b'<calcChain><c r="A3" i="2"/></calcChain>', "xl/_rels/workbook.xml.rels": links}
    )
    add(book, "New")
    assert "xl/calcChain.xml" in parts(book)
    add(book, "Mine")
    assert not any("calcChain" in name or b"calcChain" in data for name, data in parts(book).items())


def test_free_names_are_legal_and_unused(book):
    package = Package.open(book)
    assert [free_name(package, name) for name in ("mine", "a/b: [c]?", "History")] == ["mine 2", "a b c", "History 2"]
    assert len(free_name(package, "x" * 50)) == 31


def test_cells_are_set_in_place_and_the_table_grows(book):
    def change(package):
        set_cells(package, "Table", {(4, 1): "=x", (4, 2): True, (1, 3): 2.5, (1, 4): 7})
        extend_lists(package, "Table", header=1, bottom=4)
        set_saved_values(package, "Mine", {(3, 1): 9, (2, 1): 9})

    edit_workbook(book, change)
    workbook = openpyxl.load_workbook(book, data_only=True)
    sheet = workbook["Table"]
    assert [sheet[at].value for at in ("A4", "B4", "C1", "D1")] == ["=x", True, 2.5, 7]
    assert sheet["D1"].font.i
    assert [table.ref for table in sheet.tables.values()] == ["A1:B4"]
    assert [workbook["Mine"][at].value for at in ("A2", "A3")] == [0.5, 9]


@given(st.text(st.sampled_from("a \n=<>&_x0041\x00\x1b\ud800😀ā"), max_size=20) | st.just("_x0041_"))
def test_any_text_comes_back_as_cleaned(text):
    package = build_sheets(lambda workbook: workbook.add_worksheet("S"))
    set_cells(package, "S", {(1, 1): f"[{text}]"})
    assert Reader(package).rows("S")[1][1].value == cell_text(f"[{text}]")


def test_long_text_is_cut_by_excels_own_count():
    assert len(cell_text("😀" * 20_000).encode("utf-16-le")) <= 2 * LONGEST_TEXT


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.155, "0.0%", "15.5%"),
        (7, "000", "007"),
        (0.1 + 0.2, "General", "0.3"),
        (1 / 3, "0.00", "0.33"),
        (1234567.5, '#,##0 "days"', "1234567.5"),
        (1e20, "0.00E+00", "100000000000000000000"),
        (datetime.date(2024, 3, 15), "dd/mm/yyyy", "2024-03-15"),
        (datetime.date(2024, 3, 1), "mmm-yy", "March 2024"),
        (datetime.datetime(2024, 3, 15, 9, 30), "yyyy-mm-dd hh:mm", "2024-03-15 09:30"),
        (datetime.time(14, 5), "h:mm", "14:05"),
    ],
)
@pytest.mark.parametrize("from_1904", [False, True])
def test_numbers_and_dates_are_read_with_their_meaning(tmp_path, value, number_format, text, from_1904):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"date_1904": from_1904}) as workbook:
        workbook.add_worksheet("S").write("B2", value, workbook.add_format({"num_format": number_format}))
    assert Reader(Package.open(tmp_path / "a.xlsx")).rows("S")[2][2].text == text


def test_formula_gives_its_text_and_its_value(book):
    assert Reader(Package.open(book)).rows("Mine")[3][1] == Cell(1, "A2*2")


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "not an Excel workbook"), (b"a,b\n1,2", "workbook import"), (b"\xd0\xcf\x11\xe0....", "password")],
)
def test_other_files_are_refused_with_the_cure(tmp_path, content, message):
    (tmp_path / "a.xlsx").write_bytes(content)
    with pytest.raises(InputError, match=message):
        add(tmp_path / "a.xlsx")
    assert (tmp_path / "a.xlsx").read_bytes() == content


def test_edit_saved_while_we_write_survives(tmp_path):
    path, calls = tmp_path / "a.xlsx", []
    openpyxl.Workbook().save(path)

    def change(package):
        splice(package, build_sheets(lambda workbook: workbook.add_worksheet("Ours")))
        if not calls:
            calls.append(edit(path, lambda workbook: workbook.create_sheet("Theirs")))

    edit_workbook(path, change)
    assert openpyxl.load_workbook(path).sheetnames == ["Sheet", "Theirs", "Ours"]


def test_open_workbook_is_left_alone_and_no_copy_is_overwritten(book):
    book.with_name(f".~lock.{book.name}#").touch()
    before = book.read_bytes()
    copies = [add(book), add(book)]
    assert book.read_bytes() == before
    assert [copy.name for copy in copies] == ["book (results 1).xlsm", "book (results 2).xlsm"]
    with pytest.raises(InputError, match="is open in"):
        edit_workbook(book, lambda package: None, copy=False)


def test_refused_replacement_falls_back_to_a_copy(book, monkeypatch):
    replace = os.replace

    def as_on_windows(source, target):
        if target == book:
            raise PermissionError
        replace(source, target)

    monkeypatch.setattr("pathlib.Path.replace", as_on_windows)
    assert "New" in Package.open(add(book)).sheet_names()
    assert "New" not in Package.open(book).sheet_names()


def test_failure_while_writing_leaves_the_old_file_whole(book, monkeypatch):
    def interrupted(package, path):
        path.write_bytes(b"PK half")
        raise KeyboardInterrupt

    before = {path: path.read_bytes() for path in book.parent.iterdir()}
    monkeypatch.setattr(Package, "write", interrupted)
    with pytest.raises(KeyboardInterrupt):
        add(book)
    assert {path: path.read_bytes() for path in book.parent.iterdir()} == before
