import csv

import pytest
from support.libraries import write_text
from support.privacy import end_program
from support.workbooks import make_book

import citewell
from citewell.engine.base.files import write_atomically

QUESTION = "When does the ferry leave?"
FILES = {
    "docs/contract.txt": "The ferry leaves at noon.",
    "docs/fares.csv": "Route,Fare\nKolka,14\n",
    "docs/notes.md": "The gate is red.",
    "questions.csv": "Ferry,A.1,v1,When does the ferry leave?",
    "program.txt": "Input: Double 21.\nAns: 42",
    "settings.toml": "max_steps = 6",
    "bot.py": "def answer(question): return 'At noon.'",
}


@pytest.fixture
def folder(scripted, tmp_path, monkeypatch):
    scripted.reply = lambda request: "At noon."
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        write_text(tmp_path / name, text)
    make_book(tmp_path / "tests.xlsx", [["t1", False, QUESTION, "noon", "contract.txt", 1, "en", None]])
    citewell.add("docs", library="work", embed=False)
    end_program()
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    yield tmp_path
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    "command",
    [
        "validate tests.xlsx --junit docs/contract.txt",
        "validate tests.xlsx --library work --junit docs/../docs/contract.txt",
        "validate tests.xlsx --settings settings.toml --junit settings.toml",
        "validate tests.xlsx --chatbot bot.py:answer --junit bot.py",
        "grid --question When? --docs docs --export docs/fares.csv",
        "grid --question When? --library work --export docs/fares.csv",
        "score --questions questions.csv --docs docs --score-file docs/fares.csv",
        "score --questions questions.csv --library work --answer-file docs/contract.txt",
        "summarize docs/notes.md --output docs/notes.md",
        "summarize contract.txt --library work --save-notes docs/contract.txt",
        "solve --program program.txt --output program.txt",
        "solve --program program.txt --library work --output docs/contract.txt",
    ],
)
def test_no_command_replaces_an_input(folder, cli, command):
    status, output, _ = cli(*command.split())
    assert status == 2 and "is already an input" in output["error"]


def test_no_call_replaces_a_document_that_was_read(folder):
    summary, grid = citewell.summarize("docs/notes.md"), citewell.grid(QUESTION, library="work")
    for call in (
        lambda: citewell.summaries.export(summary, folder / "docs" / "notes.md"),
        lambda: citewell.export_grid(grid, "docs/fares.csv"),
        lambda: citewell.validate("tests.xlsx", junit="docs/contract.txt"),
        lambda: write_atomically(folder / "docs" / "contract.txt", "by a job that checks nothing"),
    ):
        with pytest.raises(citewell.CitewellError, match="is already an input"):
            call()


def test_an_export_among_the_documents_is_written_again_until_the_user_changes_it(folder, cli):
    command = "grid", "--question", QUESTION, "--docs", "docs", "--export", "docs/grid.csv"
    assert cli(*command)[0] == cli(*command)[0] == 0
    write_text(folder / "docs" / "grid.csv", "file,my remark\n")
    assert cli(*command)[0] == 2


def test_a_carriage_return_stays_in_its_cell(tmp_path):
    path = citewell.tables.export_rows([{"note": "one\r=two", "count": 3}], tmp_path / "rows.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["note", "count"], ["one\r=two", "3"]]
