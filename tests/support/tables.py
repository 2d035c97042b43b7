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
ORDERS = """Date,Customer,Product,Quantity,Price,Amount,Status
2023-02-10,Ash,Desk,3,100,300,Paid
2023-04-01,Elm,Lamp,10,10,100,Paid
2023-06-30,Ash,Desk,1,100,100,Open
2023-07-01,Oak,Sofa,1,500,500,Paid
2024-02-20,Ash,Lamp,20,10,200,Open
2024-05-05,Elm,Desk,4,100,400,Open
2024-11-11,Ash,Desk,2,100,200,Paid
2024-12-31,Elm,Desk,4,100,400,Open
"""
LATVIAN_ORDERS = """Datums,Klients,Prece,Daudzums,Summa,Statuss
2023-02-10,Osis,Galds,3,300,Apmaksāts
2023-04-01,Goba,Lampa,10,350,Apmaksāts
2023-06-30,Osis,Galds,1,100,Atvērts
2024-05-05,Osis,Galds,4,150,Apmaksāts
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
