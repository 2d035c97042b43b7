import datetime

import docx
import msoffcrypto.format.ooxml
import openpyxl
import pymupdf
import pytest
from support.libraries import write_text
from support.tables import SALES, bold, cell, result_of, schema_in, write_book

from citewell.engine.base.errors import InputError
from citewell.engine.base.settings import Settings
from citewell.engine.documents import limits
from citewell.engine.library.api import open_library
from citewell.engine.tables.api import list_tables, query_tables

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
        (["3.4.2020", "05.06.20"], ["2020-04-03", "2020-06-05"]),
        (["2020/04/03 2:30 PM", "15-Mar-21", "May 2022"], ["2020-04-03 14:30:00", "2021-03-15", "2022-05-01"]),
        (["0,500", "1,250"], [0.5, 1.25]),
        (["0.750", "12.500"], [0.75, 12.5]),
        (["100"] * 600 + ["1,250", "7,25"], [100] * 600 + [1.25, 7.25]),
        (["-"] * 600 + ["1,250.50"], [None] * 600 + [1250.5]),
        (["1/2/2024"] * 600 + ["1/17/2024"], ["2024-01-02"] * 600 + ["2024-01-17"]),
        (["1'200.50", "1 300,25", "12,-"], [1200.5, 1300.25, 12]),
        (["100.00", "40.00-", "40.00- €", "−5"], [100, -40, -40, -5]),
        (["100.00", "40.00 CR", "5.00 DR"], [100, -40, 5]),
        (["100.00", "40.00 DR"], [100, -40]),
        (["SEK 100", "-20 SEK", "(SEK 5)"], [100, -20, -5]),
        (["7:30", "1h 15m", "26:00"], [7.5, 1.25, 26]),
        (["219", "220", "224B"], ["219", "220", "224B"]),
        (["+37129123456", "+37167000111"], ["+37129123456", "+37167000111"]),
        (["5 kg", "3 l"], ["5 kg", "3 l"]),
        (["1200", "900", "12%"], [1200, 900, None]),
        (["007", "120"], ["007", "120"]),
        (["$5", "€7"], [5, 7]),
    ],
)
def test_a_column_settles_how_its_cells_are_read(tmp_path, cells, values):
    text = "name;value\n" + "".join(f"the item;{each}\n" for each in cells)
    assert rows_of(write_text(tmp_path / "t.csv", text), "SELECT value FROM {}") == [[(each,) for each in values]]


@pytest.mark.parametrize(
    ("text", "value", "warning"),
    [
        ("day;n\n01/11/2023;1\n01/12/2023;2\n", "2023-11-01", "whether the day is first"),
        ("day;n\n01/11/2023;1\n02/03/2023;2\n02/12/2023;2\n", "2023-01-11", "whether the day is first"),
        ("day;due\n01/11/2023;01/25/2023\n01/12/2023;01/26/2023\n", "2023-01-11", ""),
        ("amount;item\n1,250;the flour\n2,125;the sugar\n", 1.25, "which mark is decimal"),
        ("amount;price\n1,250;2.5\n2,125;3.5\n", 1250, ""),
        ('amount,item\n"1,250",the flour\n"2,125",the sugar\n', 1250, ""),
        ("date,n\n45366,1\n45367,5\n", "2024-03-15", ""),
        ("date,n\n20240315,1\n20240316,5\n", "2024-03-15", ""),
    ],
)
def test_where_a_column_proves_nothing_the_table_tells_or_the_guess_is_named(tmp_path, text, value, warning):
    result = result_of(write_text(tmp_path / "t.csv", text), "SELECT * FROM {}")
    assert result.rows[0][0] == value
    assert [warning in each for each in result.warnings] == [True] * bool(warning)


