import pytest
from support.libraries import write_text
from support.tables import SALES, schema_in, write_book

import citewell
from citewell.engine.asking.respond import respond
from citewell.engine.base.runtime import load_model
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library
from citewell.engine.tables.grammar import select_rules
from citewell.models.interface import Prompt, Request

QUESTION = "What is the total amount in the region Riga?"
RIGHT = " [table] SELECT SUM(amount) FROM sales WHERE region = 'Riga'"


@pytest.fixture
def sales(tmp_path):
    return write_text(tmp_path / "sales.csv", SALES)


def ask(question, path, settings=None):
    with open_library(settings or Settings(), docs=path) as library:
        return respond(question, library, route="query")


def test_an_answer_shows_its_query_and_cites_its_rows(scripted, sales):
    scripted.replies = [RIGHT]
    answer = ask(QUESTION, sales)
    assert (answer.text, answer.route, answer.table) == ("4,600.50", "query", ({"Sum of Amount": 4600.5},))
    assert answer.query.endswith("= 'Rīga'") and "where Region is Rīga. From 2 of the table's 6 rows" in answer.note
    assert [source.place for source in answer.sources] == ["row 2", "row 4"]
    assert "region: 'Rīga'" in scripted.requests[0].prompt.prefill


@pytest.mark.parametrize("first", ["SELECT SUM(price) FROM sales", "SELECT amount FROM sales WHERE amount > 9999"])
def test_an_error_or_an_empty_result_gets_another_try(scripted, sales, first):
    scripted.replies = [f" [table] {first}", RIGHT]
    assert ask(QUESTION, sales).text == "4,600.50"
    assert "#2: Error:" in scripted.requests[1].prompt.prefill


@pytest.mark.parametrize(
    ("question", "replies"),
    [
        ("What is the total amount in the region Tartu?", [RIGHT.replace("Riga", "Tartu"), RIGHT]),
        ("Who manages the region Riga?", [" [EOQ]", " Not found"]),
    ],
)
def test_a_query_for_something_else_is_no_answer(scripted, sales, question, replies):
    scripted.replies = list(replies)
    assert not ask(question, sales).answered


@pytest.mark.parametrize(("first", "may_end"), [("SELECT SUM(price) FROM sales", True), ("SELECT SUM( FROM", False)])
def test_after_a_slip_the_model_must_try_again_unless_the_table_may_lack_the_answer(scripted, sales, first, may_end):
    scripted.replies = [f" [table] {first}", RIGHT]
    ask(QUESTION, sales)
    assert ("EOQ" in scripted.requests[1].grammar) == may_end


@pytest.mark.parametrize(
    ("question", "sql", "expected"),
    [
        ("What is the total amount prior to Q1 2024?", "SUM(amount) FROM sales WHERE sold < '2024-01-01'", 4649.5),
        ("How many sales, at least, had an amount over 1200?", "COUNT(*) FROM sales WHERE amount > 1200", 2),
        ("The median is no use. What is the average amount?", "AVG(amount) FROM sales", 1500),
    ],
)
def test_no_word_of_the_question_changes_the_query(scripted, sales, question, sql, expected):
    scripted.replies = [f" [table] SELECT {sql}"]
    answer = ask(question, sales)
    assert (answer.query, *answer.table[0].values()) == (f"SELECT {sql}", expected)
    assert citewell.solve(program=f"Input: {question}\nQ1: [table] SELECT {sql}", docs=[sales]).answer == answer.text


def test_a_result_with_a_warning_is_never_sure(scripted, sales):
    scripted.replies = [" [table] SELECT SUM(distance) FROM sales", " [table] SELECT SUM(amount) FROM sales"]
    doubted, sound = (ask(f"What is the total {what}?", sales) for what in ("distance", "amount"))
    assert "row 5 (pending)" in doubted.note and doubted.confidence <= 0.5 < sound.confidence


