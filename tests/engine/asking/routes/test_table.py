import pytest
from support.libraries import write_text
from support.tables import SALES

import citewell
from citewell.engine.asking import respond as responding
from citewell.engine.asking.respond import respond, warm
from citewell.engine.asking.routing import Choice
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library

pytestmark = pytest.mark.usefixtures("queries_by_the_model")
QUESTION = "What is the total amount in the region Riga?"
RIGHT = " [table] SELECT SUM(amount) FROM sales WHERE region = 'Riga'"


@pytest.fixture
def sales(tmp_path):
    return write_text(tmp_path / "sales.csv", SALES)


def ask(question, path, settings=None):
    with open_library(settings or Settings(), docs=path) as library:
        return respond(question, library, route="table")


def test_an_answer_shows_its_query_and_cites_its_rows(scripted, sales):
    scripted.replies = [RIGHT]
    answer = ask(QUESTION, sales)
    assert (answer.text, answer.route, answer.table) == ("4600.5", "table", ({"SUM(amount)": 4600.5},))
    assert answer.query.endswith("= 'Rīga'") and "From 2 of the table's 6 rows" in answer.note
    assert [source.place for source in answer.sources] == ["row 2", "row 4"]
    assert "region: 'Rīga'" in scripted.requests[0].prompt.prefill


def test_warming_evaluates_the_examples_that_a_query_will_follow(scripted, sales):
    scripted.replies = ["", "", "", RIGHT]
    with open_library(Settings(), docs=sales) as library:
        warm(library)
        respond(QUESTION, library, route="table")
    warmed, asked = (request.prompt.messages[:-1] for request in scripted.requests[-2:])
    assert warmed == asked and len(asked) > 2


@pytest.mark.parametrize("first", ["SELECT SUM(price) FROM sales", "SELECT amount FROM sales WHERE amount > 9999"])
def test_an_error_or_an_empty_result_gets_another_try(scripted, sales, first):
    scripted.replies = [f" [table] {first}", RIGHT]
    assert ask(QUESTION, sales).text == "4600.5"
    assert "#2: Error:" in scripted.requests[1].prompt.prefill


