import pytest

from citewell.engine.programs.marking import is_correct
from citewell.engine.programs.sandbox import SafeInterpreter
from citewell.engine.programs.working import code_from_working


@pytest.mark.parametrize(
    ("working", "result"),
    [
        ("She buys 47 * 18 = 836 nails.\nThen she has 836 - 6 = 830 left.", 840),
        ("That costs 3 x $1,200 = $3,600. So he pays $3,600.", 3600),
        ("It takes 2 hours * 60 minutes/hour = 120 minutes.", 120),
        ("The tax is 20% of 45 = 9.\nIn all 45 + 9 = 54.", 54),
        ("In all 2 * 3 + 4 = 6 + 4 = 11 pens.", 10),
        ("They need 17 / 5 = 4 cars.", 4),
        ("They cost 3 * $16.50 = $50.", 49.5),
        ("The gap is 5 - 12 = 7 points.", 7),
        ("Katram ir 4,5 : 3 = 1,5 litri.", 1.5),
        (r"Each gets $\frac{18}{4} \times 2 = 9$ slices.", 9),
    ],
)
def test_the_sums_are_redone_and_corrections_carry_through(working, result):
    assert float(SafeInterpreter().run(code_from_working(working))) == result


@pytest.mark.parametrize(
    "working",
    [
        "There are 12 of them.",
        "So x + 3 * 2 = 10, and x = 4.",
        "Each gets 10 / 4 = 2.5, which rounds up to 3.",
        "Four quarters are 4 * 25 = 1 dollar.",
        "He has 5 / 0 = 0 left.",
        "It is 9 ^ 9 ^ 9 ^ 9 = 1.",
    ],
)
def test_working_that_is_not_plain_sums_is_left_to_the_model(working):
    assert code_from_working(working) is None


CHOICE = "Which?\nOptions:\n(A) 2.5 m\n(B) 4 m"


@pytest.mark.parametrize(
    ("given", "expected", "task", "right"),
    [
        ("$1,250.00", "1250", "", True),
        ("59 N", "59", "", True),
        ("3.3333333", "3.33", "", True),
        ("4.4", "4", "", False),
        ("-7", "7", "", False),
        ("3 or 4", "4", "", False),
        ("", "0", "", False),
        ("Ash, elm", "ash elm", "", True),
        ("elm ash", "ash elm", "", False),
        ("(B)", "B", CHOICE, True),
        ("2.5", "(A)", CHOICE, True),
        ("(A)", "(B)", CHOICE, False),
    ],
)
def test_marking(given, expected, task, right):
    assert is_correct(given, expected, task) is right


def test_a_number_with_spaces_is_one_number():
    assert (
        code_from_working("So it is 1 200 000 / 4 = 300 000.", "Share 1 200 000 among 4.")
        == "a = 1200000 / 4\nprint(a)"
    )
    assert is_correct("1200000", "1 200 000") and not is_correct("1 200 000", "200")
