"""Citewell's replies to a set's rows, through the same functions that users call."""

import csv
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import citewell
from benchmarks.marking import Reply
from benchmarks.sets import Row
from citewell.engine.asking.respond import respond
from citewell.engine.asking.warming import warm
from citewell.engine.library.api import open_library
from citewell.engine.scorecards.types import Scorecard


def replies(job: str, rows: Sequence[Row], settings: citewell.Settings) -> Iterator[Reply | None]:
    """None once the rows' documents are indexed and the models loaded, and then a reply for each row."""
    if job in ("solve", "summarize"):
        yield None
        for row in rows:
            if job == "solve":
                yield Reply(citewell.solve(row.question, settings=settings).to_dict()["answer"] or "")
            else:
                yield Reply(citewell.summarize(row.docs, settings=settings).text)
        return
    with open_library(settings, docs=[rows[0].docs]) as library:
        if job == "ask":
            warm(library)
        yield None
        history: dict[str, tuple[citewell.Turn, ...]] = {}
        for row in rows if job == "ask" else ():
            answer = respond(row.question, library, history=history.get(row.follows, ()))
            history[row.id] = (*history.get(row.follows, ()), answer.as_turn(row.question))
            yield _reply(answer)
    if job == "grid":
        grid = citewell.grid([row.question for row in rows], docs=rows[0].docs, settings=settings)
        yield from (_reply(cell.answer) for cell in grid.cells)
    if job == "score":
        yield from (_reply(finding.answer) for finding in _scorecard(rows, settings).findings())


def _scorecard(rows: Sequence[Row], settings: citewell.Settings) -> Scorecard:
    with tempfile.TemporaryDirectory() as folder:
        questions = Path(folder, "questions.csv")
        with questions.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("code", "question"), *((f"Q{n:02}", r.question) for n, r in enumerate(rows))])
        return citewell.score(questions, docs=rows[0].docs, companies=False, settings=settings)


def _reply(answer: citewell.Answer) -> Reply:
    first_file = answer.sources[0].file if answer.sources else ""
    return Reply(
        answer.text, answer.answered, answer.confidence, answer.note, first_file, len(answer.table), answer.signals
    )