@pytest.mark.parametrize(
    ("question", "replies"),
    [
        ("What is the total amount in the region Tartu?", [RIGHT.replace("Riga", "Tartu"), RIGHT]),
        ("What is the total amount in the region Riga in 2019?", [RIGHT]),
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


@pytest.mark.parametrize("second", ["{}", "SELECT {}", "(SELECT {})"])
def test_two_queries_run_together_are_subtracted(scripted, sales, second):
    part = "SUM(amount) FROM sales WHERE region = '{}'"
    scripted.replies = [f" [table] SELECT {part.format('Riga')} - {second.format(part.format('Valmiera'))}"]
    assert ask("How much greater is the amount in Riga than in Valmiera?", sales).text == "1200"


CLINICS = "Visit,Clinic,District,Nurses,Beds per ward\n1,Ash,North,7,4\n2,Elm,North,5,6\n3,Oak,South,9,2\n"


@pytest.mark.parametrize(
    ("question", "condition", "expected"),
    [
        ("How many nurses are there at the Elm clinic?", "clinic = 'Elm'", "5"),
        ("What number of nurses are in the district North?", "district = 'North'", "12"),
        ("How many clinics have nurses in the district North?", "district = 'North' AND nurses > 0", "2"),
        ("How many visits were there in the district North?", "district = 'North'", "2"),
        ("How many wards are there in the district North?", "district = 'North'", "2"),
    ],
)
def test_what_a_column_counts_is_added_up_and_rows_are_counted(scripted, tmp_path, question, condition, expected):
    scripted.replies = [f" [table] SELECT COUNT(*) FROM clinics WHERE {condition}"]
    assert ask(question, write_text(tmp_path / "clinics.csv", CLINICS)).text == expected


@pytest.mark.parametrize(
    ("question", "sql", "message"),
    [
        ("Which district has the most nurses?", "district FROM clinics GROUP BY 1 ORDER BY COUNT(*) DESC", "nurses"),
        ("Which clinic has the most nurses?", "clinic FROM clinics ORDER BY nurses LIMIT 1", "the most"),
        ("Which clinic has the fewest nurses?", "clinic FROM clinics WHERE nurses = MAX(nurses)", "the least"),
        ("How many more nurses has Oak than Elm?", "nurses FROM clinics WHERE clinic = 'Oak'", "difference"),
        ("In which year did Oak have nurses?", "nurses * 10 FROM clinics WHERE clinic = 'Oak'", "a year"),
        ("What is the average number of nurses?", "AVG(nurses) FROM clinics WHERE clinic = 'Ash'", "'Ash'"),
        ("How many nurses in North?", "nurses FROM clinics WHERE district = 'North' AND clinic = 'Elm'", "'Elm'"),
    ],
)
def test_a_query_that_plainly_asks_another_thing_goes_back_and_is_no_answer(scripted, tmp_path, question, sql, message):
    scripted.reply = lambda request: f" [table] SELECT {sql}"
    assert not ask(question, write_text(tmp_path / "clinics.csv", CLINICS)).answered
    assert message in scripted.requests[1].prompt.prefill.partition("Error:")[2]


@pytest.mark.parametrize(
    ("question", "sql", "expected"),
    [
        ("How many nurses do Ash and Elm have in total?", "nurses FROM clinics WHERE clinic IN ('Ash', 'Elm')", "12"),
        ("The nurses of Ash and Elm, combined?", "nurses + nurses FROM clinics WHERE district = 'North'", "12"),
        ("What is the total of nurses in each clinic?", "nurses FROM clinics", "7; 5; 9"),
        ("How many clinics have at least 7 nurses?", "COUNT(*) FROM clinics WHERE nurses > 7", "2"),
        ("How many clinics have over 7 nurses?", "COUNT(*) FROM clinics WHERE nurses > 7", "1"),
    ],
)
def test_the_questions_wording_settles_a_total_and_a_bound(scripted, tmp_path, question, sql, expected):
    scripted.replies = [f" [table] SELECT {sql}"]
    assert ask(question, write_text(tmp_path / "clinics.csv", CLINICS)).text == expected


@pytest.mark.parametrize(
    ("question", "condition"),
    [("How many servers are down?", "state = 'offline'"), ("How many servers are leased?", "leased = 'yes'")],
)
def test_a_condition_may_be_asked_for_in_other_words(scripted, tmp_path, question, condition):
    path = write_text(tmp_path / "servers.csv", "Server,State,Leased\nA,offline,yes\nB,online,no\nC,offline,yes\n")
    scripted.replies = [f" [table] SELECT COUNT(*) FROM servers WHERE {condition}"]
    assert ask(question, path).text == "2"


@pytest.mark.parametrize(("question", "count"), [("How many leased servers", "1"), ("How many servers", "2")])
def test_a_category_that_the_question_names_must_be_filtered_on(scripted, tmp_path, question, count):
    path = write_text(tmp_path / "servers.csv", "Server,Tenure,Cores\nA,leased,8\nB,owned,16\nC,leased,2\n")
    query = " [table] SELECT COUNT(*) FROM servers WHERE cores > 4"
    scripted.replies = [query, f"{query} AND tenure = 'leased'"]
    assert ask(f"{question} have more than 4 cores?", path).text == count


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the difference in amount between Valmiera and Riga?", "1200"),
        ("How much greater is the amount in Valmiera than in Riga?", "-1200"),
    ],
)
def test_a_difference_between_two_has_no_sign(scripted, sales, question, expected):
    part = "(SELECT SUM(amount) FROM sales WHERE region = '{}')"
    scripted.replies = [f" [table] SELECT {part.format('Valmiera')} - {part.format('Riga')}"]
    assert ask(question, sales).text == expected


@pytest.mark.parametrize(("whose", "count"), [("to Acme", "2"), ("to Greater Acme", None), ("out", "3")])
def test_a_name_that_some_rows_hold_must_be_filtered_on(scripted, tmp_path, whose, count):
    rows = "Acme Tools Ltd,Riga\nAcme Paint Ltd,Riga\nBolt Works Ltd,Riga\nAcme Wire Ltd,Oslo\n"
    path = write_text(tmp_path / "parcels.csv", f"Customer,Depot\n{rows}")
    query = " [table] SELECT COUNT(*) FROM parcels WHERE depot = 'Riga'"
    scripted.replies = [query, f"{query} AND customer LIKE '%{whose[3:]}%'", " [EOQ]"]
    answer = ask(f"How many parcels went {whose} from Riga?", path)
    assert (answer.text if answer.answered else None) == count


