import pytest
from support.libraries import write_text
from support.tables import SALES, SHOP, schema_in, write_book

import citewell
from citewell.engine.asking import planning
from citewell.engine.asking.asked import Asked
from citewell.engine.asking.querying.api import run_again
from citewell.engine.asking.querying.writing import query_prompt
from citewell.engine.asking.respond import respond
from citewell.engine.base.runtime import load_model
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.types import CONFIDENT, Turn
from citewell.engine.library.api import open_library
from citewell.engine.tables.grammar import query_rules
from citewell.models.interface import Generation, Prompt, Request

QUESTION = "What is the total amount in the region Riga?"
RIGHT = "SELECT SUM(amount) FROM sales WHERE region = 'Riga'"


@pytest.fixture(autouse=True)
def the_tables_hold_it(request):
    if "scripted" in request.fixturenames:
        request.getfixturevalue("scripted").chooser = lambda prompt, options: [0.999, 0.001]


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
    assert "Named: amount, region = 'Rīga'" in scripted.requests[0].prompt.text


@pytest.mark.parametrize("first", ["SELECT SUM(price) FROM sales", "SELECT amount FROM sales WHERE amount > 9999"])
def test_an_error_or_an_empty_result_gets_another_try(scripted, sales, first):
    scripted.replies = [first, RIGHT]
    assert ask(QUESTION, sales).text == "4,600.50"
    assert "\nError: " in scripted.requests[1].prompt.prefill


def test_a_filter_that_nobody_asked_for_casts_doubt(scripted, sales):
    scripted.reply = lambda request: RIGHT
    assert ask("What is the total amount?", sales).confidence < CONFIDENT <= ask(QUESTION, sales).confidence


def test_a_query_for_a_name_that_the_table_lacks_is_no_answer(scripted, sales):
    tartu = RIGHT.replace("Riga", "Tartu")
    scripted.replies = [tartu, tartu, tartu, RIGHT]
    insisted, swapped = (ask("What is the total amount in the region Tartu?", sales) for _ in range(2))
    assert (insisted.outcome, insisted.note, swapped.answered) == ("not_found", "No region is 'Tartu'.", False)


def test_the_model_may_say_that_no_column_holds_it(scripted, sales):
    scripted.choices = [[0.1, 0.9]]
    answer = ask("Who manages the region Riga?", sales)
    assert (answer.outcome, scripted.requests) == ("not_found", []) and "sales.csv" in answer.note


def test_a_query_that_was_cut_short_is_not_run(scripted, sales, monkeypatch):
    monkeypatch.setattr(scripted, "generate", lambda *_, **__: Generation("SELECT SUM(amount) FROM sales", "length"))
    assert ask(QUESTION, sales).outcome == "unsure"


def test_a_doubtful_query_is_shown_to_be_confirmed(scripted, sales, monkeypatch):
    replies = iter([RIGHT, *["SELECT MAX(amount) FROM sales"] * 2])
    monkeypatch.setattr(scripted, "generate", lambda *_, **__: Generation(next(replies), logprobs=(-5,)))
    answer = ask(QUESTION, sales)
    assert (answer.outcome, answer.table) == ("unsure", ()) and "Sum of Amount, where Region is Rīga" in answer.text
    with open_library(Settings(), docs=sales) as library:
        confirmed = run_again(library, answer)
    assert (confirmed.text, confirmed.sureness, confirmed.query) == ("4,600.50", "Confident", answer.query)


def test_a_query_in_a_language_that_the_model_reads_poorly_is_never_confident(scripted, sales, monkeypatch):
    monkeypatch.setattr(Asked, "model_knows", lambda self, language: False)
    scripted.replies = [RIGHT]
    answer = ask("Kāda ir kopējā summa reģionā Rīga?", sales)
    assert answer.query and answer.confidence < CONFIDENT and "Apstipriniet" in f"{answer.text} {answer.note}"
    assert "pa novadiem" in scripted.requests[0].prompt.text


@pytest.mark.parametrize("guess", ["read", "read.explain", "sweep.list", "query"])
def test_a_question_on_a_sheet_is_queried_whatever_the_classifier_guesses(scripted, sales, monkeypatch, guess):
    monkeypatch.setattr(planning, "chances_of_labels", lambda *_: {guess: 1.0})
    scripted.replies = [RIGHT]
    answer = citewell.ask(QUESTION, docs=sales)
    assert (answer.route, answer.text) == ("query", "4,600.50")


