import contextlib
import io
import os
import shutil
import sqlite3
import subprocess
import sys

import pytest
from support.libraries import write_text
from support.privacy import QUESTION, SECRET, WORD, end_program, holders
from support.workbooks import make_book

import citewell
from citewell import conversations
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.store import Store
from citewell.engine.cli.main import main
from citewell.engine.library.places import folder_of
from citewell.engine.programs.memory import Memory


@pytest.fixture
def docs(scripted, tmp_path):
    scripted.reply = lambda request: f"The treasurer is {WORD}." if WORD in request.prompt.text else "At noon."
    write_text(tmp_path / "docs" / "staff.txt", SECRET)
    write_text(tmp_path / "docs" / "payroll.csv", f"Name,Pay\n{WORD},900\n" + "Ozols,700\n" * 300)
    write_text(tmp_path / "docs" / "ferry.txt", "The ferry leaves at noon.")
    citewell.add(tmp_path / "docs", library="work", watch=True)
    return tmp_path / "docs"


def use_in_every_way(docs):
    with citewell.libraries.opened("work") as library:
        assert citewell.tables.list_tables(library)
        (library.folder / "states").mkdir()
        write_text(library.folder / "states" / "new-kind-of-file", WORD)
        write_text(library.folder / "tables-1.sqlite", WORD)
    citewell.grid(QUESTION, library="work")
    citewell.summarize(docs / "staff.txt", strategy="bullets")
    citewell.search(QUESTION, docs=docs)
    citewell.search(QUESTION, docs=shutil.copy(docs / "staff.txt", docs.parent / "copy.txt"))
    make_book(docs.parent / "tests.xlsx", [["t1", False, QUESTION, WORD, "staff.txt", 1, "en", None]])
    citewell.validate(docs.parent / "tests.xlsx", library="work")
    Checkpoints("a new job", str).put(WORD, "key")
    return conversations.ask(conversations.Conversation("work"), QUESTION)


def test_nothing_of_a_removed_document_stays(docs, cli, home):
    chat = use_in_every_way(docs)
    assert {path.split("/")[0].removesuffix("-wal") for path in holders(home)} == {"cache", "libraries", "store.sqlite"}
    end_program()
    assert cli("remove", "staff.txt", docs / "payroll.csv")[1] == {"removed": ["staff.txt", "payroll.csv"]}
    assert holders(home) == []
    assert not list(home.glob("libraries/*/chroma/*/*/*"))

    (kept,) = conversations.find("work")
    assert (kept.id, kept.exchanges[0].question) == (chat.id, QUESTION) and "removed" in kept.exchanges[0].answer.text
    by_meaning = citewell.Settings(keyword_weight=0, reranker="none")
    assert [hit.file for hit in citewell.search("ferry", library="work", settings=by_meaning).hits] == ["ferry.txt"]


def test_nothing_of_a_removed_library_stays_and_other_work_does(docs, cli, home, tmp_path):
    citewell.add(write_text(tmp_path / "other.txt", "The gate is red."), library="other")
    Memory("mine").write("gate", "red")
    Store("scorecard reviews 1").put("key", {"score": 1})
    other = conversations.ask(conversations.Conversation("other"), "What colour is the gate?")
    end_program()
    citewell.search("gate", library="other")
    Checkpoints("a new job", str).put("red", "gate")
    end_program()
    use_in_every_way(docs)
    end_program()

    status, _, told = cli("remove", "--library", "WORK")
    assert status == 0 and "conversations of the library" in told
    assert holders(home) == [] and conversations.find("work") == []
    assert [each.id for each in conversations.find("other")] == [other.id]
    assert Checkpoints("a new job", str).get("gate") == Memory("mine").read("gate") == "red"
    assert Store("scorecard reviews 1").get("key") == {"score": 1}


@pytest.mark.parametrize(("typed", "libraries"), [("\n", ["work"]), ("yes\n", [])])
def test_at_a_terminal_the_user_is_asked_before_conversations_go(docs, monkeypatch, typed, libraries):
    conversations.ask(conversations.Conversation("work"), QUESTION)
    for name, text in (("stdin", typed), ("stderr", "")):
        monkeypatch.setattr(sys, name, type("Terminal", (io.StringIO,), {"isatty": lambda self: True})(text))
    main(["remove", "--library", "work"])
    assert [*citewell.list().libraries] == libraries


