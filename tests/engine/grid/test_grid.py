import re

import openpyxl
import pytest
from support.libraries import write_text

import citewell
from citewell.engine.base.errors import Cancelled
from citewell.engine.base.jobs import Job
from citewell.engine.grid import answers

PRICE, DRIVER = "What does a ticket cost?", "Who drives the tram?"


@pytest.fixture
def docs(scripted, tmp_path):
    def reply(request):
        asked = request.prompt.messages[-1].text
        return "Unknown" if DRIVER in asked else re.findall(r"\d+ euros", asked)[0]

    scripted.reply = reply
    for name, price in (("elm", 14), ("oak", 9)):
        write_text(tmp_path / "docs" / f"{name}.txt", f"The ferry leaves at noon. A ticket costs {price} euros.")
    return tmp_path / "docs"


@pytest.fixture
def asked(monkeypatch):
    """Each (question, file) that is really put to the answering engine."""
    calls, respond = [], answers.respond

    def counting(question, library, *, only, **more):
        calls.append((question, only[0][-7:]))
        return respond(question, library, only=only, **more)

    monkeypatch.setattr(answers, "respond", counting)
    return calls


def test_each_cell_comes_from_its_own_file_and_is_exported(docs, cli):
    arguments = ("grid", "--question", PRICE, "--question", DRIVER, "--docs", docs, "--export", docs / "grid.xlsx")
    cli(*arguments)
    status, result, _ = cli(*arguments)
    assert status == 0
    cells = [(cell["file"], cell["answered"], [each["file"] for each in cell["sources"]]) for cell in result["cells"]]
    assert cells == [
        ("elm.txt", True, ["elm.txt"]),
        ("elm.txt", False, []),
        ("oak.txt", True, ["oak.txt"]),
        ("oak.txt", False, []),
    ]
    assert result["cells"][2]["answer"] == "9 euros"
    book = openpyxl.load_workbook(docs / "grid.xlsx")
    assert [row[:2] for row in book["Grid"].values] == [
        ("file", PRICE),
        ("elm.txt", "14 euros"),
        ("oak.txt", "9 euros"),
    ]
    assert "14 euros" in book["Evidence"]["E2"].value


def test_it_resumes_and_a_new_file_or_question_costs_only_its_cells(docs, asked):
    job = Job(lambda progress: progress.stage == "Filling the grid" and job.cancel.set())
    with pytest.raises(Cancelled):
        citewell.grid(PRICE, docs=docs, job=job)
    citewell.grid(PRICE, docs=docs)
    assert asked == [(PRICE, "elm.txt"), (PRICE, "oak.txt")]

    asked.clear()
    added = write_text(docs / "ash.txt", "A ticket costs 3 euros.")
    grid = citewell.grid([PRICE, DRIVER], docs=docs)
    assert asked == [(PRICE, "ash.txt"), (DRIVER, "ash.txt"), (DRIVER, "elm.txt"), (DRIVER, "oak.txt")]
    assert grid.cell(added, PRICE).text == "3 euros"

    write_text(added, "A ticket costs 21 euros.")
    assert citewell.grid(PRICE, docs=docs).cell(added, PRICE).text == "21 euros"


@pytest.mark.parametrize(
    ("arguments", "message"), [([], "no question"), (["--question", PRICE, "--export", "grid.doc"], "End the name")]
)
def test_bad_usage_fails_before_any_work(docs, cli, asked, arguments, message):
    status, _, errors = cli("grid", "--docs", docs, *arguments)
    assert status == 2 and message in errors and not asked
