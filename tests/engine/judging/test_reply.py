import pytest

from citewell.engine.judging.reply import statements_in
from citewell.engine.judging.rubric import points_in


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("<think>It is 24.\nOr not.</think>It is 12.", ["It is 12."]),
        ("It is 24, I think.</think>\nIt is 12.", ["It is 12."]),
        ("[THINK]24[/THINK]12", ["12"]),
        ("<think>It is 24, and the reply was cut off", []),
        ("<|channel|>analysis<|message|>24<|end|><|channel|>final<|message|>12", ["12"]),
        (
            "You get **20 days** [1].\n\n**Sources:**\n[1] handbook.pdf, p. 22\n- https://a.example/22",
            ["You get 20 days."],
        ),
        ("You get 20 days (handbook.pdf, p. 22).", ["You get 20 days."]),
        ("You get 20 days. Source: handbook.pdf, p. 22", ["You get 20 days."]),
        ("20 dienas.\nAvots: Rokasgrāmata, 22. lpp.", ["20 dienas."]),
        ("It is in this file:\nhandbook.pdf", ["handbook.pdf"]),
        ("See [the portal](https://a.example/22) or `Help`.", ["See the portal or Help."]),
        (
            "## Fees\nIt is waived if:\n- you move;\n- you sell.\nAsk us.",
            ["It is waived if: you move;", "It is waived if: you sell.", "Ask us."],
        ),
        ("Do this:\n1. Log in.\n2. Pay.", ["Log in.", "Pay."]),
        ("25. datumā", ["25. datumā"]),
        ("It is 2*3*4 = 24", ["It is 2*3*4 = 24"]),
        ("| Plan | Fee |\n|---|--:|\n| Basic | 5 EUR |", ["Plan: Basic, Fee: 5 EUR"]),
    ],
)
def test_what_a_reply_says(reply, said):
    assert [each.whole for line in statements_in(reply) for each in line if not each.is_lead_in] == said


@pytest.mark.parametrize(
    ("rubric", "points"),
    [
        ("Must mention the fee, but must not promise a refund.", [(True, "the fee"), (False, "promise a refund")]),
        (
            "Must not:\n- name a rival\n- swear\nMust: apologise",
            [(False, "name a rival"), (False, "swear"), (True, "apologise")],
        ),
        ("Jāpasaka, ka maksa ir 5 EUR; nedrīkst solīt atlaidi", [(True, "maksa ir 5 EUR"), (False, "solīt atlaidi")]),
        ("No fee is charged", [(True, "No fee is charged")]),
    ],
)
def test_a_rubrics_points(rubric, points):
    assert [(point.is_required, point.content) for point in points_in(rubric)] == points
