"""A valid query gives what plain SQLite gives over the same rows, whoever wrote it."""

import random
import sqlite3
from contextlib import closing

import pytest
from support.tables import schema_in, write_book

from citewell.engine.tables.querying import run_query
from citewell.engine.tables.sandbox import QueryError

TOWNS, NAMES = ("Rīga", "Ogre", "Cēsis"), ("Ash", "Elm", "O'Hara", "Yew")
FIGURES = ("units", "price", "units * price", "units / 2", "units - 3", "ROUND(price / units, 1)", "IFNULL(units, 0)")
GROUPS = ("town", "client_id", "strftime('%Y', day)", "units > 4")


def text(value):
    return "'" + value.replace("'", "''") + "'"


def condition(chance, depth=0):
    sign = chance.choice(("=", "<>", "<", "<=", ">", ">="))
    choices = [
        f"{chance.choice(FIGURES)} {sign} {chance.randint(0, 10)}",
        f"town {chance.choice(('=', '<>', 'LIKE', 'NOT LIKE'))} {text(chance.choice(TOWNS))}",
        f"town {chance.choice(('IN', 'NOT IN'))} ({', '.join(map(text, chance.sample(TOWNS, 2)))})",
        f"day {sign} '2024-0{chance.randint(1, 9)}-15'",
        f"strftime('%m', day) {chance.choice(('', 'NOT'))} BETWEEN '03' AND '08'",
        f"units IS {chance.choice(('', 'NOT'))} NULL",
        f"price {sign} (SELECT {chance.choice(('AVG', 'MAX', 'MIN'))}(price) FROM orders)",
        f"client_id IN (SELECT id FROM clients WHERE name = {text(chance.choice(NAMES))})",
    ]
    if depth < 2 and chance.random() < 0.4:
        both = condition(chance, depth + 1), condition(chance, depth + 1)
        return chance.choice(("{} AND {}", "({} OR {})", "NOT ({} AND {})")).format(*both)
    return chance.choice(choices)


def query(chance):
    figure, group, way = chance.choice(FIGURES), chance.choice(GROUPS), chance.choice(("", " DESC"))
    total = f"{chance.choice(('SUM', 'AVG', 'MIN', 'MAX', 'COUNT'))}({chance.choice(('', 'DISTINCT '))}{figure})"
    rows = f"FROM orders WHERE {condition(chance)}"
    limit = chance.choice(("", " LIMIT 1", " LIMIT 3", " LIMIT 2 OFFSET 1"))
    return chance.choice(
        [
            f"SELECT {total} {rows}{limit}",
            f"SELECT COUNT(*) / 2, {total} {rows}",
            f"SELECT DISTINCT town, {figure} {rows} ORDER BY 2{way}, 1{limit}",
            f"SELECT {group}, {total} AS figure {rows} GROUP BY 1 HAVING COUNT(*) > 1 ORDER BY figure{way}, 1{limit}",
            f"SELECT name, {total} FROM clients LEFT JOIN orders ON id = client_id GROUP BY name ORDER BY name{way}",
            f"SELECT town {rows} {chance.choice(('UNION', 'EXCEPT', 'INTERSECT'))} SELECT 'Ogre' ORDER BY 1",
            f"WITH kept AS (SELECT * {rows}) SELECT {total} FROM kept",
            f"SELECT day, SUM(price) OVER (ORDER BY day) {rows} ORDER BY 1, 2{limit}",
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_valid_query_gives_what_plain_sqlite_gives(scripted, tmp_path, seed):
    chance, clients = random.Random(seed), list(enumerate(NAMES, 1))
    days = (f"{chance.randint(2023, 2024)}-{chance.randint(1, 12):02}-{chance.randint(10, 28)}" for _ in range(40))
    orders = [
        (day, chance.randint(1, 3), TOWNS[at % 3], chance.choice([None, *range(1, 9)]), chance.randint(1, 80) / 4)
        for at, day in enumerate(days)
    ]
    sheets = {
        "Orders": [("Day", "Client ID", "Town", "Units", "Price"), *orders],
        "Clients": [("ID", "Name"), *clients],
    }
    with closing(sqlite3.connect(":memory:")) as plain, schema_in(write_book(tmp_path / "t.xlsx", **sheets)) as schema:
        plain.execute("CREATE TABLE orders (day TEXT, client_id NUMERIC, town TEXT, units NUMERIC, price NUMERIC)")
        plain.execute("CREATE TABLE clients (id NUMERIC, name TEXT)")
        plain.executemany("INSERT INTO orders VALUES (?, ?, ?, ?, ?)", orders)
        plain.executemany("INSERT INTO clients VALUES (?, ?)", clients)
        for sql in [query(chance) for _ in range(60)]:
            expected, result = tuple(plain.execute(sql)), run_query(schema, sql)
            assert (result.query, result.rows) == (sql, expected)
            try:
                modelled = run_query(schema, sql, by_model=True)
            except QueryError as error:  # A model is sent back only for what a person is warned of.
                assert str(error) in result.warnings, sql
                continue
            named = modelled.columns[:2] == ("Client ID", "Name")
            rows = tuple(row[:1] + row[1 + named :] for row in modelled.rows)
            is_tied = any("rank the same" in each for each in result.warnings)  # It then has the other winners too.
            assert (modelled.query, rows[: len(expected)] if is_tied else rows) == (sql, expected)
