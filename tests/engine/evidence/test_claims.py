import pytest

from citewell.engine.base.runtime import load_entailer
from citewell.engine.evidence.claims import ClaimChecker, claims_of
from citewell.engine.evidence.figures import invented_figures

TEXTS = ["The ferry leaves at noon.", "Bicycles are not allowed on board in winter.", "A ticket costs 14 euros."]


@pytest.mark.parametrize(("claim", "is_supported"), [("The fee is €500.", True), ("The fee is $500.", False)])
def test_a_copy_with_another_currency_is_not_borne_out(claim, is_supported):
    assert ClaimChecker(["The fee is €500."], "en").check(claim).supported is is_supported


def test_claims_are_sentences_and_items_without_their_marks():
    text = "Do this. Then **that**:\n1. Open the lid.\n- Close it\n\n12. Wait 3 min."
    assert claims_of(text) == ["Do this.", "Then that:", "Open the lid.", "Close it", "Wait 3 min."]


@pytest.mark.parametrize(
    ("claim", "source", "invented"),
    [
        ("3", "within 30 days", True),
        ("300 days", "within 30 days", True),
        ("30 weeks", "within 30 days", True),
        ("5 million", "5 ships", True),
        ("in 1879", "in 1877–78", True),
        ("on 4 May 2020", "on 3 May 2020", True),
        ("a fee of €5", "within 5 working weeks", True),
        ("€1.20", "Fee, EUR: 1.20 | Term: 24", False),
        ("from 8:00 to 7 pm", "open 8.00–19.00", False),
        ("once we have it", "It sank.", False),
        ("thirty days", "within 30 days", False),
        ("$97 million", "Sales, in millions:\nPaper | 2021: $97", False),
        ("1 200 000", "1,200,000 passengers", False),
        ("in May 2020", "on 3 May 2020", False),
        ("FB-204", "The code is FB-204.", False),
        ("the first one", "It sank.", False),
    ],
)
def test_figures_are_compared_by_value(claim, source, invented):
    assert bool(invented_figures(claim, source, "en")) is invented


@pytest.mark.parametrize(
    ("claim", "supported"),
    [
        ("Each ticket costs 14 euros.", True),
        ("A ticket costs 40 euros.", False),
        ("Bicycles are allowed on board.", False),
    ],
)
def test_without_an_entailer_words_figures_and_negation_decide(claim, supported):
    assert ClaimChecker(TEXTS, "en").check(claim).supported is supported


def test_the_entailer_tells_a_paraphrase_from_a_reversal_in_the_same_words(real):
    checker = ClaimChecker(["The tenant pays the landlord for any damage to the flat."], "en", load_entailer(real))
    assert checker.check("Damage to the flat is paid for by the tenant.").supported
    assert not checker.check("The tenant never has to pay for damage to the flat.").supported
    assert not checker.check("The tenant pays the landlord for the heating of the flat.").supported
