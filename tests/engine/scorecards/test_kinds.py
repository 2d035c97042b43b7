import pytest

from citewell.engine.scorecards.kinds import detect_kind
from citewell.engine.scorecards.verdicts import verdict_of


@pytest.mark.parametrize(
    "question",
    [
        "Does the firm explain how it sets prices?",
        "In the past year, has the plant been inspected?",
        "In the past year has the plant been inspected?",
        "As a minimum, and where required, do the ships carry a log?",
        "Where a leak is found, is it reported?",
        "3.1) Isn't there a plan?",
        "The plant is old. Will it be replaced?",
        "State whether a plan exists.",
        "The firm has a fire plan.",
        "Vai uzņēmums skaidro, kā tiek noteiktas cenas?",
        "Pēdējā gada laikā, vai rūpnīca ir pārbaudīta?",
        "Pēdējā gada laikā vai rūpnīca ir pārbaudīta?",
        "Ja ir noplūde, vai par to ziņo?",
        "Ņemot vērā, ka rūpnīca ir veca, vai to pārbauda?",
        "Uzņēmumam ir ugunsdrošības plāns?",
    ],
)
def test_yes_no_questions(question):
    assert detect_kind(question) == "yes/no"


@pytest.mark.parametrize(
    "question",
    [
        "How does the firm set prices?",
        "Apart from meetings, how are owners informed?",
        "Apart from meetings how does the firm inform owners?",
        "To what extent is the plant automated?",
        "When was the plan adopted, and is it public?",
        "What's the target?",
        "Please describe the plan.",
        "Can you describe how the plan works?",
        "Total emissions",
        "Kā uzņēmums nosaka cenas?",
        "Kādus pasākumus veic valde vai padome?",
        "Cik darbinieku ir uzņēmumā?",
        "2023. gadā, kurš vadīja valdi?",
        "Aprakstiet, vai un kā plāns darbojas.",
    ],
)
def test_open_questions(question):
    assert detect_kind(question) == "open"


@pytest.mark.parametrize(
    ("text", "kind", "verdict"),
    [
        ("Yes, it does.", "yes/no", "YES"),
        ("Jā.", "yes/no", "YES"),
        ("NO", "yes/no", "NO"),
        ("Nē, nav.", "yes/no", "NO"),
        ("UNKNOWN.", "yes/no", "NOT FOUND"),
        ("No information was given.", "yes/no", "NOT FOUND"),
        ("Nobody but the chair.", "yes/no", "ANSWERED"),
        ("No fewer than five people check it.", "open", "ANSWERED"),
        ("", "open", "NOT FOUND"),
    ],
)
def test_verdicts(text, kind, verdict):
    assert verdict_of(text, kind) == verdict
