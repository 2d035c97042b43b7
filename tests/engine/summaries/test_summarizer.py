import itertools
from types import SimpleNamespace

import pytest
from support.scripted import ScriptedModel
from support.summaries import HARBOUR, document_of, echo, long_document, nonsense, wordy

from citewell.engine.base.errors import Cancelled, InputError, ModelError
from citewell.engine.base.jobs import Job
from citewell.engine.programs.program import parse_programs
from citewell.engine.summaries.features import count_words
from citewell.engine.summaries.summarizer import summarize_document
from citewell.engine.text.struck import struck
from citewell.models.interface import Entailment

NAMED = ["base", "bullets", "running"]


def stopping_after(chunks):
    def listen(progress):
        if progress.stage == "Taking notes" and progress.done == chunks:
            job.cancel.set()

    job = Job(listen)
    return job


@pytest.mark.parametrize(("words", "context"), [(50_000, 3072), (3000, 512)])
@pytest.mark.parametrize("strategy", NAMED)
def test_a_long_document_never_overflows_and_nothing_just_written_is_read(strategy, words, context):
    model = ScriptedModel(reply=wordy, context_size=context)
    summary = summarize_document(long_document(words), model, strategy=strategy)

    assert max(model.count_tokens(r.prompt.text) + r.max_tokens for r in model.requests) < context
    assert model.count_tokens(" ".join(summary.notes.values())) <= context // 2
    assert summary.share_read == 1
    assert summary.failures.outgrown > 0
    programs = parse_programs(summary.program)
    assert len(programs) > 15
    for program in programs:
        written = set()
        for step in program.steps:
            assert not step.failed
            assert not (step.calls("read") and step.input in written)
            if step.calls("write"):
                written.add(step.input[1:].partition(")")[0])


def test_shortened_notes_stand_for_the_whole_document_evenly():
    summary = summarize_document(
        long_document(12_000), ScriptedModel(reply=wordy, context_size=1024), strategy="bullets"
    )
    starts = [int(key.split()[1]) for key in summary.notes]
    assert starts[0] == 1
    assert max(later - earlier for earlier, later in itertools.pairwise(starts)) < starts[-1] / 3


def test_a_sentence_longer_than_the_context_is_read_in_pieces():
    model = ScriptedModel(reply=wordy, context_size=512)
    summary = summarize_document(document_of(nonsense(1200, 0).replace(".", "")), model, strategy="bullets")
    assert summary.words_read == summary.words_total == 1200


def test_base_merges_like_keys_and_counts_each_fault():
    copied = "The new breakwater protects the ferry berths from winter storms."
    notes = f"[write] (ferry berths) {copied}\n[write] (The Ferry Berth) Traffic rose.\n[write] (fees) Unchanged.\n"
    summary = summarize_document(document_of(*HARBOUR), ScriptedModel(notes, "Ferry traffic rose."), strategy="base")
    assert summary.notes == {"ferry berths": f"{copied} Traffic rose.", "fees": "Unchanged."}
    assert vars(summary.failures) == {"copied": 1, "read_after_write": 1, "outgrown": 0, "duplicate_keys": 1}


def test_running_shows_the_model_its_last_summary_under_one_key():
    model = ScriptedModel("First draft.", "Second draft.", "Third draft.")
    summary = summarize_document(long_document(3400), model, strategy="running")
    assert "Second draft." in model.requests[2].prompt.text
    assert "First draft." not in model.requests[2].prompt.text
    assert summary.notes == {"summary": "Third draft."}


def test_sentences_link_to_their_pages_and_inventions_are_flagged():
    model = ScriptedModel("The channel was deepened to 9 metres. A famous sculptor designed the lighthouse.")
    true, invented = summarize_document(document_of(*HARBOUR), model, strategy="running").sentences
    assert (true.supported, true.pages) == (True, [2])
    assert (invented.supported, invented.evidence) == (False, ())


@pytest.mark.parametrize("words", [40, 180, 1200])
def test_the_quick_strategy_reads_little_and_keeps_to_the_length(words):
    summary = summarize_document(long_document(10_000), ScriptedModel(reply=echo), words, strategy="quick")
    assert abs(count_words(summary.text) - words) <= 12
    assert words <= summary.words_read <= 1.6 * words
    assert all(sentence.supported for sentence in summary.sentences)


def test_the_quick_strategy_falls_back_on_the_document_when_the_model_strays():
    summary = summarize_document(
        document_of(*HARBOUR), ScriptedModel(reply=lambda _: "Buy cheap watches now."), 40, strategy="quick"
    )
    assert summary.text.startswith("This report reviews")
    assert "watches" not in summary.text
    assert "strayed" in summary.warnings[0]


