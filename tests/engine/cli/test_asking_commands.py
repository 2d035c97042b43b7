import json
import os
import subprocess
import sys

import pytest
from support.libraries import sample_folder

# Loaded by every Python process of the run, children included.
SOCKET_WATCH = """
import os, sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        with open(os.environ["SOCKET_LOG"], "a") as log:
            log.write(f"{event} {arguments}\\n")
        raise OSError("no network in this test")
sys.addaudithook(watch)
"""


def test_a_library_is_added_to_listed_asked_and_removed(cli, scripted, tmp_path):
    scripted.replies.append("21 metres")
    assert len(cli("add", sample_folder(tmp_path), "--library", "port")[1]["added"]) == 2
    assert [document["pages"] for document in cli("list")[1]["libraries"][0]["documents"]] == [1, 3]
    assert cli("search", "permit code", "--library", "port", "--top", 1)[1]["hits"][0]["page"] == 3
    answer = cli("ask", "How tall is the lighthouse?", "--library", "port")[1]
    assert (answer["answer"], answer["sources"][0]["quote"]) == ("21 metres", "Its lighthouse is 21 metres tall.")
    assert cli("remove", "harbour.pdf", "--library", "port")[1] == {"removed": ["harbour.pdf"]}
    assert cli("remove", "--library", "port")[0] == 0
    assert cli("list")[1] == {"libraries": []}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("ask", "Why?"), "--docs PATH"),
        (("ask", "Why?", "--library", "nope"), "no library named nope"),
        (("search", "x", "--docs", "nowhere.pdf"), "nowhere.pdf"),
        (("search", "x", "--set", "chunk_size"), "KEY=VALUE"),
    ],
)
def test_bad_input_exits_with_2_and_a_cure(cli, scripted, arguments, message):
    status, _, errors = cli(*arguments)
    assert status == 2 and message in errors


def test_help_imports_nothing_heavy():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "citewell", "--help"], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "argparse" in imported and not imported & {"torch", "PySide6", "chromadb", "llama_cpp", "numpy"}


def test_a_real_model_answers_with_no_network(real, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SOCKET_WATCH)
    log = tmp_path / "sockets.log"
    # Libraries behave differently when they see that pytest is running.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    environment.update(PYTHONPATH=str(tmp_path), SOCKET_LOG=str(log))
    documents = sample_folder(tmp_path / "docs")
    command = [
        "-m",
        "citewell",
        "ask",
        "How much does a ferry ticket cost?",
        "--docs",
        documents,
        "--model",
        real.model,
        "--json",
    ]
    answer = json.loads(
        subprocess.run([sys.executable, *command], env=environment, capture_output=True, check=True).stdout
    )
    assert "14" in answer["answer"] and answer["sources"][0]["page"] == 2
    assert not log.exists()
    subprocess.run(
        [sys.executable, "-c", "import socket; socket.getaddrinfo('127.0.0.1', 0)"],
        env=environment,
        capture_output=True,
    )
    assert log.exists(), "The watch itself must work."
