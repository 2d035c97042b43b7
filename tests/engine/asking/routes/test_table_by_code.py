"""Plain questions on a sheet need no model, and a model that cannot read the question is not believed."""

import pytest
from support.libraries import write_text
from support.tables import LATVIAN_ORDERS, ORDERS

from citewell.engine.asking import respond as responding
from citewell.engine.asking.respond import respond
from citewell.engine.asking.routing import Choice
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library
from citewell.models import loading

STAFF = """Name,Office,Grade,Start date,Salary
Anna Berg,Riga,A,2019-03-01,3000
Juris Kalns,Riga,B,2021-06-15,2000
May Lind,Oslo,A,2021-06-16,5000
Karl Saar,Oslo,,2022-01-10,1000
"""
BILLS = "Bill,Client,Amount,Rank\nB1,Ash,5,4\nB2,Ash,6,3\nB3,Elm,9,1\nB4,Oak,7,2\n"


@pytest.fixture
def ask(scripted, tmp_path):
    def ask(question, rows, sql="", route="table"):
        scripted.reply = lambda request: f" [table] SELECT {sql}" if sql else " [EOQ]"
        with open_library(Settings(), docs=write_text(tmp_path / "orders.csv", rows)) as library:
            return respond(question, library, route=route)

    return ask


@pytest.mark.parametrize(
    ("rows", "question", "expected"),
    [
        (ORDERS, "What is the total amount for Ash in 2023?", "400"),
        (ORDERS, "How much did Elm spend in Q4 2024?", "400"),
        (ORDERS, "What is the average price of a desk or a lamp?", "74.286"),
        (ORDERS, "How many desks were sold in May 2024?", "4"),
        (ORDERS, "How many different products are there?", "3"),
        (ORDERS, "Which customer spent the most?", "Elm"),
        (ORDERS, "Which product was sold the most?", "Lamp"),
        (ORDERS, "By how much did the amount change from 2023 to 2024?", "200"),
        (BILLS, "Which client has the highest number of bills?", "Ash"),
        (BILLS, "Which client has the largest bill?", "Elm"),
        (BILLS, "Which client spent the most?", "Ash"),
        (STAFF, "Who has the highest salary in Riga?", "Anna Berg"),
        (STAFF, "Which office has the lowest average salary?", "Riga"),
        (STAFF, "How many people started after 15 June 2021?", "2"),
        (STAFF, "How many people started since 2021?", "3"),
        (STAFF, "How many people have a salary of at least 3,000?", "2"),
        (STAFF, "How many people are not grade B?", "3"),
        (STAFF, "What share of the people are in Oslo?", "50%"),
        (STAFF, "When did May Lind start?", "2021-06-16"),
        (LATVIAN_ORDERS, "Kāda ir vidējā summa Osim?", "183,33"),
        (LATVIAN_ORDERS, "Cik iztērēts 2023. gada aprīlī?", "350"),
        (LATVIAN_ORDERS, "Cik galdu tika pārdots?", "8"),
        (LATVIAN_ORDERS, "Kurš klients iztērēja visvairāk?", "Osis"),
    ],
)
def test_a_plain_question_is_answered_without_the_model(ask, scripted, rows, question, expected):
    answer = ask(question, rows)
    assert (answer.text, scripted.requests) == (expected, [])
    assert answer.query and answer.sources


@pytest.mark.parametrize(
    ("rows", "question"),
    [
        (ORDERS, "What is the total profit?"),
        (ORDERS, "What is the total amount for Birch?"),
        (ORDERS, "What is the total amount by customer?"),
        (ORDERS, "What is the total amount from 2024?"),
        (ORDERS, "What is the total amount not in 2024 for Ash?"),
        (ORDERS, "What is the total amount for Ash or desks?"),
        (ORDERS, "How many customers spent over 500?"),
        (ORDERS, "Which customer has the highest amount?"),
        (ORDERS, "Which order has the highest amount?"),
        (ORDERS, "Is the total amount over 500?"),
        (ORDERS, "For refunds: what is the total amount?"),
        (ORDERS, "How many customers have not bought a desk?"),
        (BILLS, "Which bill has the highest rank?"),
        (STAFF, "How many people work in 2021?"),
        (STAFF, "How many people have an A?"),
        (STAFF, "What is the average salary of people over 40?"),
        (STAFF, "What is the salary in Riga?"),
        (LATVIAN_ORDERS, "Kāda ir neapmaksāto pasūtījumu kopējā summa?"),
    ],
)
def test_a_word_without_a_place_or_a_second_meaning_leaves_it_to_the_model(ask, scripted, rows, question):
    assert not ask(question, rows).answered
    assert scripted.requests


def test_a_plain_question_that_sounds_like_a_comparison_gets_its_query(ask, monkeypatch):
    monkeypatch.setattr(responding, "rank_routes", lambda *_: [Choice("compare")])
    assert ask("Who has the highest salary?", STAFF, route=None).text == "May Lind"


def test_the_world_under_its_largest_countries_is_no_country(ask):
    rows = "Country,Harvest\nChina,9\nIndia,7\nPeru,2\nWorld,30\n"
    assert ask("Which country has the largest harvest?", rows).text == "China"
    assert ask("What is the harvest of the world?", rows, "harvest FROM orders WHERE country = 'World'").text == "30"


@pytest.mark.parametrize(
    ("sql", "is_believed"),
    [
        ("AVG(summa) FROM orders WHERE klients = 'Osis'", True),
        ("SUM(summa) FROM orders WHERE klients = 'Osis'", False),
        ("AVG(daudzums) FROM orders WHERE klients = 'Osis'", False),
        ("AVG(summa) FROM orders WHERE klients <> 'Osis'", False),
        ("AVG(summa) FROM orders WHERE klients = 'Osis' AND statuss = 'Atvērts'", False),
    ],
)
def test_in_a_language_that_the_model_lacks_its_query_must_be_in_the_question(ask, monkeypatch, sql, is_believed):
    monkeypatch.setattr(loading, "writes_well", lambda name, language: language == "en")
    assert ask("Kādu vidējo summu parasti atstāj Osis?", LATVIAN_ORDERS, sql).answered == is_believed
