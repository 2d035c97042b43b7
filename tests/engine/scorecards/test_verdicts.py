import pytest

from citewell.engine.scorecards.questions import verdict_of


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
