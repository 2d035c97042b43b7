import json
import re
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed

import httpx
import openai
import pytest
from support.libraries import sample_folder, write_text

import citewell
from citewell.engine.base.errors import Cancelled, ModelError
from citewell.engine.server.api import Server
from citewell.engine.server.guard import LARGEST_BODY, Guard
from citewell.engine.server.line import PLACES, run_here

TICKET = "How much does a ferry ticket cost?"
ASKING = {"model": "harbour", "messages": [{"role": "user", "content": TICKET}]}
CHAT = "/v1/chat/completions"


@pytest.fixture
def library(scripted, tmp_path):
    scripted.reply = lambda request: "14 euros"
    citewell.add(sample_folder(tmp_path / "docs"), library="harbour")


@pytest.fixture
def server(library):
    with Server(port=0) as serving:
        yield serving


def client_of(server, token=None):
    return openai.OpenAI(base_url=server.url, api_key=token or server.token, max_retries=0)


def send(server, path=CHAT, method="POST", headers=None, **options):
    headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "application/json", **(headers or {})}
    return httpx.request(method, server.url.removesuffix("/v1") + path, headers=headers, trust_env=False, **options)


def error_of(response):
    assert response.json()["error"].keys() == {"message", "type", "param", "code"}
    return response.status_code, response.json()["error"]["message"]


class Held:
    """Stands in for a model that works until it is released or cancelled."""

    def __init__(self):
        self.started, self.released, self.cancelled = (threading.Event() for _ in range(3))
        self.calls = 0

    def __call__(self, function, arguments, cancel):
        self.calls += 1
        self.started.set()
        while not self.released.wait(0.01):
            if cancel.is_set():
                self.cancelled.set()
                raise Cancelled
        return citewell.Answer("Done.", True, 1.0)


def test_the_reply_has_marks_and_the_fields_of_ask(server, cli):
    client = client_of(server)
    assert [model.id for model in client.models.list()] == ["harbour"]
    reply = client.chat.completions.create(**ASKING, temperature=0.7)
    assert reply.choices[0].message.content == "14 euros [1]\n\n[1] harbour.pdf, page 2"
    varying = {"seconds": 0, "new_tokens": 0}
    assert {**reply.model_extra, **varying} == {**cli("ask", TICKET)[1], **varying}


@pytest.mark.parametrize("draft", ["14 euros", "95 euros"])
def test_a_stream_holds_the_checked_answer_and_never_a_withheld_draft(server, scripted, draft):
    scripted.reply = lambda request: draft
    whole = client_of(server).chat.completions.create(**ASKING)
    chunks = list(client_of(server).chat.completions.create(**ASKING, stream=True))
    text = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
    assert text == whole.choices[0].message.content and "95" not in text
    last = chunks[-1]
    assert (last.choices[0].finish_reason, last.answered, last.sources) == ("stop", draft == "14 euros", whole.sources)


def test_earlier_messages_are_the_conversation(library):
    seen = {}

    def run(function, arguments, cancel):
        seen.update(arguments)
        return citewell.Answer("Noon.", True, 1.0)

    messages = [
        ("system", "Be kind."),
        ("assistant", "Hello!"),
        ("user", TICKET),
        ("assistant", "14 euros [1]\n\n[1] harbour.pdf, page 2"),
        ("user", "And on Mars?"),
        ("assistant", "I cannot answer this from the documents."),
        ("user", [{"type": "text", "text": "When does it leave?"}]),
    ]
    with Server(port=0, run=run) as server:
        send(server, json={"messages": [{"role": role, "content": content} for role, content in messages]})
    assert seen["question"] == "When does it leave?"
    assert seen["history"] == [citewell.Turn(TICKET, "14 euros"), citewell.Turn("And on Mars?", "")]


def test_a_follow_up_gets_the_sources_of_a_reply_that_came_back_as_text(library):
    histories = []

    def run(function, arguments, cancel):
        histories.append(arguments.get("history"))
        return run_here(function, arguments, cancel)

    with Server(port=0, run=run) as server:
        reply = send(server, json=ASKING).json()["choices"][0]["message"]
        for echoed in (reply, {**reply, "content": "15 euros [1]"}):
            send(server, json={"messages": [*ASKING["messages"], echoed, {"role": "user", "content": "Why?"}]})
    _, (ours,), (edited,) = histories
    assert ours.sentences[0].sources[0].quote == "A ticket costs 14 euros."
    assert edited == citewell.Turn(TICKET, "15 euros")


def test_search_gives_what_the_command_does(server, cli):
    found = send(server, "/v1/search", json={"query": "ferry ticket", "library": "HARBOUR", "top": 2}).json()
    assert found == cli("search", "ferry ticket", "--top", 2)[1] and found["hits"][0]["page"] == 2


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": "Bearer ābols".encode()}, 401),
        ({"Origin": "https://example.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "example.test", "Origin": "http://example.test"}, 403),
        ({"Host": "localhost.example.test"}, 403),
        ({"Host": "[::1"}, 403),
    ],
)
def test_strangers_and_web_pages_are_turned_away(server, scripted, headers, status):
    assert error_of(send(server, json=ASKING, headers=headers))[0] == status
    assert error_of(send(server, "/v1/models", "GET", headers))[0] == status
    assert not scripted.requests


