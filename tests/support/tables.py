"""Small spreadsheets for the tests of typed tables."""

import openpyxl

SALES = """Region;Product;Amount;Share;Distance;Sold
Rīga;Oak chair;1 200;12,5 %;17 km;03.02.2024
Cēsis;Pine table;(250);7 %;800 m;15.03.2024
Rīga;Pine shelf;3 400,50;30 %;2 km;28.03.2024
Liepāja;Oak desk;1 200;n/a;pending;01.01.2023
Valmiera;Oak bed;3 400,50;1 %;5 km;02.06.2023
Cēsis;Ash stool;49;2 %;1 km;09.09.2023
Kopā;;9 000;;;
"""


def write_book(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    path.parent.mkdir(parents=True, exist_ok=True)
    book.save(path)
    return path
