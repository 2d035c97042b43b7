import pytest
from support.libraries import write_text
from support.sweeps import DEADLINES, REQUEST, finds_deadlines, terms

import citewell
from citewell.engine.asking.conversations import Conversation
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings


@pytest.fixture
def document(scripted, tmp_path):
    finds_deadlines(scripted)
    return terms(tmp_path)


def test_a_list_has_every_item_in_order_with_its_page(document):
    answer = citewell.ask(REQUEST, docs=document)
    assert [(each.sources[0].page, each.text) for each in answer.sentences] == [
        (page, f"- {text}") for page, text in DEADLINES.items()
    ]
    assert "every page, 12 in all" in answer.note and "[write]" in answer.program and "[read]" in answer.program


def test_only_a_reading_of_everything_says_that_a_thing_is_not_mentioned(document):
    question = "What colour is the zeppelin?"
    quick, whole = (citewell.ask(question, docs=document, read_everything=each) for each in (False, True))
    assert (quick.outcome, quick.may_read_everything, "none mentions" in quick.note) == ("not_found", True, False)
    assert (whole.outcome, whole.may_read_everything, "none mentions" in whole.note) == ("not_found", False, True)


def test_a_stopped_sweep_keeps_what_it_found_and_resumes(document, scripted):
    citewell.add([document], library="terms")
    job = Job(lambda progress: getattr(progress.item, "answered", False) and job.cancel.set())
    stopped = citewell.conversations.ask(Conversation("terms"), REQUEST, job=job).exchanges[0].answer
    assert stopped.answered and stopped.note.startswith("Stopped")

    assert len(citewell.ask(REQUEST, library="terms").sentences) == 3
    judged = [prompt.text for prompt, options in scripted.questions if options == ("Yes", "No")]
    assert len(judged) == len(set(judged)) == 12


def test_a_repeated_item_is_given_once_with_both_sources(document, tmp_path):
    text = "\f".join(["Invoices are paid within 30 days.", "The bench is green.", "Invoices are paid within 30 days."])
    [item] = citewell.ask(REQUEST, docs=write_text(tmp_path / "twice.txt", text)).sentences
    assert sorted(source.page for source in item.sources) == [1, 3]


def test_new_documents_are_introduced_without_a_model(scripted, tmp_path):
    text = "# Lease of the mill\n\n## Rent\n\nThe rent is 700 euros a month.\n\n## Pets\n\nNo dogs."
    citewell.add([write_text(tmp_path / "lease.md", text)], library="mill")
    introduction = citewell.conversations.introduce("mill", Settings())
    assert introduction.lines == (("lease.md", "Lease of the mill (1 page). It covers: Rent; Pets."),)
    assert len(introduction.questions) == 3 and not scripted.requests