def test_a_follow_up_changes_the_last_query_and_is_not_restated(scripted, tmp_path):
    path = write_book(tmp_path / "shop.xlsx", **SHOP)
    short = "SELECT customers.town, SUM(orders.amount) FROM orders GROUP BY customers.town"
    narrowed = short.replace("GROUP", "WHERE products.title = 'Lamp' GROUP")
    scripted.reply = lambda request: narrowed if "Earlier" in request.prompt.messages[-1].text else short
    scripted.plans = [" table", " table\nQuestion: What is the amount of lamps?"]
    history = [citewell.ask("total amount by town", docs=path).as_turn("total amount by town")]
    answer = citewell.ask("and only for the lamp?", docs=path, history=history)
    assert (answer.text, answer.rewritten) == ("60; Rīga (15)", "")
    first, *_, second = (each.prompt for each in scripted.requests)
    assert f"Earlier: total amount by town\n{short}\n" in second.messages[-1].text
    assert first.messages[:-1] == second.messages[:-1] == query_prompt("en").messages[:-1]  # These go to disk.


def test_prose_in_a_sheet_is_read_but_its_figures_are_not(scripted, tmp_path):
    rules = [
        ["Topic", "Rule"],
        ["Returns", "Goods may be returned within 30 days if they are unused."],
        ["Post", "We post on Fridays."],
    ]
    path = write_book(tmp_path / "shop.xlsx", Orders=SHOP["Orders"], Rules=rules)
    scripted.chooser = lambda prompt, options: [0.0, 1.0]
    scripted.reply = lambda request: "Goods may be returned within 30 days if they are unused."
    answer = citewell.ask("Within how many days may goods be returned?", docs=path)
    assert (answer.route, answer.answered) == ("read", True)
    scripted.reply = lambda request: "300"
    assert not citewell.ask("What is the amount of the orders?", docs=path).answered
    assert "10235" not in str(scripted.requests)


def test_a_saved_query_answers_its_question_and_is_shown_for_similar_ones(scripted, sales):
    citewell.add(sales, library="shop")
    citewell.tables.save_example("shop", "What is our turnover?", "SELECT SUM(amount) FROM sales WHERE amount > 0")
    citewell.tables.save_example("shop", "turnover of staff", "SELECT COUNT(*) FROM leavers")
    answer = citewell.ask("what is our turnover", library="shop", history=[Turn("amount by region")])
    assert (answer.text, scripted.requests) == ("9,250.00", [])
    scripted.replies = [RIGHT]
    citewell.ask("What is the turnover in the region Riga?", library="shop")
    assert "amount > 0" in (prompt := scripted.requests[0].prompt.messages[-1].text) and "leavers" not in prompt
    citewell.remove(library="shop")
    assert citewell.tables.list_examples("shop") == []


def test_a_price_lists_figures_are_not_added_up_without_their_quantities(scripted, tmp_path):
    products = [["Code", "Price"], ["D-1", 100], ["C-2", 35], ["L-3", 15]]
    path = write_book(tmp_path / "shop.xlsx", Orders=[row[:4] for row in SHOP["Orders"]], Products=products)
    scripted.replies = ["SELECT SUM(price) FROM products", "SELECT SUM(quantity * price) FROM orders"]
    assert ask("What is the total price of the orders?", path).text == "545"
    assert "SUM(orders.quantity * products.price)" in scripted.requests[1].prompt.prefill


def test_of_a_large_workbook_the_model_sees_the_named_sheets_and_those_between(scripted, tmp_path):
    others = {f"Log {n}": [[f"{letter}{n} reading" for letter in "abcdefghijkl"], [n] * 12, [9] * 12] for n in range(6)}
    scripted.replies = ["SELECT name FROM customers WHERE title = 'Lamp'"]
    assert ask("Which customers took the lamp?", write_book(tmp_path / "big.xlsx", **others, **SHOP)).text == "Acme"
    assert scripted.requests[0].prompt.messages[-1].text.count("log_") < 3


def test_the_examples_give_way_in_a_small_context(scripted, sales):
    scripted.context_size, scripted.replies = 512, [RIGHT]
    assert ask(QUESTION, sales).text == "4,600.50"


def test_a_table_in_a_text_is_queried_when_that_is_wanted_and_read_when_that_fails(scripted, tmp_path):
    path = write_text(tmp_path / "board.md", BOARD.format(5))
    scripted.replies = ["SELECT SUM(meetings_attended) FROM board"]
    assert ask("How many meetings were attended in all?", path).text == "18"
    scripted.choices, scripted.reply = [[0.0, 1.0]], lambda request: "Unknown"
    assert ask("Why were the meetings attended?", path).route == "read"


@pytest.mark.parametrize(
    ("question", "sql", "expected"),
    [
        ("What is the total amount prior to Q1 2024?", "SUM(amount) FROM sales WHERE sold < '2024-01-01'", 4649.5),
        ("How many sales, at least, had an amount over 1200?", "COUNT(*) FROM sales WHERE amount > 1200", 2),
        ("The median is no use. What is the average amount?", "AVG(amount) FROM sales", 1500),
    ],
)
def test_no_word_of_the_question_changes_the_query(scripted, sales, question, sql, expected):
    scripted.replies = [f"SELECT {sql}"]
    answer = ask(question, sales)
    assert (answer.query, *answer.table[0].values()) == (f"SELECT {sql}", expected)
    assert citewell.solve(program=f"Input: {question}\nQ1: [table] SELECT {sql}", docs=[sales]).answer == answer.text