def test_a_file_that_left_a_watched_folder_is_erased_too(docs, home):
    citewell.grid(QUESTION, library="work")
    write_text(docs / "staff.txt", "The treasurer has left.")
    citewell.search(QUESTION, library="work")
    (docs / "staff.txt").unlink()
    (docs / "payroll.csv").unlink()
    end_program()
    citewell.search(QUESTION, library="work")
    assert holders(home) == []


def test_clearing_the_caches_leaves_only_libraries_and_own_work(docs, cli, home):
    use_in_every_way(docs)
    conversations.delete(conversations.find("work")[0])
    Memory("mine").write("gate", "red")
    write_text(home / "tuning" / "documents" / "digest" / "staff.txt", SECRET)
    write_text(home / "logs" / "citewell.log", SECRET)
    status, output, _ = cli("clear-cache")
    assert status == 0 and output["freed_bytes"] > 0
    assert holders(home) == [f"libraries/{folder_of('work').name}/library.sqlite"]
    assert Memory("mine").read("gate") == "red" and citewell.search(QUESTION, library="work").hits


def test_what_an_earlier_release_left_in_free_pages_is_cleared(docs, home):
    citewell.remove(["staff.txt", "payroll.csv"], library="work")
    for path in (home / "libraries").glob("*/library.sqlite"):
        with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.executescript(f"PRAGMA secure_delete = 0; CREATE TABLE t AS SELECT '{WORD}'; DROP TABLE t")
    assert holders(home)
    citewell.clear_cache()
    assert holders(home) == []


def test_an_empty_or_wrong_name_removes_nothing(docs, cli, monkeypatch, capsys):
    monkeypatch.chdir(docs)
    for names in ([""], [" "], ["/"], ["staff.txt", ""]):
        assert "is empty" in cli("remove", *names, "--library", "work")[1]["error"]
    assert "is not in this library" in cli("remove", "staff.txt", "typo.txt")[1]["error"]
    with pytest.raises(citewell.CitewellError, match="is empty"):
        citewell.remove("", library="work")
    assert len(citewell.list("work").libraries["work"]) == 3

    for command in (["add", ""], ["search", "pay", "--docs", ""]):
        with pytest.raises(SystemExit, match="2"):
            main(command)
        assert "is empty" in capsys.readouterr().err


ON_A_FULL_DISK = """
import contextlib, os, sys
from pathlib import Path
from support.privacy import SECRET, end_program, holders
import citewell
from citewell.engine.base.resuming import Checkpoints

def fill():
    end_program()
    with contextlib.suppress(OSError), open(home.parent / "filling", "ab", buffering=0) as file:
        while file.write(bytes(512)):
            pass

home, docs = Path(os.environ["CITEWELL_HOME"]), Path(sys.argv[1])
citewell.add(docs, library="work", embed=False)
Checkpoints("a job", str).put(SECRET)
fill()
assert citewell.remove(["staff.txt", "payroll.csv"], library="work").removed
assert not holders(home), holders(home)
assert holders(home, "The ferry")
fill()
assert citewell.remove(library="work").removed == ["ferry.txt"]
assert not holders(home, "The ferry")
"""


def test_removing_works_on_a_full_disk(docs, tmp_path, pytestconfig):
    (disk := tmp_path / "disk").mkdir()
    mounted = [
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        'mount -t tmpfs -o size=3m tmpfs "$0" && "$@"',
        disk,
    ]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"], capture_output=True).returncode:
        pytest.skip("A small disk cannot be mounted here")
    environment = {
        **os.environ,
        "CITEWELL_HOME": str(disk / "home"),
        "PYTHONPATH": str(pytestconfig.rootpath / "tests"),
    }
    subprocess.run([*mounted, sys.executable, "-c", ON_A_FULL_DISK, docs], env=environment, check=True)


def test_a_save_that_ends_meanwhile_does_not_stop_the_clearing(tmp_path, home, scripted, monkeypatch):
    (tmp_path / "staff.txt").write_text(f"The treasurer is {WORD}.")
    citewell.search("Who is the treasurer?", docs=tmp_path / "staff.txt")
    assert holders(home)
    listed = type(home).rglob
    with monkeypatch.context() as patch:
        patch.setattr(type(home), "rglob", lambda folder, pattern: [folder / "renamed.tmp", *listed(folder, pattern)])
        citewell.clear_cache()
    assert holders(home) == []
