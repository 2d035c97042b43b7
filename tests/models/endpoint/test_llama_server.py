"""Against the real llama-server, on this computer."""

import contextlib
import functools
import threading

import pytest
from support.model_server import Relay, llama_server, needs_llama_server
from support.tiny_models import write_tiny_model

import citewell
from citewell.engine.judging import Pair, Scorer
from citewell.models import loading, manage
from citewell.models.endpoint.connection import TIMEOUT_VARIABLE
from citewell.models.errors import Cancelled, ModelError, PromptTooLong
from citewell.models.interface import Choice, Prompt, Request
from citewell.models.llama.client import LlamaModel

pytestmark = needs_llama_server
FRANCE = Prompt.of("What is the capital of France?", prefill="The capital of France is")
COUNT = Request(Prompt.of("Count to ten.", prefill="1, 2, 3,"), 9)


@pytest.fixture
def file(real):
    return manage.get(real.model)


@pytest.fixture(scope="module")
def start_once():
    with contextlib.ExitStack() as stack:
        yield functools.cache(lambda file: stack.enter_context(llama_server(file, "--parallel", "4", "-c", "4096")))


@pytest.fixture
def url(start_once, file):
    return start_once(file)


@pytest.fixture
def relay(url):
    with Relay(url) as relay:
        yield relay


def test_it_reads_the_same_tokens_and_replies_as_the_built_in_runtime(url, file):
    requests = [
        Request(FRANCE, 6, (".",)),
        COUNT,
        Request(Prompt.of("Name a city.<|im_end|>", system="Be brief."), 20, grammar='root ::= "Ķekava" | "Cēsis"'),
    ]
    options = [" Paris", " Lyon", " not known", " Ķekava"]
    with contextlib.closing(LlamaModel(file, 1024, 1, 0)) as built_in:
        expected, chances = built_in.generate_many(requests), built_in.choose(FRANCE, options)
        length = built_in.count_tokens("Rīga <|im_end|>")
    served = loading.language_model(url)
    replies = served.generate_many(requests)
    assert [(each.text, each.finish) for each in replies] == [(each.text, each.finish) for each in expected]
    assert replies[1].logprobs == pytest.approx(expected[1].logprobs, abs=0.15)
    assert served.choose(FRANCE, options) == pytest.approx(chances, abs=0.02)
    assert served.count_tokens("Rīga <|im_end|>") == length
    assert (served.context_size, served.parallel, served.warning, served.limitations) == (1024, 4, "", ())


def test_a_reply_streams_without_its_stop_string_and_can_be_cancelled(url):
    served, pieces, cancel = loading.language_model(url), [], threading.Event()
    request = Request(FRANCE, 40, ("; then",), 'root ::= "Rīga, Cēsis; then Ķekava."')
    assert served.generate(request, on_text=pieces.append).text == "".join(pieces) == "Rīga, Cēsis"
    endless = Request(FRANCE, 900, grammar='root ::= ("a b ")+ "\\u2603"{900}')
    with pytest.raises(Cancelled):
        served.generate(endless, on_text=lambda text: cancel.set(), cancel=cancel)


@pytest.mark.parametrize("max_tokens", [1, 2, 3])
def test_a_reply_may_be_cut_off_in_the_middle_of_a_letter(url, max_tokens):
    reply = loading.language_model(url).generate(Request(FRANCE, max_tokens, grammar='root ::= "ķķķķķķ"'))
    assert reply.finish == "length" and reply.text in ("", "ķ", "ķķ")


def test_a_batch_keeps_every_slot_busy(relay):
    served, together = loading.language_model(relay.url), threading.Barrier(4, timeout=60)
    served.generate(COUNT)
    relay.fault = lambda body: together.wait() and None
    replies = served.generate_many([Request(COUNT.prompt, 1, grammar=f'root ::= "{number}"') for number in range(8)])
    assert [reply.text for reply in replies] == list("01234567")