@pytest.mark.parametrize(
    ("values", "number_format", "text"),
    [
        ([10, 25.5], '0.0"%"', "35.5%"),
        ([10, 25.5], "0.0\\%", "35.5%"),
        ([0.1, 0.255], "0.0%", "35.5%"),
        ([1200, -0.5], '"$"#,##0.00', "$1,199.50"),
        ([1200.4, 1.25], "#,##0\\ [$€-426]", "1,201.65 €"),
        ([0.75, 0.5625], "[h]:mm", "31:30"),
    ],
)
def test_a_sum_has_its_columns_format(tmp_path, values, number_format, text):
    rows = [["Item", "Amount"], *(["Tea", cell(each, num_format=number_format)] for each in values)]
    assert result_of(write_book(tmp_path / "t.xlsx", Data=rows), "SELECT SUM(amount) FROM data").text == text


def test_a_merged_label_holds_for_each_row_and_a_merged_amount_counts_once(tmp_path):
    def merge(sheets):
        for area, value in (("A2:A3", 2023), ("B2:B3", "North"), ("D2:D3", 330)):
            sheets["Data"].merge_range(area, value)

    rows = [["Year", "Region", "Item", "Amount"], [None, None, "Desk"], [None, None, "Chair"], [2024, "West", "Bed", 5]]
    result = result_of(write_book(tmp_path / "t.xlsx", merge, Data=rows), "SELECT * FROM data")
    assert result.rows[:2] == ((2023, "North", "Desk", 330), (2023, "North", "Chair", None))
    assert "counts once, in the first: row 2" in result.notes[0]


def test_cells_with_no_value_are_named_where_the_query_takes_them_in(tmp_path):
    rows = [
        ["Item", "Amount"],
        ["A", 100],
        ["B", "=200+30"],
        ["C", "ask Anna"],
        ["D", cell("=1/0", "#DIV/0!")],
        ["E", 1],
    ]
    path = write_book(tmp_path / "t.xlsx", Data=[*rows, ["F", 2]])
    unread, uncalculated = result_of(path, "SELECT SUM(amount) FROM data").warnings
    assert "rows 4, 5 (ask Anna)" in unread and "no stored result count as empty: row 3" in uncalculated
    assert not result_of(path, "SELECT SUM(amount) FROM data WHERE item = 'A'").warnings
    assert result_of(path, "SELECT COUNT(*) FROM data WHERE amount > 50").warnings


@pytest.mark.parametrize(
    ("line", "is_ragged"), [("Berg, Anna,Ogre,7", True), ("Berg,Ogre,1,200", True), ("Berg,7", True), ("Berg,,", False)]
)
def test_a_ragged_row_is_named(tmp_path, line, is_ragged):
    path = write_text(tmp_path / "t.csv", f"name,town,amount\nAsh,Riga,1\n{line}\nElm,Riga,2\nOak,Ape,9\nYew,Ape,5\n")
    warnings = result_of(path, "SELECT COUNT(*) FROM t").warnings
    assert ["misplaced: row 3" in each for each in warnings] == [True] * is_ragged


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Anna,Riga,fish\nJanis,Ogre,meat\nIlze,Riga,meat\n", 3),
        ("A-101,Anna,Riga\nB-7,Janis,Ogre\nC-12,Ilze,Ape\n", 3),
        ("Name,Town,Meal\nJanis,Ogre,meat\nIlze,Riga,meat\n", 2),
        ("Name,Other,Count\nJanis,Other,4\nIlze,Riga,9\n", 2),
        ("Shop,1,2,3,4\nAsh,7,1,9,4\nElm,2,8,3,3\n", 2),
    ],
)
def test_a_first_row_is_a_header_unless_it_is_like_the_rest(tmp_path, text, count):
    assert rows_of(write_text(tmp_path / "t.csv", text), "SELECT COUNT(*) FROM {}") == [[(count,)]]


def test_a_groups_name_that_is_written_once_holds_for_its_rows(tmp_path):
    path = write_text(
        tmp_path / "t.csv", "Region,Shop,Sales\nNorth,Ape,4\n,Valka,6\n,Rauna,1\nSouth,Auce,5\n,Eleja,2\n"
    )
    result = result_of(path, "SELECT SUM(sales) FROM t WHERE region = 'North'")
    assert (result.text, result.notes) == ("11", ("Empty cells of Region were read as the value above them.",))
    write_text(path, "Code,Shop,Sales\nN1,Ape,4\n,Valka,6\nN2,Rauna,1\nS1,Auce,5\nS2,Eleja,2\n")
    assert result_of(path, "SELECT COUNT(code) FROM t").text == "4"


