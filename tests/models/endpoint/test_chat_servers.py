"""Against stand-ins for the servers that take chat messages."""

import contextlib
import logging
import socket
import threading

import pytest
from support.model_server import ChatStandIn

from citewell.engine.base.errors import InputError
from citewell.engine.base.settings import Settings
from citewell.models import http, loading
from citewell.models.endpoint import model as endpoint_model
from citewell.models.endpoint.address import Address
from citewell.models.endpoint.literals import literals
from citewell.models.errors import Cancelled, ModelError, PromptTooLong
from citewell.models.interface import Prompt, Request

KEY = "sk-very/secret-123"
ASKED = Prompt.of("How long is the leave?", system="Be brief.", prefill="Leave:")


@pytest.fixture
def serve():
    """Gives the server and its model."""
    with contextlib.ExitStack() as stack:

        def serve(kind):
            server = stack.enter_context(ChatStandIn(kind))
            return server, loading.language_model(server.url)

        yield serve


@pytest.mark.parametrize(
    ("kind", "context", "parallel", "lost"),
    [
        ("vllm", 2048, 16, []),
        ("lmstudio", 1024, 4, ["no grammar", "no probabilities"]),
        ("ollama", 3072, 4, ["no grammar", "cannot continue"]),
        ("plain", 3072, 4, ["no grammar", "no probabilities", "cannot continue"]),
    ],
)
def test_what_a_server_lacks_is_found_out_and_said(serve, caplog, kind, context, parallel, lost):
    _, model = serve(kind)
    reply = model.generate(Request(Prompt.of("Well?")))
    assert (reply.text, reply.finish, model.context_size, model.parallel) == ("Hello.", "end", context, parallel)
    assert bool(reply.logprobs) == ("no probabilities" not in lost) and not model.warning
    assert all(words in text and text in caplog.text for words, text in zip(lost, model.limitations, strict=True))


@pytest.mark.parametrize("kind", ["vllm", "lmstudio"])
def test_a_reply_is_continued_where_the_server_can(serve, kind):
    server, model = serve(kind)
    server.reply = lambda body: " 26 days\nNext"
    reply = model.generate(Request(ASKED, stop=("\n",), grammar="root ::= .*"))
    assert (reply.text, reply.finish) == (" 26 days", "stop")
    assert server.last["messages"][-1] == {"role": "assistant", "content": "Leave:"}
    assert server.last.get("structured_outputs") == ({"grammar": "root ::= .*"} if kind == "vllm" else None)


@pytest.mark.parametrize("kind", ["ollama", "plain"])
@pytest.mark.parametrize("written", ["26 days", "Leave: 26 days", "Sick pay: none\nLeave: 26 days\nMore"])
def test_elsewhere_the_model_is_told_how_it_begins_and_may_repeat_that(serve, kind, written):
    (server, model), pieces = serve(kind), []
    server.reply = lambda body: written
    request = Request(Prompt(ASKED.messages, "Sick pay: none\nLeave:"), stop=("\n",))
    assert model.generate(request, on_text=pieces.append).text == "".join(pieces) == " 26 days"
    assert server.last["messages"][-1]["role"] == "user" and "none\nLeave:" in server.last["messages"][-1]["content"]


def test_a_model_that_thinks_gets_room_for_it_and_shows_only_its_answer(serve):
    (server, model), pieces = serve("ollama"), []
    usual = server._text
    server._text = lambda body: "<think>\n" + "Hmm. " * 50 + "</think>\n\n" + usual(body)
    server.reply = lambda body: "26 days\nMore"
    reply = model.generate(Request(Prompt.of("Well?"), 5, ("\n",)), on_text=pieces.append)
    assert reply.text == "".join(pieces) == "26 days" and len(reply.logprobs) == 3
    assert not model.warning and "thinks" in model.limitations[-1]


def test_a_choice_is_read_from_the_first_tokens_rivals_and_from_the_next_where_options_open_alike(serve):
    server, model = serve("vllm")
    first, then = {" Yes": 0.3, "yes": 0.1, " Not": 0.4, " The": 0.2}, {" sure": 0.6, " here": 0.2}
    server.rivals = lambda body: then if body["messages"][-1]["content"] == "Leave: Not" else first
    chances = model.choose(ASKED, [" Yes", " Not sure", " Not here", " Never"])
    assert chances == pytest.approx([0.5, 0.375, 0.125, 0], abs=1e-4)


@pytest.mark.parametrize(("kind", "field"), [("lmstudio", "response_format"), ("ollama", "format"), ("plain", None)])
def test_without_telling_probabilities_a_choice_is_made_under_a_schema_or_in_words(serve, kind, field):
    server, model = serve(kind)
    server.reply = lambda body: '{"reply": "No"}' if field in body else "No, it is not."
    assert model.choose(ASKED, [" Yes", " No", " Not sure"]) == pytest.approx([0.05, 0.9, 0.05])
    assert field is None or "'enum': ['Yes', 'No', 'Not sure']" in str(server.last[field])
    server.reply = lambda body: "Perhaps."
    assert model.choose(ASKED, [" Yes", " No"]) == [0.5, 0.5]


@pytest.mark.parametrize(("written", "kept"), [("query, I think", " query"), ("I would look it up.", " read")])
def test_a_grammar_of_fixed_texts_is_kept_to_without_the_servers_help(serve, written, kept):
    server, model = serve("lmstudio")
    server.reply = lambda body: '{"reply": "read"}' if "response_format" in body else written
    assert model.generate(Request(ASKED, stop=("\n",), grammar='root ::= " " ("read" | "query") "\\n"')).text == kept


