"""Answers every question, and saves each answer with its confidence signals.

`benchmarks.calibration` fits the confidence weights on these records, made with `--set refusal_threshold=0`.
Each set is also asked a few
questions of the other sets, which it should refuse.
"""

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

_TOGETHER = 4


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
    parser.add_argument("--rows", default=":", help="a slice of each set's conversations, such as ::2")
    parser.add_argument("--foreign", type=int, default=2, help="questions to borrow from each other set")
    args = parser.parse_args()
    qa_sets.RESULTS.mkdir(exist_ok=True)
    settings = settings_from(args)
    part = slice(*(int(end) if end else None for end in args.rows.split(":")))
    for name in args.sets:
        rows = [row for talk in conversations(list(qa_sets.rows(args.data, name)))[part] for row in talk]
        own = {row.question for row in rows}
        for other in sorted(set(qa_sets.SETS) - {name}):
            openers = [row for row in qa_sets.rows(args.data, other) if not row.follows_up]
            rows += [qa_sets.Row(row.question, False, (), "", frozenset()) for row in openers[: args.foreign]]
        with (
            open_library(settings, docs=[qa_sets.documents(args.data, name)]) as library,
            qa_sets.answers_file(name, settings.model).open("w", encoding="utf-8", buffering=1) as output,
        ):
            for record in records(library, rows):
                record |= {"set": name, "foreign": record["question"] not in own}
                output.write(json.dumps(record, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
