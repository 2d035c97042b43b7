"""The typed tables alone, with no model: the right query must give the right figure.

    python -m benchmarks.typed_tables --data ../shared/data sheets workbooks

`sheets` runs the obvious query on each file of sheets/manifest.csv. `workbooks` runs the annotators' queries of
qa/workbooks/train.jsonl, and compares their join conditions with the keys that were found.
"""

import argparse
import csv
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlglot import exp

from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library
from citewell.engine.tables.querying import run_query
from citewell.engine.tables.sandbox import QueryError
from citewell.engine.tables.schema import Schema, schema_of
from citewell.engine.tables.sql import Query
from citewell.engine.tables.store import Tables
from citewell.engine.tables.types import Value

OBVIOUS = {
    "What is the total amount?": "SUM(amount) FROM {}",
    "What is the sum of amount?": "SUM(amount) FROM {}",
    "Kāds ir kopējais daudzums?": "SUM(daudzums) FROM {}",
    "What is the highest amount?": "MAX(amount) FROM {}",
    "How many suppliers are there?": "COUNT(*) FROM {}",
    "What is the latest date?": "MAX(date) FROM {}",
    "How much was paid in altogether?": "SUM(paid_in) FROM {}",
    "What is the total amount paid to Alder?": "SUM(amount) FROM {} WHERE supplier = 'Alder'",
    "What is the price of the office chair?": "price FROM {} WHERE product = 'office chair'",
    "What are the average sales per shop?": "AVG(sales) FROM {}",
    "How many guests are from Riga?": "COUNT(*) FROM {} WHERE column_2 = 'Riga'",
}
End = tuple[str, str]


@contextmanager
def schema_in(path: Path) -> Iterator[Schema]:
    """Typed anew, whatever an earlier run left."""
    with open_library(Settings(), docs=path, embed=False) as library:
        for stale in library.folder.glob("tables-*"):
            stale.unlink()
        with Tables(library) as store:
            yield schema_of(store)


def is_same(value: Value, expected: str) -> bool:
    try:
        return math.isclose(float(str(value)), float(expected), abs_tol=0.011)
    except ValueError:
        return " ".join(str(value).lower().split()) == " ".join(expected.lower().removesuffix(" 00:00:00").split())


def sheets(args: argparse.Namespace) -> None:
    marks = Counter[str]()
    for folder in (args.data / "sheets", args.data / "reported"):
        with (folder / "manifest.csv").open(encoding="utf-8") as manifest:
            rows = [row for row in csv.DictReader(manifest) if row["question"] in OBVIOUS]
        for row in rows:
            with schema_in(folder / row["file"]) as schema:
                result = run_query(schema, "SELECT " + OBVIOUS[row["question"]].format(schema.tables[0].name))
            answers = (row.get("answer") or row["holds"]).split(" | ")
            is_right = any(is_same(each[0], answer) for each in result.rows for answer in answers)
            is_named = row.get("may_withhold") == "1" and result.warnings
            marks[mark := "right" if is_right else "warned of" if is_named else "wrong"] += 1
            print(mark, row["file"], result.text, *result.notes, sep=" | ")
    print(dict(marks))


def joins_of(query: Query) -> Iterator[frozenset[End]]:
    for condition in query.tree.find_all(exp.EQ):
        ends = [query.place(condition.this), query.place(condition.expression)]
        pair = frozenset((end.table.name, end.column.name) for end in ends if end)
        if len({table for table, _ in pair}) == 2:
            yield pair


def workbooks(args: argparse.Namespace) -> None:
    folder, rows, counts = args.data / "qa" / "workbooks", defaultdict(list), Counter[str]()
    for line in (folder / "train.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        rows[row["file"]].append(row)
    for file in sorted(rows)[args.half :: 2 if args.half is not None else 1]:
        with schema_in(folder / "train_docs" / file) as schema:
            keys = {frozenset({(key.table, key.column), (key.target, key.target_column)}) for key in schema.keys}
            joins = Counter[frozenset[End]]()
            for sql, answer in {row["sql"]: row["answer"] for row in rows[file]}.items():
                try:
                    joins.update(joins_of(Query.of(sql, schema)))
                    given: object = (result := run_query(schema, sql)).rows
                    cells, items = [cell for row in result.rows for cell in row if cell is not None], answer.split("; ")
                    is_right = all(any(is_same(cell, item) for cell in cells) for item in items)
                    is_right = is_right and all(any(is_same(cell, item) for item in items) for cell in cells)
                except QueryError as error:
                    is_right, given = False, error
                counts.update({"queries": 1, "right": is_right})
                if args.verbose and not is_right:
                    print("wrong", file, sql, answer, str(given)[:200], sep=" | ")
            shared = {frozenset(one ^ other) for one in keys for other in keys if len(one & other) == 1}
            counts.update({"joins": joins.total(), "keys": len(keys), "keys joined on": len(keys & joins.keys())})
            counts["joins on a key"] += sum(joins[each] for each in keys)
            counts["joins through a key's table"] += sum(joins[each] for each in shared - keys)
            # Where the queries join two tables, but never on this key, it is likely to be spurious.
            joined = {frozenset(table for table, _ in pair) for pair in joins}
            rivals = [key for key in keys - joins.keys() if frozenset(table for table, _ in key) in joined]
            counts["keys that the queries pass over"] += len(rivals)
            for kind, pairs in (("missed", joins.keys() - keys - shared), ("unused", keys - joins.keys())):
                for pair in pairs if args.verbose else ():
                    print(kind, file, joins[pair], *sorted(map(".".join, pair)))
    print(dict(counts))


def main() -> None:
    parts = {part.__name__: part for part in (sheets, workbooks)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds sheets/ and qa/")
    parser.add_argument("--half", type=int, choices=(0, 1), help="every other workbook, so that the rest stay unseen")
    parser.add_argument("--verbose", action="store_true", help="list wrong results, missed joins and unused keys")
    args = parser.parse_args()
    for name in args.parts:
        parts[name](args)


if __name__ == "__main__":
    main()
