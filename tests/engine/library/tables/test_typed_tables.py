import datetime

import docx
import openpyxl
import pymupdf
import pytest
from support.libraries import write_text
from support.tables import SALES, write_book

from citewell.engine.base.settings import Settings
from citewell.engine.documents import limits
from citewell.engine.library.api import open_library
from citewell.engine.library.tables.api import list_tables, query_tables

pytestmark = pytest.mark.usefixtures("scripted")


def rows_of(path, sql="SELECT * FROM {}"):
    with open_library(Settings(), docs=path, embed=False) as library:
        return [list(query_tables(library, sql.format(table.name)).rows) for table in list_tables(library)]


def test_cells_become_values_with_their_unit_and_keep_their_text(tmp_path):
    with open_library(Settings(), docs=write_text(tmp_path / "sales.csv", SALES), embed=False) as library:
        [table] = list_tables(library)
        result = query_tables(library, "SELECT amount, share, distance, sold FROM sales WHERE product = 'pine table'")
    assert [(column.kind, column.unit) for column in table.columns[2:]] == [
        ("number", ""),
        ("number", "%"),
        ("number", "km"),
        ("date", ""),
    ]
    assert (table.rows, result.rows) == (6, ((-250, 7, 0.8, "2024-03-15"),))
    assert result.shown == (("(250)", "7 %", "800 m", "15.03.2024"),)
    assert [(source.place, source.quote[:18]) for source in result.sources] == [("row 3", "Cēsis | Pine table")]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$3.4m", "$120", "$1,500"], [3_400_000, 120, 1500]),
        (["1,500", "2,25"], [1.5, 2.25]),
        (["1.500", "2.100,5"], [1500, 2100.5]),
        (["40 ft (12 m)", "60 ft*"], [40, 60]),
        (["12 boxes", "1 box"], [12, 1]),
        (["03/04/2020", "12/25/2020"], ["2020-03-04", "2020-12-25"]),
        (["03/04/2020", "25/12/2020"], ["2020-04-03", "2020-12-25"]),
        (["03/04/2020", "05/06/2020"], ["03/04/2020", "05/06/2020"]),
        (["1200", "900", "12%"], [1200, 900, None]),
        (["007", "120"], ["007", "120"]),
        (["$5", "€7"], ["$5", "€7"]),
    ],
)
def test_a_column_settles_how_its_cells_are_read(tmp_path, cells, values):
    text = "name;value\n" + "".join(f"the item;{cell}\n" for cell in cells)
    assert rows_of(write_text(tmp_path / "t.csv", text), "SELECT value FROM {}") == [[(each,) for each in values]]


@pytest.mark.parametrize(
    ("last", "count"),
    [
        ("Total,99,1", 3),
        ("Total north,60,6", 3),
        ("World,60,6", 3),
        (",60,", 3),
        ("Total Energies,45,2", 4),
        ("Dale,60,1", 4),
    ],
)
def test_total_rows_are_told_from_items(tmp_path, last, count):
    path = write_text(tmp_path / "t.csv", f"firm,sales,shops\nElm,10,1\nAsh,20,2\nOak,30,3\n{last}\n")
    assert rows_of(path, "SELECT count(*) FROM {}") == [[(count,)]]


def test_a_sheets_tables_are_told_apart_and_keep_their_exact_values(tmp_path):
    day = datetime.datetime(2024, 5, 1)
    rows = [
        ["Rates"],
        ["Town", "Rate"],
        ["Elm", 1.234],
        ["Ash", 0.125],
        [],
        ["Name", "Hours", "Since"],
        ["Ada", 3, day],
        ["Ben", 5, day],
    ]
    path = write_book(tmp_path / "plan.xlsx", Plan=rows)
    book = openpyxl.load_workbook(path)
    book.active["B3"].number_format = book.active["B4"].number_format = "0.0"
    book.save(path)
    assert rows_of(path) == [[("Elm", 1.234), ("Ash", 0.125)], [("Ada", 3, "2024-05-01"), ("Ben", 5, "2024-05-01")]]


