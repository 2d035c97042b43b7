import dataclasses

import pytest
from support.libraries import write_pdf, write_text

from citewell.engine.asking.respond import respond
from citewell.engine.base.settings import Settings
from citewell.engine.evidence.types import Answer, Turn
from citewell.engine.library.api import open_library
from citewell.models import loading

MANUAL = """# Ferry

The winter ferry stops because the harbour freezes in January. Passengers then cross by the ice road at their own risk.

# Kettle

To descale the kettle, follow these steps.

1. Fill the kettle with vinegar.
2. Boil the vinegar for 5 minutes.
3. Rinse the kettle with cold water.
"""
WHY = "Why does the winter ferry stop?"
STOPS = "The winter ferry stops because the harbour freezes in January."
CROSS = "Passengers then cross by the ice road at their own risk."


@pytest.fixture
def ask(scripted, tmp_path):
    def ask(question, *replies, **options):
        scripted.replies = list(replies)
        return respond(question, library, **options)

    with open_library(Settings(), docs=[write_text(tmp_path / "manual.md", MANUAL)]) as library:
        yield ask


def test_each_sentence_has_its_own_source(ask):
    answer = ask(WHY, "The ferry stops because the harbour freezes. Passengers cross by the ice road.")
    assert answer.route == "explain"
    assert [[source.quote for source in each.sources] for each in answer.sentences] == [[STOPS], [CROSS]]
    assert answer.marked == "The ferry stops because the harbour freezes. [1] Passengers cross by the ice road. [2]"
    assert Answer.from_dict(answer.to_dict()) == answer


def test_a_yes_from_nowhere_takes_the_whole_answer_with_it(ask):
    assert not ask("Are tickets refunded?", f"Yes, tickets are refunded in full. {STOPS}", route="explain").answered


@pytest.mark.parametrize("no", ["No. The", "No, the", "No.\nThe"])
def test_a_no_from_the_texts_silence_is_a_refusal(ask, no):
    reply = f"{no} text does not mention a summer ferry. {STOPS}"
    assert not ask("Does the ferry stop in the harbour in summer?", reply, route="explain").answered
    assert ask("Does the ferry stop in the harbour in summer?", f"No. {STOPS}", route="explain").answered


def test_a_no_because_the_text_is_on_something_else_is_a_refusal(ask):
    reply = f"No. The text only discusses the winter ferry. {STOPS}"
    assert not ask("Does the ferry stop in the harbour in summer?", reply, route="explain").answered


def test_what_the_text_states_is_just_said(ask):
    assert ask(WHY, f"The text states that t{STOPS[1:]}").text == STOPS
    assert ask(WHY, f"However, it also mentions that t{STOPS[1:]}").text == STOPS


def test_a_sentence_from_nowhere_is_dropped(ask):
    assert ask(WHY, f"{STOPS} Tickets are refunded in full.").text == STOPS


def test_a_wrong_figure_gives_way_to_the_sources_words(ask):
    answer = ask(
        "How do I descale the kettle?", "1. Fill the kettle with vinegar.\n2. Boil the vinegar for 50 minutes."
    )
    assert answer.text == "1. Fill the kettle with vinegar.\n2. Boil the vinegar for 5 minutes."


def test_a_question_in_the_source_is_not_given_as_its_words(scripted, tmp_path):
    faq = "Can I change my billing plan after signing? A plan is changed within 30 days."
    scripted.replies = ["You can change your billing plan within 90 days after signing."]
    with open_library(Settings(), docs=[write_text(tmp_path / "faq.md", faq)]) as library:
        answer = respond("How do I change my billing plan?", library, route="explain")
    assert answer.text == "A plan is changed within 30 days."


SOLD = "The bakery division was sold to Norda after the merger."
CLOSED = "The dairy division was closed after heavy losses."
JOINED = "The bakery division was sold to Norda after heavy losses of 9 million."


def test_a_claim_pieced_together_from_two_documents_is_not_quoted_from_either(scripted, tmp_path):
    scripted.replies = [JOINED]
    docs = [write_text(tmp_path / "a.md", SOLD), write_text(tmp_path / "b.md", CLOSED)]
    with open_library(Settings(refusal_threshold=0), docs=docs) as library:
        assert not respond("Why did the division go?", library, route="explain").answered
    assert CLOSED in scripted.requests[0].prompt.text and SOLD in scripted.requests[0].prompt.text


