import pytest

from citewell.engine.asking.calculation import Calculator, written
from citewell.engine.evidence.types import Excerpt
from citewell.engine.library.types import Source
from citewell.models.interface import Prompt, Request

TEXTS = (
    "Interest | $1,250 | (11.9) | 4.5% | 3%",
    "Sales were $1.2 billion, up from $900 million. The fee is €40, due within forty-five (45) days or three years.",
)
QUESTION = "We signed on 3 March 2025 and left on 2025-04-01. I work 20 of 40 hours."
EXCERPTS = [Excerpt(text, Source("a.pdf", page, text)) for page, text in enumerate(TEXTS, 1)]


@pytest.mark.parametrize(
    ("call", "result", "working"),
    [
        ("sum(1,250; 11.9)", "$1,238.1", "1,250 + (−11.9)"),
        ("change(900; 1.2)", "$0.3 billion", "1.2 − 900"),
        ("percent_change(900; 1.2)", "33.33%", "(1.2 − 900) / 900"),
        ("average(4.5; 3)", "3.75%", "(4.5% + 3%) / 2"),
        ("multiply(1,250; 4.5)", "$56.25", "1,250 × 4.5%"),
        ("multiply(1,250; ratio(20; 40))", "$625", "1,250 × (20 / 40)"),
        ("after(3 March 2025; 45 days)", "17 April 2025", "3 March 2025 + 45 days"),
        ("after(3 March 2025; 3 years)", "3 March 2028", "3 March 2025 + 3 years"),
        ("before(1 April 2025; 2 working days)", "28 March 2025", "1 April 2025 − 2 working days"),
        ("days_between(3 March 2025; 1 April 2025)", "29", "1 April 2025 − 3 March 2025"),
    ],
)
def test_code_reads_sign_unit_and_scale_and_shows_its_working(call, result, working):
    worked = Calculator(QUESTION, EXCERPTS, "en").work_out(call)
    assert (written(worked.result, "en"), worked.working) == (result, working)


@pytest.mark.parametrize(
    "call", ["sum(1,250; 77)", "sum(1,250; 40)", "1,250", "exec(1; 2)", "after(9 May 2025; 2 days)", ""]
)
def test_a_figure_from_nowhere_or_two_currencies_give_no_result(call):
    assert Calculator("", EXCERPTS, "en").work_out(call) is None


@pytest.mark.parametrize(
    ("call", "result"),
    [
        ("divide(1.5; 5)", "$300"),
        ("divide(1.5; sum(5; 20))", "$60"),
        ("prorate(800; 5; 20)", "$200"),
        ("divide(1.5; 3)", "$0.5 billion"),
        ("multiply(800; 5)", "$4,000 million"),
    ],
)
def test_a_divisors_scale_cancels(call, result):
    text = "Profit was $1.5 billion on 5 million of our 20 million shares. The fee is $800."
    worked = Calculator("", [Excerpt(text, EXCERPTS[0].source)], "en").work_out(call)
    assert written(worked.result, "en") == result


@pytest.mark.parametrize(
    ("text", "language", "call", "result"),
    [
        ("The rent is 1 250,50 EUR and the deposit is 12 500 EUR.", "en", "sum(1 250,50; 12 500)", "13,750.5 EUR"),
        ("The rent is 1\u202f250 € and the deposit is 12\u00a0500 €.", "en", "sum(1 250; 12500)", "13,750 EUR"),
        ("Rent | CHF 1'250.50 | CHF 2'000.00", "en", "sum(1'250.50; 2'000.00)", "3,250.5 CHF"),
        ("Sales 120 135 140", "en", "change(120; 140)", "20"),
        ("The monthly rent of the office is $1,250 and the fee is $300.", "lv", "sum(1,250; 300)", "$1,550"),
        ("Kravas svars ir 1,250 tonnas, un iepakojums sver vēl 2 tonnas.", "en", "sum(1,250; 2)", "3.25"),
        ("Ieņēmumi bija 1,2 milj. EUR, bet izdevumi 900 tūkst. EUR.", "lv", "difference(1,2; 900)", "0.3 million EUR"),
        ("VAT (21%) | on 200", "en", "multiply(200; 21)", "42"),
        ("Notice | thirty (30) days | 10 days", "en", "sum(30; 10)", "40"),
        ("Sales were $3.1m in Q3, and $3 million before.", "en", "sum(3.1; 3)", "$6.1 million"),
        ("It runs for 1 095 days from 1 March 2021.", "en", "after(1 March 2021; 1 095 days)", "29 February 2024"),
    ],
)
def test_a_figure_is_read_as_its_document_writes_it(text, language, call, result):
    worked = Calculator("", [Excerpt(text, EXCERPTS[0].source)], language).work_out(call)
    assert written(worked.result, "en") == result


