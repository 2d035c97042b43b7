import datetime
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font
from support.documents import FIXTURES, find, read, save_zip, texts

from citewell.engine.documents import limits
from citewell.engine.documents.errors import UnreadableDocument
from citewell.engine.spreadsheets.cells import Cell


def test_rows_are_cited_by_sheet_and_row_under_their_own_headers(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    sheet = book.create_sheet("Budget")
    rows = [
        ["Plan for spring"],
        [],
        ["Item", "Cost", "Due"],
        ["Rope", 40, datetime.date(2024, 3, 5)],
        [],
        ["Tar", None, "soon"],
    ]
    for row in [*rows, ["Paint", 9], [], ["Crew", "Hours"], ["Anna", 12]]:
        sheet.append(row)
    sheet["B4"].comment = Comment("Ask for a discount", "Clerk")
    book.save(tmp_path / "a.xlsx")
    document = read(tmp_path / "a.xlsx")
    assert [(page.label, page.state) for page in document.pages] == [("Notes", "empty"), ("Budget", "text")]
    block, row = find(document, "Rope")
    assert (row.text, row.place, row.page) == ("Item: Rope | Cost: 40 | Due: 2024-03-05", "Budget, row 4", 2)
    assert block.headings == ("Budget", "Plan for spring")
    assert find(document, "Tar")[1].text == "Item: Tar | Due: soon"
    assert find(document, "Anna")[1].text == "Crew: Anna | Hours: 12"
    assert texts(document, "comment") == ['Comment by Clerk on "B4": Ask for a discount']


def test_merged_cells_and_a_formula_that_was_never_calculated(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Port", "Ships"], [None, "In", "Out"], ["Riga", 5, 6], [None, 7, "=B4+1"]):
        book.active.append(row)
    for cells in ("A1:A2", "B1:C1", "A3:A4"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    document = read(tmp_path / "a.xlsx")
    assert texts(document)[2:] == ["Port: Riga | Ships In: 5 | Ships Out: 6", "Port: Riga | Ships In: 7"]
    assert "no stored result, the first in C4" in document.warnings[0]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0.0%", "12.5%"),
        (-1234.5, '"$"#,##0.00_);\\("$"#,##0.00\\)', "-$1,234.50"),
        (1234.5, "#,##0.00\\ [$€-426]", "1,234.50 €"),
        (42, "00000", "00042"),
        (0.004, "0.00", "0.004"),
        (2500000, '#,##0,,"M"', "2500000"),
        (datetime.datetime(2024, 3, 5, 10, 0), "d/m/yy h:mm", "2024-03-05 10:00"),
        (datetime.timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
        (True, "General", "TRUE"),
    ],
)
def test_values_read_as_excel_shows_them(value, number_format, text):
    assert Cell(value, format=number_format).shown == text


def test_a_csv_from_a_latvian_excel(tmp_path, monkeypatch):
    path = tmp_path / "a.csv"
    path.write_bytes("Atskaite;;\r\n;;\r\nVārds;Pilsēta;Summa\r\n;;EUR\r\nJānis;Rīga;12,50\r\n".encode("cp1257"))
    row = find(read(path), "Jānis")[1]
    assert (row.text, row.place) == ("Vārds: Jānis | Pilsēta: Rīga | Summa EUR: 12,50", "row 5")
    monkeypatch.setattr(limits, "MAX_CELLS", 5)
    with pytest.raises(UnreadableDocument, match="limit of 5 cells"):
        read(path)


def test_a_csv_without_a_header_keeps_its_first_row_as_data(tmp_path):
    (tmp_path / "a.csv").write_text("Rope,40\nTar,9\n")
    assert texts(read(tmp_path / "a.csv")) == ["Rope | 40", "Tar | 9"]


@pytest.mark.parametrize("name", ["prices.xls", "prices.ods"])
def test_other_spreadsheets_keep_formats_strokes_and_comments(name):
    assert texts(read(FIXTURES / name))[1:] == [
        "Item: Rope | Price: [struck out: 40] | Discount: 15% | From: 2024-03-05",
        "Item: Tar | Price: 9 | Discount: 7.5%",
        "Item: [struck out: Red] Blue paint | Price: 12.5",
        "Item: Sum | Price: 21.5",
        'Comment on "A3": Ask the yard.',
    ]


def test_struck_cells_a_letterhead_and_a_chart(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (["Item", "Price"], ["Rope", 40], ["Tar", CellRichText(TextBlock(InlineFont(strike=True), "8"), "9")]):
        sheet.append(row)
    sheet["B2"].font = Font(strike=True)
    sheet.oddHeader.left.text, sheet.oddFooter.center.text = "&BSmith && Sons", "Page &P of &N"
    chart = BarChart()
    chart.add_data(Reference(sheet, 2, 1, 2, 3))
    sheet.add_chart(chart)
    book.save(tmp_path / "a.xlsx")
    document = read(tmp_path / "a.xlsx")
    assert document.pages[0].text == "Smith & Sons\n\nItem | Price\nRope | [struck out: 40]\nTar | [struck out: 8] 9"
    assert document.warnings == ("Not read: charts (1, on page 1).",)


@pytest.mark.parametrize(
    ("content", "last"),
    [
        ("crop,unit,2021\noats,t,14\nrye,t,9\n", "crop: rye | unit: t | 2021: 9"),
        ("crop;2021;2022\noats;14;15\nrye;9;8\n", "crop: rye | 2021: 9 | 2022: 8"),
        ("Anna,Ogre,1987\nJuris,Talsi,1990\nIlze,Valka,2001\n", "Ilze | Valka | 2001"),
    ],
)
def test_a_year_is_a_header_unless_years_stand_under_it(tmp_path, content, last):
    (tmp_path / "a.csv").write_text(content)
    assert texts(read(tmp_path / "a.csv"))[-1] == last


def test_a_guessed_code_page_is_named_and_can_be_overruled(cli, tmp_path):
    (tmp_path / "a.csv").write_bytes("Nom;Lieu\nAnne;Château\n".encode("cp1252"))
    assert "cp1257" in cli("read", tmp_path / "a.csv")[1]["warnings"][0]
    output = cli("read", tmp_path / "a.csv", "--encoding", "windows-1252")[1]
    assert ("Château" in output["pages"][0]["text"], output["warnings"]) == (True, [])
    assert cli("read", tmp_path / "a.csv", "--encoding", "klingon")[0] == 2


@pytest.mark.parametrize(
    "content", ["Item\tPrice\nRope\t40\n", "<table><tr><th>Item<th>Price<tr><td>Rope<td>40</table>"]
)
def test_an_export_that_is_only_named_xls(tmp_path, content):
    (tmp_path / "a.xls").write_text(content)
    assert texts(read(tmp_path / "a.xls"))[-1] == "Item: Rope | Price: 40"


def test_a_long_sheet_keeps_its_opening_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LONG_SHEET_ROWS", 10)
    monkeypatch.setattr(limits, "LONG_SHEET_OPENING", 4)
    (tmp_path / "a.csv").write_text("item,count\n" + "rope,3\n" * 10)
    document = read(tmp_path / "a.csv")
    assert len(texts(document)) == 4
    assert "rows after 4" in document.warnings[0]


def test_a_cell_beyond_any_column_is_damage_and_not_a_hang(tmp_path):
    book = openpyxl.Workbook()
    book.active["B3"] = 9
    book.save(tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as sound:
        parts = {name: sound.read(name).replace(b'r="B3"', b'r="BBBBBBBBB3"') for name in sound.namelist()}
    with pytest.raises(UnreadableDocument, match=r"is damaged .*near row 3"):
        read(save_zip(tmp_path / "b.xlsx", parts))
