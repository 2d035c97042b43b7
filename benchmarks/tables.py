"""Questions on spreadsheets, a workbook of 500,000 rows, and a grid of made-up invoices.

    python -m benchmarks.tables --data ../shared/data questions long invoices

Answers are kept in the data folder, so a stopped run goes on where it was. `long` needs an empty one.
"""

import argparse
import datetime
import json
import random
import tempfile
import time
from pathlib import Path
from timeit import timeit

import pymupdf
import xlsxwriter

from benchmarks import qa_sets
from citewell.engine.asking.respond import respond, warm
from citewell.engine.base.files import write_atomically
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.cli.common import add_common_options, settings_from
from citewell.engine.grid.answers import saved_answer
from citewell.engine.grid.api import grid
from citewell.engine.library.api import open_library
from citewell.engine.library.tables.api import list_tables, query_tables
from citewell.engine.text.language import words
from citewell.engine.text.numbers import quantities_in, read_day, read_number
from citewell.models.paths import data_folder

FIELDS = ("What is the invoice number?", "Who is the supplier?", "What is the due date?", "What is the total to pay?")


def is_right(given: str, expected: str, language: str = "en") -> bool:
    """Every expected item is there and no other. A number must be the only one given."""
    if wanted := read_number(expected, "en"):
        stated = [each for each in quantities_in(given, language) if not each.is_loose]
        return len(stated) == 1 and wanted.equals(stated[0])
    if day := read_day(expected, "en"):
        return read_day(given.rstrip("."), language) == day
    items = expected.split("; ")
    return len(given.split("; ")) == len(items) and all(set(words(item)) <= set(words(given)) for item in items)


def questions(args: argparse.Namespace, settings: Settings) -> None:
    """In two halves, of every other file, so that one can be kept unread while the other guides a change."""
    rows, results = list(qa_sets.rows(args.data, "tables")), []
    files = sorted({row.file for row in rows})
    halves = {"first": files[1::2], "second": files[::2]}
    with open_library(settings, docs=qa_sets.documents(args.data, "tables")) as library:
        for half in args.halves:
            marks = []
            for row in (row for row in rows if row.file in halves[half]):
                answer = saved_answer(row.question, library, Job(), route=args.route)
                marks.append(any(is_right(answer.text, each) for each in row.answers) if answer.answered else None)
                results.append(
                    {"question": row.question, "expected": row.answers, "right": marks[-1], **answer.to_dict()}
                )
                print(
                    marks[-1], row.question, row.answers, answer.text, answer.route, answer.query, sep=" | ", flush=True
                )
            given = sum(mark is not None for mark in marks)
            print(f"{half}: {marks.count(True)} right of {len(marks)} rows, and of {given} answers given")
    write_atomically(qa_sets.RESULTS / "tables.json", json.dumps(results, indent=1, ensure_ascii=False))


