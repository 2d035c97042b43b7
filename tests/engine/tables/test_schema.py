import datetime
import zipfile

import pytest
from support.documents import read, save_zip
from support.libraries import write_text
from support.tables import cell, result_of, schema_in, write_book

from citewell.engine.base.errors import InputError
from citewell.engine.tables.api import list_tables, query_tables
from citewell.engine.tables.describing import describe, describe_named
from citewell.engine.tables.matching import find_values
from citewell.engine.tables.querying import run_query
from citewell.engine.tables.schema import schema_of
from citewell.engine.tables.store import Tables
from citewell.engine.tables.types import Key

pytestmark = pytest.mark.usefixtures("scripted")

CUSTOMERS = [["ID", "Name", "Town"], [1, "Acme Tools Ltd", "Rīga"], [2, "Birch", "Cēsis"], [3, "Birch Hill", "Rīga"]]
PRODUCTS = [["Code", "Title", "Grade"], ["D-1", "Oak desk", "A"], ["C-2", "Oak chair", "B"], ["L-3", "Lamp", "B"]]
ORDERS = [
    ["Order No", "Customer", "Article", "Quantity", "Amount"],
    [10234, 1, "D-1", 1, 100],
    [10235, 2, "D-1", 3, 300],
    [10236, 1, "C-2", 2, 70],
    [10237, 1, "L-3", 1, 15],
]


def month(number, *amounts):
    days = (datetime.date(2025, number, day) for day in range(1, 28))
    return [["Date", "Supplier", "Amount"], *([next(days), "Alder", amount] for amount in amounts)]


@pytest.fixture
def shop(tmp_path):
    with schema_in(write_book(tmp_path / "shop.xlsx", Orders=ORDERS, Customers=CUSTOMERS, Products=PRODUCTS)) as schema:
        yield schema


def test_keys_are_found_by_values_and_for_small_numbers_by_headers_too(shop):
    assert shop.keys == (Key("orders", "article", "products", "code"), Key("orders", "customer", "customers", "id"))


def test_a_join_names_its_ids_and_cites_both_sheets(shop):
    sql = "SELECT customer, SUM(amount) FROM orders JOIN products ON article = code WHERE grade = 'B' GROUP BY 1"
    result = run_query(shop, sql, by_model=True)
    assert result.records == ({"Customer": 1, "Name": "Acme Tools Ltd", "Sum of Amount": 85},)
    assert [each.place for each in result.sources] == [
        "Orders, row 4",
        "Orders, row 5",
        "Products, row 3",
        "Products, row 4",
    ]
    assert result.description == "Sum of Amount by Customer, from Orders + Products, where Grade is B"


def test_files_of_one_folder_have_keys_too(tmp_path):
    write_text(tmp_path / "d" / "orders.csv", "no,client_id,amount\n7,1,5\n8,1,6\n9,2,4\n")
    write_text(tmp_path / "d" / "clients.csv", "id,name\n1,Ash\n2,Elm\n")
    write_text(tmp_path / "d" / "rooms.csv", "id,seats\n1,20\n2,30\n")
    with schema_in(tmp_path / "d") as schema:
        own = schema_of(schema.store, [schema.table("orders").document_id])
    assert ([each.name for each in own.tables], own.keys) == (
        ["clients", "orders"],
        (Key("orders", "client_id", "clients", "id"),),
    )


@pytest.mark.parametrize(
    ("text", "language", "found"),
    [
        ("oak desks in Riga", "en", [("Oak desk", "loose"), ("Rīga", "exact")]),
        ("What did Birch Hill buy?", "en", [("Birch Hill", "exact")]),
        ("What did Birch or Acme buy?", "en", [("Birch", "exact"), ("Acme Tools Ltd", "partial")]),
        ("Is an oak chiar a grade A product?", "en", [("Oak chair", "loose"), ("A", "exact")]),
        ("A look at order 10236, with 300 of them", "en", [(10236, "exact")]),
        ("Cik klientu ir no Rīgas?", "lv", [("Rīga", "loose")]),
    ],
)
def test_the_values_that_a_text_names_are_found(shop, text, language, found):
    assert [(each.value, each.match) for each in find_values(shop, text, language)] == found


