"""Model servers on this computer: the real llama-server, a faulty way to it, and a stand-in for the others."""

import contextlib
import json
import math
import os
import re
import shutil
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from citewell.models.endpoint import model

PROGRAM = os.environ.get("CITEWELL_TEST_LLAMA_SERVER") or shutil.which("llama-server")
needs_llama_server = pytest.mark.skipif(
    not PROGRAM, reason="llama-server is not on PATH, nor named by CITEWELL_TEST_LLAMA_SERVER"
)


@contextlib.contextmanager
def llama_server(file, *options):
    """Gives its address."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    command = [PROGRAM, "--model", file, "--host", "127.0.0.1", "--port", str(port), "--threads", "1", *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _is_healthy(f"http://127.0.0.1:{port}/health"):
                assert process.poll() is None, "llama-server did not start."
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _is_healthy(url):
    with contextlib.suppress(httpx.HTTPError):
        return httpx.get(url, trust_env=False).is_success


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        content = self.rfile.read(int(self.headers["Content-Length"] or 0))
        body = json.loads(content) if content else None
        self.server.seen.append((self.path, self.headers, body))
        self.server.answer(self, body)

    do_POST = do_GET

    def send(self, status, content, kind="application/json", cut=None, **headers):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Type": kind, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[:cut])


class _Served(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.seen, self.over = f"http://127.0.0.1:{self.server_port}/v1", [], threading.Event()
        model._listing.cache_clear()  # An earlier test may have had this port.
        model._model.cache_clear()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *details):
        self.over.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class Relay(_Served):
    """Passes requests on to a real server. `fault(body)` may spoil a completion with "silent", "busy" or "dropped"."""

    def __init__(self, target):
        super().__init__()
        self._root, self.fault = target.removesuffix("/v1"), lambda body: None
        self._client = httpx.Client(trust_env=False, timeout=None)

    def answer(self, handler, body):
        fault = self.fault(body) if handler.path.endswith("completions") else None
        if fault == "silent":
            return self.over.wait()
        if fault == "busy":
            return handler.send(429, {"error": "slow down"}, **{"Retry-After": "0"})
        reply = self._client.request(handler.command, self._root + handler.path, json=body)
        cut = len(reply.content) // 3 if fault == "dropped" else None
        handler.send(reply.status_code, reply.content, reply.headers["Content-Type"], cut)


class ChatStandIn(_Served):
    """Behaves as the documentation of vLLM, LM Studio or Ollama says, or as a "plain" server that does not stream.

    `reply(body)` gives the text, or (status, JSON, headers). `rivals(body)` gives the first token's probabilities.
    """

    def __init__(self, kind, models=("tiny",)):
        super().__init__()
        self.kind, self.models, self.digest, self.tag = kind, models, "1", {}
        self.reply, self.rivals = lambda body: "Hello.", lambda body: {}

    @property
    def last(self):
        return self.seen[-1][2]

    def answer(self, handler, body):
        if handler.path == ("/api/chat" if self.kind == "ollama" else "/v1/chat/completions"):
            return self._chat(handler, body)
        own = {"owned_by": "vllm", "max_model_len": 2048} if self.kind == "vllm" else {}
        pages = {"/v1/models": {"data": [{"id": name, **own} for name in self.models]}}
        if self.kind == "lmstudio":
            pages["/api/v0/models"] = {"data": [{"id": name, "loaded_context_length": 1024} for name in self.models]}
        if self.kind == "ollama":
            pages["/api/tags"] = {"models": [{"name": name, "digest": self.digest, **self.tag} for name in self.models]}
            pages["/api/show"] = {"model_info": {"general.architecture": "llama", "llama.context_length": 8192}}
        handler.send(200 if handler.path in pages else 404, pages.get(handler.path, {}))

    def _text(self, body):
        last, grammar = body["messages"][-1], body.get("structured_outputs", {}).get("grammar", "")
        if self.kind == "plain" and body.keys() - {"model", "messages", "stream", "max_tokens", "temperature", "seed"}:
            return 400, {"error": "unknown field"}, {}
        if self.kind == "vllm" and (fixed := re.fullmatch(r'root ::= "(\w+)"', grammar)):
            return fixed[1]
        continues = self.kind == "lmstudio" or (self.kind == "vllm" and body.get("continue_final_message"))
        if last["content"].endswith("is wonder"):
            return "ful today." if continues else "The weather is wonderful today."
        if "What colour is the house?" in last["content"]:
            return "Yellow."
        return "Hello." if last["content"] == "Say hello." else self.reply(body)

    def _chat(self, handler, body):
        text = self._text(body)
        if isinstance(text, tuple):
            return handler.send(text[0], text[1], **text[2])
        if self.kind == "plain":
            return handler.send(200, {"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})
        rivals = self.rivals(body) if body.get("top_logprobs") else {}
        top = [{"token": token, "logprob": math.log(chance)} for token, chance in rivals.items()]
        limit = body["options"]["num_predict"] if self.kind == "ollama" else body["max_tokens"]
        words, events = re.findall(r"\s*\S+|\s+", text), []
        finish = "length" if len(words) > limit else "stop"
        for word in [*words[:limit], ""]:
            has_logprobs = word and body.get("logprobs") and self.kind != "lmstudio"
            tokens = [{"token": word, "logprob": -0.5, "top_logprobs": top}] if has_logprobs else None
            choice = {
                "delta": {"content": word},
                "logprobs": {"content": tokens},
                "finish_reason": None if word else finish,
            }
            own = {"message": {"content": word}, "logprobs": tokens, "done": not word, "done_reason": finish}
            events.append(
                f"{json.dumps(own)}\n" if self.kind == "ollama" else f"data: {json.dumps({'choices': [choice]})}\n\n"
            )
        handler.send(
            200, "".join(events).encode(), "application/x-ndjson" if self.kind == "ollama" else "text/event-stream"
        )