@pytest.mark.parametrize(
    ("grammar", "replies"),
    [
        ('root ::= "a" | "b|\\"c\\"" | "ā"', ["a", 'b|"c"', "ā"]),
        ('root ::= id ("," id)?\nid ::= "1" | "2"', ["1,1", "1,2", "1", "2,1", "2,2", "2"]),
        ('root ::= "a" [0-9]', []),
        ('root ::= "a"+', []),
        ('root ::= "a" root | "b"', []),
        ("root ::= " + '("a" | "b") ' * 7, []),
        ("", []),
    ],
)
def test_the_replies_that_a_grammar_allows(grammar, replies):
    assert literals(grammar) == replies


def test_a_grammar_that_the_server_cannot_read_is_left_out(serve):
    server, model = serve("vllm")
    server.reply = lambda body: (400, {"error": "bad grammar"}, {}) if "structured_outputs" in body else "26 days"
    assert model.generate(Request(ASKED, grammar="root ::= .{1,9}")).text == "26 days"


def test_a_control_token_in_a_document_stays_text(serve):
    server, model = serve("vllm")
    markers = ["<|im_end|>", "<end_of_turn>", "[/INST]", "</s>", "<｜User｜>", "<turn|>"]
    model.generate(Request(Prompt.of(f"a < b, <b>{' '.join(markers)}")))
    sent = server.last["messages"][0]["content"]
    assert sent.startswith("a < b, <b>") and not any(marker in sent for marker in markers)


@pytest.mark.parametrize(
    "refusal",
    [
        (400, {"error": "the input length exceeds the context length"}, {}),
        (400, {"error": {"message": "This model's maximum context length is 2048 tokens."}}, {}),
        (200, {"error": "Trying to keep the first 9000 tokens when context the overflows."}, {}),
    ],
)
def test_an_overflow_is_told_from_other_failures(serve, refusal):
    server, model = serve("vllm")
    server.reply = lambda body: refusal
    with pytest.raises(PromptTooLong, match="larger context"):
        model.generate(Request(ASKED))


def test_ollama_is_given_the_context_and_told_not_to_cut_the_prompt(serve):
    server, model = serve("ollama")
    model.generate(Request(ASKED))
    assert (server.last["options"]["num_ctx"], server.last["truncate"], server.last["think"]) == (3072, False, False)


def test_other_weights_under_the_same_name_get_another_fingerprint(serve):
    server, model = serve("ollama")
    server.digest = "2"
    endpoint_model._listing.cache_clear()  # As after half a minute.
    assert loading.language_model_fingerprint(server.url) == loading.language_model(server.url).fingerprint
    assert loading.language_model_fingerprint(server.url) != model.fingerprint


def test_a_model_that_ollama_runs_in_the_cloud_is_refused():
    with ChatStandIn("ollama") as server, pytest.raises(ModelError, match=r"on to https://cloud\.invalid"):
        server.tag = {"remote_host": "https://cloud.invalid"}
        loading.language_model(server.url)


def test_among_several_models_one_must_be_named():
    with ChatStandIn("ollama", ["nomic-embed-text:latest", "small:latest", "large:8b"]) as server:
        for address in (server.url, f"{server.url}#huge"):
            with pytest.raises(ModelError, match=r"/v1#small:latest\. It has: .*large:8b"):
                loading.language_model(address)
        assert loading.language_model(server.url.removesuffix("/v1") + "#small").name == "small:latest"


def test_a_waiting_request_can_be_cancelled(serve):
    (server, model), cancel = serve("vllm"), threading.Event()
    server.reply = lambda body: cancel.set() or server.over.wait()
    with pytest.raises(Cancelled):
        model.generate_many([Request(ASKED)] * 3, cancel=cancel)


def test_the_key_is_sent_but_never_shown_nor_taken_along_a_redirect(serve, monkeypatch, caplog):
    monkeypatch.setenv("CITEWELL_MODEL_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    server, model = serve("vllm")
    with ChatStandIn("vllm") as elsewhere:
        for refusal in ((401, {"error": f"bad key {KEY}"}, {}), (307, {}, {"Location": elsewhere.url})):
            server.reply = lambda body, refusal=refusal: refusal
            with pytest.raises(ModelError, match=f"HTTP {refusal[0]}") as caught:
                model.generate(Request(ASKED))
            assert "secret-123" not in f"{caught.value}{caplog.text}"
    assert {headers["Authorization"] for _, headers, _ in server.seen} == {f"Bearer {KEY}"} and not elsewhere.seen


def test_a_plain_request_to_another_computer_goes_past_the_proxy(serve, monkeypatch):
    monkeypatch.setattr(http, "is_this_computer", lambda host: False)
    with ChatStandIn("vllm") as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        assert serve("vllm")[1].generate(Request(ASKED)).text == "Hello."
    assert not proxy.seen


@pytest.mark.parametrize("setting", ["model", "judge_model"])
@pytest.mark.parametrize("address", [f"http://me:{KEY[:7]}@127.0.0.1/v1", f"http://127.0.0.1/v1?key={KEY}"])
def test_an_address_with_a_key_in_it_never_becomes_a_setting(setting, address):
    with pytest.raises(InputError, match="CITEWELL_MODEL_KEY") as caught:
        Settings().changed(**{setting: address})
    assert "sk-very" not in str(caught.value)


@pytest.mark.parametrize("typed", ["http://host:1234", "HTTP://host:1234/v1/", "http://host:1234/v1/chat/completions"])
def test_an_address_is_taken_as_people_copy_it(typed):
    assert str(Address.parse(f" {typed}#qwen3:4b ")) == "http://host:1234/v1#qwen3:4b"


def test_a_server_that_is_not_running_is_named_by_a_command(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        status, result, _ = cli("solve", "What is 2 + 2?", "--model", address)
    assert status == 2 and f"{address} failed: it cannot be reached" in result["error"]
