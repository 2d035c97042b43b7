"""Citewell beside the stock pipeline and the bare decoding loop, on one model file, thread count and input.

The two answer each question in turn, so that both meet the same load. Every part saves its rows as it goes
and is skipped once finished: delete benchmarks/results/speed.jsonl to measure afresh.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

from benchmarks import qa_sets, token_rates, workbooks
from benchmarks.processes import run_module
from benchmarks.stock import Stock, index_folder
from citewell.engine.asking.respond import respond, warm
from citewell.engine.base.settings import Settings
from citewell.engine.cli.common import settings_from
from citewell.engine.judging import Pair, Scorer
from citewell.engine.library.api import open_library
from citewell.models import loading, manage

ROWS = qa_sets.RESULTS / "speed.jsonl"
_Result = TypeVar("_Result")
Record = dict[str, Any]


def timed(call: Callable[[], _Result]) -> tuple[float, _Result]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


@dataclass
class Bench:
    data: Path
    settings: Settings
    rows_per_set: int

    def __post_init__(self) -> None:
        self.model_file = manage.language_model_file(self.settings.model)
        self.threads = loading.thread_count(self.settings.threads)

    def rates(self, done: int) -> Iterator[Record]:
        if not done:
            yield token_rates.measure(self.model_file, self.threads)

    def answers(self, name: str, done: int) -> Iterator[Record]:
        """Evenly spaced rows. Our scorer grades both sides, so accuracy is measured alike."""
        every = list(qa_sets.rows(self.data, name))
        if not (rows := every[:: max(len(every) // self.rows_per_set, 1)][done : self.rows_per_set]):
            return
        stock, scorer = self._stock(name), Scorer(self.settings, fresh=True)
        with open_library(self.settings, docs=[qa_sets.documents(self.data, name)]) as library:
            warm(library)
            scorer.score([Pair("Is it warm?", ("it is warm",), "it is mild")])
            stock.judge("Is it warm?", "yes", "yes")
            for row in rows:
                our_seconds, ours = timed(partial(respond, row.question, library))
                our_judging, graded = timed(partial(scorer.score, [Pair(row.question, row.answers, ours.text)]))
                stock_seconds, theirs = timed(partial(stock.answer, row.question))
                stock_judging, _ = timed(partial(stock.judge, row.question, " | ".join(row.answers), theirs))
                yield {
                    "ours: answer s": our_seconds,
                    "stock: answer s": stock_seconds,
                    "ours: validation row s": our_seconds + our_judging,
                    "stock: validation row s": stock_seconds + stock_judging,
                    "ours: right": graded[0]["result_is_correct"],
                    "stock: right": scorer.score([Pair(row.question, row.answers, theirs)])[0]["result_is_correct"],
                }

    def cold_start(self, done: int) -> Iterator[Record]:
        """A new process on an indexed library of 1,196 pages, with the peak memory of it and its children."""
        if done:
            return
        question = "How many membership warehouses did Costco operate in 2021?"
        documents = qa_sets.documents(self.data, "reports")
        open_library(self.settings, docs=[documents]).close()
        self._stock("reports")
        loading.unload()
        options = [f"--set={name}={value}" for name, value in self.settings.to_dict().items()]
        commands: dict[str, list[object]] = {
            "ours": ["citewell", "ask", question, "--docs", documents, *options],
            "stock": ["benchmarks.stock", self.model_file, index_folder("reports"), question, self.threads],
        }
        record = {"model file MB": self.model_file.stat().st_size / 1e6}
        for who, command in commands.items():
            finished = run_module(command)
            if finished.status:
                raise RuntimeError(f"{command[0]} failed")
            record[f"{who}: s"], record[f"{who}: peak MB"] = finished.seconds, finished.peak_mb
        yield record

    def rerun(self, done: int) -> Iterator[Record]:
        if done:
            return
        with tempfile.TemporaryDirectory() as scratch:
            options = argparse.Namespace(data=self.data, set="wiki", rows=32, model=self.settings.model)
            first, again = workbooks.reuse(options, Path(scratch))
        yield {"first run s": first["seconds"], "unchanged again s": again["seconds"]}

    def _stock(self, name: str) -> Stock:
        stock = Stock(self.model_file, index_folder(name), self.threads)
        if not stock.finished.exists():
            stock.index(qa_sets.documents(self.data, name))
        return stock


def main() -> None:
    parser = qa_sets.parser_for(__doc__)
    parser.add_argument("--rows", type=int, default=12, help="questions of each set")
    parser.add_argument("--parts", nargs="+", help="rates, wiki, reports, cold, rerun")
    args = parser.parse_args()
    bench = Bench(args.data, settings_from(args), args.rows)
    parts: dict[str, Callable[[int], Iterator[Record]]] = {
        "rates": bench.rates,
        "wiki": partial(bench.answers, "wiki"),
        "reports": partial(bench.answers, "reports"),
        "cold": bench.cold_start,
        "rerun": bench.rerun,
    }
    ROWS.parent.mkdir(exist_ok=True)
    ROWS.touch()
    saved = [json.loads(line) for line in ROWS.read_text().splitlines()]
    for name in args.parts or parts:
        records = [record for part, record in saved if part == name]
        for record in parts[name](len(records)):
            records.append(record)
            with ROWS.open("a") as output:
                output.write(json.dumps([name, record]) + "\n")
        print(f"{name} (mean of {len(records)})")
        for figure in records[0]:
            print(f"  {figure}: {fmean(record[figure] for record in records):.2f}", flush=True)


if __name__ == "__main__":
    main()