def test_the_model_is_shown_all_the_months_and_the_sheets_that_they_join(scripted, tmp_path):
    head, suppliers = ["Supplier ID", "Amount"], [["ID", "Name"], ["S1", "Alder"], ["S2", "Birch"]]
    months = {"January": [head, ["S1", 40], ["S2", 5]], "February": [head, ["S1", 70], ["S1", 3]]}
    path = write_book(tmp_path / "paid.xlsx", **months, Suppliers=suppliers)
    scripted.replies = [" [table] SELECT supplier_id, SUM(amount) FROM all_paid GROUP BY 1"]
    assert ask("What amount went to each supplier ID?", path).text == "S1 (Alder, 113); S2 (Birch, 5)"
    assert "join all_paid.supplier_id = suppliers.id" in scripted.requests[0].prompt.prefill


def test_a_hidden_sheet_answers_only_to_its_name(scripted, tmp_path):
    sheets = {
        name: [["Product", "Price"], ["Chair", price], ["Lamp", 2]] for name, price in (("Draft", 118), ("List", 139))
    }
    path = write_book(tmp_path / "shop.xlsx", lambda own: (own["List"].activate(), own["Draft"].hide()), **sheets)
    scripted.reply = lambda request: " [table] SELECT price FROM draft WHERE product = 'Chair'"
    assert not ask("What is the price of the chair?", path).answered
    assert "118" not in str(scripted.requests)
    answer = ask("What does the hidden sheet Draft say?", path)
    assert answer.text == "118" and "Draft is hidden" in answer.note


def test_a_loss_has_its_sign_before_the_currency(scripted, tmp_path):
    path = write_text(tmp_path / "shops.csv", "Shop,Profit\nAsh,$40\nElm,-$90\nOak,$5\n")
    scripted.replies = [" [table] SELECT SUM(profit) FROM shops"]
    assert ask("What is the total profit?", path).text == "-$45"


def test_a_figure_keeps_the_scale_of_its_tables_heading(scripted, tmp_path):
    path = write_text(tmp_path / "sales.csv", "Sales (in thousands)\nregion,amount,shops\nRiga,70,2\nOgre,30,1\n")
    scripted.replies = [RIGHT]
    assert ask(QUESTION, path).text == "70 (in thousands)"


def test_without_a_table_the_text_is_read(scripted, tmp_path):
    scripted.replies = ["Unknown"]
    answer = ask(QUESTION, write_text(tmp_path / "note.txt", "The total amount in Riga is unknown."))
    assert (answer.answered, answer.route, answer.query) == (False, "read", "")


def test_solve_queries_a_spreadsheet_and_runs_on_from_an_edited_query(scripted, sales):
    scripted.replies = [RIGHT]
    solution = citewell.solve(QUESTION, docs=[sales])
    assert (solution.answer, [step.tool for step in solution.steps]) == ("4,600.50", ["find table", "table"])
    edited = f"Input: {QUESTION}\nQ1: [table] SELECT MAX(distance) FROM sales"
    assert citewell.solve(program=edited, docs=[sales]).answer == "17 km"


def test_a_real_model_looks_a_row_up(real, tmp_path):
    path = write_text(tmp_path / "shops.csv", "town,staff\nTalsi,14\nOgre,9\nSaldus,21\n")
    expected = {
        "How many staff are there in Ogre?": ("9", "row 3"),
        "How many staff are there in Talsi?": ("14", "row 2"),
    }
    answers = {question: ask(question, path, real) for question in expected}
    given = {question: (each.text, each.sources[0].place) for question, each in answers.items() if each.answered}
    # Whether a model this small spoils one of its queries depends on the processor's rounding.
    assert given and given.items() <= expected.items()


BOARD = "| Director | Meetings attended |\n| --- | --- |\n| Anna Berg | 7 |\n| Juris Kalns | 6 |\n| Ilze Lapa | {} |\n"


def test_a_real_model_keeps_to_the_grammar_of_a_second_try(real, sales):
    with schema_in(sales) as schema:
        grammar = f"root ::= select{select_rules(schema)}"
    request = Request(Prompt.of("Say hello."), max_tokens=12, grammar=grammar)
    assert load_model(real).generate(request).text.startswith("SELECT ")
