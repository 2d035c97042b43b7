"""Workbooks for tests, and independent ways to read them back."""

import shutil
import subprocess
import zipfile

import openpyxl
import pytest

from citewell.engine.validation.columns import INPUTS

HEADER = list(INPUTS)
ROWS = [
    ["t1", False, "How many days of leave are there?", "26 days", "handbook.txt", 1, "en", None],
    ["t2", True, "How many can be carried over?", "5 days | five", "handbook.txt", 1, "en", None],
    ["t3", False, "Where is the head office?", "Cēsis", "offices.txt", 1, "en", None],
    ["t4", False, "What colour are the vans?", None, None, None, "en", None],
]
RIGHT = {
    ROWS[0][2]: ("26 days", "handbook.txt", 1),
    ROWS[1][2]: ("5 days", "handbook.txt", 1),
    ROWS[2][2]: ("Cēsis", "offices.txt", 1),
    ROWS[3][2]: "I cannot answer this from the documents.",
}
LISTS = {"[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}
needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")


def right(question):
    return RIGHT[question]


def make_book(path, rows=ROWS, header=HEADER, title="tests", above=()):
    workbook = openpyxl.Workbook()
    workbook.active.title = title
    for row in (*above, header, *rows):
        workbook.active.append(row)
    workbook.save(path)
    return path


def edit(path, change):
    """Changes a workbook as a script would, which drops the saved value of every formula."""
    workbook = openpyxl.load_workbook(path)
    change(workbook)
    workbook.save(path)


def cell_under(sheet, name, row):
    return sheet.cell(row, [cell.value for cell in sheet[1]].index(name) + 1)


def records(path, sheet, *, values=True, header="test_id"):
    rows = list(openpyxl.load_workbook(path, data_only=values)[sheet].iter_rows(values_only=True))
    start = next(index for index, row in enumerate(rows) if header in row)
    end = next((index for index in range(start, len(rows)) if not any(rows[index])), len(rows))
    return [dict(zip(rows[start], row, strict=True)) for row in rows[start + 1 : end]]


def summary(path, *, values=True):
    return records(path, "Citewell summary", values=values, header="Your notes")


def parts(path):
    with zipfile.ZipFile(path) as archive:
        assert len(set(archive.namelist())) == len(archive.namelist())
        return {name: archive.read(name) for name in archive.namelist()}


def converted(path, folder, suffix):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", folder / "converted", path]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return folder / "converted" / f"{path.stem}.{suffix}"


def recalculated(path, folder):
    """By LibreOffice, from a copy with no saved values, so that it cannot simply show ours."""
    bare = shutil.copy(path, folder / "bare.xlsx")
    edit(bare, lambda workbook: None)
    return converted(bare, folder, "xlsx")
