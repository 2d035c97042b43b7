"""Everyday questions on generated sheets of sales, staff, support tickets and, in Latvian, expenses and orders."""

import datetime
import itertools
import random
import sqlite3
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import xlsxwriter

from benchmarks import qa_sets
from benchmarks.tables import is_right
from citewell.engine.base.jobs import Job
from citewell.engine.cli.common import settings_from
from citewell.engine.grid.answers import saved_answer
from citewell.engine.library.api import open_library

QUESTIONS = Path(__file__).parent / "data" / "registers.toml"
Row = dict[str, str | float | datetime.date | None]


def sales(chance: random.Random) -> Iterator[Row]:
    prices = {"Desk": 310.0, "Chair": 124.5, "Lamp": 39.9, "Shelf": 85.0, "Cabinet": 240.0}
    customers = [" ".join(each) for each in itertools.product(("Alder", "Brook", "Cedar"), ("Freight", "Tools"))]
    for number, day in enumerate(sorted(chance.sample(range(731), 400)), 1001):
        product, quantity = chance.choice(list(prices)), chance.randrange(1, 40)
        yield {
            "Invoice": f"INV-{number}",
            "Date": datetime.date(2023, 1, 1) + datetime.timedelta(day),
            "Customer": chance.choice(customers),
            "Country": chance.choice(("Latvia", "Estonia", "Lithuania", "Finland")),
            "Product": product,
            "Quantity": quantity,
            "Amount": round(quantity * prices[product] * chance.uniform(0.9, 1), 2),
            "Status": chance.choice(("Paid", "Paid", "Paid", "Open", "Overdue")),
        }


def staff(chance: random.Random) -> Iterator[Row]:
    first = "Ilze Janis Marta Peter Anna Karl Liga Tomas Eva Oskar Ruta Mikel Sanna Andris Greta"
    last = "Berg Ozols Tamm Kalnins Saar Petraitis Liepa Lind Kask Vitols Nurmi Balodis"
    days, salaries = chance.sample(range(4700), 180), chance.sample(range(1200, 6000, 5), 180)
    for name, day, salary in zip(itertools.product(first.split(), last.split()), days, salaries, strict=True):
        yield {
            "Name": " ".join(name),
            "Department": chance.choice(("Finance", "Sales", "Support", "Legal", "Engineering")),
            "Office": chance.choice(("Riga", "Tallinn", "Vilnius")),
            "Start date": datetime.date(2012, 1, 1) + datetime.timedelta(day),
            "Salary": salary,
            "Contract": chance.choice(("Full-time", "Full-time", "Part-time")),
            "Leave days left": chance.randrange(21),
        }


def tickets(chance: random.Random) -> Iterator[Row]:
    for number, day in enumerate(sorted(chance.sample(range(731), 301)), 501):
        yield {
            "Ticket": f"T-{number}",
            "Opened": datetime.date(2023, 1, 1) + datetime.timedelta(day),
            "Channel": chance.choice(("Chat", "Email", "Email", "Phone")),
            "Topic": chance.choice(("Billing", "Login", "Delivery", "Refunds")),
            "Priority": chance.choice(("Low", "Normal", "High")),
            "Agent": chance.choice(("Marta", "Oskar", "Liga", "Tomas", "Eva")),
            "Minutes": chance.randrange(2, 120),
            "Rating": chance.choice((None, 1, 2, 3, 4, 4, 5, 5)),
            "Status": chance.choice(("Closed", "Closed", "Closed", "Open", "Escalated")),
        }


def izdevumi(chance: random.Random) -> Iterator[Row]:
    for number, day in enumerate(sorted(chance.sample(range(731), 260)), 101):
        yield {
            "Rēķins": f"R-{number}",
            "Datums": datetime.date(2023, 1, 1) + datetime.timedelta(day),
            "Piegādātājs": chance.choice(("SIA Ozols", "SIA Bērzs", "AS Kļava", "SIA Liepa", "AS Priede")),
            "Kategorija": chance.choice(("Degviela", "Elektrība", "Remonts", "Noma")),
            "Filiāle": chance.choice(("Rīga", "Liepāja", "Cēsis")),
            "Summa": chance.randrange(2000, 200_000) / 100,
            "Statuss": chance.choice(("Apmaksāts", "Apmaksāts", "Apmaksāts", "Gaida", "Kavēts")),
        }


def pasutijumi(chance: random.Random) -> Iterator[Row]:
    for number, day in enumerate(sorted(chance.sample(range(731), 310)), 1001):
        yield {
            "Pasūtījums": f"P-{number}",
            "Datums": datetime.date(2023, 1, 1) + datetime.timedelta(day),
            "Pilsēta": chance.choice(("Rīga", "Jelgava", "Ogre", "Talsi")),
            "Pārdevējs": chance.choice(("Ilze", "Jānis", "Līga", "Andris")),
            "Prece": chance.choice(("Galds", "Krēsls", "Lampa", "Plaukts")),
            "Daudzums": chance.randrange(1, 25),
            "Summa": chance.randrange(2000, 300_000) / 100,
            "Stāvoklis": chance.choice(("Piegādāts", "Piegādāts", "Ceļā", "Atcelts")),
        }


def write_sheet(path: Path, rows: list[Row]) -> None:
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([list(rows[0]), *(list(row.values()) for row in rows)]):
            sheet.write_row(number, 0, cells)


def true_answer(sql: str, rows: list[Row]) -> str:
    stored = [[str(cell) if isinstance(cell, datetime.date) else cell for cell in row.values()] for row in rows]
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE TABLE t ({', '.join(name.replace(' ', '_') for name in rows[0])})")
        db.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(rows[0]))})", stored)
        return "; ".join(str(round(each, 2) if isinstance(each, float) else each) for (each,) in db.execute(sql))


def main() -> None:
    sheets = {each.__name__: each for each in (sales, staff, tickets, izdevumi, pasutijumi)}
    parser = qa_sets.parser_for(__doc__)
    parser.set_defaults(sets=list(sheets))
    args = parser.parse_args()
    for name in args.sets:
        rows, marks = list(sheets[name](random.Random(0))), Counter[str]()
        with tempfile.TemporaryDirectory() as folder:
            write_sheet(path := Path(folder, f"{name}.xlsx"), rows)
            with open_library(settings_from(args), docs=path) as library:
                for question, sql in tomllib.loads(QUESTIONS.read_text("utf-8"))[name].items():
                    answer, expected = saved_answer(question, library, Job()), true_answer(sql, rows)
                    if answer.answered:
                        mark = "right" if expected and is_right(answer.text, expected, answer.language) else "wrong"
                    else:
                        mark = "refused" if expected else "rightly refused"
                    marks[mark] += 1
                    print(mark, question, expected, answer.text, answer.route, answer.query, sep=" | ", flush=True)
        print(name, dict(marks), flush=True)


if __name__ == "__main__":
    main()
