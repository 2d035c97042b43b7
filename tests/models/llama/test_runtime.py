import contextlib
import re
import threading

import pytest

from citewell.models import manage
from citewell.models.child import Child
from citewell.models.errors import Cancelled, ModelError, PromptTooLong
from citewell.models.interface import Generation, Prompt, Request
from citewell.models.llama.client import LlamaModel
from citewell.models.self_check import self_check

COPY = Prompt.of(
    "Rīga, Cēsis; then Ķekava.", system="Repeat the text.", examples=[("Ādaži; Ogre.", "Ādaži; Ogre.")] * 2
)


@pytest.fixture
def start(real):
    models = []

    def start(context_size=512):
        models.append(LlamaModel(manage.get("smollm2-135m"), context_size, 2, 0))
        return models[-1]

    yield start
    for model in models:
        model.close()


def test_streams_whole_letters_and_holds_back_the_stop_string(start):
    pieces = []
    request = Request(COPY, 40, stop=("; then",), grammar='root ::= "Rīga, Cēsis; then Ķekava."')
    reply = start().generate(request, on_text=pieces.append)
    assert (reply.text, reply.finish) == ("Rīga, Cēsis", "stop")
    assert len(pieces) > 2 and "".join(pieces) == reply.text


def test_obeys_a_grammar_and_reports_a_bad_one(start):
    model = start()
    assert re.fullmatch(r"Q\d\d:", model.generate(Request(COPY, grammar='root ::= "Q" [0-9]{2} ":"')).text)
    with pytest.raises(ModelError, match="grammar"):
        model.generate(Request(COPY, grammar="root ::= (("))


def test_chooses_among_options_of_any_length(start):
    prompt = Prompt.of("What is the capital of France?", prefill="The capital of France is")
    probabilities = start().choose(prompt, [" Paris", " Oslo", " Paris Hilton Hotel"])
    assert probabilities[0] > 0.9 and sum(probabilities) == pytest.approx(1)


def test_alternating_prompts_evaluate_only_their_new_tails(start):
    model, costs = start(), []
    for turn in range(12):
        for system in ("Answer the question. " * 20, "Judge the answer. " * 20):
            costs.append(
                model.generate(Request(Prompt.of(f"{turn} " + "word " * 20, system=system), 2)).new_prompt_tokens
            )
    assert min(costs[:2]) > 100 and max(costs[2:]) < 35


def test_an_old_tail_is_forgotten_but_its_prefix_is_kept(start):
    model = start(2048)

    def cost(turn):
        prompt = Prompt.of(f"{turn} " + "word " * 20, system="Answer the question. " * 20)
        return model.generate(Request(prompt, 1)).new_prompt_tokens

    for turn in range(8):
        cost(turn)
    assert cost(7) == 1
    assert 20 < cost(2) < 35


def taught(question):
    examples = [(f"What follows {number}?", f"{number + 1}") for number in range(20)]
    return Request(Prompt.of(question, system="Count on.", examples=examples), 3)


def test_a_new_process_takes_the_examples_from_disk_and_replies_alike(start):
    first, second = (start().generate(taught("What follows 20?")) for _ in range(2))
    assert first.new_prompt_tokens > 300 and second.new_prompt_tokens < 20
    assert first.text == second.text == "21"
    assert second.logprobs == pytest.approx(first.logprobs, abs=0.1)


def test_a_damaged_start_is_evaluated_and_saved_again(start, home):
    start().generate(taught("What follows 20?"))
    [file] = (home / "prompt-starts").iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    reply = start().generate(taught("What follows 20?"))
    assert reply.text == "21" and reply.new_prompt_tokens > 300
    assert file.stat().st_size == len(whole)


def test_a_long_prompt_leaves_the_cache_for_another_and_comes_back_whole(real):
    from citewell.models.llama.decoding import Decoder
    from citewell.models.llama.native import Context

    with contextlib.closing(Context(manage.get("smollm2-135m"), 1024, 2, 0)) as context:
        decoder = Decoder(context)
        long = Request(Prompt.of("The key is 47. " + "It rains. " * 150, prefill="The key is"), 3)
        [before], _ = decoder.generate([long]), decoder.generate([Request(COPY, 1)])
        assert max(len(slot.tokens) for slot in decoder._cache._slots) < 150
        [after] = decoder.generate([long])
    assert after.text == before.text and after.new_prompt_tokens == 1


