import openpyxl
import pytest
from support.libraries import write_text
from support.tables import SALES, cell, result_of, schema_in, write_book

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library
from citewell.engine.tables import sandbox
from citewell.engine.tables.api import query_tables
from citewell.engine.tables.matching import meant_by
from citewell.engine.tables.querying import run_query
from citewell.engine.tables.results import export_rows, series

pytestmark = pytest.mark.usefixtures("scripted")


@pytest.fixture
def schema(tmp_path):
    with schema_in(write_text(tmp_path / "sales.csv", SALES)) as opened:
        yield opened


@pytest.fixture
def tables(schema):
    return schema.store


@pytest.mark.parametrize(
    ("sql", "text", "covered"),
    [
        ("SELECT SUM(amount) FROM sales", "9,000.00", 6),
        ("SELECT amount FROM sales WHERE region = 'kopa'", "9 000", 1),
        ("SELECT COUNT(*) FROM sales WHERE region = 'Riga'", "2", 2),
        ('SELECT COUNT(*) FROM sales WHERE "Product" = "oak"', "3", 3),
        ("SELECT COUNT(*) FROM sales WHERE LOWER(region) <> 'cesis'", "4", 4),
        ("SELECT product FROM sales WHERE region LIKE '%Valmeira%'", "Oak bed", 1),
        ("SELECT COUNT(*) FROM sales WHERE sold <= 2023 AND amount > '1,000'", "2", 2),
        ("SELECT COUNT(*) FROM sales WHERE sold = 'March 2024' OR sold = '03.02.2024'", "3", 3),
        ("SELECT COUNT(*) FROM sales WHERE YEAR(sold) = '2024' AND strftime('%m', sold) = 3", "2", 2),
        ("SELECT MEDIAN(amount) FROM sales WHERE QUARTER(sold) = 1", "1,200.00", 4),
        ("SELECT 100.0 * SUM(region = 'Rīga') / COUNT(*) FROM sales", "33.33%", 6),
        ("SELECT distance > 10 FROM sales WHERE product = 'Oak chair'", "Yes", 1),
        ("SELECT COUNT(*) AS n FROM sales GROUP BY region HAVING n > 1", "Cēsis (2); Rīga (2)", 4),
        ("SELECT product FROM sales WHERE rowid = (SELECT rowid + 1 FROM sales WHERE amount = -250)", "Pine shelf", 1),
        ("SELECT (SELECT MAX(share) FROM sales) - (SELECT share FROM sales WHERE amount < 0)", "23.0%", 6),
        ("WITH far AS (SELECT * FROM sales WHERE distance > 2) SELECT SUM(distance) FROM far", "22 km", 2),
    ],
)
def test_a_models_query_is_matched_to_the_values_and_traced_to_its_rows(schema, sql, text, covered):
    result = run_query(schema, sql, by_model=True)
    assert (result.text, result.covered, result.total) == (text, covered, 6)


def test_what_was_read_otherwise_or_left_out_is_noted(schema):
    result = run_query(schema, "SELECT AVG(distance) FROM sales WHERE region IN ('Riga', 'Liepāja')", by_model=True)
    assert result.query == "SELECT AVG(distance) FROM sales WHERE region IN ('Liepāja', 'Rīga')"
    assert result.notes == (
        "Riga was read as Rīga.",
        "Left out as totals: row 8 (Kopā).",
        "Cells of Distance that were not understood count as empty: row 5 (pending).",
    )
    assert result.warnings == result.notes[2:]


def test_a_persons_query_is_run_as_it_stands(schema):
    result = run_query(schema, sql := "select count(*) as n from sales where region = 'Riga' -- mine")
    assert (result.query, result.records) == (sql, ({"n": 0},))


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT COUNT(*) FROM sales WHERE region = 'Tartu'", "No region is 'Tartu'"),
        ("SELECT COUNT(*) FROM sales WHERE region = 'oak bed'", "is in the column product"),
        ("SELECT COUNT(*) FROM sales WHERE sold LIKE '%Saturday%'", "holds dates"),
        ('SELECT "profit" FROM sales', "no column"),
        ("SELECT 42", "must read these tables"),
    ],
)
def test_a_query_that_would_mislead_is_an_error(schema, sql, message):
    with pytest.raises(InputError, match=message):
        run_query(schema, sql, by_model=True)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT SUM(product) FROM sales",
        "SELECT AVG(DISTINCT product) FROM sales",
        "SELECT SUM(amount * product) FROM sales",
        "SELECT TOTAL(CASE WHEN amount > 0 THEN product END) FROM sales",
        "SELECT SUM(p) FROM (SELECT product AS p FROM sales)",
        "WITH s AS (SELECT * FROM sales) SELECT SUM(product) FROM s",
        "SELECT MAX(sold) - MIN(sold) FROM sales",
    ],
)
def test_arithmetic_on_text_or_dates_is_an_error_for_everyone(tables, sql):
    with pytest.raises(InputError, match=r"does not hold numbers|holds dates"):
        query_tables(tables.library, sql)


