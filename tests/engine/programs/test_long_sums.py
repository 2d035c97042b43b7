import pytest

import citewell
from citewell.engine.programs.long_sums import code_for_long_sum

SUM = "((5 - -2 * -9 + 8) - (3 - 4 * -3 - -6)) ="


@pytest.mark.parametrize(
    ("task", "code"),
    [
        ("(1 + 2) * (3 - -4) = ?", "print((1 + 2) * (3 - -4))"),
        ("What is 12.5 × 4 − 6 ÷ 3?", "print(12.5 * 4 - 6 / 3)"),
        ("Aprēķini: 1 + 2 +\n3 + 4.", "print(1 + 2 + 3 + 4)"),
        ("2024-11-15", None),
        ("1,5 + 2 + 3 + 4", None),
        ("1 200 + 2 + 3 + 4", None),
        ("2(3 + 4) + 5", None),
        ("(1 + 2 + 3 + 4", None),
        ("Round 1 / 3 + 2 / 7 to two places", None),
    ],
)
def test_only_a_sum_that_reads_the_same_in_python_is_copied(task, code):
    assert code_for_long_sum(task) == code


def test_a_long_sum_is_not_retyped_by_the_model(scripted):
    assert citewell.solve(SUM).answer == "-26"
    assert not scripted.requests


def test_a_saved_program_decides_how_such_sums_are_done(cli, scripted, tmp_path):
    file = tmp_path / "program.txt"
    file.write_text(f"Input: {SUM}\nQ1: [generate python code]\n#1: print(abs(-26))")
    cli("solve", "--program", file, "--save", "sizes")
    scripted.reply = lambda request: " print(abs(-27))" if request.prompt.prefill.endswith("#1:") else ""
    scripted.replies = [" [generate python code]"]
    assert citewell.solve(SUM.replace("8", "7")).answer == "27"
