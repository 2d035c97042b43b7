import pytest

from citewell.engine.text.language import detect_language, stems, words
from citewell.engine.text.refusals import is_refusal, refusal


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Who founded the school in Cēsis?", "en"),
        ("Kas dibināja skolu?", "lv"),
        ("cik maksa bilete", "lv"),
        ("Wann wurde die Schule gegründet?", "de"),
        ("Сколько стоит билет?", "ru"),
        ("Ticket price", "en"),
        ("Πόσο κοστίζει το εισιτήριο;", "el"),
        ("门票多少钱？", "zh"),
        ("Mennyibe kerül a jegy?", "hu"),
        ("Hvad koster billetten?", "da"),
        ("Şirketin kaç çalışanı var?", "tr"),
        ("2023 | 12,5 | 48", "en"),
    ],
)
def test_detects_the_language_of_short_questions(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize(
    "forms",
    [
        "upe upes upju upēm",
        "uzņēmums uzņēmumā uznemumiem",
        "vācietis vāciešu",
        "gads gadā gadiem",
        "lielais lielajiem liela",
    ],
)
def test_latvian_forms_share_a_stem(forms):
    assert len(set(stems(forms, "lv"))) == 1


def test_a_number_is_one_word_however_it_is_written():
    assert words("1,358,000 or 76 000 or 2,8 in 2019, 2020") == [
        "1358000",
        "or",
        "76000",
        "or",
        "2.8",
        "in",
        "2019",
        "2020",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Nevaru atbildēt.",
        "Diemžēl es nevaru atbildet",
        "I don’t know",
        "Unknown.",
        "The text does not say.",
        "Based on the provided context information, there is no specific mention of a deposit.",
        "The context information provided does not explicitly state the fee.",
        "According to the documents, I cannot determine who signed it.",
        "Pamatojoties uz sniegto kontekstu, nevaru atbildēt.",
        "Sniegtajā kontekstā nav informācijas par cenu.",
        refusal("de"),
    ],
)
def test_refusals(text):
    assert is_refusal(text)


@pytest.mark.parametrize(
    "text",
    [
        "No",
        "Nē",
        "Unknown soldiers",
        "The board cannot answer letters on Sundays.",
        "Nav atļauts",
        "Based on the provided context, there is no deposit.",
        "The information does not include VAT.",
        "Saskaņā ar dokumentu, nav atļauts smēķēt.",
    ],
)
def test_answers_that_only_resemble_refusals(text):
    assert not is_refusal(text)