def test_on_another_address_only_this_computers_names_are_taken():
    guard = Guard(None, "0.0.0.0", "token")
    hosts = ["192.0.2.7:8765", "[2001:db8::7]:8765", socket.gethostname(), "localhost", "example.test", ""]
    assert [guard._is_ours(host) for host in hosts] == [True] * 4 + [False] * 2


def test_a_request_cannot_name_a_path_or_a_library_that_is_not_served(library, tmp_path):
    secret = write_text(tmp_path / "private" / "salaries.txt", "The ferry captain earns 9,000 euros.")
    citewell.add(secret, library="private")
    with Server(port=0, library="harbour") as server:
        assert [model.id for model in client_of(server).models.list()] == ["harbour"]
        for name in (str(secret), "../private", "private"):
            with pytest.raises(openai.NotFoundError, match="served: harbour"):
                client_of(server).chat.completions.create(**{**ASKING, "model": name})
        found = send(server, "/v1/search", json={"query": "ferry captain", "docs": [str(secret)]})
    assert found.json()["hits"] and "9,000" not in found.text


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        ("{", 400, "JSON"),
        ('{"messages": []}', 400, "messages"),
        ('{"messages": [{"role": "assistant", "content": "Hi"}]}', 400, "last message"),
        ('{"messages": [{"role": "user", "content": " "}]}', 400, "empty"),
        (r'{"messages": [{"role": "user", "content": "ferry \ud800"}]}', 400, "content"),
        ('{"messages": [{"role": "user", "content": [{"type": "image_url"}]}]}', 400, "content"),
        pytest.param("x" * (LARGEST_BODY + 1), 413, "Send fewer", id="oversized"),
        pytest.param([b" " * LARGEST_BODY, b" "], 413, "Large", id="oversized, of no stated length"),
    ],
)
def test_bad_requests_get_openais_errors(server, content, status, words):
    found, message = error_of(send(server, content=content))
    assert found == status and words in message


@pytest.mark.parametrize(("error", "status"), [(ModelError("Get a model."), 503), (KeyError("secret"), 500)])
def test_a_failure_has_openais_shape_and_the_server_goes_on(server, scripted, error, status):
    def fail(request):
        raise error

    working, scripted.reply = scripted.reply, fail
    found, message = error_of(send(server, json=ASKING))
    assert found == status and "secret" not in message
    scripted.reply = working
    assert send(server, json=ASKING).json()["answered"]


def test_a_full_line_gets_429_and_the_rest_are_answered(library):
    held = Held()
    with Server(port=0, run=held) as server, ThreadPoolExecutor(PLACES + 3) as pool:
        replies = as_completed([pool.submit(send, server, json=ASKING, timeout=60) for _ in range(PLACES + 3)])
        refused = [next(replies).result() for _ in range(3)]
        assert held.started.wait(30) and held.calls == 1
        held.released.set()
        assert [reply.result().status_code for reply in replies] == [200] * PLACES
    assert all(error_of(reply)[0] == 429 and reply.headers["Retry-After"] for reply in refused)


def test_hanging_up_cancels_the_work_or_gives_up_the_place(library):
    held, body = Held(), json.dumps(ASKING)
    with Server(port=0, run=held) as server:
        head = f"POST {CHAT} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}\r\n"
        request = f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        with socket.create_connection((server.host, server.port)) as working:
            working.sendall(request)
            assert held.started.wait(30)
            with socket.create_connection((server.host, server.port)) as waiting:
                waiting.sendall(request)
                until(lambda: len(server._line._cancels) == 2)
            until(lambda: len(server._line._cancels) == 1)
        assert held.cancelled.wait(30)
        held.released.set()
        assert send(server, json=ASKING).status_code == 200
    assert held.calls == 2


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("It never came about.")


def test_stopping_cancels_the_work_and_frees_the_port(library):
    held = Held()
    with ThreadPoolExecutor(1) as pool:
        with Server(port=0, run=held) as server:
            reply = pool.submit(send, server, json=ASKING, timeout=60)
            assert held.started.wait(30)
            with pytest.raises(citewell.CitewellError, match=f"port {server.port}: .* Choose another port"):
                Server(port=server.port).start()
        assert error_of(reply.result())[0] == 503
    with Server(port=server.port) as again:
        assert again.token != server.token and client_of(again).models.list().data


def test_the_description_page_needs_no_network(server):
    page = send(server, "/docs", "GET", {"Authorization": ""}).text
    needed = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert needed and all(send(server, path, "GET", {"Authorization": ""}).is_success for path in needed)
    assert not re.search("https?://", page)
    assert send(server, "/openapi.json", "GET").json()["paths"].keys() == {"/v1/models", CHAT, "/v1/search"}


def test_the_command_answers_with_a_real_model(real, tmp_path, monkeypatch):
    monkeypatch.setenv("CITEWELL_TOKEN", "made-up-token")
    command = ["serve", "--port", "0", "--docs", sample_folder(tmp_path), "--model", real.model]
    with subprocess.Popen([sys.executable, "-m", "citewell", *command], stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127.0.0.1:\d+/v1", process.stdout.readline())[0]
            client = openai.OpenAI(base_url=url, api_key="made-up-token")
            reply = client.chat.completions.create(**{**ASKING, "model": "docs"})
        finally:
            process.terminate()
        assert "made-up-token" not in process.stdout.read()
    assert "14" in reply.answer and reply.sources[0]["page"] == 2