@pytest.mark.parametrize(
    ("sql", "rows", "message"),
    [
        ("SELECT SUM(region = 'Rīga') / COUNT(*) FROM sales", ((0,),), "drops the remainder"),
        ("SELECT product FROM sales ORDER BY share LIMIT 1", (("Oak desk",),), "Empty cells rank lowest"),
    ],
)
def test_a_pitfall_of_sql_warns_a_person_and_goes_back_to_a_model(schema, sql, rows, message):
    result = run_query(schema, sql)
    assert result.rows == rows and message in result.warnings[0]
    with pytest.raises(InputError, match=message):
        run_query(schema, sql, by_model=True)


def test_a_tie_warns_a_person_and_gives_a_model_every_winner(schema):
    sql = "SELECT product FROM sales ORDER BY amount DESC LIMIT 1"
    own, modelled = run_query(schema, sql), run_query(schema, sql, by_model=True)
    assert (own.text, own.warnings) == ("Pine shelf", ("Others rank the same: Oak bed.",))
    assert (modelled.text, modelled.query, modelled.warnings) == ("Pine shelf; Oak bed", sql, ())
    assert [each.place for each in modelled.sources] == ["row 4", "row 6"]


@pytest.mark.parametrize(
    ("sql", "description"),
    [
        (
            "SELECT region, SUM(amount) FROM sales WHERE YEAR(sold) = 2024 GROUP BY 1",
            "Sum of Amount by Region, where Sold is in 2024",
        ),
        (
            "SELECT COUNT(*) FROM sales WHERE (amount >= 10 OR share IS NULL) AND product NOT LIKE 'Oak%'",
            "Number of rows, where (Amount is at least 10 or Share is empty) and not (Product starts with Oak)",
        ),
        (
            "SELECT region FROM sales WHERE sold < '2024-01-01' GROUP BY region ORDER BY AVG(amount) DESC LIMIT 2",
            "Region, where Sold is before 2024-01-01, by Average of Amount from the highest, only the first 2",
        ),
        (
            "SELECT MAX(sold), COUNT(DISTINCT region) FROM sales WHERE amount > (SELECT AVG(amount) FROM sales)",
            "Latest Sold, Count of different Region, where Amount is over (Average of Amount)",
        ),
        ("SELECT SUM(amount * (1 - share)) FROM sales", "Sum of (Amount × (1 − Share))"),
        ("SELECT SUBSTR(product, 1, 3) FROM sales", "SUBSTR(product, 1, 3)"),
    ],
)
def test_a_result_says_in_words_what_was_done(schema, sql, description):
    assert run_query(schema, sql).description == description


def test_headers_and_figures_are_in_the_language_asked_for(schema):
    result = run_query(schema, "SELECT SUM(amount) AS s FROM sales WHERE region = 'Rīga'", by_model=True, language="lv")
    assert (result.columns, result.text) == (("Amount: summa",), "4 600,50")
    assert result.description == "Amount: summa, kur Region ir Rīga"


PAYMENTS = [("Ash", 1, "EUR", 100), ("Elm", 2, "USD", 200), ("Ash", 4, "USD", 30), ("Oak", 8, "EUR", 50)]


@pytest.fixture(params=["a column", "the text", "the format"])
def payments(request, tmp_path):
    amounts = {
        "a column": lambda unit, amount: [unit, amount],
        "the text": lambda unit, amount: [f"{amount} {unit}"],
        "the format": lambda unit, amount: [cell(amount, num_format=f"0 [${unit}]")],
    }[request.param]
    header = ["Payee", "Quantity", *["Currency"] * (request.param == "a column"), "Amount"]
    rows = [[name, count, *amounts(unit, amount)] for name, count, unit, amount in PAYMENTS]
    with schema_in(write_book(tmp_path / "t.xlsx", Paid=[header, *rows])) as opened:
        yield opened


def test_amounts_in_several_currencies_are_split_and_never_added(payments):
    expected = {
        "SUM(amount) FROM paid": "150 EUR; 230 USD",
        "SUM(amount) FROM paid WHERE payee = 'Elm'": "200 USD",
        "SUM(CASE WHEN currency = 'EUR' THEN amount ELSE 0 END) FROM paid": "150 EUR",
        "payee, SUM(amount) FROM paid WHERE payee = 'Ash' GROUP BY payee": "Ash (100 EUR); Ash (30 USD)",
        "SUM(quantity) FROM paid": "15",
    }
    assert {sql: run_query(payments, f"SELECT {sql}").text for sql in expected} == expected
    for sql in ("payee FROM paid GROUP BY 1 ORDER BY SUM(amount) LIMIT 1", "SUM(a) FROM (SELECT amount a FROM paid)"):
        with pytest.raises(InputError, match="differ in currency"):
            run_query(payments, f"SELECT {sql}")
    largest = run_query(payments, "SELECT amount FROM paid ORDER BY amount DESC LIMIT 1", by_model=True)
    assert largest.text == "200 USD" and "whatever its Currency" in largest.warnings[0]


