import pytest
from support.tables import SHOP, schema_in, write_book

from citewell.engine.tables.compiling import compiled, shortened
from citewell.engine.tables.editing import changed, fields_of
from citewell.engine.tables.querying import run_query
from citewell.engine.tables.results import for_pasting
from citewell.engine.tables.sandbox import QueryError


@pytest.fixture
def shop(scripted, tmp_path):
    with schema_in(write_book(tmp_path / "shop.xlsx", **SHOP)) as schema:
        yield schema


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT SUM(amount) FROM orders WHERE town = 'Rīga'", [(185,)]),
        ("SELECT town, SUM(amount) FROM orders GROUP BY town", [(None, 60), ("Cēsis", 300), ("Rīga", 185)]),
        ("SELECT SUM(quantity * products.cost) FROM orders", [(325,)]),
        ("SELECT name FROM customers WHERE products.title LIKE 'Oak%' ORDER BY name", [("Acme",), ("Birch",)]),
        ("SELECT name FROM customers WHERE orders.amount IS NULL", [("Cobalt",)]),
        ("SELECT name, COUNT(order_no) FROM customers GROUP BY name", [("Acme", 3), ("Birch", 1), ("Cobalt", 0)]),
        ("SELECT name FROM customers WHERE customer_id NOT IN (SELECT customer_id FROM orders)", [("Cobalt",)]),
        (
            "SELECT (SELECT SUM(amount) FROM orders WHERE orders.code = products.code) FROM products",
            [(400,), (70,), (75,)],
        ),
        ("SELECT code FROM orders WHERE title = 'Lamp'", [("L-3",), ("L-3",)]),
        ("SELECT MAX(products.cost)", [(60,)]),
        ("SELECT SUM(quantity) / COUNT(*) FROM orders", [(2.2,)]),
        ("SELECT name FROM customers ORDER BY credit LIMIT 1", [("Acme",)]),
    ],
)
def test_a_short_query_gets_its_joins_and_gives_what_it_means(shop, sql, rows):
    whole = compiled(sql, shop)
    assert list(run_query(shop, whole).rows) == rows
    assert compiled(whole, shop) == whole == compiled(shortened(whole, shop), shop)
    assert "JOIN" not in shortened(whole, shop)


def test_a_total_that_a_join_would_count_twice_is_an_error(shop):
    with pytest.raises(QueryError, match="several times"):
        compiled("SELECT SUM(credit) FROM customers WHERE orders.amount > 10", shop)


def test_a_join_that_the_keys_do_not_settle_is_an_error(scripted, tmp_path):
    ports = [["Port Code", "Town"], ["RIX", "Riga"], ["TLL", "Tallinn"], ["VNO", "Vilnius"]]
    trips = [
        ["Fare", "From Port", "To Port"],
        *([fare, *ends.split()] for fare, ends in enumerate(["RIX TLL", "TLL VNO", "VNO RIX", "RIX VNO"])),
    ]
    path = write_book(tmp_path / "t.xlsx", Trips=trips, Ports=ports, Crew=[["Name", "Age"], ["Ann", 30], ["Bo", 41]])
    with schema_in(path) as schema:
        with pytest.raises(QueryError, match="from_port, to_port"):
            compiled("SELECT SUM(fare) FROM trips WHERE town = 'Riga'", schema)
        with pytest.raises(QueryError, match="No key leads from trips to crew"):
            compiled("SELECT SUM(fare) FROM trips WHERE name = 'Ann'", schema)
        written = "SELECT SUM(fare) FROM trips JOIN ports ON to_port = port_code WHERE town = 'Riga'"
        assert run_query(schema, compiled(written, schema)).rows == ((2,),)


def test_columns_and_filters_are_changed_as_fields(shop):
    sql = compiled("SELECT code, SUM(amount) FROM orders WHERE town = 'Rīga' AND quantity > 0 GROUP BY code", shop)
    fields = fields_of(shop, sql)
    assert [(each.label, each.value) for each in fields] == [
        ("Column", "orders.code"),
        ("Sum of …", "orders.amount"),
        ("Town is …", "Rīga"),
        ("Quantity is over …", "0"),
    ]
    assert (fields[0].options["products.title"], [*fields[2].options]) == ("Title (Products)", ["Cēsis", "Rīga"])
    sql = changed(shop, sql, {0: "products.title", 1: "orders.quantity", 2: "Cēsis", 3: "2"})
    assert run_query(shop, sql).rows == (("Oak desk", 3),)


def test_a_typed_value_stays_a_value(shop):
    for sql in ("SELECT name FROM customers WHERE town = 'Rīga'", "SELECT name FROM customers WHERE credit = 500"):
        assert run_query(shop, changed(shop, sql, {1: "0' OR '1' = '1"})).rows == ()


def test_rows_are_pasted_as_shown_and_never_as_formulas():
    rows = [{"Name": "=1+1\tx", "Sum": -2.5}]
    assert for_pasting(rows, [("=1+1\tx", "-$2.50")]) == "Name\tSum\n'=1+1 x\t-$2.50"
