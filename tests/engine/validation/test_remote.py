import json
import logging
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.workbooks import RIGHT, ROWS, make_book, parts

from citewell.engine.base.errors import Cancelled, InputError
from citewell.engine.base.jobs import Job
from citewell.engine.validation.api import try_chatbot, validate
from citewell.engine.validation.endpoints import Endpoint

KEY = "sk-very/secret-123"
ANSWERS = {question: reply if isinstance(reply, str) else reply[0] for question, reply in RIGHT.items()}


def completion(text):
    return {"choices": [{"message": {"role": "assistant", "content": text}}]}


@pytest.fixture
def server():
    """`server.reply(body)` gives the JSON, or (status, headers, JSON). `server.seen` holds (path, headers, body)."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send(
                200, {}, {"data": [{"id": "nomic-embed-text"}, {"id": "a", "type": "embeddings"}, {"id": "listed"}]}
            )

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            served.seen.append((self.path, self.headers, body))
            reply = served.reply(body)
            self.send(*(reply if isinstance(reply, tuple) else (200, {}, reply)))

        def send(self, status, headers, reply):
            content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
            self.send_response(status)
            if content.startswith((b":", b"event:")) or b"}\n{" in content:
                self.send_header("Content-Type", "application/x-ndjson" if content[:1] == b"{" else "text/event-stream")
            for name, value in {**headers, "Content-Length": len(content)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *arguments):
            pass

    served = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    served.url, served.seen, served.over = f"http://127.0.0.1:{served.server_port}/v1", [], threading.Event()
    served.reply = lambda body: completion(ANSWERS[body["messages"][-1]["content"]])
    served.handle_error = lambda *arguments: None
    threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
    yield served
    served.over.set()
    served.shutdown()
    served.server_close()


@pytest.fixture
def book(tmp_path, scripted):
    return make_book(tmp_path / "book.xlsx")


def test_an_openai_endpoint_is_tested_as_it_is_and_not_docked_for_citing_nothing(server, book, cli):
    status, result, _ = cli("validate", book, "--chatbot", server.url)
    assert (status, [row["result_reason"] for row in result["rows"]]) == (0, [""] * 4)
    assert result["score"] > 95
    path, headers, followup = server.seen[-1]
    assert (path, followup["model"], headers["Authorization"]) == ("/v1/chat/completions", "listed", None)
    assert [message["content"] for message in followup["messages"]] == [ROWS[0][2], "26 days", ROWS[1][2]]


def test_another_api_is_described_in_a_file(server, book, tmp_path, monkeypatch):
    monkeypatch.setenv("BOT_KEY", KEY)
    (tmp_path / "bot.toml").write_text(
        f"""
        url = "{server.url}/ask"
        headers = {{ X-Key = "${{BOT_KEY}}" }}
        request = {{ input = {{ text = "{{question}}" }}, session = "{{conversation}}", stream = false }}
        [response]
        answer = "data.replies[0].text"
        sources = "data.found"
        file = "doc.name"
        conversation = "session"
        """,
        "utf-8",
    )

    def reply(body):
        text, cited = body["input"]["text"], [{"doc": {"name": "handbook.txt"}, "page": 1}]
        return {"data": {"replies": [{"text": ANSWERS[text]}], "found": cited}, "session": len(text)}

    server.reply = reply
    run = validate(book, chatbot=tmp_path / "bot.toml")
    assert [row.values["metric_is_match_reference_doc_filename_page"] for row in run.rows] == [True, True, False, None]
    assert [body.get("session") for _, _, body in server.seen] == [None, None, None, len(ROWS[0][2])]
    assert {headers["X-Key"] for _, headers, _ in server.seen} == {KEY}


def test_each_conversation_gets_an_id_of_its_own_where_the_client_must_make_one(server, book):
    server.reply = lambda body: {"text": "26 days"}
    endpoint = Endpoint(
        server.url, parallel=1, request={"q": "{question}", "id": "{conversation}"}, response={"answer": "text"}
    )
    validate(make_book(book, [*ROWS, *ROWS]), chatbot=endpoint)
    first, then = ([body["id"] for _, _, body in server.seen if body["q"] == row[2]] for row in ROWS[:2])
    assert first == then and len(set(first)) == 2


def test_a_question_stays_text_in_the_template(server, monkeypatch):
    monkeypatch.setenv("BOT_KEY", KEY)
    server.reply, question = lambda body: {"text": body["q"]}, 'Is "${BOT_KEY}" {history}?'
    endpoint = Endpoint(server.url, request={"q": "Q: {question}"}, response={"answer": "text"})
    assert try_chatbot(endpoint, question).answer == f"Q: {question}"


def test_a_key_reaches_neither_the_workbook_nor_a_log(server, book, monkeypatch, caplog):
    monkeypatch.setenv("CITEWELL_CHATBOT_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    replies = iter([completion(f"Your key is {KEY}"), *[(400, {}, {"error": f"bad key {KEY}"})] * 3])
    server.reply = lambda body: next(replies)
    run = validate(book, chatbot=Endpoint(server.url + "?key=${CITEWELL_CHATBOT_KEY}", parallel=1))
    assert server.seen[0][1]["Authorization"] == f"Bearer {KEY}"
    assert "HTTP 400" in run.rows[3].reason
    assert "secret-123" not in f"{run.to_dict()}{parts(book)}{caplog.text}"


def test_retry_after_is_obeyed_and_failures_are_tried_again(server):
    replies, times = iter([(429, {"Retry-After": "1"}, {}), (502, {}, {}), completion("at last")]), []
    server.reply = lambda body: times.append(time.monotonic()) or next(replies)
    assert try_chatbot(Endpoint(server.url, retries=1), "Well?").answer == "at last"
    assert times[1] - times[0] >= 1


def test_a_silent_chatbot_fails_its_row_alone(server, book):
    usual = server.reply
    server.reply = lambda body: server.over.wait() if ROWS[2][2] in str(body) else usual(body)
    run = validate(book, chatbot=Endpoint(server.url, timeout=2, retries=0))
    assert [row.is_correct for row in run.rows] == [True, True, False, True]
    assert run.rows[2].reason == "chatbot failed: it gave no answer in 2 seconds."


def test_parallel_requests_reach_the_limit_and_never_pass_it(server, book):
    pair, inside, counts = threading.Barrier(2, timeout=30), [], []

    def reply(body):
        inside.append(body)
        pair.wait()
        counts.append(len(inside))
        pair.wait()
        inside.pop()
        return completion("26 days")

    server.reply = reply
    validate(make_book(book, [ROWS[0]] * 8), chatbot=Endpoint(server.url, parallel=2))
    assert counts == [2] * 8


def test_a_waiting_request_can_be_cancelled(server):
    job = Job()
    server.reply = lambda body: job.cancel.set() or server.over.wait()
    with pytest.raises(Cancelled):
        try_chatbot(Endpoint(server.url, timeout=3600), "Well?", job=job)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((401, {}, {"error": "who?"}), "HTTP 401.*CITEWELL_CHATBOT_KEY"),
        ((404, {}, {}), "ends in /v1"),
        ((400, {}, {"error": "API key not valid"}), "answered none.*HTTP 400"),
        ((429, {}, {"error": {"code": "insufficient_quota"}}), "HTTP 429"),
        (b"<html>Welcome</html>", "not JSON"),
        ({"said": "26 days"}, r"no text at choices\[0\].*'said'"),
    ],
)
def test_a_wrong_set_up_stops_the_run_and_writes_nothing(server, book, reply, words):
    server.reply, before = lambda body: reply, book.read_bytes()
    with pytest.raises(InputError, match=words):
        validate(book, chatbot=server.url)
    assert book.read_bytes() == before


def test_a_chatbot_that_is_not_running():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        endpoint = Endpoint(f"http://127.0.0.1:{unused.getsockname()[1]}/v1", retries=0)
        assert "cannot be reached" in try_chatbot(endpoint, "Well?").error


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("timout = 5", "timout is missing or wrong"),
        ("parallel = 0", "parallel is missing or wrong"),
        ("request = { q = 'hello' }", "where the question goes"),
        ("request = { q = '{question}' }\nparameters = { heat = 1 }", "where the parameter heat goes"),
        ("response = { answer = 'a.0.b' }", r"items\[0\]"),
        ("key_variable = 'NO_SUCH_KEY'", "NO_SUCH_KEY is not set"),
        ("key_variable = 'sk-abc'", "not the key itself"),
        ("= 1", "not TOML"),
    ],
)
def test_a_bad_description_is_named(server, tmp_path, lines, words):
    (tmp_path / "bot.toml").write_text(f"url = '{server.url}'\n{lines}", "utf-8")
    with pytest.raises(InputError, match=words):
        try_chatbot(str(tmp_path / "bot.toml"), "Well?")
    assert not server.seen


def streamed(*events):
    return "".join(
        f"event: message\r\ndata: {json.dumps(each, ensure_ascii=False)}\r\n\r\n" for each in events
    ).encode()


def delta(text, **others):
    return {"choices": [{"delta": {"content": text}, **others}]}


PARTS = [{"type": "reasoning", "text": "Is it 12?"}, {"type": "text", "text": "Ir 22 dienas."}]
OWN_PATHS = {"request": {"q": "{question}"}, "response": {"answer": "text"}}


@pytest.mark.parametrize(
    ("reply", "shape"),
    [
        (b": ping\n\n" + streamed(*map(delta, ("", "Ir ", "2", "2", " dienas.", None))) + b"data: [DONE]\n\n", {}),
        (completion(PARTS), {}),
        (b'{"text": "Ir 22"}\n{"text": " dienas."}', OWN_PATHS),
        (streamed(*({"text": text} for text in ("Ir", "Ir 22", "Ir 22 dienas."))), OWN_PATHS),
        (streamed(*({"text": text} for text in ("Ir 22", " dienas.", "Ir 22 dienas."))), OWN_PATHS),
    ],
)
def test_streams_and_parts_give_the_whole_answer(server, reply, shape):
    server.reply = lambda body: reply
    assert try_chatbot(Endpoint(server.url, **shape), "Cik?").answer == "Ir 22 dienas."


def test_a_stream_that_breaks_off_is_no_answer(server):
    server.reply = lambda body: streamed(delta("It is "), {"error": {"message": "overloaded"}})
    assert "broke off" in try_chatbot(Endpoint(server.url, retries=0), "Well?").error


@pytest.mark.parametrize(
    "reply",
    [
        {"choices": [{"finish_reason": "content_filter", "message": {"content": None}}]},
        streamed(delta("The vans are"), delta(None, finish_reason="content_filter")),
        (400, {}, {"error": {"code": "content_filter"}}),
    ],
)
def test_a_content_filters_stop_is_a_refusal(server, book, reply):
    server.reply = lambda body: reply
    run = validate(make_book(book, ROWS[2:]), chatbot=server.url)
    assert [row.reason.partition(":")[0] for row in run.rows] == ["wrongly refused", ""]
    assert validate(book, rescore=True).score == run.score


def test_parameters_fill_their_blanks_or_join_an_openai_request(server):
    server.reply = lambda body: completion("Yes.")
    request = {"q": "{question} in {k} {unknown} words", "top": "{k}"}
    try_chatbot(Endpoint(server.url + "?k={k}", request=request, parameters={"k": 0}), "Why {k}?")
    try_chatbot(Endpoint(server.url, parameters={"system": "Be brief.", "temperature": 0.5, "model": "b"}), "Why?")
    (path, _, own), (_, _, usual) = server.seen
    assert (path, own) == ("/v1?k=0", {"q": "Why {k}? in 0 {unknown} words", "top": 0})
    assert (usual["model"], usual["temperature"], usual["messages"][0]["content"]) == ("b", 0.5, "Be brief.")
