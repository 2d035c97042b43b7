"""A stand-in for the Hugging Face hub on this computer, and small GGUF files for it to serve."""

import hashlib
import json
import random
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import ThreadingTCPServer
from urllib.parse import unquote

import gguf
import numpy as np
import pytest

from citewell.models import catalogue

COMMIT = "c" * 40


def write_gguf(path, kilobytes=4, seed=0, tokens=("a", "b")):
    """A file that is whole by its header, though it could not answer anything."""
    writer = gguf.GGUFWriter(path, "llama")
    if tokens:
        writer.add_token_list(list(tokens))
    weights = np.frombuffer(random.Random(seed).randbytes(kilobytes * 1024), np.float32)
    writer.add_tensor("token_embd.weight", weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def write_encoder(folder, kind="embedder"):
    folder.mkdir(parents=True)
    (folder / "encoder.json").write_text(json.dumps({"kind": kind}))
    (folder / "model.onnx").write_bytes(b"weights")
    return folder


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}
        self.requests = []
        self.cut_after = []  # For each coming download, the bytes sent before the connection drops.
        self.honours_ranges = True
        self.corrupts = False
        self.only_main = False
        self.storage = None
        self.refusal = 403, {}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""

    def offer(self, name, content):
        entry = catalogue.find(name)
        self.repositories[entry.repository] = {entry.file: content}

    def downloads(self):
        return [(path.rpartition("/")[2], headers["Range"]) for path, headers in self.requests if "/resolve/" in path]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        owner_and_name, action, revision, rest = re.search(
            r"([^/]+/[^/]+)/(revision|tree|resolve)/(\w+)(.*)", self.path
        ).groups()
        files = self.server.repositories.get(owner_and_name)
        if self.headers["Authorization"] == "Bearer expired":
            self._reply(401, **{"X-Error-Message": "Invalid credentials in Authorization header"})
        elif files is None:
            self._reply(self.server.refusal[0], **self.server.refusal[1])
        elif self.server.only_main and revision not in ("main", COMMIT):
            self._reply(404)
        elif action == "revision":
            self._reply(200, json.dumps({"id": owner_and_name, "sha": COMMIT}).encode())
        elif action == "tree":
            self._list(files)
        elif self.server.storage:
            self._reply(302, Location=self.server.storage.url + self.path)
        else:
            self._send_file(files[unquote(rest[1:])])

    def _list(self, files):
        rows = []
        for path, content in files.items():
            row = {"type": "file", "path": path, "size": len(content)}
            row["oid"] = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
            if path.endswith((".gguf", ".safetensors")):
                stored = {"oid": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 130}
                row |= {"oid": "0" * 40, "lfs": stored}
            rows.append(row)
        self._reply(200, json.dumps(rows).encode())

    def _send_file(self, content):
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.honours_ranges else 0
        body = content[start:-1] + b"!" if self.server.corrupts else content[start:]
        self._reply(206 if start else 200, body, self.server.cut_after.pop(0) if self.server.cut_after else None)

    def _reply(self, status, body=b"", cut=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:cut])


class SocksProxy(ThreadingTCPServer):
    """Speaks SOCKS5, and leads every connection to `hub`."""

    daemon_threads = True

    def __init__(self, hub):
        super().__init__(("127.0.0.1", 0), None)
        self.hub, self.connections = hub, 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        self.server_close()

    def finish_request(self, request, client_address):
        self.connections += 1
        for reply in (b"\5\0", b"\5\0\0\1" + bytes(6)):  # No password is needed; connected.
            request.recv(512)
            request.sendall(reply)
        self.hub.finish_request(request, client_address)


@pytest.fixture
def hub(home, monkeypatch):
    with Hub() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_TOKEN", raising=False)
        monkeypatch.setenv("HF_HOME", str(home / "hub"))
        monkeypatch.setattr(catalogue, "total_memory_gb", lambda: 16)
        yield server