def test_a_description_has_the_keys_and_tells_where_named_values_stand(shop):
    assert describe(shop).splitlines()[0] == (
        "orders(order_no, customer -> customers.id, article -> products.code, quantity, amount)"
    )
    assert "town 'Rīga'|'Cēsis'" in describe(shop)
    assert describe_named(shop, "amounts for the lamp", "en") == "Named: orders.amount, products.title = 'Lamp'"


def test_sheets_with_the_same_columns_are_also_one_table(tmp_path):
    reordered = [[*row[::-1], "Remark" if not at else "late"] for at, row in enumerate(month(2, 73))]
    path = write_book(tmp_path / "paid.xlsx", Jan=[*month(1, 40, 22), ["Total", None, 62]], Feb=reordered)
    result = result_of(
        path, "SELECT sheet, SUM(amount) FROM all_paid WHERE sheet IN ('jan', 'Feb') GROUP BY 1", by_model=True
    )
    assert (result.rows, result.covered) == ((("Feb", 73), ("Jan", 62)), 3)
    assert [each.place for each in result.sources] == ["Jan, row 2", "Jan, row 3", "Feb, row 2"]
    assert "Jan: Left out as totals: row 4 (Total)." in result.notes
    assert "same columns: Feb" in result_of(path, "SELECT SUM(amount) FROM jan").notes[0]


def test_files_with_the_same_columns_are_one_table_unless_one_is_asked_alone(tmp_path):
    for year, amount in ((2023, 5), (2024, 7)):
        write_text(tmp_path / "d" / f"sales {year}.csv", f"Shop,Amount\nAsh,{amount}\nElm,1\n")
    with schema_in(tmp_path / "d") as schema:
        result = run_query(schema, "SELECT file, SUM(amount) FROM all_sales GROUP BY 1")
        with Tables(schema.store.library, only=["sales 2023.csv"]) as alone:
            assert [each.name for each in schema_of(alone).tables] == ["sales_2023"]
    assert result.rows == (("sales 2023.csv", 6), ("sales 2024.csv", 8))


@pytest.mark.parametrize(
    "extra",
    [
        month(1, 40, 22),
        [month(1)[0], [datetime.date(2025, 12, 31), "Alder", 135]],
        [month(1)[0], [datetime.date(2025, 12, 31), "Alder", cell("=SUM(Jan!C:C)", 62)]],
        [month(1)[0], [datetime.date(2025, 3, 1), "Alder", cell(9, num_format="0 [$USD]")]],
    ],
    ids=["a copy", "a pasted summary", "a summary by formulas", "another currency"],
)
def test_what_would_spoil_the_sum_is_not_combined(tmp_path, extra):
    euros = [month(2)[0], [datetime.date(2025, 2, 1), "Alder", cell(73, num_format="0 [$EUR]")]]
    path = write_book(tmp_path / "paid.xlsx", Jan=month(1, 40, 22), Feb=euros, Extra=extra)
    assert result_of(path, "SELECT SUM(amount) FROM all_paid").rows == ((135,),)


