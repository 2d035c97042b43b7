"""Queries that a small model writes for a register, which run without error and measure another thing."""

import pytest
from support.libraries import write_text
from support.tables import LATVIAN_ORDERS, ORDERS

from citewell.engine.asking.respond import respond
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library

pytestmark = pytest.mark.usefixtures("queries_by_the_model")
SUM, COUNT = "SUM(amount) FROM orders", "COUNT(*) FROM orders"


@pytest.fixture
def ask(scripted, tmp_path):
    def ask(question, sql, rows=ORDERS):
        scripted.reply = lambda request: f" [table] SELECT {sql}"
        with open_library(Settings(), docs=write_text(tmp_path / "orders.csv", rows)) as library:
            return respond(question, library, route="table")

    return ask


@pytest.mark.parametrize(
    ("question", "sql", "expected"),
    [
        ("How many orders are there in 2023?", f"{COUNT} WHERE YEAR(date) = 2023", "4"),
        ("What was the amount in the second quarter of 2023?", f"{SUM} WHERE MONTH(date) = 2", "200"),
        ("What was the amount in Q3 2023?", f"{SUM} WHERE QUARTER(date) = 3 AND YEAR(date) = 2023", "500"),
        ("What was the amount in the fourth quarter of 2024?", f"{SUM} WHERE YEAR(date) = 2024", "600"),
        ("How many orders did Ash place in the first half of 2023?", f"{COUNT} WHERE customer = 'Ash'", "2"),
        ("What was the amount before Q3 2023?", f"{SUM} WHERE date < '2023-07-01'", "500"),
        ("By how much did the amount change from 2023 to 2024?", f"{SUM} WHERE date > '2023-01-01'", "200"),
        ("By what percentage did the amount grow between 2023 and 2024?", SUM, "20%"),
        ("How much did the amount change from Q1 to Q2 in 2023?", SUM, "-100"),
        ("What was the change in amount from Q1 2023 to Q4 2024?", SUM, "300"),
    ],
)
def test_a_period_is_the_one_asked_for(ask, question, sql, expected):
    assert ask(question, sql).text == expected


def test_the_answer_says_which_months_a_quarter_was_and_cites_their_rows(ask):
    answer = ask("What was the amount in Q2 2023?", SUM)
    assert "Q2 was read as the months 4 to 6" in answer.note
    assert [source.place for source in answer.sources] == ["row 3", "row 4"]


def test_a_year_does_not_stand_in_for_its_quarter(ask):
    rows, sql = "Year,Amount\n2023,5\n2024,7\n", f"{SUM} WHERE year = 2023"
    assert ask("What was the amount in 2023?", sql, rows).answered
    assert not ask("What was the amount in the first half of 2023?", sql, rows).answered


def test_a_tables_own_quarters_stand(ask):
    rows = "Date,Quarter,Amount\n2023-04-10,Q1,5\n2023-07-10,Q2,7\n"
    assert ask("What was the amount in Q2?", f"{SUM} WHERE quarter = 'Q2'", rows).text == "7"


