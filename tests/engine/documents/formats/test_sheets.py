import datetime

import openpyxl
import pytest
from openpyxl.comments import Comment
from support.documents import find, read, texts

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
    assert texts(document, "footnote") == ["Comment on B4: Ask for a discount"]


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