def test_a_protected_workbook_gives_its_values_and_not_their_rounded_display(tmp_path):
    rows = [bold("Item", "Amount"), *([name, cell(1000.4, num_format="#,##0 [$€-426]")] for name in "AB")]
    with write_book(tmp_path / "plain.xlsx", Pay=rows).open("rb") as plain, (tmp_path / "pay.xlsx").open("wb") as out:
        msoffcrypto.format.ooxml.OOXMLFile(plain).encrypt("secret", out)
    with open_library(Settings(), library="mine", create=True) as library:
        library.add([tmp_path / "pay.xlsx"], passwords={tmp_path / "pay.xlsx": "secret"})
        assert query_tables(library, "SELECT SUM(amount) FROM pay").rows == ((2000.8,),)


@pytest.mark.parametrize("count", [3, limits.LONG_SHEET_ROWS + 5])
def test_a_file_that_was_away_gets_its_table_when_it_is_back(tmp_path, count):
    path = write_text(tmp_path / "log.csv", "code,units\n" + "".join(f"A{n},2\n" for n in range(count)))
    with open_library(Settings(), docs=path, embed=False) as library:
        away = path.rename(tmp_path / "away")
        if count > limits.LONG_SHEET_ROWS:
            with pytest.raises(InputError, match=r"log\.csv: cannot be opened"):
                query_tables(library, "SELECT SUM(units) FROM log")
        else:
            assert "cannot be opened" in query_tables(library, "SELECT SUM(units) FROM log").warnings[0]
        away.rename(path)
        result = query_tables(library, "SELECT SUM(units) FROM log")
    assert (result.rows, result.warnings) == (((2 * count,),), ())


def test_years_across_are_also_years_down(tmp_path):
    path = write_text(tmp_path / "crops.csv", "Crop,2018,2019,2020,2021\nRye,,40,12,30\nOats,5,6,7,80\n")
    with schema_in(path) as schema:
        assert [table.name for table in schema.tables] == ["crops", "crops_by_year"]
    result = result_of(path, "SELECT year FROM crops_by_year WHERE crop = 'Rye' ORDER BY value LIMIT 1")
    assert (result.text, [source.place for source in result.sources]) == ("2020", ["row 2"])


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
            for across, (text, box) in enumerate(zip(line, table.add_row().cells, strict=True)):
                box.text = text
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


def test_tables_that_the_workbook_declares_are_kept_apart_and_take_in_what_was_typed_beside_them(tmp_path):
    def declare(sheets):
        for area in ("A2:B4", "A6:B7"):
            sheets["Budget"].add_table(area, {"columns": [{"header": "Item"}, {"header": "Amount"}]})

    rows = [["Income"], [None, None, "Paid"], ["Wage", 900, "yes", None, "Left", 5], ["Rent", 50], ["Costs"], []]
    path = write_book(tmp_path / "t.xlsx", declare, Budget=[*rows, ["Food", 300], ["Bus", 20]])
    assert result_of(path, "SELECT * FROM income").rows == (("Wage", 900, "yes"), ("Rent", 50, None))
    assert result_of(path, "SELECT * FROM costs").rows == (("Food", 300), ("Bus", 20))


def test_a_bold_header_is_found_under_remarks_and_over_several_rows(tmp_path):
    head = [[None, "(top ten)", "(rounded)"], bold("City", "Number", "Median"), bold(None, None, "salary")]
    rows = [["Ogre", 4, 900], [], bold("Abroad", 17, 700), ["Oslo", 5, 800]]
    result = result_of(write_book(tmp_path / "t.xlsx", Pay=[*head, *rows]), "SELECT * FROM pay")
    assert (result.columns, len(result.rows)) == (("City", "Number", "Median salary"), 3)
