import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest
from support import calls
from support.desktop import wait_until

from citewell.engine.base.errors import Cancelled

SWITCH = "Let other programs on this computer ask the libraries"
QUESTION = "How many days of paid leave do employees get?"


def flip(user, port=0):
    user.go("Settings")
    card = user.view.serving
    if not card.isVisible():
        user.click("Advanced")
    card.port.setValue(port)
    user.click(SWITCH)
    wait_until(lambda: not card.serving.switching)
    return card


def asked(card, question=QUESTION, timeout=60):
    client = openai.OpenAI(base_url=card.address.text(), api_key=card.token.text(), max_retries=0, timeout=timeout)
    messages = [{"role": "user", "content": question}]
    return ThreadPoolExecutor(1).submit(client.chat.completions.create, model="default", messages=messages)


def test_the_switch_serves_from_the_windows_model_even_during_a_job(user, ready, handbook, start):
    ready.reply = lambda request: "26 days"
    user.drop(handbook)
    card = flip(user)
    job = user.window.workspace.queue.add("", "Endless", calls.rows_without_end)
    reply, too_long = asked(card), asked(card, "why " * 1000)
    wait_until(lambda: reply.done() and too_long.done())
    assert "26 days" in reply.result().choices[0].message.content and job.active
    assert isinstance(too_long.exception(), openai.BadRequestError)
    job.cancel()

    port = card.serving.server.port
    user = start()
    user.go("Settings")
    user.click("Advanced")
    assert not user.button(SWITCH).isChecked()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


def test_a_client_that_hangs_up_frees_the_model(user, ready, handbook, monkeypatch):
    writing = threading.Event()

    def write_until_stopped(request, *, on_text=None, cancel=None):
        writing.set()
        assert cancel.wait(60)
        raise Cancelled

    user.drop(handbook)
    ready.replies = ["25 days"]
    monkeypatch.setattr(ready, "generate", write_until_stopped)
    card = flip(user)
    with socket.create_connection(("127.0.0.1", card.serving.server.port)) as client:
        body = f'{{"model": "default", "messages": [{{"role": "user", "content": "{QUESTION}"}}]}}'
        headers = f"Host: 127.0.0.1\r\nAuthorization: Bearer {card.token.text()}\r\nContent-Type: application/json"
        client.sendall(
            f"POST /v1/chat/completions HTTP/1.1\r\n{headers}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        wait_until(writing.is_set)
    user.settle(30)
    assert not flip(user).token.isVisible()


def test_a_port_that_is_taken_leaves_the_switch_off(user):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        card = flip(user, taken.getsockname()[1])
    assert not card.switch.isChecked() and "Choose another port" in user.notices
