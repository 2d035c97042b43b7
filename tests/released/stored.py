"""A user's folder, with its data folder inside, and ways to read it. Both a release and today's code run this."""

import contextlib
import json
import os
import sqlite3
import zipfile
from pathlib import Path

import citewell
from citewell.engine.summaries.export import read_notes

HERE = Path(__file__).parent
RELEASES = ("e216dc6", "f2253f4")
PLACEHOLDER = "/USER-FOLDER"


def recorded(release):
    return json.loads((HERE / release / "stored.json").read_text(encoding="utf-8"))


def unpack(release, folder):
    with zipfile.ZipFile(HERE / release / "user.zip") as archive:
        archive.extractall(folder)
    relocate(folder, PLACEHOLDER, folder.as_posix())


def relocate(folder, old, new):
    for path in [folder / "home" / "store.sqlite", *folder.glob("home/libraries/*/library.sqlite")]:
        with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
            for table, column in [
                ("records", "value"),
                ("records", "key"),
                ("documents", "path"),
                ("skipped", "path"),
                ("watched", "folder"),
                ("ignored", "path"),
            ]:
                if database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone():
                    holds_path = f"WHERE instr({column}, ?)"
                    database.execute(
                        f"UPDATE {table} SET {column} = replace({column}, ?, ?) {holds_path}", (old, new, old)
                    )
                    if column != "value":  # On Windows the release kept paths with backslashes.
                        database.execute(
                            f"UPDATE {table} SET {column} = replace({column}, '/', ?) {holds_path}", (os.sep, new)
                        )
            database.execute("VACUUM")


def library():
    with citewell.libraries.opened("work") as opened:
        pages = {each.file: [page.text for page in opened.document(each.id).pages] for each in opened.documents()}
    (listing,) = citewell.list("work").to_dict()["libraries"]
    found = [citewell.search(query, library="work").hits[0] for query in ("ferry ticket", "noliktavā", "safe code")]
    return {
        "pages": pages,
        "documents": {each["file"]: [each["path"], each["pages"]] for each in listing["documents"]},
        "watched": listing["watched"],
        "found": [[hit.file, hit.page] for hit in found],
    }


def tables():
    with citewell.libraries.opened("shop") as opened:
        return {
            table.sheet: {
                "file": table.file,
                "columns": [[column.header, column.kind] for column in table.columns],
                "rows": citewell.tables.query_tables(opened, f'SELECT * FROM "{table.name}"').rows,
            }
            for table in citewell.tables.list_tables(opened)
        }


def conversation():
    return [each.to_dict() for each in citewell.conversations.find("work")]


def conversations_by_route():
    return {
        chat.title: [
            each.answer.to_dict() | {"question": each.question, "marked": each.answer.marked} for each in chat.exchanges
        ]
        for chat in citewell.conversations.find("shop")
    }


def workbook():
    runs = citewell.workbook.read_runs("tests.xlsx")
    return {
        "cases": [[case.test_id, case.question, case.answers] for case in citewell.workbook.read_cases("tests.xlsx")],
        "runs": [{key: run.to_dict()[key] for key in ("sheet", "score", "rows")} for run in runs],
        "facts": [[run.mode, run.started, run.settings, run.previous] for run in runs],
    }


def weights():
    return citewell.workbook.read_weights("tests.xlsx").to_dict()


def chosen_columns():
    return citewell.workbook.read_columns("own.xlsx").columns


def reviews():
    card = citewell.score("questions.csv", library="acme")
    findings = [finding for row in card.companies[0].rows for finding in row.findings]
    return [[each.question.code, each.review.score, each.review.note] for each in findings if each.review]


def answer_file():
    return citewell.score(answers="answer.json").to_dict()["rows"]


def saved_task():
    return {each.name: [str(each.program)] for each in citewell.programs.shelf().demonstrations if each.saved}


def memory():
    return citewell.programs.shelf().memories


def edited_notes():
    return citewell.summarize("report.txt", strategy="bullets", words=40, notes=read_notes(Path("notes.txt"))).notes


READINGS = {
    reading.__name__: reading
    for reading in (
        *(library, tables, conversation, conversations_by_route, workbook, weights, chosen_columns),
        *(reviews, answer_file, saved_task, memory, edited_notes),
    )
}


def read(name):
    text = json.dumps(READINGS[name](), ensure_ascii=False)
    text = text.replace("\\\\", "/") if os.name == "nt" else text
    return json.loads(text.replace(Path.cwd().as_posix(), PLACEHOLDER))
