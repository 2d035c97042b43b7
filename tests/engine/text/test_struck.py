import pytest

from citewell.engine.text.struck import joined, live, struck, unmarked


def test_neighbouring_runs_become_one_mark_that_never_touches_a_live_figure():
    text = joined(f"Rent {struck('6')}{struck('40 ')}{struck('[old]')}715.")
    assert text == "Rent [struck out: 640 (old)] 715."
    assert unmarked(text) == "Rent 640 (old) 715."


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("The rent is [struck out: 640] 715 euros.", "The rent is 715 euros."),
        ("Pay by card [struck out: or cheque].", "Pay by card."),
        ("[struck out: No pets].", ""),
        ("4.2. [struck out: No pets.]", ""),
        ("[struck out: 640] 715.", "715."),
        ("Item: Rope | Old: [struck out: 4] | New: 6", "Item: Rope | New: 6"),
        ("Nothing [1] is struck: ", "Nothing [1] is struck: "),
    ],
)
def test_the_live_text(text, left):
    assert live(text) == left
