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
        scripted.plans, scripted.replies = [" compare\nQuestion: What was the revenue?"], [elmet, norda]
        scripted.choices = [(0, 0, 1)]
        with open_library(Settings(), docs=[tmp_path]) as library:
            return respond("Compare their revenue.", library)

    return compare


def test_each_document_answers_for_itself_and_code_compares(compare):
    answer = compare("$950 million", "$1.2 billion")
    assert [(each.text, [source.file for source in each.sources]) for each in answer.sentences] == [
        ("elmet: $950 million", ["elmet.txt"]),
        ("norda: $1.2 billion", ["norda.txt"]),
        (
            "The highest is in norda and the lowest in elmet; they differ by 250\u00a0000\u00a0000 $.",
            ["elmet.txt", "norda.txt"],
        ),
    ]


def test_two_currencies_are_not_ranked(compare):
    assert compare("$950 million", "€900 million").text == "elmet: $950 million\nnorda: €900 million"


@pytest.mark.parametrize("other", ["€950 million", "-$950 million"])
def test_the_same_words_with_another_sign_are_not_the_same_answer(compare, other):
    assert compare("$950 million", other).text.splitlines()[:2] == ["elmet: $950 million", f"norda: {other}"]


def test_each_file_is_asked_on_its_own_and_named_by_its_title(scripted, tmp_path):
    for number, (name, price) in enumerate({"East Line": 14, "West Line": 9}.items()):
        write_text(tmp_path / f"report-{number}.md", f"# {name}\n\nA ferry ticket costs {price} euros.")
    scripted.plans, scripted.replies = [" each\nQuestion: What does a ferry ticket cost?"], ["14 euros", "9 euros"]
    with open_library(Settings(), docs=[tmp_path]) as library:
        answer = respond("For each file, how much does a ferry ticket cost?", library)
    assert answer.text == "East Line: 14 euros\nWest Line: 9 euros"
    assert [source.file for source in answer.sources] == ["report-0.md", "report-1.md"]


@pytest.fixture
def editions(scripted, tmp_path):
    for year, meals, more in ((2022, 35, ""), (2025, 48, "\n\n## Taxis\n\nTaxis need a receipt.")):
        text = f"## Meals\n\nThe daily meal allowance is {meals} euros.\n\n## Hotels\n\nA hotel may cost 120 euros."
        write_text(tmp_path / f"travel-{year}.md", text + more)
    with open_library(Settings(), docs=[tmp_path]) as library:
        yield library


def test_editions_that_disagree_each_answer_and_the_latest_comes_first(editions, scripted):
    scripted.replies = ["48 euros", "35 euros"]
    answer = respond("What is the daily meal allowance?", editions, route="read")
    assert answer.text == "travel-2025: 48 euros\ntravel-2022: 35 euros" and "latest edition" in answer.note


@pytest.mark.parametrize(
    ("reply", "said", "quotes"),
    [
        ("99 euros", "I am not sure. This is the closest that I found.", ["The daily meal allowance is 35 euros."]),
        ("Unknown", "I found nothing on this.", []),
    ],
)
def test_a_doubt_about_one_edition_does_not_pass_for_its_silence(editions, scripted, reply, said, quotes):
    scripted.replies, scripted.reply = ["48 euros", reply], lambda request: "Unknown"
    line = respond("What is the daily meal allowance?", editions, route="read").sentences[1]
    assert (line.text, [source.quote for source in line.sources]) == (f"travel-2022: {said}", quotes)


def test_editions_that_agree_answer_once(editions, scripted):
    scripted.reply = lambda request: "120 euros"
    answer = respond("What may a hotel cost?", editions, route="read")
    assert (answer.text, len(answer.sources)) == ("120 euros", 2)


def test_an_edition_that_is_named_answers_alone(editions, scripted):
    scripted.replies = ["35 euros"]
    assert respond("What was the daily meal allowance in 2022?", editions, route="read").text == "35 euros"


def test_what_changed_is_found_by_code(editions, scripted):
    scripted.plans = [" changes"]
    answer = respond("What changed between the two versions?", editions)
    assert "Added: Taxis" in answer.text and "“35 euros” became “48 euros”" in answer.text
    assert scripted.requests == []
