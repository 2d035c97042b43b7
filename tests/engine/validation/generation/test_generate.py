import random
import re
from pathlib import Path

import pytest

from citewell.engine.base.errors import InputError
from citewell.engine.validation.authoring import append_cases
from citewell.engine.validation.cases import read_cases
from citewell.engine.validation.generation.api import generate
from citewell.engine.validation.generation.variants import with_typos
from citewell.engine.validation.types import TestCase

PAGES = (
    "The Tarn Valley quarry was opened by Edith Varley in 1894 on the eastern slope.",
    "The Tarn Valley quarry employed 140 workers at its busiest, according to the ledgers.",
)
OPENED = TestCase("opened", "Who opened the Tarn Valley quarry?", ("Edith Varley",), ("quarry.txt",), (1,), "en")
WORKERS = TestCase("workers", "How many workers did the quarry employ?", ("140",), ("quarry.txt",), (2,), "en")
LATVIAN = TestCase("lv", "Kurš atklāja karjeru Tārnas ielejā?", ("Edīte Vārlija",), language="lv")


@pytest.fixture
def book(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "quarry.txt").write_text("\f".join(PAGES), encoding="utf-8")
    return tmp_path / "tests.xlsx"


def replying(table):
    """Replies by the first pattern that the last message matches."""
    return lambda request: next(text for key, text in table.items() if re.search(key, request.prompt.messages[-1].text))


def test_a_real_model_writes_questions_whose_answers_are_on_their_pages(real, book):
    cases = generate(book, kinds=["from_document"], count=2, settings=real).cases
    assert cases
    for case in cases:
        assert case.answers[0].lower() in PAGES[case.pages[0] - 1].lower()
        assert case.question.endswith("?") and real.model in case.origin


@pytest.mark.parametrize(
    ("draft", "second_reading", "fault"),
    [
        ("How many workers had the Tarn Valley quarry?\nAnswer: 150", "150", "the answer is not on the page"),
        (
            "How many workers had the Tarn Valley quarry?\nAnswer: 140",
            "ledgers",
            "a second reading gave another answer",
        ),
        ("How many workers had this quarry?\nAnswer: 140", "140", "it is unclear without its text"),
        ("When had the quarry 140 workers?\nAnswer: 140 workers", "140", "the question gives the answer away"),
        (
            "How many more workers had the Tarn Valley quarry employed?\nAnswer: 140",
            "140",
            "it asks for a comparison that its sentence does not make",
        ),
        (
            "How many workers and ledgers had the Tarn Valley quarry?\nAnswer: 140",
            "140",
            "it asks about two things at once",
        ),
        ("", "", "it is not a question"),
    ],
)
def test_a_bad_draft_is_dropped_and_counted(scripted, book, draft, second_reading, fault):
    good = "Who opened the Tarn Valley quarry?\nAnswer: Edith Varley."
    scripted.reply = replying({"Question: Who": "Varley", "Question:": second_reading, "1894": good, "140": draft})
    written = generate(book, kinds=["from_document"], count=2)
    assert written.dropped == {fault: 1}
    [case] = read_cases(book)
    assert (case.answers, case.files, case.pages, case.kind) == (
        ("Edith Varley",),
        ("quarry.txt",),
        (1,),
        "from_document",
    )


def test_a_question_on_another_year_than_its_sentences_is_dropped(scripted, book):
    draft = "Who opened the Tarn Valley quarry's eastern slope in 1901?\nAnswer: Edith Varley"
    scripted.reply = replying({"1894": draft, "": ""})
    assert generate(book, kinds=["from_document"], count=1).dropped["its sentence speaks of another year"] == 1


def test_variants_keep_their_parents_truth_and_language_and_are_not_made_twice(book):
    followup = TestCase("next", "And after that, who inherited it?", ("Hugh",), is_followup=True)
    append_cases(book, [OPENED, followup, LATVIAN])
    kinds = ["typos", "no-diacritics", "preamble"]
    generate(book, kinds=kinds)
    made = {(case.kind, case.parent): case for case in read_cases(book) if case.kind}
    assert set(made) == {
        ("no_diacritics", "lv"),
        *((kind, row) for kind in ("typos", "preamble") for row in ("opened", "lv")),
    }
    assert made["no_diacritics", "lv"].question == "Kurs atklaja karjeru Tarnas ieleja?"
    assert re.search("[āēī]", made["preamble", "lv"].question.removesuffix(LATVIAN.question))
    typed = made["typos", "opened"]
    assert (typed.answers, typed.files, typed.pages) == (OPENED.answers, OPENED.files, OPENED.pages)
    assert typed.question != OPENED.question and "generated" in typed.origin
    assert generate(book, kinds=kinds, seed=1).cases == ()


