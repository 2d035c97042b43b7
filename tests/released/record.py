"""Records what a release stores, into the folder named on the command line. See README.md."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from datetime import date
from pathlib import Path

import pymupdf
import pytest
from conftest import scripted
from released import commands, stored
from support.libraries import sample_folder, write_text
from support.scorecards import REPORT
from support.summaries import HARBOUR
from support.tables import write_book
from support.tuning import SCRAPS, TOWNS, make_test_set
from support.workbooks import make_book

import citewell
from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.preferences import Preferences
from citewell.desktop.public import api
from citewell.engine import conversations
from citewell.engine.asking.respond import respond
from citewell.engine.base.store import Store
from citewell.engine.scorecards import api as scorecards
from citewell.engine.summaries.export import save_notes

PROGRAM = "Input: Double 21.\nQ1: [generate python code]\n#1: print(2 * 21)\nQ2: [execute code] #1\n#2: 42\nAns: 42"
FILES = {
    "new.txt": "The museum opens at ten.",
    "empty.txt": "",
    "docs/dropped.txt": "This one was removed from the watched folder's library.",
    "unplugged.txt": "This file's drive is no longer there.",
    "acme/report.txt": REPORT,
    "shop/elmet.txt": "The revenue was $950 million. The ferry stops in winter because the harbour freezes.",
    "shop/norda.txt": "The revenue was $1.2 billion. The castle had 5,400 visitors. The zoo had 3,150 visitors.",
    "report.txt": "\f".join(HARBOUR),
    "report.abstract.txt": "The Vidrupe harbour was rebuilt.",
    "program.txt": PROGRAM,
    "search.txt": "Input: What is the fare?\nQ1: [search] How much does a ferry ticket cost?",
    "tasks.jsonl": '{"input": "6 * 7 =", "answer": 42}',
    "pairs.csv": "question,answer\nWhen was the harbour built?,1884",
    "questions.csv": "Ethics,A.1,v1,Does the company publish a whistleblowing policy?\n"
    "Ethics,A.1,v2,Is there a whistleblowing policy for employees?\n"
    "Waste,A.2,v1,How does the company reduce its waste?\nEnergy,A.3,v1,Are solar panels fitted to warehouses?",
}
TESTS = [
    ["t1", False, "How much does a ferry ticket cost?", "14 euros", "harbour.pdf", 2, "en", None],
    ["t2", False, "Cik darbinieku strādā noliktavā?", "37 | trīsdesmit septiņi", "dārzi.txt", 1, "lv", None],
    ["t3", False, "What colour are the vans?", None, None, None, "en", None],
]
SETTINGS = {
    "reader": "none",
    "evidence_size": 900,
    "explanation_size": 2000,
    "passages_kept": 4,
    "refusal_threshold": 0.25,
    "max_steps": 6,
    "max_attempts": 3,
    "rerank_depth": 8,
    "use_programs": False,
    "bridge_embedder": "none",
}
SHEETS = {
    "Orders": [
        ["Sold", "Region", "Amount"],
        [date(2024, 2, 3), "Rīga", 1200],
        [date(2024, 3, 15), "Cēsis", 250],
        [date(2024, 3, 28), "Rīga", 3400.5],
    ],
    "Regions": [["Region", "Manager"], ["Rīga", "Ozola"], ["Cēsis", "Kalns"]],
}
EXCHANGES = {
    "fact": ("How many visitors did the castle have?", "5,400"),
    "explain": ("Why does the ferry stop in winter?", "The ferry stops in winter because the harbour freezes."),
    "table": ("What is the total amount in the region Rīga?",),
    "program": (
        "How many more visitors did the castle have than the zoo?",
        *(" [generate python code]", " print(5400 - 3150)", " [EOQ]", " 2,250"),
    ),
    "compare": ("Compare the revenue of elmet and norda.", "What was the revenue?", "$950 million", "$1.2 billion"),
    "count": ("How many files are there?",),
    "summary": ("Summarise norda.",),
}
"""By route: a question, and what the model replies to it."""
GRID = ["How much does a ferry ticket cost?", "Kur atrodas birojs?"]


def fill_libraries():
    sample_folder(Path("docs"))
    with pymupdf.open() as pdf:
        pdf.new_page().insert_text((72, 200), "The safe code is 4471.")
        pdf.save("docs/locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="kolka")
    citewell.add(["docs", "unplugged.txt"], library="work", watch=True, password="kolka")
    citewell.remove("dropped.txt", library="work")
    Path("unplugged.txt").unlink()
    write_book(Path("shop/sales.xlsx"), **SHEETS)
    citewell.add("shop", library="shop")
    citewell.add("acme", library="acme")


def converse(model):
    chat = citewell.conversations.Conversation("work")
    for question in ("How much does a ferry ticket cost?", "Kāda ir Jupitera pavadoņu masa?"):
        chat = citewell.conversations.ask(chat, question)
    citewell.conversations.rename(chat, "Prāmis")
    with citewell.libraries.opened("shop", citewell.Settings()) as shop:
        for route, (question, *model.replies) in EXCHANGES.items():
            answer = respond(question, shop, route=route)
            assert answer.answered and answer.route == route, (route, answer)
            conversations.add_exchange(conversations.Conversation("shop", title=route), question, answer)
    model.replies = []


def validate():
    make_book(Path("tests.xlsx"), TESTS)
    run = citewell.validate("tests.xlsx", library="work")
    citewell.validate("tests.xlsx", library="work", settings=citewell.Settings(prompt="sentence"))
    citewell.validate("tests.xlsx", library="work", retrieval_only=True)
    citewell.workbook.save_verdicts("tests.xlsx", run.sheet, {2: True, 3: False})
    name, value = next(iter(citewell.workbook.read_weights("tests.xlsx").to_dict().items()))
    citewell.runs.save_weights(Path("tests.xlsx"), {name: value + 0.5})
    make_book(Path("own.xlsx"), [["When is noon?", "At twelve"]], header=["Typed", "Wanted"])
    citewell.workbook.choose_columns("own.xlsx", None, {"question": "Typed", "answer": "Wanted"})


def score():
    card = scorecards.score("questions.csv", library="acme", answer_file="answer.json")
    first, second, _ = card.companies[0].rows
    card = scorecards.review(card, first.main, score=0, note="Skatīt 14. lappusi")
    scorecards.save(scorecards.review(card, second.main))


def solve_and_summarise():
    citewell.programs.save_demonstration(PROGRAM, "doubling")
    citewell.programs.save_memory("prices", {"Prāmja biļete": "14 euros"})
    notes = citewell.summarize("report.txt", strategy="bullets", words=40).notes | {"Mine": "The harbour silted up."}
    citewell.summarize("report.txt", strategy="bullets", words=40, notes=notes)
    save_notes(notes, Path("notes.txt"))


def close_the_window_during_a_grid():
    window, queue = Preferences(), Preferences("queue")
    window.put("library", "work")
    window.put("grid questions", "\n".join(GRID))
    arguments = {"questions": GRID, "library": "work", "settings": citewell.Settings.load()}
    queue.put("jobs", [QueuedJob("grid", "Grid", api.grid, arguments).to_record()])
    window.flush()
    queue.flush()


def use_citewell(model):
    """Gives what cannot be read back through a public name."""
    for name, text in FILES.items():
        write_text(Path(name), text)
    citewell.Settings(**SETTINGS).save()
    fill_libraries()
    converse(model)
    validate()
    score()
    solve_and_summarise()
    citewell.grid(GRID, library="work")
    close_the_window_during_a_grid()
    book = make_test_set(Path("towns"), TOWNS[:6])
    SCRAPS.save(Path("towns/start.toml"))
    tuning = citewell.tune(book, space="towns/space.toml", settings=SCRAPS, trials=3, retrieval_only=True)
    Store("route classifiers").clear()  # A large cache, which no user sees.
    return {"trials": [trial.to_dict() for trial in tuning.trials], "drafts": Store("summary drafts").items()}


def pack(folder, release):
    shutil.rmtree(folder / "home" / "cache")
    stored.relocate(folder, folder.as_posix(), stored.PLACEHOLDER)
    with zipfile.ZipFile(stored.HERE / release / "user.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for path in sorted(folder.rglob("*.*")):
            if path.is_file() and path.suffix not in (".lock", ".png"):
                assert str(folder).encode() not in path.read_bytes(), path
                archive.write(path, path.relative_to(folder))


def save(name, value, indent=0):
    (stored.HERE / name).write_text(json.dumps(value, indent=indent, ensure_ascii=False) + "\n", encoding="utf-8")


def enter(folder):
    os.chdir(folder)
    os.environ.update(CITEWELL_HOME=str(folder / "home"), CITEWELL_MODELS=str(folder / "models"))
    return folder


def read_in_a_copy(root, release, name):
    stored.unpack(release, enter(Path(tempfile.mkdtemp(dir=root))))
    return stored.read(name)


def main(release, folder=None):
    commands.script(model := scripted.__wrapped__(pytest.MonkeyPatch()))
    if folder:  # In a process of its own, so that every database is closed before it is packed.
        enter(Path(folder))
        return save(f"{release}/stored.json", use_citewell(model))
    (stored.HERE / release).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as root:
        folder = Path(tempfile.mkdtemp(dir=root))
        subprocess.run([sys.executable, "-m", "released.record", release, folder], check=True)
        pack(folder, release)
        readings = {name: read_in_a_copy(root, release, name) for name in stored.READINGS}
    save(f"{release}/stored.json", stored.recorded(release) | readings)
    save("commands.json", commands.recorded() | {"flags": list(commands.flags())}, indent=1)


if __name__ == "__main__":
    main(*sys.argv[1:])