@pytest.mark.parametrize(
    ("question", "call", "result"),
    [
        ("From 3 March 2025, for 1.5 years?", "after(3 March 2025; 1.5 years)", "3 September 2026"),
        ("From 3 March 2025, for 1.5 months?", "after(3 March 2025; 1.5 months)", None),
        ("Made this __3rd__ day of March, 2021, for 2 years?", "after(3 March 2021; 2 years)", "3 March 2023"),
        ("From 2021/03/05, for 2 years?", "after(5 March 2021; 2 years)", "5 March 2023"),
        ("From 03/03/2021, for 2 years?", "after(3 March 2021; 2 years)", "3 March 2023"),
        ("From 03/04/2021, for 2 years?", "after(3 April 2021; 2 years)", None),
        ("From 3 March 1910, for 3 years?", "after(3 March 1910; 3 years)", "3 March 1913"),
        ("From 20 February, for 14 days?", "after(20 February; 14 days)", "6 March"),
        ("From 29 February, for 14 days?", "after(29 February; 14 days)", "14 March"),
        ("Up to 5 January, for 10 days?", "before(5 January; 10 days)", "26 December"),
        ("From 5 March, for 10 working days?", "after(5 March; 10 working days)", "19 March"),
        ("From 5 March, for 3 working days?", "after(5 March; 3 working days)", None),
        ("From 5 March, for 24 months?", "after(5 March; 24 months)", None),
        ("From 31 June, for 14 days?", "after(31 June; 14 days)", None),
        ("From 3 February to 1 April 2024?", "days_between(3 February; 1 April 2024)", "58"),
        ("From 20 December to 5 January 2025?", "days_between(20 December; 5 January 2025)", "16"),
        ("From 20 December 2024 to 5 January?", "days_between(20 December 2024; 5 January)", "16"),
        ("From 20 December to 5 January?", "days_between(20 December; 5 January)", "16"),
        ("From 1 January to 31 December?", "days_between(1 January; 31 December)", "364"),
        ("From 3 March to 1 April?", "days_between(1 April; 3 March)", None),
    ],
)
def test_a_date_is_counted_exactly_or_not_at_all(question, call, result):
    worked = Calculator(question, [], "en").work_out(call)
    assert (worked and written(worked.result, "en")) == result


def test_currencies_that_follow_their_figures_are_not_added():
    excerpt = Excerpt("The fee is 100 EUR, and postage is 50 USD.", EXCERPTS[0].source)
    assert Calculator("", [excerpt], "en").work_out("sum(100; 50)") is None


def test_a_result_cites_its_inputs_and_is_written_in_the_askers_language():
    worked = Calculator("", EXCERPTS, "en").work_out("sum(1,250; 11.9)")
    assert (worked.excerpts, written(worked.result, "lv")) == ((EXCERPTS[0],), "$1\u00a0238,1")


def test_a_real_model_can_point_only_at_figures_that_are_there(real):
    from citewell.engine.base.runtime import load_model

    calculator = Calculator("", [Excerpt("Tea | 17 | 58", EXCERPTS[0].source)], "en")
    request = Request(Prompt.of("Add 111 and 222.", prefill="Work:"), 40, grammar=calculator.grammar())
    call = load_model(real).generate(request).text
    assert "111" not in call and calculator.work_out(call)
