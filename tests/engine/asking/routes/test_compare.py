import pytest
from support.libraries import write_text

from citewell.engine.asking.respond import respond
from citewell.engine.base.settings import Settings
from citewell.engine.library.api import open_library


@pytest.fixture
def compare(scripted, tmp_path):
    def compare(elmet, norda):
        for name, figure in (("elmet", elmet), ("norda", norda)):
            write_text(tmp_path / f"{name}.txt", f"The revenue was {figure}.")
        scripted.replies = ["What was the revenue?", elmet, norda]
        with open_library(Settings(), docs=[tmp_path]) as library:
            return respond("Compare their revenue.", library)

    return compare


def test_each_document_answers_for_itself_and_code_compares(compare):
    answer = compare("$950 million", "$1.2 billion")
    assert [(each.text, [source.file for source in each.sources]) for each in answer.sentences] == [
        ("elmet.txt: $950 million", ["elmet.txt"]),
        ("norda.txt: $1.2 billion", ["norda.txt"]),
        (
            "The highest is in norda.txt and the lowest in elmet.txt; they differ by 250\u00a0000\u00a0000 $.",
            ["elmet.txt", "norda.txt"],
        ),
    ]


def test_two_currencies_are_not_ranked(compare):
    assert compare("$950 million", "€900 million").text == "elmet.txt: $950 million\nnorda.txt: €900 million"
