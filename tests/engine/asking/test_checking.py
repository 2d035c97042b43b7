import dataclasses

import pytest
from support.libraries import write_text
from support.manual import CROSS, MANUAL, STOPS, WHY

from citewell.engine.asking.respond import respond
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.types import Answer
from citewell.engine.library.api import open_library
from citewell.models import loading
from citewell.models.profile import Profile


def test_each_sentence_has_its_own_source(ask):
    answer = ask(WHY, "The ferry stops because the harbour freezes. Passengers cross by the ice road.")
    assert answer.route == "read"
    assert [[source.quote for source in each.sources] for each in answer.sentences] == [[STOPS], [CROSS]]
    assert answer.marked == "The ferry stops because the harbour freezes. [1] Passengers cross by the ice road. [2]"
    assert Answer.from_dict(answer.to_dict()) == answer


def test_a_yes_from_nowhere_takes_the_whole_answer_with_it(ask):
    assert not ask(
        "Are tickets refunded?", f"Yes, tickets are refunded in full. {STOPS}", route="read.explain"
    ).answered


@pytest.mark.parametrize("no", ["No. The", "No, the", "No.\nThe"])
def test_a_no_from_the_texts_silence_is_a_refusal(ask, no):
    reply = f"{no} text does not mention a summer ferry. {STOPS}"
    assert not ask("Does the ferry stop in the harbour in summer?", reply, route="read.explain").answered
    assert ask("Does the ferry stop in the harbour in summer?", f"No. {STOPS}", route="read.explain").answered


def test_a_sentence_from_nowhere_is_dropped(ask):
    assert ask(WHY, f"{STOPS} Tickets are refunded in full.").text == STOPS


def test_a_wrong_figure_gives_way_to_the_sources_words(ask):
    answer = ask(
        "How do I descale the kettle?", "1. Fill the kettle with vinegar.\n2. Boil the vinegar for 50 minutes."
    )
    assert answer.text == "1. Fill the kettle with vinegar.\n2. Boil the vinegar for 5 minutes."


def test_a_question_in_the_source_is_not_given_as_its_words(scripted, tmp_path):
    scripted.replies = ["You can change your billing plan within 90 days after signing."]
    faq = write_text(tmp_path / "faq.md", "Can I change my billing plan after signing? Ask us within 30 days.")
    with open_library(Settings(), docs=[faq]) as library:
        assert respond("How do I change my billing plan?", library).outcome == "unsure"


def test_a_claim_pieced_together_from_two_documents_is_not_given(scripted, tmp_path):
    texts = "The bakery division was sold to Norda after the merger.", "The dairy division had heavy losses."
    scripted.replies = ["The bakery division was sold to Norda after heavy losses of 9 million."]
    with open_library(Settings(), docs=[write_text(tmp_path / f"{n}.md", t) for n, t in enumerate(texts)]) as library:
        answer = respond("Why did the division go?", library)
    assert "9 million" not in answer.text and len({source.file for source in answer.sources}) < 2


def test_a_message_may_greet_without_a_source_but_invents_no_figure(ask):
    reply = f"Dear Anna,\n{STOPS}\nYour refund is 40 euros.\nKind regards"
    answer = ask("Write to Anna about the winter ferry.", reply, route="read.draft")
    assert [(each.text, len(each.sources)) for each in answer.sentences] == [
        ("Dear Anna,", 0),
        (STOPS, 1),
        ("Kind regards", 0),
    ]


def test_a_lost_step_is_owned_up_to(ask):
    answer = ask("How do I descale the kettle?", "1. Phone a plumber.\n2. Fill the kettle with vinegar.")
    assert answer.text == "2. Fill the kettle with vinegar."
    assert "may be incomplete" in answer.note


def test_an_answer_never_stops_in_mid_sentence(ask, scripted, monkeypatch):
    generate = scripted.generate
    monkeypatch.setattr(scripted, "generate", lambda *a, **k: dataclasses.replace(generate(*a, **k), finish="length"))
    assert ask(WHY, f"{STOPS} Passengers then cross by the").text == STOPS


def test_a_verdict_follows_its_reason_and_is_shown_first(ask):
    question = "Does the winter ferry run all year?"
    assert ask(question, "Reason: The ferry stops in January.\nVerdict: No").text == "No. The ferry stops in January."
    assert not ask(question, "Yes.", "It runs on skates.").answered
    assert ask(question, "No.", "The ferry stops in January.").text == "No. The ferry stops in January."


def test_a_verdict_that_its_own_quote_contradicts_is_withheld(ask, scripted):
    scripted.choices = [(0.99, 0.01), (0.001, 0.999)]
    answer = ask("Does the winter ferry run all year?", "Reason: The ferry stops in January.")
    assert (answer.outcome, answer.nearest[0].quote) == ("unsure", STOPS)
    assert scripted.questions[2][0].prefill == f"Reason: {STOPS}\nVerdict:"


def test_a_refusal_shows_the_nearest_passages(ask):
    answer = ask(WHY, "Unknown", route="read.explain")
    assert (answer.answered, answer.sources, answer.sentences) == (False, (), ())
    assert STOPS in answer.nearest[0].quote


def test_a_weak_model_gives_the_documents_own_steps(ask, scripted, monkeypatch):
    monkeypatch.setattr(loading, "profile", lambda name, **options: Profile(is_trained_for=lambda language: False))
    answer = ask("How do I descale the kettle?")
    assert answer.text == MANUAL[MANUAL.index("To descale") :].replace("\n\n", "\n").strip()
    assert (answer.route, scripted.requests) == ("read", [])


def test_a_real_model_explains_with_sources(real, tmp_path):
    with open_library(real, docs=[write_text(tmp_path / "manual.md", MANUAL)]) as library:
        answer = respond("How do I descale the kettle?", library)
    assert answer.route == "read" and "vinegar" in answer.text
    assert all(each.sources and each.sources[0].quote in MANUAL for each in answer.sentences)


def test_the_askers_own_story_is_passed_over(ask):
    story = "bought a second-hand kettle from a neighbour in Ogre last winter"
    answer = ask(f"I {story}. How do I descale the kettle?", f"You {story}. Fill the kettle with vinegar.")
    assert answer.text == "Fill the kettle with vinegar."