@pytest.mark.parametrize(
    ("question", "sql", "expected"),
    [
        ("What percentage of the orders are paid?", f"{COUNT} WHERE status = 'Paid'", "50%"),
        (
            "What percentage of the orders are paid?",
            "100 * COUNT(*) / COUNT(*) FROM orders WHERE status = 'Paid'",
            "50%",
        ),
        ("What percentage of the orders are paid?", "SUM(status = 'Paid') / COUNT(*) FROM orders", "50%"),
        ("What share of desk orders are open?", f"{COUNT} WHERE status = 'Open' AND product = 'Desk'", "60%"),
        (
            "What share of the amount came from Oak in 2023?",
            f"{SUM} WHERE customer = 'Oak' AND YEAR(date) = 2023",
            "50%",
        ),
        ("How many desks were sold?", f"{COUNT} WHERE product = 'Desk'", "14"),
        ("How many units did Elm buy?", f"{COUNT} WHERE customer = 'Elm'", "18"),
        ("How many desk orders are there?", f"{COUNT} WHERE product = 'Desk'", "5"),
        ("Which customer has the fewest orders?", f"{COUNT} ORDER BY COUNT(*) LIMIT 1", "Oak"),
        ("Which customer spent the most?", "customer FROM orders ORDER BY amount DESC LIMIT 1", "Elm"),
        ("Which customer spent the most?", "customer FROM orders WHERE amount = MAX(amount)", "Elm"),
        (
            "Which customer spent the most?",
            "customer, MAX(amount) FROM orders GROUP BY customer ORDER BY MAX(amount) DESC LIMIT 1",
            "Elm (900)",
        ),
        ("Which customer spent the most on one order?", "customer FROM orders ORDER BY amount DESC LIMIT 1", "Oak"),
        ("Who has the smallest order of lamps?", "MIN(amount) FROM orders WHERE product = 'Lamp'", "Elm"),
        ("What is the median amount?", SUM, "250"),
        (
            "Who has been a customer the longest?",
            "customer, MAX(date) FROM orders GROUP BY 1 ORDER BY MAX(date) DESC LIMIT 1",
            "Ash (2023-02-10)",
        ),
        ("Who has been a customer the longest?", "customer FROM orders ORDER BY date LIMIT 1", "Ash"),
        ("What share of orders are paid?", "COUNT(*) / COUNT(DISTINCT date) FROM orders WHERE status = 'Paid'", "50%"),
        ("How many customers are there?", COUNT, "3"),
        ("How many customers ordered a desk?", f"{COUNT} WHERE product = 'Desk'", "2"),
        ("How many customer orders are there?", COUNT, "8"),
        ("Which customer has the largest order?", "customer FROM orders ORDER BY amount DESC LIMIT 1", "Oak"),
        ("Which product costs the most?", "product FROM orders ORDER BY price DESC LIMIT 1", "Sofa"),
        ("What product quantity did Oak order?", "quantity FROM orders WHERE customer = 'Oak'", "1"),
    ],
)
def test_the_measure_is_the_one_asked_for(ask, question, sql, expected):
    assert ask(question, sql).text == expected


def test_a_column_stands_for_another_word_only_if_the_model_sees_a_likeness_and_the_answer_says_so(ask, scripted):
    scripted.choices = [(0.6, 0.4), (0.001, 0.999)]
    assert "revenue was read as Amount" in ask("What is the total revenue?", SUM).note
    assert not ask("What is the total weight?", SUM).answered
    assert ask("What is the total amount?", SUM).text == "2200" and len(scripted.questions) == 2


@pytest.mark.parametrize(
    ("question", "sql", "message"),
    [
        ("What was the amount in fiscal Q2?", f"{SUM} WHERE MONTH(date) = 2", "several months"),
        ("How much did the amount change from May 2023 to May 2024?", f"{SUM} WHERE MONTH(date) = 5", "difference"),
        ("What share of orders are open for Ash?", f"{COUNT} WHERE status = 'Open' AND customer = 'Ash'", "a share"),
        ("How many orders came at weekends?", f"{COUNT} WHERE date LIKE '%Saturday%'", "holds dates"),
        ("Who has ordered the longest?", "customer, MAX(date) FROM orders GROUP BY customer", "the most"),
        ("Which customer has the highest amount?", "MAX(amount) FROM orders", "column customer"),
    ],
)
def test_what_cannot_be_mended_goes_back_and_is_no_answer(ask, scripted, question, sql, message):
    assert not ask(question, sql).answered
    assert message in scripted.requests[1].prompt.prefill.partition("Error:")[2]


@pytest.mark.parametrize(
    ("question", "sql", "expected"),
    [
        ("Kāda bija summa 2023. gada 2. ceturksnī?", "SUM(summa) FROM orders WHERE MONTH(datums) = 2", "450"),
        ("Par cik summa mainījās no 2023. līdz 2024. gadam?", "SUM(summa) FROM orders", "-600"),
        ("Cik procenti pasūtījumu ir apmaksāti?", f"{COUNT} WHERE statuss = 'Apmaksāts'", "75%"),
        ("Cik galdu tika pārdots?", f"{COUNT} WHERE prece = 'Galds'", "8"),
        ("Kurš klients iztērēja visvairāk?", "klients FROM orders ORDER BY summa DESC LIMIT 1", "Osis"),
    ],
)
def test_so_it_is_in_latvian(ask, question, sql, expected):
    assert ask(question, sql, LATVIAN_ORDERS).text == expected
