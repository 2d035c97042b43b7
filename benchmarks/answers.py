"""Answers the question sets, saves each answer with its confidence signals, and says how many are right.

With `--drafts` nothing is withheld, which is what `benchmarks.calibration` fits on. Each set is also asked a few
questions of the other sets, which it should refuse. The model's replies are kept, so a second run is quick.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Any

from rouge_score.rouge_scorer import RougeScorer

from benchmarks import qa_sets
from citewell.engine.asking.respond import respond_many
from citewell.engine.base.caching import CachedModel
from citewell.engine.base.settings import Settings
from citewell.engine.cli.common import settings_from
from citewell.engine.evidence.types import Turn
from citewell.engine.judging import Pair, Scorer
from citewell.engine.library.api import open_library
from citewell.engine.library.library import Library

_TOGETHER = 8

Record = dict[str, Any]


def conversations(rows: Sequence[qa_sets.Row]) -> list[list[qa_sets.Row]]:
    grouped: list[list[qa_sets.Row]] = []
    for row in rows:
        if not row.follows_up:
            grouped.append([])
        grouped[-1].append(row)
    return grouped


def is_fitted_on(record: Record) -> bool:
    """The first, third and so on. Prompts and weights were chosen with these in view, and not the others."""
    return bool(record["conversation"] % 2 == 0)


def records(library: Library, talks: dict[int, list[qa_sets.Row]]) -> Iterator[Record]:
    model = CachedModel(library.settings)
    histories: dict[int, list[Turn]] = {number: [] for number in talks}
    while waiting := [n for n, talk in talks.items() if len(histories[n]) < len(talk)][:_TOGETHER]:
        asked = [talks[n][len(histories[n])] for n in waiting]
        questions = [(row.question, tuple(histories[n])) for n, row in zip(waiting, asked, strict=True)]
        for n, row, answer in zip(waiting, asked, respond_many(questions, library, model=model), strict=True):
            histories[n].append(answer.as_turn(row.question))
            about = {"conversation": n, "question": row.question, "answers": row.answers, "signals": answer.signals}
            yield {**answer.to_dict(), **about, "draft": answer.text if answer.answered else ""}


def saved_at(name: str, model: str, drafts: bool) -> Path:
    return qa_sets.RESULTS / f"{'drafts' if drafts else 'answers'}-{name}-{Path(model).name}.jsonl"


def rouge_1(answers: Sequence[str], text: str) -> float:
    return float(RougeScorer(["rouge1"]).score_multi(answers, text)["rouge1"].fmeasure)


def judged(name: str, model: str, judging: Settings, drafts: bool) -> list[Record]:
    """An explanation is not judged, since its true answer says much more than was asked: it gets ROUGE-1."""
    file = saved_at(name, model, drafts)
    found = [json.loads(line) for line in file.read_text("utf-8").splitlines()] if file.exists() else []
    given = [record for record in found if record["answers"] and record["draft"]]
    if name == "explain":
        for record in given:
            record["rouge"] = rouge_1(record["answers"], record["draft"])
        return found
    pairs = [Pair(record["question"], tuple(record["answers"]), record["draft"]) for record in given]
    for record, row in zip(given, Scorer(judging).score(pairs), strict=True):
        record["right"] = bool(row["result_is_correct"])
    return [{"right": False, **record} for record in found]


def report(label: str, found: Sequence[Record]) -> None:
    own = [record for record in found if not record["foreign"]]
    answerable, others = ([record for record in own if bool(record["answers"]) == side] for side in (True, False))
    foreign = [record for record in found if record["foreign"]]
    if not answerable:
        return
    if "right" in answerable[0]:
        quality = f"{sum(record['right'] for record in answerable)} right"
    else:
        quality = f"ROUGE-1 {100 * fmean(record.get('rouge', 0) for record in answerable):.1f}"
    print(
        f"{label}: of {len(answerable)} answerable,",
        f"{sum(record['answered'] for record in answerable)} answered, {quality};",
        f"refused {sum(not record['answered'] for record in others)} of {len(others)} unanswerable",
        f"and {sum(not record['answered'] for record in foreign)} of {len(foreign)} from other sets;",
        f"median {median(record['new_tokens'] for record in own):.0f} new tokens",
        flush=True,
    )


def main() -> None:
    parser = qa_sets.parser_for(__doc__)
    parser.add_argument("--rows", default=":", help="a slice of each set's conversations, such as ::2")
    parser.add_argument("--foreign", type=int, default=2, help="questions to borrow from each other set")
    parser.add_argument("--drafts", action="store_true", help="withhold nothing, and do not report")
    args = parser.parse_args()
    qa_sets.RESULTS.mkdir(exist_ok=True)
    settings = settings_from(args).changed(refusal_threshold=0) if args.drafts else settings_from(args)
    part = slice(*(int(end) if end else None for end in args.rows.split(":")))
    for name in args.sets:
        talks = dict(list(enumerate(conversations(list(qa_sets.rows(args.data, name)))))[part])
        own = set(talks)
        for other in sorted(set(qa_sets.SETS) - {name}):
            for row in [row for row in qa_sets.rows(args.data, other) if not row.follows_up][: args.foreign]:
                talks[max(talks) + 1] = [qa_sets.Row(row.question, False, (), "", frozenset())]
        with (
            open_library(settings, docs=[qa_sets.documents(args.data, name)]) as library,
            saved_at(name, settings.model, args.drafts).open("w", encoding="utf-8", buffering=1) as output,
        ):
            for record in records(library, talks):
                output.write(json.dumps({**record, "foreign": record["conversation"] not in own}) + "\n")
        if not args.drafts:
            found = judged(name, settings.model, settings, drafts=False)
            report(f"{name}, all", found)
            report(f"{name}, not fitted on", [record for record in found if not is_fitted_on(record)])


if __name__ == "__main__":
    main()
