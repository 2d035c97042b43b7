import pytest

from citewell.engine.evidence.amounts import amounts_in


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Interest | (11.9) | $(1,200) | ($40) | (4.5%) | (3)%", [-11.9, -1200, -40, -4.5, -3]),
        ("Total (1,250.00)", [-1250]),
        ("Total: (1,250.00) EUR", [-1250]),
        ("The year ended with $(1.2) million of net income.", [-1_200_000]),
        ("A change of -5 or –$7, and of 3%-4% on pages 10-12", [-5, -7, 3, 4, 10, 12]),
        ("The fee is Fifty Thousand Dollars ($50,000.00).", [50_000]),
        ("Fee: Fifty Thousand and 00/100 Dollars ($50,000.00)", [0, 100, 50_000]),
        ("A deposit ($500.00) is due at signing.", [500]),
        ("VAT (21.0%)", [21]),
        ("(1) The tenant pays within thirty (30) days.", [1, 30]),
    ],
)
def test_only_an_accountants_brackets_and_a_minus_make_an_amount_negative(text, values):
    assert [each.value for each in amounts_in(text, ".", "en")] == values
