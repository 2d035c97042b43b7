"""The peer as the benchmarks call it: a process in its own environment."""

import contextlib
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.marking import Reply
from benchmarks.replay import Recording
from benchmarks.sets import RESULTS, Row
from citewell.engine.base.settings import Settings
from citewell.models import loading, manage

_HERE = Path(__file__).parent


def index_folder(documents: Path) -> Path:
    return RESULTS / "peer" / "-".join(documents.resolve().parts[-4:])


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


def replies(rows: Sequence[Row], settings: Settings, recording: Recording) -> Iterator[Reply | None]:
    """The peer runs only for questions that it has not been asked. A follow-up comes after its earlier questions."""
    docs, asked = rows[0].docs, dict[str, str]()
    maker = "llamaindex", loading.language_model_fingerprint(settings.model), index_folder(docs).name
    for row in rows:
        asked[row.id] = f"{asked.get(row.follows, '')} {row.question}".strip()
    with contextlib.ExitStack() as stack:
        peer = None if recording.holds(maker, list(asked.values())) else stack.enter_context(running(docs, settings))

        def ask(questions: list[str]) -> tuple[list[str], int]:
            assert peer
            return [peer.answer(question)["text"] for question in questions], 0

        yield None
        for question in asked.values():
            yield Reply(recording.recall(maker, [question], ask)[0])