def long(args: argparse.Namespace, settings: Settings) -> None:
    chance, north = random.Random(0), 0.0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "orders.xlsx")
        with xlsxwriter.Workbook(path, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
            sheet = book.add_worksheet("Orders")
            sheet.write_row(0, 0, ("Order", "Date", "Region", "Product", "Units", "Amount"))
            for number in range(1, args.rows + 1):
                region, amount = chance.choice(("North", "South", "East", "West")), chance.randrange(100, 90_000) / 100
                day = datetime.date(2020, 1, 1) + datetime.timedelta(chance.randrange(1800))
                sheet.write_row(
                    number,
                    0,
                    (f"A-{number}", day, region, f"Model {chance.randrange(200)}", chance.randrange(1, 20), amount),
                )
                north += amount * (region == "North")
        start = time.monotonic()
        with open_library(settings, docs=path, embed=False) as library:
            read = time.monotonic()
            [table] = list_tables(library)
            print(f"Read in {read - start:.0f} s; {table.rows:,} rows typed after {time.monotonic() - start:.0f} s")
            warm(library)
            answer = respond("What is the total amount of the orders in the North region?", library)
            print(f"Answered in {answer.seconds:.0f} s more: {answer.text} (true: {north:.2f}). {answer.note}")
            searching = timeit(lambda: library.search("Model 7 in the South"), number=1)
            querying = timeit(lambda: query_tables(library, answer.query), number=1)
            print(f"A search takes {searching:.2f} s, and that answer's query {querying:.2f} s", flush=True)


def write_invoice(path: Path, chance: random.Random) -> tuple[str, ...]:
    """Gives the true answers to FIELDS. The wording and the order vary, and other dates and sums stand near."""
    firms = [
        f"{name} {trade}"
        for name in ("Alder", "Brook", "Cedar", "Dune")
        for trade in ("Print Ltd", "Freight SIA", "Tools GmbH")
    ]
    supplier, customer = chance.sample(firms, 2)
    number = f"{chance.choice(('INV-', 'R', '2024/'))}{chance.randrange(1000, 9999)}"
    issued = datetime.date(2024, 1, 1) + datetime.timedelta(chance.randrange(300))
    due, style = (
        issued + datetime.timedelta(chance.choice((14, 30))),
        chance.choice(("%Y-%m-%d", "%d %B %Y", "%d.%m.%Y")),
    )
    items = [
        (name, chance.randrange(1, 9), chance.randrange(5, 400))
        for name in chance.sample(("Paper", "Delivery", "Repair", "Cable"), 3)
    ]
    net = sum(count * price for _, count, price in items)
    facts = [
        f"{chance.choice(('Invoice number', 'Invoice no.'))}: {number}",
        f"{chance.choice(('Supplier', 'Seller', 'From'))}: {supplier}",
        f"{chance.choice(('Customer', 'Bill to'))}: {customer}",
        f"Date of issue: {issued:{style}}",
        f"{chance.choice(('Due date', 'Pay by'))}: {due:{style}}",
    ]
    lines = [("INVOICE",), *((fact,) for fact in chance.sample(facts, 5)), (), ("Item", "Quantity", "Price", "Amount")]
    lines += [(name, str(count), f"{price:.2f}", f"{count * price:,.2f}") for name, count, price in items]
    lines += [(), (f"Subtotal: {net:,.2f} EUR",), (f"VAT 21%: {net * 0.21:,.2f} EUR",)]
    lines.append((f"{chance.choice(('Total', 'Total due', 'Amount payable'))}: {net * 1.21:,.2f} EUR",))
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        for down, line in enumerate(lines):
            for across, text in enumerate(line):
                page.insert_text((72 + 110 * across, 110 + 22 * down), text)
        pdf.save(path, no_new_id=True)
    return number, supplier, due.isoformat(), f"{net * 1.21:.2f}"


def invoices(args: argparse.Namespace, settings: Settings) -> None:
    folder, chance = data_folder() / "invoices", random.Random(0)
    folder.mkdir(exist_ok=True)
    names = [f"invoice-{number:02}.pdf" for number in range(args.invoices)]
    truth = {name: dict(zip(FIELDS, write_invoice(folder / name, chance), strict=True)) for name in names}
    cells, right = grid(FIELDS, docs=[folder / name for name in names], settings=settings).cells, 0
    for cell in cells:
        expected = truth[cell.file][cell.question]
        if cell.answered and is_right(cell.text, expected):
            right += 1
        else:
            print(cell.file, cell.question, expected, cell.text, cell.answer.route, sep=" | ")
    print(f"{right} of {len(cells)} cells right, and {sum(not cell.answered for cell in cells)} left empty")


def main() -> None:
    parts = {part.__name__: part for part in (questions, long, invoices)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--data", type=Path, help="the folder that holds qa/")
    parser.add_argument("--halves", nargs="+", choices=("first", "second"), default=("first", "second"))
    parser.add_argument("--route", help="use this route alone")
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--invoices", type=int, default=40)
    add_common_options(parser)
    parser.set_defaults(model="smollm3-3b")
    args = parser.parse_args()
    for name in args.parts:
        parts[name](args, settings_from(args))


if __name__ == "__main__":
    main()
