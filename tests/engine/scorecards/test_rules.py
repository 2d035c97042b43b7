import pytest

from citewell.engine.scorecards.questions import Question, Rule
from citewell.engine.scorecards.rules import apply_rule, number_in, read_limit


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("12,5", 12.5),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\xa0234,5", 1234.5),
        ("1,000,000", 1e6),
        ("30 %", 30),
        ("1,500", 1500),
        ("n/a", None),
    ],
)
def test_limits(cell, number):
    limit = read_limit(cell, "en", "here")
    assert (limit and limit.value) == number


@pytest.mark.parametrize(
    ("text", "question", "number"),
    [
        ("In 2023, scope 1 and 2 emissions were 1,200 tonnes of CO2.", "What were the emissions?", 1200),
        ("Emisijas bija 1,200 tonnas.", "Kādas bija emisijas?", 1.2),
        ("Ieguldīti 2,5 miljoni eiro.", "Cik ieguldīts?", 2.5e6),
        ("Two of 10 directors, or 20%, are women.", "What share are women?", 20),
        ("Against a goal of 30%, women hold 25%.", "Do women hold 30%?", 25),
        ("The board has twenty five members.", "How large is the board?", 25),
        ("The board met six times.", "How often did it meet?", 6),
        ("It met often in 2023.", "How often did it meet?", None),
    ],
)
def test_the_number_that_answers(text, question, number):
    assert number_in(text, Question("A", question, "open", rule=Rule(minimum=1))) == number


def test_a_limit_that_is_a_year_asks_for_a_year():
    question = Question("A", "When is net zero due?", "open", rule=Rule(maximum=2050))
    assert number_in("We cut 40% and reach net zero by 2045.", question) == 2045


@pytest.mark.parametrize(
    ("text", "score", "reason"),
    [
        ("We recycled 500 kg.", 0, "0.5 is below 100"),
        ("We recycled 250,000 kg.", 2, "250"),
        ("We recycled 500 litres.", 0, "no figure that converts"),
    ],
)
def test_a_figure_is_brought_to_its_limits_unit(text, score, reason):
    question = Question("A", "Is at least 100 tonnes recycled?", "yes/no", rule=Rule(minimum=100))
    given, why = apply_rule(question, text)
    assert given == score and reason in why


@pytest.mark.parametrize(
    ("kind", "text", "score"),
    [
        ("open", "The firm ran 12 audits under GRI.", 2),
        ("open", "The firm ran 40 audits under the ESRS.", 1),
        ("yes/no", "The firm ran 40 audits under GRI.", 0),
        ("yes/no", "The firm ran 12 audits in agriculture.", 0),
        ("yes/no", "The firm ran 12 audits but does not follow GRI.", 0),
        ("open", "Nothing is said.", 0),
    ],
)
def test_scores(kind, text, score):
    question = Question("A", "How is it checked?", kind, rule=Rule((("audit",), ("GRI", "ESRS")), 10, 20))
    assert apply_rule(question, text)[0] == score
