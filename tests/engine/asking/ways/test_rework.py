import pytest
from support.manual import CROSS, STOPS, WHY

from citewell.engine.evidence.types import Turn
from citewell.models import loading
from citewell.models.profile import Profile


@pytest.mark.parametrize("keeps_sentences", [True, False])
def test_shorter_is_shorter_and_keeps_its_sources(ask, keeps_sentences):
    first = ask(WHY, f"{STOPS} {CROSS}")
    history = [first.as_turn(WHY) if keeps_sentences else Turn(WHY, first.text)]
    answer = ask("Say it shorter", "The harbour freezes.", history=history)
    assert (answer.route, answer.text, answer.sources) == ("rework", "The harbour freezes.", first.sources[:1])
    assert ask("Say it shorter", f"{STOPS} {CROSS}", history=history).text == STOPS


def test_a_list_is_made_without_the_model(ask):
    first = ask(WHY, f"{STOPS} {CROSS}")
    answer = ask("As a list", history=[first.as_turn(WHY)])
    assert (answer.text, answer.sources) == (f"- {STOPS}\n- {CROSS}", first.sources)


def test_a_translation_keeps_its_sources_and_its_figures(ask, monkeypatch):
    monkeypatch.setattr(loading, "entailer", lambda name, **options: None)
    first = ask(WHY, f"{STOPS} {CROSS}")
    answer = ask("In Latvian", "Prāmis nekursē, jo osta aizsalst.", "Ceļš maksā 9 eiro.", history=[first.as_turn(WHY)])
    assert (answer.text, answer.sources) == (f"Prāmis nekursē, jo osta aizsalst. {CROSS}", first.sources)
    assert "stays as it was" in answer.note


def test_a_model_weak_in_the_language_does_not_translate(ask, monkeypatch):
    first = ask(WHY, STOPS)
    monkeypatch.setattr(loading, "profile", lambda name, **options: Profile(is_trained_for=lambda language: False))
    answer = ask("In Latvian", history=[first.as_turn(WHY)])
    assert answer.text == STOPS and "does not write Latviešu" in answer.note