def test_a_claim_pieced_together_from_distant_pages_is_quoted_from_one(scripted, tmp_path):
    scripted.replies = [JOINED]
    path = write_pdf(tmp_path / "report.pdf", [SOLD, "Staff enjoyed a picnic.", "Prices stayed level.", CLOSED])
    with open_library(Settings(refusal_threshold=0), docs=[path]) as library:
        assert respond("Why did the division go?", library, route="explain").text in (SOLD, CLOSED)
    assert CLOSED in scripted.requests[0].prompt.text and SOLD in scripted.requests[0].prompt.text


def test_a_lost_step_is_owned_up_to(ask):
    answer = ask("How do I descale the kettle?", "1. Phone a plumber.\n2. Fill the kettle with vinegar.")
    assert answer.text == "1. Fill the kettle with vinegar."
    assert "may be incomplete" in answer.note


def test_an_answer_never_stops_in_mid_sentence(ask, scripted, monkeypatch):
    generate = scripted.generate
    monkeypatch.setattr(scripted, "generate", lambda *a, **k: dataclasses.replace(generate(*a, **k), finish="length"))
    assert ask(WHY, f"{STOPS} Passengers then cross by the").text == STOPS


def test_a_yes_comes_with_its_reason_and_falls_with_it(ask):
    question = "Does the winter ferry stop?"
    assert ask(question, "Yes. The ferry stops in January.").text == "Yes. The ferry stops in January."
    assert not ask(question, "Yes.", route="explain").answered
    assert ask(question, "No, the winter ferry stops because the harbour freezes in 2031.").text == STOPS


def test_the_unanswered_part_of_a_question_is_named(ask):
    answer = ask("Why does the winter ferry stop, and what does a cabin cost?", STOPS, "Unknown")
    assert answer.text == STOPS
    assert answer.note == "The documents do not answer this part: what does a cabin cost?"


def test_a_refusal_shows_the_nearest_passages(ask):
    answer = ask(WHY, "Unknown", route="explain")
    assert (answer.answered, answer.sources, answer.sentences) == (False, (), ())
    assert STOPS in answer.nearest[0].quote


def test_a_weak_model_gives_the_documents_own_steps(ask, scripted, monkeypatch):
    monkeypatch.setattr(loading, "writes_well", lambda name, language: False)
    answer = ask("How do I descale the kettle?")
    assert answer.text == MANUAL[MANUAL.index("To descale") :].replace("\n\n", "\n").strip()
    assert (answer.route, scripted.requests) == ("quote", [])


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
    monkeypatch.setattr(loading, "writes_well", lambda name, language: False)
    answer = ask("In Latvian", history=[first.as_turn(WHY)])
    assert answer.text == STOPS and "does not write Latviešu" in answer.note


def test_a_follow_up_is_rewritten_unless_the_model_adds_to_it(ask):
    history = [Turn("Does the winter ferry stop?", "Yes")]
    assert ask("why?", WHY, STOPS, history=history).rewritten == WHY
    assert ask("why?", "Why did the 1998 Oslo tram strike begin?", STOPS, history=history).rewritten == ""


def test_a_real_model_explains_with_sources(real, tmp_path):
    with open_library(real, docs=[write_text(tmp_path / "manual.md", MANUAL)]) as library:
        answer = respond("How do I descale the kettle?", library)
    assert answer.route == "explain" and "vinegar" in answer.text
    assert all(each.sources and each.sources[0].quote in MANUAL for each in answer.sentences)


def test_a_tables_digits_take_more_of_the_room(scripted, tmp_path):
    def rows_read(cell):
        rows = "".join(f"| Ferry {letter} | {cell} |\n" for letter in "ABCDEFGHIJKL")
        path = write_text(tmp_path / f"{cell}.md", f"| Ferry | Route |\n| --- | --- |\n{rows}")
        with open_library(Settings(explanation_size=300), docs=[path]) as library:
            respond("Which route does each ferry take?", library, route="explain")
        return scripted.requests[-1].prompt.text.count(cell)

    scripted.replies = ["Unknown", "Unknown"]
    assert rows_read("northerly") > rows_read("123456789") > 0
