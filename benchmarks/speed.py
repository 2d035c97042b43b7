"""Citewell beside LlamaIndex and llama-bench, on one model file, thread count and input.

The two answer each question in turn, so that both meet the same load. Every part saves its rows as it goes
and is skipped once finished: delete benchmarks/results/speed.jsonl to measure afresh.
"""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from rouge_score.rouge_scorer import RougeScorer

from benchmarks import peer, qa_sets, token_rates
from benchmarks.processes import run_module
from citewell.engine.asking.respond import respond, warm
from citewell.engine.base.settings import Settings
from citewell.engine.cli.common import settings_from
from citewell.engine.judging import Pair, Scorer
from citewell.engine.library.api import open_library
from citewell.engine.library.library import Library
from citewell.models import loading, manage

ROWS = qa_sets.RESULTS / "speed.jsonl"
SETS = ("wiki", "explain", "tables", "reports")
# Of one kind and length, since a question that was asked before finds its prompt and its scores kept.
COLD_QUESTION = "How many membership warehouses did Costco operate in 2021?"
WARM_QUESTION = "How many full-time employees did Costco have in 2021?"
Record = dict[str, Any]


def our_answer(question: str, library: Library) -> Record:
    moments: dict[str, float] = {}
    start = time.perf_counter()

    def mark(name: str, _: object) -> None:
        moments.setdefault(name, time.perf_counter() - start)

    answer = respond(question, library, on_text=partial(mark, "first_word"), on_passage=partial(mark, "first_passage"))
    seconds = time.perf_counter() - start
    return {"text": answer.text, "seconds": seconds, "first_word": seconds, "first_passage": seconds, **moments}


@dataclass
class Bench:
    data: Path
    settings: Settings
    rows_per_set: int

    def rates(self, done: int) -> Iterator[Record]:
        if not done:
            threads = loading.thread_count(self.settings.threads)
            yield token_rates.measure(manage.language_model_file(self.settings.model), threads)

    def answers(self, name: str, done: int) -> Iterator[Record]:
        """Evenly spaced rows that have an answer and stand alone. Our scorer grades both sides."""
        every = [row for row in qa_sets.rows(self.data, name) if row.answers and not row.follows_up]
        if not (rows := every[:: max(len(every) // self.rows_per_set, 1)][done : self.rows_per_set]):
            return
        documents = qa_sets.documents(self.data, name)
        with open_library(self.settings, docs=[documents]) as library, peer.running(documents, self.settings) as other:
            warm(library)
            for row in rows:
                sides = {"ours": our_answer(row.question, library), "peer": other.answer(row.question)}
                yield {"question": row.question} | {
                    f"{side}: {figure}": value
                    for side, given in sides.items()
                    for figure, value in (given | self._marks(name, row, given["text"])).items()
                }

    def cold_start(self, done: int) -> Iterator[Record]:
        """A new process on an indexed library of 1,196 pages, with the peak memory of it and its children."""
        if done:
            return
        documents = qa_sets.documents(self.data, "reports")
        with open_library(self.settings, docs=[documents]) as library:
            warm(library)
            record = {"warm s": our_answer(WARM_QUESTION, library)["seconds"]}
        loading.unload()
        options = [f"--set={name}={value}" for name, value in self.settings.to_dict().items()]
        finished = run_module(["citewell", "ask", COLD_QUESTION, "--docs", documents, *options])
        if finished.status:
            raise RuntimeError("citewell ask failed")
        size = manage.language_model_file(self.settings.model).stat().st_size / 1e6
        yield record | {"cold s": finished.seconds, "peak MB": finished.peak_mb, "model file MB": size}

    def _marks(self, name: str, row: qa_sets.Row, text: str) -> Record:
        pair = Pair(row.question, row.answers, text)
        if name == "explain":
            rouge = RougeScorer(["rouge1"]).score_multi(row.answers, text)["rouge1"].fmeasure
            return {"ROUGE-1": 100 * rouge, "refused": not pair.is_answered}
        [scored] = Scorer(self.settings).score([pair])
        return {"right": bool(scored["result_is_correct"]), "refused": not scored["metric_is_answered"]}


def main() -> None:
    parser = qa_sets.parser_for(__doc__)
    parser.add_argument("--rows", type=int, default=20, help="questions of each set")
    parser.add_argument("--parts", nargs="+", choices=("rates", "cold", *SETS))
    args = parser.parse_args()
    bench = Bench(args.data, settings_from(args), args.rows)
    parts: dict[str, Callable[[int], Iterator[Record]]] = {"rates": bench.rates, "cold": bench.cold_start}
    parts |= {name: partial(bench.answers, name) for name in SETS}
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
        for figure in (figure for figure, value in records[0].items() if not isinstance(value, str)):
            print(f"  {figure}: {fmean(record[figure] for record in records):.2f}", flush=True)


if __name__ == "__main__":
    main()