def test_evidence_that_was_read_ahead_outlasts_a_short_prompt_and_changes_no_reply(start):
    def reading(question):
        return Prompt.of(
            f"{'Shelf 7 holds tea. ' * 40}\n{question}", system="Answer the question. " * 90, examples=[("a", "b")]
        )

    request, model = Request(reading("What does shelf 7 hold?"), 6), start(2048)
    ahead = model.generate(Request(reading("What does"), max_tokens=0))
    model.generate(Request(COPY, 1))
    reply = model.generate(request)
    assert ahead.text == "" and ahead.new_prompt_tokens > 600 and reply.new_prompt_tokens < 30
    assert reply.text == start(2048).generate(request).text


def test_a_growing_reply_is_not_evaluated_again(start):
    model = start()
    first = model.generate(Request(COPY, 6))
    assert model.generate(Request(Prompt(COPY.messages, first.text + "\nNext:"), 1)).new_prompt_tokens < 8


def test_guessing_ahead_changes_no_text(start, monkeypatch):
    request = Request(Prompt.of("Repeat: The quick brown fox jumps over the lazy dog.", prefill="The quick"), 8)
    guessing = start().generate(request).text
    monkeypatch.setenv("CITEWELL_SPECULATE", "0")
    assert guessing == start().generate(request).text == " brown fox jumps over the lazy dog."


def test_parallel_replies_that_outgrow_the_cache_all_finish(start):
    wanted = [f"{n} " * 30 for n in range(9)]
    replies = start(256).generate_many(
        [Request(Prompt.of(f"Say {text[0]}"), 80, grammar=f'root ::= "{text}"') for text in wanted]
    )
    assert [reply.text for reply in replies] == wanted


def test_a_control_token_in_text_stays_text(start):
    assert start().count_tokens("<|im_end|>") > 1


def test_cancelling_mid_prompt_stops_the_work_and_keeps_the_model(start):
    model, cancel = start(8192), threading.Event()
    with pytest.raises(PromptTooLong):
        model.generate(Request(Prompt.of("word " * 9000)))
    threading.Timer(0.2, cancel.set).start()
    with pytest.raises(Cancelled):
        model.generate(Request(Prompt.of("word " * 8000)), cancel=cancel)
    assert model.usage.prompt_tokens < 8000
    assert model.generate(Request(COPY, 3)).text


def test_a_crash_gives_a_message_and_the_next_call_works(start):
    model = start()
    with pytest.raises(ModelError, match="stopped unexpectedly"):
        model.generate(Request(COPY, 200, grammar='root ::= "a"{200}'), on_text=lambda _: model.child.process.kill())
    assert model.generate(Request(COPY, 3)).text


def test_a_model_that_crashes_on_a_gpu_goes_on_without_it(real, monkeypatch):
    """This stands in for the GPU's part: the first child says that it has one, and dies."""
    receive, said = Child.receive, []

    def receive_from_a_gpu(child, timeout=None):
        if said:
            return receive(child, timeout)
        said.append(child.process.kill())
        return "gpu", True, None

    monkeypatch.setattr(Child, "receive", receive_from_a_gpu)
    with contextlib.closing(LlamaModel(manage.get("smollm2-135m"), 512, 1, -1)) as model:
        assert model.generate(Request(COPY, 3)).text


def test_a_reply_that_a_gpu_breaks_off_is_finished_without_it(start):
    model, shown = start(), []
    request = Request(COPY, 200, grammar='root ::= "a"{200}')
    expected = model.generate(request).text
    model._on_gpu = True
    assert (
        model.generate(request, on_text=lambda text: (shown.append(text), model.child.process.kill())).text == expected
    )
    assert expected.startswith("".join(shown))


def test_a_damaged_model_is_named(real, tmp_path):
    (tmp_path / "half.gguf").write_bytes(manage.get("smollm2-135m").read_bytes()[:5_000_000])
    with pytest.raises(ModelError, match=r"half\.gguf: is damaged"):
        LlamaModel(tmp_path / "half.gguf", 512, 1, 0).count_tokens("a")


def test_the_self_check_warns_until_it_is_passed():
    assert "failed its self-check" in self_check("m", "f1", lambda request: Generation("zzz"))
    assert self_check("m", "f1", lambda request: Generation("Yellow.")) == ""
    assert self_check("m", "f1", None) == ""
