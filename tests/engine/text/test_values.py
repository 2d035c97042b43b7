import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.answer_pairs import pair

from citewell.engine.judging.comparison import compare


def metrics(true, answer, language="en", question="What is it?"):
    return compare(pair(question, true, answer, language=language)).metrics


@pytest.mark.parametrize(
    ("true", "answer", "language", "same"),
    [
        ("1,234", "1234", "en", True),
        ("1,234", "1.234", "en", False),
        ("1,234", "1.234", "lv", True),
        ("1.234.567,5", "1 234 567,5", "lv", True),
        ("1,250,000", "1.25 million", "en", True),
        ("5 million", "5", "en", False),
        ("5", "5 million", "en", False),
        ("$3.2bn", "USD 3,200 million", "en", True),
        ("25%", "0.25", "en", True),
        ("1.73", "1.7", "en", True),
        ("1.73", "1.74", "en", False),
        ("3", "3.4", "en", False),
        ("650788", "650789", "en", False),
        ("76,123", "about 76,000", "en", True),
        ("-473", "$(473)", "en", True),
        ("12", "-12", "en", False),
        ("10 km", "6.2 miles", "en", True),
        ("10 kg", "10 km", "en", False),
        ("Henry VIII", "Henry the Eighth", "en", True),
        ("Henry VIII", "Henry VII", "en", False),
        ("14:00", "2 p.m.", "en", True),
        ("9:30", "10:30", "en", False),
        ("1 hour 30 minutes", "90 minutes", "en", True),
        ("-5 °C", "minus five degrees Celsius", "en", True),
        ("Annex B", "Annex C", "en", False),
        ("2300", "two thousand three hundred", "en", True),
        ("351", "trīs simti piecdesmit viens", "lv", True),
        ("5,5 milj. eiro", "5 500 000 EUR", "lv", True),
        ("90 minūtes", "pusotra stunda", "lv", True),
    ],
)
def test_numbers_are_compared_as_values(true, answer, language, same):
    assert metrics(true, answer, language)["metric_is_match_numbers"] is same


@pytest.mark.parametrize(
    ("true", "answer", "same"),
    [
        ("2020-04-03", "3rd of April, 2020", True),
        ("2020-04-03", "this 3rd day of April, 2020", True),
        ("2020-04-03", "this 4th day of April, 2020", False),
        ("2020-04-03", "2020/04/03", True),
        ("2020-04-03", "2020.4.3.", True),
        ("2020-04-03", "2020/03/04", False),
        ("2020-04-03", "03/04/2020", True),
        ("2020-04-03", "04/03/2020", True),
        ("2020-04-03", "04.03.2020", False),
        ("April 2020", "Apr. 3, 2020", True),
        ("April 2020", "May 2020", False),
        ("3 April 2020", "2020", None),
        ("1877-78", "1877 to 1878", True),
    ],
)
def test_dates_are_compared_as_values(true, answer, same):
    assert metrics(true, answer)["metric_is_match_dates"] is same


def test_a_number_from_the_question_is_no_rival():
    assert metrics("21", "They won 21 of the 23.", question="How many of the 23 did they win?")["metric_recall"] == 1
    assert (
        metrics("21", "Most of the 23.", question="How many of the 23 did they win?")["metric_is_match_numbers"] is None
    )


def test_a_title_that_starts_with_no_is_not_a_denial():
    assert metrics("No Time to Lose", "The film is No Time to Lose.")["metric_is_match_negation"] is not False


@pytest.mark.parametrize(
    ("true", "answer", "reversed_"),
    [
        ("from 5 to 10", "It went from 10 to 5.", True),
        ("Oslo beat Bergen", "Bergen beat Oslo", True),
        ("Oslo and Bergen", "Bergen and Oslo", False),
    ],
)
def test_exchanged_roles_say_the_opposite(true, answer, reversed_):
    assert (metrics(true, answer)["metric_is_match_negation"] is False) is reversed_


@pytest.mark.parametrize(
    ("true", "answer", "hedged"),
    [
        ("Holm", "Reed | Holm", True),
        ("Holm", "Reed, Holm, Tran", True),
        ("Holm", "It might be Reed. It might be Holm.", True),
        ("12", "15. Some say 12.", True),
        ("12", "12, up from 9.", False),
        ("0.5", "0.5 or 50%", False),
        ("dear", "The name means dear or beloved.", False),
    ],
)
def test_guesses_are_told_from_detail(true, answer, hedged):
    assert metrics(true, answer)["metric_is_hedged"] is hedged


NUMERALS = "1 0 31 2020 1,5 ½ ² ٣ . , - / ( ) $ % or not May gada one hundred XI nē ā"
PIECES = st.sampled_from([*NUMERALS.split(), " ", "\n"])
TEXTS = st.one_of(st.text(max_size=30), st.lists(PIECES, max_size=12).map("".join), st.lists(PIECES).map(" ".join))


@given(TEXTS, TEXTS, TEXTS, st.sampled_from(["en", "lv", "de"]))
def test_any_text_is_measured_and_never_contradicts_itself(question, true, answer, language):
    tested = pair(question, true, answer, language=language)
    if tested.references:
        assert 0 <= compare(tested).metrics["metric_recall"] <= 1
        itself = compare(pair(question, true, tested.references[0], language=language)).metrics
        assert all(itself[f"metric_is_match_{name}"] is not False for name in ("numbers", "dates", "negation"))
        assert not itself["metric_is_hedged"]