def test_quantities_in_several_units_are_split(tmp_path):
    path = write_text(tmp_path / "t.csv", "Item,Quantity,Unit,Price\nRice,5,kg,2\nOil,3,l,4\nSalt,1,kg,7\n")
    assert result_of(path, "SELECT SUM(quantity) FROM t").text == "6 kg; 3 l"
    assert result_of(path, "SELECT SUM(price) FROM t").text == "13"


@pytest.mark.parametrize(
    ("name", "value"), [("Austria", "Australia"), ("Gambia", "Zambia"), ("INV-10231", "INV-10232")]
)
def test_a_different_name_is_not_taken_for_a_slip(name, value):
    assert meant_by(name, [value], "en") == []


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM sales",
        "SELECT * FROM sales; DROP TABLE t1",
        "ATTACH 'other.db' AS other",
        "PRAGMA table_info(t1)",
        "SELECT * FROM sales, sqlite_master",
        "SELECT load_extension('x') FROM sales",
        "SELECT zeroblob(1000000000) FROM sales",
        "SELECT (",
    ],
)
def test_a_query_can_only_read_the_tables(tables, sql):
    with pytest.raises(InputError):
        query_tables(tables.library, sql)
    assert query_tables(tables.library, "SELECT COUNT(*) FROM sales").rows == ((6,),)


@pytest.mark.parametrize(
    "sql", ["DELETE FROM t1", "SELECT * FROM tables", "ATTACH ':memory:' AS x", "PRAGMA user_version"]
)
def test_the_connection_refuses_by_itself(tables, sql):
    tables.of()
    with pytest.raises(InputError, match="failed"):
        sandbox.Sandbox(tables.path, Job()).rows(sql, {})


def test_time_and_rows_are_limited(tables, monkeypatch):
    endless = "WITH RECURSIVE n(i) AS (SELECT amount FROM sales UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"
    result = query_tables(tables.library, endless.format("i"))
    assert (len(result.rows), result.truncated) == (sandbox.MOST_ROWS, True)
    monkeypatch.setattr(sandbox, "SECONDS", 0.05)
    with pytest.raises(InputError, match="was stopped"):
        query_tables(tables.library, endless.format("COUNT(*)"))


def test_names_and_cells_stay_data(scripted, tmp_path):
    path = write_text(tmp_path / "select.csv", "order;x) DROP TABLE t1 --\n=1+1;O'Hara\nb;c\n")
    with open_library(Settings(), docs=path, embed=False) as library:
        result = query_tables(library, "SELECT * FROM select_ WHERE x_drop_table_t1 = 'O''Hara'")
    assert result.records == ({"order": "=1+1", "x) DROP TABLE t1 --": "O'Hara"},)
    cell = openpyxl.load_workbook(export_rows(result.records, tmp_path / "out.xlsx")).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_result_is_a_series_where_labels_have_numbers():
    found = series([{"year": 2024, "sum": 5}, {"year": 2023, "sum": 2.5}])
    assert (found.labels, found.values, found.is_timeline) == (("2023", "2024"), {"sum": (2.5, 5)}, True)
    assert series([{"name": "Elm", "town": "Rīga"}, {"name": "Ash", "town": "Cēsis"}]) is None


def test_periods_and_groups_become_lines():
    found = series([{"Year": 2024, "Month": month, "Sum": month} for month in (10, 9)])
    assert (found.labels, found.values) == (("2024-09", "2024-10"), {"Sum": (9, 10)})
    rows = [{"Year": year, "Town": town, "Sum": year - len(town)} for year in (2024, 2023) for town in ("Ape", "Ogre")]
    assert series(rows).values == {"Ape": (2020, 2021), "Ogre": (2019, 2020)}
    assert series(rows[1:]) is None


@pytest.mark.parametrize(("group", "charts"), [("strftime('%Y-%m', sold)", 1), ("region", 0)])
def test_a_series_over_time_is_exported_with_a_line_chart(schema, tmp_path, group, charts):
    result = run_query(schema, f"SELECT {group}, SUM(amount) FROM sales GROUP BY 1 ORDER BY 2")
    path = export_rows(result.records, tmp_path / "out.xlsx", result.formats)
    book = openpyxl.load_workbook(path)
    assert (book.active["B1"].value, book.active["B2"].number_format) == ("Sum of Amount", "#,##0.00")
    assert [type(chart).__name__ for chart in book.active._charts] == ["LineChart"] * charts
    if charts:
        assert book.active._charts[0].series[0].val.numRef.f == "'Chart data'!$B$2:$B$6"
        assert [each.value for each in book["Chart data"]["A"]][1:3] == ["2023-01", "2023-06"]
