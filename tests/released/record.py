"""Makes the fixtures. It must be run by the release's Python: see README.md."""

import importlib
import inspect
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pymupdf
import pytest
from conftest import scripted
from released import commands, stored
from support.libraries import sample_folder, write_text
from support.scorecards import REPORT
from support.summaries import HARBOUR
from support.tuning import SCRAPS, TOWNS, make_test_set
from support.workbooks import make_book

import citewell
from citewell.engine import conversations
from citewell.engine.programs import api as programs
from citewell.engine.programs.memory import Memory
from citewell.engine.scorecards import api as scorecards
from citewell.engine.store import Store
from citewell.engine.summaries.export import save_notes

PROGRAM = "Input: Double 21.\nQ1: [generate python code]\n#1: print(2 * 21)\nQ2: [execute code] #1\n#2: 42\nAns: 42"
FILES = {
    "new.txt": "The museum opens at ten.",
    "empty.txt": "",
    "docs/dropped.txt": "This one was removed from the watched folder's library.",
    "unplugged.txt": "This file's drive is no longer there.",
    "acme/report.txt": REPORT,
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
OFFERED = {
    "": [*citewell._HOMES],
    ".models": ["get", "list", "import_", "export", "remove", "recommend"],
    ".workbook": None,
    ".engine.asking.respond": ["respond"],
    ".engine.conversations": None,
    ".engine.documents.builder": ["Builder"],
    ".engine.documents.passages": ["split_passages"],
    ".engine.documents.reader": ["read_document", "read_documents", "READER_VERSION"],
    ".engine.documents.render": ["render_page"],
    ".engine.errors": None,
    ".engine.jobs": None,
    ".engine.programs.api": None,
    ".engine.programs.tools": None,
    ".engine.scorecards.api": None,
    ".engine.settings": None,
    ".engine.summaries.api": None,
    ".engine.tuning.api": ["tune", "apply_settings"],
    ".models.interface": None,
    # What those functions give back.
    ".engine.answering.types": ["Answer", "Turn", "Excerpt"],
    ".engine.documents.api": None,
    ".engine.documents.types": None,
    ".engine.library.types": ["Source", "Hit", "DocumentInfo", "Skipped", "AddReport", "SearchResult", "Listing"],
    ".engine.programs.program": ["Program", "Step"],
    ".engine.programs.types": ["Solution", "Batch"],
    ".engine.scorecards.types": ["Scorecard", "CompanyCard", "Row", "Finding", "Review"],
    ".engine.summaries.types": ["Summary", "SummarySentence", "Comparison"],
    ".engine.tuning.types": ["Tuning", "Trial", "Contender"],
    ".engine.validation.types": ["RunResult", "RowResult", "TestCase"],
    ".models.catalogue": ["ModelInfo"],
}


def use_citewell():
    for name, text in FILES.items():
        write_text(Path(name), text)
    sample_folder(Path("docs"))
    with pymupdf.open() as pdf:
        pdf.new_page().insert_text((72, 200), "The safe code is 4471.")
        pdf.save("docs/locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="kolka")
    citewell.Settings(passages_kept=4, refusal_threshold=0.25, max_steps=6).save()
    citewell.add(["docs", "unplugged.txt"], library="work", watch=True, password="kolka")
    citewell.remove("dropped.txt", library="work")
    Path("unplugged.txt").unlink()

    chat = conversations.Conversation("work")
    for question in ("How much does a ferry ticket cost?", "Kāda ir Jupitera pavadoņu masa?"):
        chat = conversations.add_exchange(chat, question, citewell.ask(question, library="work"))
    conversations.rename_conversation(chat, "Prāmis")

    make_book(Path("tests.xlsx"), TESTS)
    citewell.validate("tests.xlsx", library="work")
    citewell.validate("tests.xlsx", library="work", settings=citewell.Settings(prompt="sentence"))
    citewell.validate("tests.xlsx", library="work", retrieval_only=True)

    citewell.add("acme", library="acme")
    card = scorecards.score("questions.csv", library="acme", answer_file="answer.json")
    first, second, _ = card.companies[0].rows
    card = scorecards.review(card, first.main, score=0, note="Skatīt 14. lappusi")
    scorecards.save(scorecards.review(card, second.main))

    programs.save_demonstration(PROGRAM, "doubling")
    Memory("prices").write("Prāmja biļete", "14 euros")
    notes = {
        **citewell.summarize("report.txt", strategy="bullets", words=40).notes,
        "Mine": "The harbour had silted up.",
    }
    citewell.summarize("report.txt", strategy="bullets", words=40, notes=notes)
    save_notes(notes, Path("notes.txt"))

    book = make_test_set(Path("towns"), TOWNS[:6])
    SCRAPS.save(Path("towns/start.toml"))
    tuning = citewell.tune(book, space="towns/space.toml", settings=SCRAPS, trials=3, retrieval_only=True)
    return {"trials": [trial.to_dict() for trial in tuning.trials], "drafts": Store("summary drafts").items()}


def pack(folder):
    shutil.rmtree(folder / "home" / "cache")
    stored.relocate(folder, folder.as_posix(), stored.PLACEHOLDER)
    with zipfile.ZipFile(stored.ARCHIVE, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for path in sorted(folder.rglob("*.*")):
            if path.is_file() and path.suffix not in (".lock", ".png"):
                assert str(folder).encode() not in path.read_bytes(), path
                archive.write(path, path.relative_to(folder))


def parameters(value):
    """As in "question *, docs=", where = marks a default."""
    try:
        signature = inspect.signature(value)
    except (TypeError, ValueError):
        return None
    marked = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else ...)
        for each in signature.parameters.values()
    ]
    return str(inspect.Signature(marked)).replace("=Ellipsis", "=...")


def names():
    found = {}
    for path, listed in OFFERED.items():
        module = importlib.import_module(f"citewell{path}")
        own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        entries = found[module.__name__] = {}
        for name in listed or getattr(module, "__all__", [name for name in own if name[0] != "_"]):
            value = getattr(module, name)
            entries[name] = None if getattr(value, "_is_protocol", False) else parameters(value)
            for member in [each for each in vars(value) if each[0] != "_"] if inspect.isclass(value) else ():
                if member not in getattr(value, "__dataclass_fields__", ()):
                    entries[f"{name}.{member}"] = parameters(getattr(value, member))
    return found


def keys(result):
    found = {*commands.shape(result)}
    return sorted(found - {each.rpartition(" ")[0] for each in found})


def save(name, value):
    text = json.dumps(value, indent=0 if name == "stored" else 1, ensure_ascii=False)
    Path(__file__).with_name(f"{name}.json").write_text(text + "\n", encoding="utf-8")


def enter(folder):
    os.chdir(folder)
    os.environ.update(CITEWELL_HOME=str(folder / "home"), CITEWELL_MODELS=str(folder / "models"))
    return folder


def in_a_copy(root, action, argument):
    folder = enter(Path(tempfile.mkdtemp(dir=root)))
    stored.unpack(folder)
    commands.install_models(folder / "models")
    return action(argument)


def main():
    commands.script(scripted.__wrapped__(pytest.MonkeyPatch()))
    if sys.argv[1:]:  # In a process of its own, so that every database is closed before it is packed.
        enter(Path(sys.argv[1]))
        return save("stored", use_citewell())
    with tempfile.TemporaryDirectory() as root:
        folder = Path(tempfile.mkdtemp(dir=root))
        subprocess.run([sys.executable, "-m", "released.record", folder], check=True)
        pack(folder)
        readings = {reading.__name__: in_a_copy(root, stored.read, reading) for reading in stored.READINGS}
        save("stored", commands.recorded("stored") | readings)
        shapes = {each: keys(in_a_copy(root, commands.run, each)) for each in commands.RUNS}
    save("commands", {"flags": list(commands.flags()), "json": shapes})
    save("names", names())


if __name__ == "__main__":
    main()
