"""Citewell beside LlamaIndex and llama-bench, on one model file, thread count and input.

The two answer each question in turn, so that both meet the same load. Rows are saved as they come, and a later run
with more --rows goes on from them: delete benchmarks/results/speed.jsonl to measure afresh.
"""

import json
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import peer, qa_sets, token_rates
from benchmarks.answers import rouge_1
from benchmarks.processes import run_module
from citewell.engine.asking.asked import Asked, Draft
from citewell.engine.asking.prompts import answer_prompt
from citewell.engine.asking.respond import respond, warm
from citewell.engine.asking.routes import explain
from citewell.engine.base.runtime import load_model
from citewell.engine.base.settings import Settings
from citewell.engine.cli.common import settings_from
from citewell.engine.judging import Pair, Scorer
from citewell.engine.library.api import open_library
from citewell.engine.library.library import Library
from citewell.models import loading, manage
from citewell.models.interface import Prompt, Request

ROWS = qa_sets.RESULTS / "speed.jsonl"
SETS = ("wiki", "explain", "tables", "reports")
# The last loads every encoder, so it takes the most memory.
COLD_QUESTIONS = (
    "Where is Costco's headquarters?",
    "How many membership warehouses did Costco operate in 2021?",
    "Why does Costco sell gasoline?",
)
_LONG_PROMPT = 10_000
"""Characters."""
Record = dict[str, Any]


def our_answer(question: str, library: Library) -> Record:
    moments: dict[str, float] = {}
    start = time.perf_counter()

    def mark(name: str, _: object) -> None:
        moments.setdefault(name, time.perf_counter() - start)

    answer = respond(question, library, on_text=partial(mark, "first_word"), on_passage=partial(mark, "first_passage"))
    seconds = time.perf_counter() - start
    times = {"seconds": seconds, "first_word": seconds, "first_passage": seconds, **moments}
    return {"text": answer.text, "route": answer.route, **times}


@dataclass
class Bench:
    data: Path
    settings: Settings
    rows_per_set: int

    def rates(self, done: int) -> Iterator[Record]:
        """On the prompts of real explanations, since how fast we write depends on how much is copied."""
        if not (rows := self._rows("explain")[done:]):
            return
        model, model_file = load_model(self.settings), manage.language_model_file(self.settings.model)
        with open_library(self.settings, docs=[qa_sets.documents(self.data, "explain")]) as library:
            warm(library)
            for row in rows:
                record: Record = {"question": row.question}
                if isinstance(draft := explain.answer(Asked(row.question, library, model)), Draft):
                    record |= token_rates.limit(model_file, loading.thread_count(self.settings.threads))
                    record |= token_rates.ours(model, draft.request)
                yield record

    def leftovers(self, done: int) -> Iterator[Record]:
        """A fact's prompt on a clear cache, and after a long prompt. Its text is numbered, so that it is read again."""
        model = load_model(self.settings)
        with open_library(self.settings, docs=[qa_sets.documents(self.data, "wiki")]) as library:
            warm(library)
            pages = library.document(library.search("the")[0].document_id).pages
            long = Request(Prompt.of(" ".join(page.text for page in pages)[:_LONG_PROMPT]), max_tokens=1)
            for row in self._rows("wiki")[done:]:
                text = Asked(row.question, library, model).evidence().text
                first, second, third = (Request(answer_prompt("short", f"{n}. {text}", row.question), 1) for n in "123")
                _, clear, _, after = (model.generate(each).seconds for each in (first, second, long, third))
                yield {"long prompt's tokens": model.count_tokens(long.prompt.text), "clear s": clear, "after s": after}

    def answers(self, name: str, done: int) -> Iterator[Record]:
        if not (rows := self._rows(name)[done:]):
            return
        documents = qa_sets.documents(self.data, name)
        with open_library(self.settings, docs=[documents]) as library, peer.running(documents, self.settings) as other:
            warm(library)
            for row in rows:
                sides = {"ours": our_answer(row.question, library), "peer": other.answer(row.question)}
                yield {"question": row.question} | {
                    f"{side}: {figure}": value for side, given in sides.items() for figure, value in given.items()
                }

    def graded(self, name: str, records: list[Record]) -> Iterator[Record]:
        """Our scorer grades both sides, after the timing, so that a better scorer needs no new answers."""
        rows = {row.question: row for row in qa_sets.rows(self.data, name)}
        for record in records:
            yield record | {
                f"{side}: {figure}": value
                for side in ("ours", "peer")
                for figure, value in self._marks(name, rows[record["question"]], record[f"{side}: text"]).items()
            }

    def cold_start(self, done: int) -> Iterator[Record]:
        """A new process on an indexed library of 1,196 pages, with the peak memory of it and its children."""
        documents = qa_sets.documents(self.data, "reports")
        options = [f"--set={name}={value}" for name, value in self.settings.to_dict().items()]
        size = manage.language_model_file(self.settings.model).stat().st_size / 1e6
        for question in COLD_QUESTIONS[done:]:
            with open_library(self.settings, docs=[documents]) as library:
                warm(library)
                record = {"question": question, "warm s": our_answer(question, library)["seconds"]}
            loading.unload()
            finished = run_module(["citewell", "ask", question, "--docs", documents, *options])
            if finished.status:
                raise RuntimeError("citewell ask failed")
            yield record | {"cold s": finished.seconds, "peak MB over the model file": finished.peak_mb - size}

    def _rows(self, name: str) -> list[qa_sets.Row]:
        """Those that have an answer and stand alone, drawn in a fixed order."""
        every = [row for row in qa_sets.rows(self.data, name) if row.answers and not row.follows_up]
        return random.Random(0).sample(every, len(every))[: self.rows_per_set]

    def _marks(self, name: str, row: qa_sets.Row, text: str) -> Record:
        pair = Pair(row.question, row.answers, text)
        if name == "explain":
            return {"ROUGE-1": 100 * rouge_1(row.answers, text) * pair.is_answered, "refused": not pair.is_answered}
        [scored] = Scorer(self.settings).score([pair])
        return {"right": bool(scored["result_is_correct"]), "refused": not scored["metric_is_answered"]}


def report(name: str, records: list[Record]) -> None:
    print(f"{name}, {len(records)} rows")
    for figure in dict.fromkeys(key for each in records for key, value in each.items() if not isinstance(value, str)):
        values = [record[figure] for record in records if figure in record]
        print(f"  {figure}: mean {fmean(values):.2f}, from {min(values):.2f} to {max(values):.2f}", flush=True)


def main() -> None:
    parser = qa_sets.parser_for(__doc__)
    parser.add_argument("--rows", type=int, default=20, help="questions of each set")
    parser.add_argument("--parts", nargs="+", choices=("rates", "cold", "leftovers", *SETS))
    args = parser.parse_args()
    bench = Bench(args.data, settings_from(args), args.rows)
    parts: dict[str, Callable[[int], Iterator[Record]]] = {
        "rates": bench.rates,
        "cold": bench.cold_start,
        "leftovers": bench.leftovers,
    }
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
        report(name, list(bench.graded(name, records)) if name in SETS else records)


if __name__ == "__main__":
    main()
