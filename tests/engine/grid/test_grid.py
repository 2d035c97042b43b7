import datetime
import re

import openpyxl
import pytest
from support.libraries import write_text

import citewell
from citewell.engine.base.errors import Cancelled, InputError
from citewell.engine.base.jobs import Job
from citewell.engine.grid.batches import Batch
from citewell.engine.grid.columns import Column

PRICE, DRIVER = "What does a ticket cost?", "Who drives the tram?"


@pytest.fixture
def docs(scripted, tmp_path):
    def reply(request):
        asked = request.prompt.messages[-1].text
        return "Unknown" if DRIVER in asked else "Answer: " + re.findall(r"\d+ euros", asked)[0]

    scripted.reply = reply
    for name, price in (("elm", 14), ("oak", 9)):
        write_text(tmp_path / "docs" / f"{name}.txt", f"The ferry leaves at noon. A ticket costs {price} euros.")
    return tmp_path / "docs"


@pytest.fixture
def asked(monkeypatch):
    """Each (question, file) that is really put to the answering engine."""
    calls, answers = [], Batch.answers

    def counting(batch, columns):
        calls.extend((each.question, batch._only[0][-7:]) for each in columns)
        return answers(batch, columns)

    monkeypatch.setattr(Batch, "answers", counting)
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
    assert result["cells"][2]["answer"] == "9.00 EUR"
    book = openpyxl.load_workbook(docs / "grid.xlsx")
    assert [row[:3] for row in book["Grid"].values] == [
        ("file", PRICE, f"{PRICE} (currency)"),
        ("elm.txt", 14, "EUR"),
        ("oak.txt", 9, "EUR"),
    ]
    assert "A ticket costs 14 euros." in book["Grid"]["B2"].comment.text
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
    assert grid.cell(added, PRICE).value == 3

    write_text(added, "A ticket costs 21 euros.")
    assert citewell.grid(PRICE, docs=docs).cell(added, PRICE).value == 21


def test_a_correction_outlasts_a_rerun_and_is_doubted_when_the_document_changes(docs):
    elm = docs / "elm.txt"
    citewell.grids.review(citewell.grid(PRICE, docs=docs).cell(elm, PRICE), "15")
    cell = citewell.grid(PRICE, docs=docs).cell(elm, PRICE)
    assert (cell.value, cell.unit, cell.status, cell.doubtful) == (15, "EUR", "corrected", False)
    with pytest.raises(InputError, match="not one amount"):
        citewell.grids.review(cell, "dear")

    write_text(elm, "A ticket costs 30 euros.")
    cell = citewell.grid(PRICE, docs=docs).cell(elm, PRICE)
    assert (cell.value, cell.doubtful, citewell.grids.clear_review(cell).value) == (15, True, 30)


def test_a_short_document_is_read_whole_and_once_for_all_its_columns(docs, scripted):
    citewell.grid([PRICE, DRIVER], docs=docs / "elm.txt")
    texts = [request.prompt.messages[-1].text.partition("Question:")[0].strip() for request in scripted.requests]
    assert texts == ["The ferry leaves at noon. A ticket costs 14 euros."] * 2


def test_columns_are_saved_with_their_types_and_the_grid_can_be_queried(docs, cli, tmp_path):
    columns, table = tmp_path / "columns.toml", tmp_path / "prices.xlsx"
    citewell.add([docs], library="ferries")
    cli("grid", "--question", PRICE, "--library", "ferries", "--save-columns", columns, "--table", table)
    assert citewell.grids.read_columns(columns) == [Column(PRICE, "amount")]
    with citewell.libraries.opened("ferries") as library:
        [found] = citewell.tables.list_tables(library, [table])
        query = f"SELECT SUM({found.columns[1].name}) FROM {found.name}"
        assert list(citewell.tables.query_tables(library, query).rows[0]) == [23]
    assert len(cli("grid", "--columns", columns, "--library", "ferries")[1]["cells"]) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[[columns]\n", "not valid TOML"),
        ("title = 1", "holds no columns"),
        ('[[columns]]\nheading = "Total"', "column 1: has no question"),
        ('[[columns]]\nquestion = "Q?"\ntype = "money"', "money is unknown"),
        ('[[columns]]\nquestion = "Q?"\ntype = "choice"', "two or more choices"),
    ],
)
def test_a_bad_file_of_columns_names_the_place_and_the_cure(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"columns\.toml.*{message}"):
        citewell.grids.read_columns(write_text(tmp_path / "columns.toml", content))


def test_a_real_model_fills_an_invoices_cells(real, tmp_path):
    text = "Invoice from Norda Ltd\n\nInvoice date: 5 March 2024\n\nTotal to pay: $1,250.50"
    columns = [Column("What is the invoice date?", "date"), Column("What is the total to pay?", "amount")]
    grid = citewell.grid(columns=columns, docs=write_text(tmp_path / "a.txt", text), settings=real)
    assert [cell.value for cell in grid.cells] == [datetime.date(2024, 3, 5), 1250.5]


@pytest.mark.parametrize(
    ("arguments", "message"), [([], "no question"), (["--question", PRICE, "--export", "grid.doc"], "End the name")]
)
def test_bad_usage_fails_before_any_work(docs, cli, asked, arguments, message):
    status, _, errors = cli("grid", "--docs", docs, *arguments)
    assert status == 2 and message in errors and not asked