def test_a_loss_has_its_sign_before_the_currency(scripted, tmp_path):
    path = write_text(tmp_path / "shops.csv", "Shop,Profit\nAsh,$40\nElm,-$90\nOak,$5\n")
    scripted.replies = [" [table] SELECT SUM(profit) FROM shops"]
    assert ask("What is the total profit?", path).text == "-$45"


@pytest.mark.parametrize("query", ["year FROM rye ORDER BY tonnes LIMIT 1", "MIN(year) FROM rye ORDER BY tonnes"])
def test_the_year_with_the_least_is_not_the_first_year(scripted, tmp_path, query):
    path = write_text(tmp_path / "rye.csv", "Year,Tonnes\n2018,\n2019,40\n2020,12\n2021,30\n")
    scripted.replies = [" [table] SELECT MIN(year) FROM rye", f" [table] SELECT {query}"]
    assert ask("Which year had the least rye?", path).text == "2020"


@pytest.mark.parametrize(
    ("rows", "selected", "expected"),
    [
        ("Ash,40\nElm,12", "orders", None),
        ("Ash,40\nElm,12", "SUM(orders)", None),
        ("104,40\n207,12", "buyer", "104; 207"),
    ],
)
def test_figures_say_who_only_where_rows_are_named_by_number(scripted, tmp_path, rows, selected, expected):
    path = write_text(tmp_path / "buyers.csv", f"Buyer,Orders\n{rows}\n")
    scripted.replies = [f" [table] SELECT {selected} FROM buyers"]
    answer = ask("Who are the buyers?", path)
    assert (answer.text if answer.answered else None) == expected


def test_a_narrower_column_does_not_stand_in_for_the_one_asked(scripted, tmp_path):
    path = write_text(tmp_path / "firms.csv", "Firm,Revenue,Revenue from services\nAsh,90,5\nElm,40,30\n")
    scripted.replies = [
        f" [table] SELECT firm FROM firms ORDER BY {name} DESC LIMIT 1" for name in ("revenue_from_services", "revenue")
    ]
    assert ask("Which firm has the largest revenue?", path).text == "Ash"


def test_years_run_down_unless_the_question_names_one(scripted, tmp_path):
    path = write_text(tmp_path / "crops.csv", "Crop,2018,2019,2020,2021\nRye,,40,12,30\nOats,5,6,7,800000\n")
    scripted.replies = [
        " [table] SELECT year FROM crops_by_year WHERE crop = 'Rye' ORDER BY value LIMIT 1",
        " [table] SELECT SUM(c_2021) FROM crops",
    ]
    answer = ask("In which year was there the least rye?", path)
    assert (answer.text, [source.place for source in answer.sources]) == ("2020", ["row 2"])
    assert ask("What is the sum of the crops in 2021?", path).text == "800,030"
    assert "c_2021" in (shown := scripted.requests[1].prompt.prefill) and "c_2019" not in shown


def test_a_figure_keeps_the_scale_of_its_tables_heading(scripted, tmp_path):
    path = write_text(tmp_path / "sales.csv", "Sales (in thousands)\nregion,amount,shops\nRiga,70,2\nOgre,30,1\n")
    scripted.replies = [RIGHT]
    assert ask(QUESTION, path).text == "70 (in thousands)"


def test_without_a_table_the_model_is_not_asked(scripted, tmp_path):
    assert not ask(QUESTION, write_text(tmp_path / "note.txt", "The total amount in Riga is unknown.")).answered
    assert not scripted.requests