def test_summaries_are_marked_as_derived_and_come_last(tmp_path):
    board = [
        ["Article", "Sold"],
        *([code, cell(f"=SUMIF(Orders!C:C,A{n},Orders!E:E)", 9)] for n, code in ((2, "D-1"), (3, "C-2"))),
    ]
    pasted = [["Row Labels", "Sum of Quantity"], ["D-1", 4], ["C-2", 2]]
    looked_up = [["Code", "Price"], *([code, cell("=VLOOKUP(A2,Products!A:C,3)", 5)] for code in ("D-1", "C-2"))]
    pivot = [["Year", "(All)"], [], ["Article", "Most"], ["D-1", 300], ["C-2", 70]]
    path = write_book(tmp_path / "plain.xlsx", Pivot=pivot, Board=board, Pasted=pasted, Orders=ORDERS, Prices=looked_up)
    with zipfile.ZipFile(path) as plain:
        parts = {name: plain.read(name) for name in plain.namelist()}
    space = "http://schemas.openxmlformats.org"
    link = f'<Relationship Id="r" Type="{space}/officeDocument/2006/relationships/pivotTable" Target="../p.xml"/>'
    parts["xl/worksheets/_rels/sheet1.xml.rels"] = (
        f'<Relationships xmlns="{space}/package/2006/relationships">{link}</Relationships>'
    )
    parts["xl/p.xml"] = (
        f'<pivotTableDefinition xmlns="{space}/spreadsheetml/2006/main"><location ref="A3:B5"/></pivotTableDefinition>'
    )
    with schema_in(save_zip(tmp_path / "shop.xlsx", parts)) as schema:
        marks = [(each.name, each.derived) for each in schema.tables]
        result = run_query(schema, "SELECT SUM(most) FROM pivot")
    assert marks == [("orders", False), ("prices", False), ("pivot", True), ("board", True), ("pasted", True)]
    assert result.text == "370" and "summarises other tables" in result.notes[0]


def test_what_is_hidden_is_marked_and_found_only_by_its_name(tmp_path):
    def hide(sheets):
        sheets["Prices"].set_column("C:D", None, None, {"hidden": True})
        sheets["Draft"].hide()

    prices = [["Product", "New price", "Price", "Margin"], ["Chair", 139, 777, 0.25], ["Lamp", 29, 888, 0.5]]
    path = write_book(tmp_path / "shop.xlsx", hide, Prices=prices, Draft=[["Product", "Price"], ["Stool", 118]])
    document = read(path)
    assert [page.text for page in document.pages] == [
        "Product | New price\nChair | 139\nLamp | 29\n\nHidden columns: Price, Margin",
        "Hidden sheet: Draft",
    ]
    assert ["hidden" in each for each in document.warnings] == [True, True]
    with schema_in(path) as schema:
        plain, asked = schema.offered("the price of a stool"), schema.offered("the margin, and the stool in Draft")
        assert [[column.name for column in each.columns] for each in plain.tables] == [["product", "new_price"]]
        assert (find_values(plain, "a stool"), find_values(asked, "a stool")[0].table) == ([], "draft")
        assert run_query(schema, "SELECT * FROM prices LIMIT 1").rows == (("Chair", 139),)
        listed = str([each.to_dict() for each in list_tables(schema.store.library)])
        assert "Draft" in listed and "118" not in listed and "777" not in listed
        result = run_query(asked, "SELECT MAX(margin) FROM prices")
    assert (result.text, result.notes) == ("0.5", ("Margin is hidden in the workbook.",))


def test_tables_take_their_sheets_names_and_the_files_where_those_clash(tmp_path):
    write_book(tmp_path / "d" / "north.xlsx", Staff=CUSTOMERS, **{"Order Lines": ORDERS})
    write_book(tmp_path / "d" / "south.xlsx", Staff=PRODUCTS)
    write_book(tmp_path / "d" / "2024 plan.xlsx", Sheet1=month(1, 5, 6))
    with schema_in(tmp_path / "d") as schema:
        library = schema.store.library
        assert [each.name for each in list_tables(library)] == [
            "t_2024_plan",
            "north_staff",
            "order_lines",
            "south_staff",
        ]
        sql = 'SELECT SUM(amount) FROM "Order Lines" JOIN staff ON customer = staff.id WHERE "Order No" > 10236'
        assert query_tables(library, sql).rows == ((15,),)
        with pytest.raises(InputError, match=r"north_staff.*south_staff"):
            query_tables(library, "SELECT * FROM staff")


def test_sheets_without_dates_that_seem_to_be_copies_are_warned_of(tmp_path):
    result = result_of(write_book(tmp_path / "t.xlsx", Orders=ORDERS, Backup=ORDERS), "SELECT COUNT(*) FROM all_t")
    assert result.text == "8" and "count twice" in result.warnings[0]
