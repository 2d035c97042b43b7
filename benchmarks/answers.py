"""Answers every question with no refusal threshold, and saves each draft with its confidence signals.

`benchmarks.calibration` fits the confidence weights on these records. Each set is also asked a few
questions of the other sets, which it should refuse.
"""

import itertools
import json
from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks import qa_sets
from citewell.engine.asking.respond import respond_many
from citewell.engine.base.caching import CachedModel
from citewell.engine.cli.common import settings_from
from citewell.engine.evidence.types import Turn
from citewell.engine.library.api import open_library
from citewell.engine.library.library import Library

_TOGETHER = 8
_FOREIGN_ROWS = 5


def conversations(rows: Sequence[qa_sets.Row]) -> list[list[qa_sets.Row]]:
    grouped: list[list[qa_sets.Row]] = []
    for row in rows:
        if not row.follows_up:
            grouped.append([])
        grouped[-1].append(row)
    return grouped


def records(library: Library, rows: Sequence[qa_sets.Row]) -> Iterator[dict[str, Any]]:
    model = CachedModel(library.settings)
    talks = conversations(rows)
    histories: list[list[Turn]] = [[] for _ in talks]
    while waiting := [n for n, talk in enumerate(talks) if len(histories[n]) < len(talk)][:_TOGETHER]:
        asked = [talks[n][len(histories[n])] for n in waiting]
        questions = [(row.question, tuple(histories[n])) for n, row in zip(waiting, asked, strict=True)]
        for n, row, answer in zip(waiting, asked, respond_many(questions, library, model=model), strict=True):
            histories[n].append(answer.as_turn(row.question))
            yield {
                **answer.to_dict(),
                "conversation": n,
                "question": row.question,
                "answers": row.answers,
                "draft": answer.text if answer.answered else "",
                "signals": answer.signals,
            }


def main() -> None:
    parser = qa_sets.parser_for(__doc__)
    parser.add_argument("--limit", type=int, help="rows of each set")
    args = parser.parse_args()
    qa_sets.RESULTS.mkdir(exist_ok=True)
    for name in args.sets:
        rows = list(itertools.islice(qa_sets.rows(args.data, name), args.limit))
        own = {row.question for row in rows}
        for other in [] if args.limit else sorted(set(qa_sets.SETS) - {name}):
            openers = [row for row in qa_sets.rows(args.data, other) if not row.follows_up]
            rows += [qa_sets.Row(row.question, False, (), "", frozenset()) for row in openers[:_FOREIGN_ROWS]]
        settings = settings_from(args).changed(refusal_threshold=0)
        with (
            open_library(settings, docs=[qa_sets.documents(args.data, name)]) as library,
            (qa_sets.RESULTS / f"answers-{name}.jsonl").open("w", encoding="utf-8", buffering=1) as output,
        ):
            for record in records(library, rows):
                output.write(
                    json.dumps({"set": name, "foreign": record["question"] not in own, **record}, ensure_ascii=False)
                    + "\n"
                )


if __name__ == "__main__":
    main()
