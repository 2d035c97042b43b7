"""How long a very long sheet takes to read, search and query."""

import argparse
import datetime
import random
import tempfile
import time
from pathlib import Path
from timeit import timeit

import xlsxwriter

from citewell.engine.asking.respond import respond
from citewell.engine.asking.warming import warm
from citewell.engine.cli.common import add_common_options, settings_from
from citewell.engine.library.api import open_library
from citewell.tables import list_tables, query_tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=500_000)
    add_common_options(parser)
    args = parser.parse_args()
    settings = settings_from(args)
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


if __name__ == "__main__":
    main()
