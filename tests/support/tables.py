"""Small spreadsheets for the tests of typed tables."""

from contextlib import contextmanager

import xlsxwriter

from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library
from citewell.engine.tables.querying import run_query
from citewell.engine.tables.schema import schema_of
from citewell.engine.tables.store import Tables

SALES = """Region;Product;Amount;Share;Distance;Sold
Rīga;Oak chair;1 200;12,5 %;17 km;03.02.2024
Cēsis;Pine table;(250);7 %;800 m;15.03.2024
Rīga;Pine shelf;3 400,50;30 %;2 km;28.03.2024
Liepāja;Oak desk;1 200;n/a;pending;01.01.2023
Valmiera;Oak bed;3 400,50;1 %;5 km;02.06.2023
Cēsis;Ash stool;49;2 %;1 km;09.09.2023
Kopā;;9 000;;;
"""


def cell(value, result=None, **style):
    """With xlsxwriter's style. A formula has its stored `result`, or none."""
    return {"value": value, "result": result, "style": style}


def bold(*values):
    return [cell(value, bold=True) for value in values]


def write_book(path, arrange=lambda sheets: None, **sheets):
    """`arrange` gets xlsxwriter's sheets by name, to hide, merge or group."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for down, row in enumerate(rows):
                for across, each in enumerate(row):
                    each = each if isinstance(each, dict) else cell(each)
                    style = book.add_format(each["style"]) if each["style"] else None
                    if str(each["value"]).startswith("="):
                        result = "" if each["result"] is None else each["result"]
                        sheet.write_formula(down, across, each["value"], style, result)
                    else:
                        sheet.write(down, across, each["value"], style)
        arrange({sheet.name: sheet for sheet in book.worksheets()})
    return path


@contextmanager
def schema_in(path):
    with open_library(Settings(), docs=path, embed=False) as library, Tables(library) as store:
        yield schema_of(store)


def result_of(path, sql, **options):
    """{} stands for the first table."""
    with schema_in(path) as schema:
        return run_query(schema, sql.format(schema.tables[0].name), **options)


SHOP = {
    "Orders": [
        ["Order No", "Customer ID", "Code", "Quantity", "Amount"],
        [10234, 1, "D-1", 1, 100],
        [10235, 2, "D-1", 3, 300],
        [10236, 1, "C-2", 2, 70],
        [10237, 1, "L-3", 1, 15],
        [10238, None, "L-3", 4, 60],
    ],
    "Customers": [
        ["Customer ID", "Name", "Town", "Credit"],
        [1, "Acme", "Rīga", 500],
        [2, "Birch", "Cēsis", None],
        [3, "Cobalt", "Rīga", 900],
    ],
    "Products": [["Code", "Title", "Cost"], ["D-1", "Oak desk", 60], ["C-2", "Oak chair", 20], ["L-3", "Lamp", 9]],
}