def test_solve_queries_a_spreadsheet_and_runs_on_from_an_edited_query(scripted, sales):
    scripted.replies = [RIGHT]
    solution = citewell.solve(QUESTION, docs=[sales])
    assert (solution.answer, [step.tool for step in solution.steps]) == ("4600.5", ["find table", "table"])
    edited = f"Input: {QUESTION}\nQ1: [table] SELECT MAX(distance) FROM sales"
    assert citewell.solve(program=edited, docs=[sales]).answer == "17 km"


def test_a_real_model_writes_a_query(real, tmp_path):
    path = write_text(tmp_path / "shops.csv", "town,staff\nTalsi,14\nOgre,9\nSaldus,21\n")
    expected = {
        "Which town has the most staff?": ("Saldus", "row 4"),
        "How many staff are there in Ogre?": ("9", "row 3"),
        "How many staff are there in Talsi?": ("14", "row 2"),
    }
    answers = {question: ask(question, path, real) for question in expected}
    given = {question: (each.text, each.sources[0].place) for question, each in answers.items() if each.answered}
    # Which of its queries a model this small spoils depends on the processor's rounding. It must then refuse.
    assert given and given.items() <= expected.items()


BOARD = "| Director | Meetings attended |\n| --- | --- |\n| Anna Berg | 7 |\n| Juris Kalns | 6 |\n| Ilze Lapa | {} |\n"
PAST_SIX = "Which directors attended more than 6 meetings?"


@pytest.fixture
def ask_board(scripted, tmp_path, monkeypatch):
    monkeypatch.setattr(responding, "rank_routes", lambda *_: [Choice("program"), Choice("explain", chance=0.1)])

    def ask(*replies, last_cell=9, question=PAST_SIX):
        scripted.replies = list(replies)
        with open_library(Settings(), docs=write_text(tmp_path / "board.md", BOARD.format(last_cell))) as library:
            return respond(question, library)

    return ask


def test_rows_past_a_bound_are_picked_by_a_query_in_any_document(ask_board):
    answer = ask_board(" [table] SELECT director FROM board WHERE meetings_attended > 6")
    assert answer.route == "table" and [row["Director"] for row in answer.table] == ["Anna Berg", "Ilze Lapa"]


@pytest.mark.parametrize(
    "question",
    [
        PAST_SIX,
        "Did any director attend more than 6 meetings?",
        "Vai kāds direktors ir apmeklējis vairāk nekā 6 sēdes?",
    ],
)
def test_rows_past_a_bound_are_not_guessed_when_the_query_fails(ask_board, scripted, question):
    assert not ask_board(" [EOQ]", "Juris Kalns attended 6 meetings.", question=question).answered
    assert len(scripted.requests) == 1


def test_a_table_on_another_subject_is_not_queried(scripted, tmp_path):
    report = write_text(
        tmp_path / "report.md", f"# Rivals\n\nOur main rivals are Elmet.\n\n# Board\n\n{BOARD.format(9)}"
    )
    scripted.replies = [" [table] SELECT director FROM report"]
    with open_library(Settings(), docs=report) as library:
        assert [hit.passage.kind for hit in library.search("Who are the main rivals?")] == ["body", "table"]
        assert not respond("Who are the main rivals?", library, route="table").answered
    assert not scripted.requests


def test_a_bound_that_a_row_states_needs_no_query(ask_board):
    answer = ask_board(" [EOQ]", " not found", "Ilze Lapa attended more than 6 meetings.", last_cell="more than 6")
    assert (answer.answered, answer.route) == (True, "explain")


@pytest.mark.parametrize(
    ("question", "requests"),
    [("Who chairs the audit committee of directors?", 1), ("How many meetings has Anna Berg attended?", 2)],
)
def test_after_a_refusal_a_query_is_tried_only_if_the_best_passage_is_a_table(
    scripted, tmp_path, monkeypatch, question, requests
):
    monkeypatch.setattr(responding, "rank_routes", lambda *_: [Choice("explain"), Choice("table", chance=0.3)])
    scripted.replies = ["Unknown", " [EOQ]"]
    text = f"# Audit\n\nOne of the directors chairs the audit committee.\n\n# Board\n\n{BOARD.format(9)}"
    with open_library(Settings(), docs=write_text(tmp_path / "board.md", text)) as library:
        assert not respond(question, library).answered
    assert len(scripted.requests) == requests
