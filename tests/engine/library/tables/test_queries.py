import openpyxl
import pytest
from support.libraries import write_text
from support.tables import SALES

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library
from citewell.engine.library.tables import sandbox
from citewell.engine.library.tables.api import query_tables
from citewell.engine.library.tables.matching import meant_by
from citewell.engine.library.tables.querying import run_query
from citewell.engine.library.tables.results import export_rows, series
from citewell.engine.library.tables.store import Tables


@pytest.fixture
def tables(scripted, tmp_path):
    path = write_text(tmp_path / "sales.csv", SALES)
    with open_library(Settings(), docs=path, embed=False) as library, Tables(library) as opened:
        yield opened


@pytest.mark.parametrize(
    ("sql", "text", "covered"),
    [
        ("SELECT SUM(amount) FROM sales", "9000", 6),
        ("SELECT amount FROM sales WHERE region = 'kopa'", "9 000", 1),
        ("SELECT COUNT(*) FROM sales WHERE region = 'Riga'", "2", 2),
        ('SELECT COUNT(*) FROM sales WHERE "Product" = "oak"', "3", 3),
        ("SELECT COUNT(*) FROM sales WHERE LOWER(region) <> 'cesis'", "4", 4),
        ("SELECT product FROM sales WHERE region LIKE '%Valmeira%'", "Oak bed", 1),
        ("SELECT product FROM sales ORDER BY amount DESC LIMIT 1", "Pine shelf; Oak bed", 2),
        ("SELECT product FROM sales WHERE share = MAX(share)", "Pine shelf", 1),
        ("SELECT product FROM sales WHERE region = 'Cēsis' AND amount = MAX(amount)", "Ash stool", 1),
        ("SELECT COUNT(*) FROM sales WHERE region = 'Cēsis' AND amount < AVG(amount)", "2", 2),
        ("SELECT product FROM sales ORDER BY share LIMIT 1", "Oak bed", 1),
        ("SELECT SUM(distance) FROM sales ORDER BY distance DESC LIMIT 2", "22 km", 2),
        ("SELECT COUNT(*) FROM sales WHERE sold < 2024 AND amount > '1,000'", "2", 2),
        ("SELECT COUNT(*) FROM sales WHERE YEAR(sold) = 2024 AND strftime('%m', sold) = '03'", "2", 2),
        ("SELECT SUM(region = 'Rīga') / COUNT(*) FROM sales", "0.33333", 6),
        ("SELECT distance > 10 FROM sales WHERE product = 'Oak chair'", "Yes", 1),
        ("SELECT region, COUNT(*) AS n FROM sales GROUP BY region HAVING n > 1", "Cēsis (2); Rīga (2)", 4),
        ("SELECT product FROM sales WHERE rowid = (SELECT rowid + 1 FROM sales WHERE amount = -250)", "Pine shelf", 1),
        (
            "SELECT (SELECT MAX(share) FROM sales WHERE amount > 0) - (SELECT share FROM sales WHERE amount < 0)",
            "23%",
            6,
        ),
    ],
)
def test_a_models_query_is_mended_and_traced_to_its_rows(tables, sql, text, covered):
    result = run_query(tables, sql, tables.of(), loosely=True)
    assert (result.text, result.covered, result.total) == (text, covered, 6)


def test_what_was_changed_or_left_out_is_noted(tables):
    result = run_query(tables, "SELECT AVG(distance) FROM sales WHERE region = 'Riga'", tables.of(), loosely=True)
    assert result.query == "SELECT AVG(distance) FROM sales WHERE region = 'Rīga'"
    assert "Riga was read as Rīga" in result.notes[0] and "1, such as pending" in result.notes[1]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT COUNT(*) FROM sales WHERE region = 'Tartu'", "No region is 'Tartu'"),
        ("SELECT COUNT(*) FROM sales WHERE region = 'oak bed'", "is in the column product"),
        ("SELECT SUM(product) FROM sales", "does not hold numbers"),
        ('SELECT "profit" FROM sales', "no column profit"),
        ("SELECT 42", "must read these tables"),
    ],
)
def test_a_query_that_would_mislead_is_an_error(tables, sql, message):
    with pytest.raises(InputError, match=message):
        run_query(tables, sql, tables.of(), loosely=True)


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
        sandbox.Sandbox(tables.path, Job()).rows(sql)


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
