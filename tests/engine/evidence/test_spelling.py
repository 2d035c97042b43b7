import pytest
from support.libraries import sample_folder, write_text

from citewell.engine.asking.respond import respond
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.spelling import respelt
from citewell.engine.library.api import open_library


@pytest.fixture
def library(scripted, tmp_path):
    write_text(tmp_path / "house.txt", "The harbour master's house by the cape is open on Sundays.")
    with open_library(Settings(), docs=[sample_folder(tmp_path)]) as opened:
        yield opened


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        ("en", "How tall is the lihgthouse?", "How tall is the lighthouse?"),
        ("en", "Whch ferry leavws at noon?", "Which ferry leaves at noon?"),
        ("en", "When was the harbour at Kolak built?", "When was the harbour at Kolka built?"),
        ("en", "What hapened to the ferry?", "What happened to the ferry?"),
        ("lv", "Cik darbinieku strada noliktava?", "Cik darbinieku strādā noliktavā?"),
        ("lv", "Kads birojs atrodas Cesis?", "Kāds birojs atrodas Cēsīs?"),
        ("lv", "Ko dara ar bmubieriem?", "Ko dara ar bumbieriem?"),
        ("lv", "Kur atrodas briojs?", "Kur atrodas birojs?"),
    ],
)
def test_slips_and_missing_diacritics_are_mended(library, language, typed, meant):
    assert respelt(typed, language, library) == meant


@pytest.mark.parametrize(
    ("language", "question"),
    [
        ("en", "Where is the harbour master's horse?"),
        ("en", "What were the opex and capex of the harbour master?"),
        ("en", 'Does the word "lihgthouse" or TIKCET stand in harbuor.pdf?'),
        ("en", "Why doesn't the ferry call at Ventspils?"),
        ("lv", "Ko dara ar bumbieriem?"),
        ("et", "Kus on lihgthouse?"),
    ],
)
def test_real_words_jargon_quotations_and_other_names_stay(library, language, question):
    assert respelt(question, language, library) == question


def test_the_model_is_asked_the_mended_question_and_the_user_is_told(library, scripted):
    scripted.replies.append("14 euros")
    answer = respond("How much does a frery tickte cost?", library)
    assert answer.answered
    assert answer.note == "Read as: How much does a ferry ticket cost?"
    assert scripted.requests[0].prompt.messages[-1].text.endswith("a ferry ticket cost?")


def test_restored_diacritics_need_no_note(library, scripted):
    scripted.replies.append("37")
    answer = respond("Cik darbinieku strada noliktava?", library)
    assert "37" in answer.text
    assert answer.note == ""
