"""`citewell serve`: many clients at once, and whether its verdicts are those of a direct run."""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import openai
import openpyxl
import psutil

import citewell
from benchmarks import sets
from citewell.engine.cli.common import settings_from
from citewell.engine.server.api import TOKEN_VARIABLE, Server
from citewell.engine.validation.endpoints import Endpoint


def memory_mb() -> int:
    process = psutil.Process()
    return round(sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6)


def load(server: Server, name: str, args: argparse.Namespace) -> None:
    """A client that is turned away waits a little, and goes on to its next question."""
    client = openai.OpenAI(base_url=server.url, api_key=server.token, max_retries=0)
    questions = sets.open_questions(args.data, name)[: args.rows]

    def ask(question: str) -> tuple[int, float]:
        started = time.perf_counter()
        try:
            client.chat.completions.create(model="docs", messages=[{"role": "user", "content": question}])
        except openai.APIStatusError as error:
            time.sleep(args.pause)
            return error.status_code, 0
        return 200, time.perf_counter() - started

    ask(questions[0])
    print(f"{name}: {memory_mb()} MB after one answer", flush=True)
    for _ in range(args.rounds):
        with ThreadPoolExecutor(args.clients) as pool:
            replies = list(pool.map(ask, islice(cycle(questions), args.requests)))
        waited = statistics.median(seconds for status, seconds in replies if status == 200)
        statuses = dict(Counter(status for status, _ in replies))
        print(f"{name}: statuses {statuses}, median {waited:.1f} s to an answer, {memory_mb()} MB", flush=True)


def verdicts(server: Server, name: str, args: argparse.Namespace) -> None:
    os.environ[TOKEN_VARIABLE] = server.token
    with tempfile.TemporaryDirectory() as folder:
        book = Path(shutil.copy(args.data / "qa" / name / "tests.xlsx", folder))
        workbook = openpyxl.load_workbook(book)
        workbook["tests"].delete_rows(args.rows + 2, workbook["tests"].max_row)
        workbook.save(book)
        docs = [args.data / "qa" / name / "docs"]
        direct = citewell.validate(book, "tests", docs=docs, settings=server.settings)
        endpoint = Endpoint(server.url, key_variable=TOKEN_VARIABLE)
        served = citewell.validate(book, "tests", chatbot=endpoint, settings=server.settings)
    pairs = list(zip(direct.rows, served.rows, strict=True))
    same = sum(ours.is_correct == theirs.is_correct for ours, theirs in pairs)
    print(f"{name}: {same} of {len(pairs)} verdicts alike; score {direct.score:.1f} direct, {served.score:.1f} served")
    for ours, theirs in pairs:
        if (answers := [row.values["output_answer"] for row in (ours, theirs)])[0] != answers[1]:
            print(f"  {ours.case.test_id}: {answers}")


def main() -> None:
    parser = sets.parser_for(__doc__)
    parser.add_argument("--sets", nargs="+", default=["wiki"])
    parser.add_argument("part", choices=("load", "verdicts"))
    for option, default in {"rows": 20, "requests": 200, "clients": 20, "rounds": 3, "pause": 1}.items():
        parser.add_argument(f"--{option}", type=int, default=default)
    args = parser.parse_args()
    for name in args.sets:
        with Server(settings_from(args), port=0, docs=[args.data / "qa" / name / "docs"]) as server:
            {"load": load, "verdicts": verdicts}[args.part](server, name, args)


if __name__ == "__main__":
    main()