def test_a_translation_keeps_the_evidence():
    def reply(request):
        return "Tulkojums." if "Latvian" in request.prompt.messages[0].text else echo(request)

    summary = summarize_document(document_of(*HARBOUR), ScriptedModel(reply=reply), 20, "lv")
    assert summary.language == "lv"
    assert (summary.sentences[0].text, summary.sentences[0].pages) == ("Tulkojums.", [1])


def test_notes_are_reported_as_they_grow():
    seen = []
    summarize_document(long_document(3400), ScriptedModel(reply=wordy), strategy="bullets", job=Job(seen.append))
    assert [len(progress.item) for progress in seen if progress.stage == "Taking notes"] == [1, 2, 3]


@pytest.mark.parametrize("strategy", NAMED)
def test_a_stopped_run_resumes_without_repeating_a_chunk(strategy):
    document, whole, parted = long_document(6000), ScriptedModel(reply=wordy), ScriptedModel(reply=wordy)
    with pytest.raises(Cancelled):
        summarize_document(document, parted, strategy=strategy, job=stopping_after(2))
    assert len(parted.requests) == 2
    resumed = summarize_document(document, parted, strategy=strategy)
    unbroken = summarize_document(document, whole, strategy=strategy, fresh=True)
    assert parted.requests == whole.requests
    assert (resumed.text, resumed.program, resumed.tokens) == (unbroken.text, unbroken.program, unbroken.tokens)


def test_notes_edited_midway_are_run_on_from_and_leave_the_plain_run_alone():
    document = long_document(3400)
    with pytest.raises(Cancelled):
        summarize_document(document, ScriptedModel("One.", "Two."), strategy="running", job=stopping_after(2))
    edited, plain = ScriptedModel("Mine, and three."), ScriptedModel("Three.")
    assert (
        summarize_document(document, edited, strategy="running", notes={"summary": "Mine."}).text == "Mine, and three."
    )
    assert "Mine." in edited.requests[0].prompt.text
    assert summarize_document(document, plain, strategy="running").text == "Three."
    assert "Two." in plain.requests[0].prompt.text


def test_an_edit_that_the_document_does_not_bear_out_is_written_but_flagged():
    document, model = document_of(*HARBOUR), ScriptedModel(reply=echo)
    notes = summarize_document(document, model, 20).notes | {"mine": "A famous sculptor designed the lighthouse."}
    last = summarize_document(document, model, 60, notes=notes).sentences[-1]
    assert (last.text, last.supported) == (notes["mine"], False)


def test_a_document_without_text_has_an_empty_summary():
    assert summarize_document(document_of(""), ScriptedModel()).sentences == ()


def test_a_silent_model_is_an_error_and_is_asked_again_next_time():
    with pytest.raises(ModelError, match="wrote nothing"):
        summarize_document(document_of(*HARBOUR), ScriptedModel(""), strategy="running")
    assert summarize_document(document_of(*HARBOUR), ScriptedModel("Done."), strategy="running").text == "Done."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"words": 0}, "from 10 to"),
        ({"strategy": "best"}, "default, quick, base, bullets, running"),
        ({"language": "Klingon"}, "en or lv"),
        ({"notes": {"a": " "}}, "empty"),
        ({"notes": {"a": "word " * 3000}}, "too long"),
    ],
)
def test_bad_requests_name_the_cure(options, message):
    with pytest.raises(InputError, match=message):
        summarize_document(document_of(*HARBOUR), ScriptedModel(), **options)


def test_struck_out_text_is_not_summarised():
    model = ScriptedModel(reply=lambda request: request.prompt.messages[-1].text)
    text = f"The rent of the harbour shed is {struck('640')} 715 euros a month."
    assert summarize_document(document_of(text), model).text == "The rent of the harbour shed is 715 euros a month."


def test_a_sentence_that_its_source_does_not_entail_gives_way_to_the_source():
    source, swapped = "The harbour pays the council for the dredging.", "The council pays the harbour for the dredging."
    doubter = SimpleNamespace(name="doubter", judge=lambda pairs: [Entailment(0.1, 0.1, 0.8)] * len(pairs))
    model = ScriptedModel(reply=lambda request: swapped)
    assert summarize_document(document_of(source), model, strategy="quick").text == swapped
    assert summarize_document(document_of(source), model, strategy="quick", entailer=doubter).text == source