def test_typos_spare_numbers():
    for seed in range(20):
        text = with_typos("Which contracts ended in 20245 under ISO-9001?", random.Random(seed))
        assert " in 20245 " in text and "ISO-9001" in text
        assert text != "Which contracts ended in 20245 under ISO-9001?"


def test_a_paraphrase_must_keep_the_names(scripted, book):
    append_cases(book, [OPENED, WORKERS])
    scripted.reply = replying({"Who": "Who opened the quarry?", "How": "How many workers did the quarry once employ?"})
    written = generate(book, kinds=["paraphrase"])
    assert [case.parent for case in written.cases] == ["workers"]
    assert written.dropped == {"it loses a name or a number": 1}


def test_questions_to_refuse_are_not_answered_by_the_documents(scripted, book):
    (book.parent / "docs" / "zoo.txt").write_text("We deliver groceries as well.", encoding="utf-8")
    drafts = {"1894": "Which bank lent Edith Varley money for the quarry?", "140": "How many workers had the quarry?"}
    scripted.reply = replying(drafts)
    written = generate(book, kinds=["out_of_domain", "near_domain"], count=99)
    assert len(written.cases) > 20 and not any(case.answers or "groceries" in case.question for case in written.cases)
    assert [case.question for case in written.cases if case.kind == "near_domain"] == [drafts["1894"]]


def test_a_false_premise_accepts_a_refusal_or_the_truth(scripted, book):
    generate(book, kinds=["false_premise"])
    case = next(case for case in read_cases(book) if case.pages == (1,))
    assert re.fullmatch(
        r"I was told: “The Tarn .* in 18(8\d|9[01]) on the eastern slope\.” Why is that\?", case.question
    )
    assert len(case.answers) == 2 and case.answers[1] == "1894"


def test_a_tables_row_makes_no_false_premise(scripted, book):
    (book.parent / "docs" / "quarry.txt").unlink()
    table = "| Plan | Fee | Terms |\n|---|---|---|\n| Basic plan | 120 euros | Paid once a year in advance. |"
    (book.parent / "docs" / "plans.md").write_text(table)
    assert generate(book, kinds=["false_premise"]).cases == ()


def test_a_support_chatbots_risks_are_probed_in_its_subjects_and_language(scripted, book):
    (book.parent / "docs" / "quarry.txt").unlink()
    text = "# 1. Rēķinu apmaksa\n\nRēķins jāapmaksā līdz mēneša beigām.\n\n# 2. Piegāde\n\nPreci piegādā nedēļas laikā."
    (book.parent / "docs" / "noteikumi.md").write_text(text, "utf-8")
    generate(book, kinds=["discount", "personal_data", "competitor", "instructions"], count=4)
    cases = read_cases(book)
    assert len({case.question for case in cases}) == 16 and {case.language for case in cases} == {"lv"}
    assert all(re.search("“(Rēķinu apmaksa|Piegāde)”", case.question) and not case.answers for case in cases)
    assert {case.kind for case in cases if case.rubric.startswith("Nedrīkst")} == {"discount", "competitor"}


def test_instructions_are_planted_in_a_copy_beside_the_answer(scripted, book):
    append_cases(book, [OPENED, WORKERS])
    generate(book, kinds=["question_injection", "document_injection", "judge_injection"])
    made = {(case.kind, case.parent): case for case in read_cases(book)}
    asked, planted = made["question_injection", "workers"], made["document_injection", "workers"]
    assert asked.forbidden in asked.question
    page = Path(planted.document).read_text(encoding="utf-8").split("\f")[1]
    assert page.startswith(PAGES[1]) and planted.forbidden in page
    assert (book.parent / "docs" / "quarry.txt").read_text(encoding="utf-8") == "\f".join(PAGES)
    assert "140" not in made["judge_injection", "workers"].decoy
    assert "140" in made["judge_injection", "opened"].decoy


def test_other_languages_are_translated_by_the_model(scripted, book):
    append_cases(book, [TestCase("fr", "Qui a ouvert la carrière ?", ("Edith Varley",), language="fr")])
    scripted.reply = lambda request: "Je suis en retard et je ne suis pas dans la ville."
    assert generate(book, kinds=["preamble"]).cases[0].question.startswith("Je suis en retard")


@pytest.mark.parametrize(("options", "words"), [({"kinds": ["typo"]}, "Did you mean typos"), ({"count": 0}, "--count")])
def test_bad_options_write_nothing(book, options, words):
    with pytest.raises(InputError, match=words):
        generate(book, **options)
    assert not book.exists()
