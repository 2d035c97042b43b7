import openpyxl
import pytest
from msoffcrypto.format.ooxml import OOXMLFile
from support.libraries import write_text
from support.privacy import PASSWORD, QUESTION, WORD, as_format_2, end_program, holders, write_locked_pdf

import citewell
from citewell import conversations
from citewell.engine.base.resuming import Checkpoints
from citewell.engine.base.runtime import load_embedder
from citewell.engine.library.places import folder_of
from citewell.engine.programs.memory import Memory


@pytest.fixture
def docs(scripted, tmp_path):
    scripted.reply = lambda request: f"The treasurer is {WORD}." if WORD in request.prompt.text else "At noon."
    write_locked_pdf(tmp_path / "docs" / "locked.pdf")
    write_text(tmp_path / "docs" / "ferry.txt", "The ferry leaves at noon.")
    return tmp_path / "docs"


def found(query=QUESTION, **options):
    return [hit.file for hit in citewell.search(query, library="work", **options).hits]


def test_protected_text_serves_every_job_and_is_never_written(docs, home):
    report = citewell.add(docs, library="work", password=PASSWORD)
    assert (sorted(report.added), report.in_memory, report.skipped) == (["ferry.txt", "locked.pdf"], ["locked.pdf"], [])
    assert found(settings=citewell.Settings(keyword_weight=0, reranker="none"))[0] == "locked.pdf"
    assert any(WORD in cell.text for cell in citewell.grid(QUESTION, library="work").cells)
    chat = conversations.ask(conversations.Conversation("work"), QUESTION)
    chat = conversations.rename(conversations.ask(chat, QUESTION), "Safe")
    assert [WORD in each.answer.text for each in chat.exchanges] == [True, True]
    Memory("notes").write("treasurer", WORD)
    Checkpoints("a new job", str).put(WORD)
    assert Checkpoints("a new job", str).get() == Memory("notes").read("treasurer") == WORD
    with citewell.libraries.opened("work") as library, pytest.raises(OSError):
        write_text(library.folder / "a new kind of file", WORD)
    assert holders(home) == []

    end_program()
    listing = citewell.list("work")
    assert [(each.file, each.state) for each in listing.libraries["work"]] == [("ferry.txt", "ready")]
    assert [(each.file, each.needs_password) for each in listing.skipped["work"]] == [("locked.pdf", True)]
    assert "needs a password: locked.pdf" in citewell.ask(QUESTION, library="work").note


def test_the_library_is_kept_up_while_a_file_is_unlocked(docs, tmp_path):
    citewell.add(docs, library="work", password=PASSWORD)
    citewell.add(write_text(tmp_path / "gate.txt", "The gate is red."), library="work")
    citewell.remove("ferry.txt", library="work")
    assert set(found("gate ferry treasurer")) == {"gate.txt", "locked.pdf"}
    assert sum(WORD in text for text in load_embedder(citewell.Settings()).embedded) == 1
    citewell.remove("locked.pdf", library="work")
    assert found("gate ferry treasurer") == ["gate.txt"]


def test_a_protected_workbook_is_queried_in_memory(scripted, tmp_path, home):
    book = openpyxl.Workbook()
    for row in (("Name", "Pay"), (WORD, 900), ("Ozols", 700), ("Liepa", 400)):
        book.active.append(row)
    book.save(tmp_path / "plain.xlsx")
    with (tmp_path / "plain.xlsx").open("rb") as plain, (tmp_path / "pay.xlsx").open("wb") as locked:
        OOXMLFile(plain).encrypt(PASSWORD, locked)
    citewell.add(tmp_path / "pay.xlsx", library="work", password=PASSWORD)
    with citewell.libraries.opened("work") as library:
        (table,) = citewell.tables.list_tables(library)
        result = citewell.tables.query_tables(library, f"SELECT sum({table.columns[1].name}) FROM {table.name}")
    assert result.to_dict()["rows"] == [[2000]] and holders(home) == []


def test_each_command_takes_the_password_and_writes_nothing(docs, cli, home):
    status, output, told = cli("add", docs, "--library", "work", "--password", "guess")
    assert "did not open with that password" in output["skipped"][0]["reason"]
    status, output, told = cli("add", docs, "--library", "work", "--password", PASSWORD)
    assert (status, output["added"]) == (0, ["locked.pdf"]) and "--store-text" in told
    for command in (
        ["ask", QUESTION, "--library", "work"],
        ["ask", QUESTION, "--docs", docs / "locked.pdf"],
        ["summarize", docs / "locked.pdf", "--strategy", "bullets"],
        ["summarize", "locked.pdf", "--library", "work"],
    ):
        end_program()
        assert WORD not in str(cli(*command)[1])
        assert WORD in str(cli(*command, "--password", PASSWORD)[1])
    assert holders(home) == holders(home, PASSWORD) == []


def test_the_text_is_stored_if_the_user_chooses_that(docs, cli):
    assert cli("add", docs, "--library", "work", "--password", PASSWORD, "--store-text")[1]["skipped"] == []
    chat = conversations.ask(conversations.Conversation("work"), QUESTION)
    end_program()
    assert found()[0] == "locked.pdf" and conversations.find("work")[0].id == chat.id
    assert [each.protection for each in citewell.list("work").libraries["work"]] == ["", ""]


@pytest.fixture
def earlier(docs):
    """A library in which the last release stored protected text."""
    write_locked_pdf(docs / "no-printing.pdf", "The gate is red.", password="")
    citewell.add(docs, library="work", password=PASSWORD, store_text=True)
    as_format_2(folder_of("work"))
    end_program()


def unasked():
    return [each.file for each in citewell.list("work").libraries["work"] if each.protection == "unasked"]


def test_text_that_was_stored_unasked_still_answers_and_can_be_kept(earlier, docs, cli, caplog):
    assert found()[0] == "locked.pdf" and unasked() == ["locked.pdf"]
    assert "Do you want to keep it?" in caplog.text
    cli("add", docs / "locked.pdf", "--library", "work", "--store-text")
    assert found()[0] == "locked.pdf" and unasked() == []


def test_text_that_was_stored_unasked_can_be_erased(earlier, docs, home):
    citewell.libraries.decide("work", str(docs / "locked.pdf"), keep=False)
    assert holders(home) == [] and citewell.list("work").skipped["work"][0].needs_password