def test_choices_keep_every_slot_busy(relay):
    served, together = loading.language_model(relay.url), threading.Barrier(4, timeout=60)
    served.generate(COUNT)
    relay.fault = lambda body: together.wait() and None
    orders = [(" Paris", " London"), (" London", " Paris")] * 4
    chances = served.choose_many([Choice(FRANCE, options) for options in orders])
    assert [options[each.index(max(each))] for options, each in zip(orders, chances, strict=True)] == [" Paris"] * 8


def test_a_judge_on_a_server_is_asked_about_several_rows_at_once(real, url, monkeypatch):
    served, sizes = loading.language_model(url), []
    choose_many = served.choose_many
    monkeypatch.setattr(served, "choose_many", lambda each, cancel: sizes.append(len(each)) or choose_many(each))
    pairs = [Pair("Where is the office?", ("Riga",), city) for city in ("Oslo", "Lisbon", "Vienna", "Madrid")]
    rows = Scorer(real.changed(model=url)).score(pairs)
    assert [row["result_is_correct"] for row in rows] == [False] * 4 and sizes[-1] == 4


@pytest.mark.parametrize("fault", ["busy", "dropped"])
def test_a_passing_fault_is_tried_again_and_shows_no_text_twice(relay, fault):
    served, pieces = loading.language_model(relay.url), []
    expected, faults = served.generate(COUNT).text, iter([fault, fault])
    relay.fault = lambda body: next(faults, None)
    assert served.generate(COUNT, on_text=pieces.append).text == "".join(pieces) == expected
    assert next(faults, "spent") == "spent"


def test_a_server_that_falls_silent_is_named(relay, monkeypatch):
    monkeypatch.setenv(TIMEOUT_VARIABLE, "2")
    relay.fault = lambda body: "silent"
    with pytest.raises(ModelError, match=f"{relay.url} failed: it gave no answer in 2 seconds"):
        loading.language_model(relay.url).generate(COUNT)


def test_a_prompt_past_the_context_is_refused_here_or_by_the_server(url):
    served, long = loading.language_model(url), Request(Prompt.of("word " * 1100))
    with pytest.raises(PromptTooLong, match="holds 1024"):
        served.generate(long)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(PromptTooLong, match="HTTP 400"):
        patch.setattr(served._server, "context_size", 4096)  # As if the server had been restarted with less.
        served.generate(long)


def test_no_finished_row_is_lost_with_the_connection(relay, tmp_path):
    def solve(listener):
        return citewell.solve(batch=batch, mode="direct", model=relay.url, job=citewell.Job(listener))

    def cut_off_after_a_row(progress):
        if progress.item:
            finished.append(progress.item.program.input)
            relay.fault = lambda body: "dropped"

    batch, finished = tmp_path / "tasks.jsonl", []
    batch.write_text("".join(f'{{"input": "What is {number} + 2?"}}\n' for number in range(10)))
    with pytest.raises(ModelError, match=r"broke off\. Finished work is saved"):
        solve(cut_off_after_a_row)
    asked = []
    relay.fault = asked.append
    assert len(solve(None).rows) == 10
    assert 0 < len(finished) == 10 - len(asked) < 10


def test_the_servers_key_is_read_from_the_environment(tmp_path, monkeypatch, caplog):
    with llama_server(write_tiny_model(tmp_path / "tiny.gguf"), "--api-key", "sk-secret-123") as url:
        with pytest.raises(ModelError, match=r"HTTP 401.*CITEWELL_MODEL_KEY"):
            loading.language_model(url)
        monkeypatch.setenv("CITEWELL_MODEL_KEY", "sk-secret-123")
        served = loading.language_model(url)
        assert served.generate(Request(FRANCE, grammar='root ::= "ok"')).text == "ok"
    assert "failed its self-check" in served.warning  # Its weights are random.
    assert "secret" not in caplog.text