def test_tables_side_by_side_are_parted_but_a_spacing_column_parts_nothing(tmp_path):
    beside = [
        ["Town", "Rate", None, "Name", "Hours"],
        ["Elm", 1, None, "Ada", 3],
        ["Ash", 2, None, "Ben", 5],
        ["Oak", 4],
    ]
    spaced = [["Town", "Rate", None, "Name", "Hours"], ["Elm", 1, None, "Ada", 3]]
    assert rows_of(write_book(tmp_path / "plan.xlsx", Beside=beside, Spaced=spaced)) == [
        [("Elm", 1), ("Ash", 2), ("Oak", 4)],
        [("Ada", 3), ("Ben", 5)],
        [("Elm", 1, "Ada", 3)],
    ]


def test_a_repeated_header_and_invisible_differences_count_for_nothing(tmp_path):
    path = write_text(tmp_path / "t.csv", "town,size\nRīga 1,1\ntown,size\nRi\u0304ga\xa01,2\n")
    assert rows_of(path, "SELECT town, count(*) FROM {} GROUP BY town") == [[("Rīga 1", 2)]]


def test_true_and_one_stay_apart_in_a_column_of_text(tmp_path):
    rows = [["Item", "Mark"], ["Tea", "late"], ["Cocoa", True], ["Rice", 1], ["Oats", "lost"], ["Rye", "sent"]]
    [found] = rows_of(write_book(tmp_path / "marks.xlsx", Marks=rows), "SELECT mark FROM {}")
    assert found[1:3] == [("TRUE",), ("1",)]


def test_headings_between_rows_become_a_column(tmp_path):
    text = "item,cost\nFruit:,\nPear,2\nPlum,3\nTools:,\nSaw,9\n"
    assert rows_of(write_text(tmp_path / "t.csv", text)) == [
        [("Pear", 2, "Fruit"), ("Plum", 3, "Fruit"), ("Saw", 9, "Tools")]
    ]


def test_tables_in_word_and_pdf_files_are_typed(tmp_path):
    cells = [
        ("Depot", "Vans", "Cost"),
        ("Elm", "4", "$1,200"),
        ("Ash", "", "$300"),
        ("Oak", "7", "$50"),
        ("Total", "11", "$1,550"),
    ]
    word = docx.Document()
    table = word.add_table(0, 3)
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        for down, line in enumerate(cells):
            for across, (text, cell) in enumerate(zip(line, table.add_row().cells, strict=True)):
                cell.text = text
                page.insert_text((72 + 120 * across, 200 + 18 * down), text)
        pdf.save(tmp_path / "depots.pdf")
    word.save(tmp_path / "depots.docx")
    for name in ("depots.docx", "depots.pdf"):
        assert rows_of(tmp_path / name) == [[("Elm", 4, 1200), ("Ash", None, 300), ("Oak", 7, 50)]]


def test_a_long_sheet_is_queried_past_its_stored_text(tmp_path):
    count = limits.LONG_SHEET_ROWS + 50
    path = write_text(tmp_path / "log.csv", "code,units\n" + "".join(f"A{n},2\n" for n in range(count)))
    with open_library(Settings(), docs=path, embed=False) as library:
        assert query_tables(library, "SELECT sum(units) FROM log").rows == ((2 * count,),)
        [source] = query_tables(library, f"SELECT units FROM log WHERE code = 'A{count - 1}'").sources
    assert (source.place, source.quote) == (f"row {count + 1}", "code | units")


def test_tables_follow_their_files(tmp_path):
    path = write_text(tmp_path / "docs" / "t.csv", "name,size\nElm,1\nAsh,2\n")
    assert rows_of(path.parent) == [[("Elm", 1), ("Ash", 2)]]
    write_text(path, "name,size\nOak,30\nAsh,2\n")
    assert rows_of(path.parent) == [[("Oak", 30), ("Ash", 2)]]