def test_a_result_with_a_warning_is_never_sure(scripted, sales):
    scripted.replies = ["SELECT SUM(distance) FROM sales", "SELECT SUM(amount) FROM sales"]
    doubted, sound = (ask(f"What is the total {what}?", sales) for what in ("distance", "amount"))
    assert "row 5 (pending)" in doubted.note and doubted.confidence < CONFIDENT <= sound.confidence


def test_the_model_is_shown_all_the_months_and_the_sheets_that_they_join(scripted, tmp_path):
    head, suppliers = ["Supplier ID", "Amount"], [["ID", "Name"], ["S1", "Alder"], ["S2", "Birch"]]
    months = {"January": [head, ["S1", 40], ["S2", 5]], "February": [head, ["S1", 70], ["S1", 3]]}
    path = write_book(tmp_path / "paid.xlsx", **months, Suppliers=suppliers)
    scripted.replies = ["SELECT supplier_id, SUM(amount) FROM all_paid GROUP BY 1"]
    assert ask("What amount went to each supplier ID?", path).text == "S1 (Alder, 113); S2 (Birch, 5)"
    assert "supplier_id -> suppliers.id" in scripted.requests[0].prompt.text


def test_a_hidden_sheet_answers_only_to_its_name(scripted, tmp_path):
    sheets = {
        name: [["Product", "Price"], ["Chair", price], ["Lamp", 2]] for name, price in (("Draft", 118), ("List", 139))
    }
    path = write_book(tmp_path / "shop.xlsx", lambda own: (own["List"].activate(), own["Draft"].hide()), **sheets)
    scripted.reply = lambda request: "SELECT price FROM draft WHERE product = 'Chair'"
    assert not ask("What is the price of the chair?", path).answered
    assert "118" not in str(scripted.requests)
    answer = ask("What does the hidden sheet Draft say?", path)
    assert answer.text == "118" and "Draft is hidden" in answer.note


def test_a_loss_has_its_sign_before_the_currency(scripted, tmp_path):
    path = write_text(tmp_path / "shops.csv", "Shop,Profit\nAsh,$40\nElm,-$90\nOak,$5\n")
    scripted.replies = ["SELECT SUM(profit) FROM shops"]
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
    scripted.replies = [f" [table] {RIGHT}"]
    solution = citewell.solve(QUESTION, docs=[sales])
    assert (solution.answer, [step.tool for step in solution.steps]) == ("4,600.50", ["find table", "table"])
    edited = f"Input: {QUESTION}\nQ1: [table] SELECT MAX(distance) FROM sales"
    assert citewell.solve(program=edited, docs=[sales]).answer == "17 km"


@pytest.mark.parametrize(("first", "may_end"), [("SELECT SUM(price) FROM sales", True), ("SELECT SUM( FROM", False)])
def test_after_a_slip_solve_must_try_again_unless_the_table_may_lack_the_answer(scripted, sales, first, may_end):
    scripted.replies = [f" [table] {first}", f" [table] {RIGHT}"]
    citewell.solve(QUESTION, docs=[sales])
    assert ("EOQ" in scripted.requests[1].grammar) == may_end


def test_a_real_model_looks_a_row_up(real, tmp_path):
    path = write_text(tmp_path / "shops.csv", "town,staff\nTalsi,14\nOgre,9\nSaldus,21\n")
    expected = {
        "How many staff are there in Ogre?": ("9", "row 3"),
        "How many staff are there in Talsi?": ("14", "row 2"),
        "What is the staff of Ogre?": ("9", "row 3"),
        "Give the staff for Saldus.": ("21", "row 4"),
    }
    answers = {question: ask(question, path, real) for question in expected}
    given = {question: (each.text, each.sources[0].place) for question, each in answers.items() if each.answered}
    # Whether a model this small spoils one of its queries depends on the processor's rounding.
    assert given and given.items() <= expected.items()


BOARD = "| Director | Meetings attended |\n| --- | --- |\n| Anna Berg | 7 |\n| Juris Kalns | 6 |\n| Ilze Lapa | {} |\n"


def test_a_real_model_keeps_to_the_grammar(real, sales):
    with schema_in(sales) as schema:
        grammar = f"root ::= query{query_rules(schema)}"
    request = Request(Prompt.of("Say hello."), max_tokens=12, grammar=grammar)
    assert load_model(real).generate(request).text.startswith("SELECT ")
