"""The peer as the benchmarks call it: a process in its own environment."""

import contextlib
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import qa_sets
from citewell.engine.base.settings import Settings
from citewell.models import loading, manage

_HERE = Path(__file__).parent


def index_folder(documents: Path) -> Path:
    return qa_sets.RESULTS / f"peer-{documents.parent.name}"


def _command(documents: Path, settings: Settings) -> list[object]:
    """With the model file and the threads that Citewell uses."""
    python = subprocess.check_output([sys.executable, _HERE.with_name("scripts") / "peers.py"], text=True).strip()
    model = manage.language_model_file(settings.model), loading.thread_count(settings.threads)
    return [python, "-P", _HERE / "llama_index_peer.py", *model, documents, index_folder(documents)]


class Peer:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process
        self.indexing_seconds: float = self._reply()["seconds"]

    def answer(self, question: str) -> dict[str, Any]:
        print(json.dumps(question), file=self._process.stdin, flush=True)
        return self._reply()

    def _reply(self) -> dict[str, Any]:
        if not (self._process.stdout and (line := self._process.stdout.readline())):
            raise RuntimeError("The peer failed, for the reason above.")
        return dict(json.loads(line))


@contextlib.contextmanager
def running(documents: Path, settings: Settings) -> Iterator[Peer]:
    arguments = list(map(str, _command(documents, settings)))
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield Peer(process)
