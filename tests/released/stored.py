"""A user's folder, with its data folder inside, and ways to read it. Both the release and today's code run this."""

import contextlib
import json
import os
import sqlite3
import zipfile
from pathlib import Path

import citewell
from citewell.engine import conversations
from citewell.engine.library.api import open_library
from citewell.engine.programs import api as programs
from citewell.engine.settings import Settings, resolve_settings
from citewell.engine.summaries.export import read_notes

ARCHIVE = Path(__file__).with_name("user.zip")
PLACEHOLDER = "/USER-FOLDER"


def unpack(folder):
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(folder)
    relocate(folder, PLACEHOLDER, folder.as_posix())


def relocate(folder, old, new):
    for path in [folder / "home" / "store.sqlite", *folder.glob("home/libraries/*/library.sqlite")]:
        with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
            for table, column in [
                ("records", "value"),
                ("documents", "path"),
                ("watched", "folder"),
                ("ignored", "path"),
            ]:
                if database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone():
                    database.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (old, new))
                    if table != "records":  # On Windows the release kept paths with backslashes.
                        database.execute(f"UPDATE {table} SET {column} = replace({column}, '/', ?)", (os.sep,))
            database.execute("VACUUM")


def library():
    with open_library(Settings(), library="work", embed=False) as opened:
        pages = {each.file: [page.text for page in opened.document(each.id).pages] for each in opened.documents()}
    (listing,) = citewell.list("work").to_dict()["libraries"]
    found = [citewell.search(query, library="work").hits[0] for query in ("ferry ticket", "noliktavā", "safe code")]
    return {
        "pages": pages,
        "documents": {each["file"]: [each["path"], each["pages"]] for each in listing["documents"]},
        "watched": listing["watched"],
        "found": [[hit.file, hit.page] for hit in found],
    }


def conversation():
    return [each.to_dict() for each in conversations.find_conversations("work")]


def settings():
    return [resolve_settings(None).to_dict(), resolve_settings("towns/tests Trials.toml").to_dict()]


def workbook():
    runs = citewell.workbook.read_runs("tests.xlsx")
    return {
        "cases": [[case.test_id, case.question, case.answers] for case in citewell.workbook.read_cases("tests.xlsx")],
        "runs": [{key: run.to_dict()[key] for key in ("sheet", "score", "rows")} for run in runs],
        "facts": [[run.mode, run.started, run.settings, run.previous] for run in runs],
    }


def reviews():
    card = citewell.score("questions.csv", library="acme")
    findings = [finding for row in card.companies[0].rows for finding in row.findings]
    return [[each.question.code, each.review.score, each.review.note, each.status] for each in findings if each.review]


def answer_file():
    return citewell.score(answers="answer.json").to_dict()["rows"]


def saved_task():
    return {task.name: [str(each) for each in task.programs] for task in programs.demonstrations() if task.saved}


def memory():
    return programs.memories()


def edited_notes():
    return citewell.summarize("report.txt", strategy="bullets", words=40, notes=read_notes(Path("notes.txt"))).notes


READINGS = [library, conversation, settings, workbook, reviews, answer_file, saved_task, memory, edited_notes]


def read(reading):
    text = json.dumps(reading(), ensure_ascii=False)
    text = text.replace("\\\\", "/") if os.name == "nt" else text
    return json.loads(text.replace(Path.cwd().as_posix(), PLACEHOLDER))
