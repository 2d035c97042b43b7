import pytest
from hypothesis import given
from hypothesis import strategies as st

from citewell.engine.text.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee met J. K. Moss at 3.30 on Jan. 5.", "It cost $4.50, i.e. Very little."],
        ["See Fig. 2 and No. 7.", "Smith et al. (2019) agree."],
        ["They moved to the U.S.", "The firm grew.", "U.S. Steel did not."],
        ['He said "Stop."', "Why?", "Nobody knows!", "2020 was worse."],
        ["It was ready.[3]", "Then it sank."],
        ["1. Open the lid.", "2. Pour the water."],
        ["Likums stājās spēkā 2018. gada 5. maijā.", "To pieņēma 12. Saeima, t.sk. A. Bērziņš."],
        ["Darbs sākas plkst. 14.30.", "Pārtraukumu ir 2.", "Tas ir viss."],
        ["Budžets ir 3,5 milj. eiro, piem. Rīgā.", "Čeks ir derīgs."],
        ["we fit the model of fig . 2 to the data .", "it works , e.g . on mice ."],
    ],
)
def test_splits_only_where_a_sentence_ends(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_lower_case_text_with_a_sentence_on_each_line():
    lines = ["stars are bright @xcite .", "some are not ( see eq . 2 ) .", "the rest are dim ."]
    assert split_sentences("\n".join(lines)) == lines


def test_wrapped_lines_are_joined_but_items_and_records_are_not():
    text = (
        "The committee met on Monday and heard a long report from\n"
        "Anna Ozola about the well-\nknown bridge. It agreed.\n\n"
        "Name: Anna\nRoom: 12\n- first item\n- second item"
    )
    assert split_sentences(text) == [
        "The committee met on Monday and heard a long report from Anna Ozola about the well-known bridge.",
        "It agreed.",
        "Name: Anna",
        "Room: 12",
        "- first item",
        "- second item",
    ]


@given(st.text('aA1 .!\n"(-ā\t。'))
def test_nothing_is_lost_or_added(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


def test_a_wrapped_clause_ends_where_the_next_is_numbered():
    first = "4.2.1 devote the whole of the working time to the business; and"
    second = "4.2.2 report all sales that come to a sum of more than about\n2.5 million euros."
    assert split_sentences(f"{first}\n{second}") == [first, second.replace("\n", " ")]
