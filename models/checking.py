"""Puts a language's built-in tasks to a model, and marks its replies by code."""

import contextlib
import functools
import itertools
import math
import re
import sqlite3
import tomllib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from citewell.models.errors import ModelError
from citewell.models.interface import LanguageModel, Prompt, Request
from citewell.models.profile import CheckResult, Mark
from citewell.models.progress import Reporter
from citewell.models.speed import measure_speed
from citewell.resources import language_files, resource_text
from citewell.resources.messages import tr

Tasks = dict[str, Any]

TASKS_FILE = "model_check.toml"
_ABSENT = "NONE"
_GAP = "___"
_ARITHMETIC = "root ::= [-+*/(). 0-9]+"
_READING_ONLY = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION)
_MOST_QUERY_STEPS = 1_000_000
_LEAST_CHANCE = 1e-6


class _Task(NamedTuple):
    kind: str
    request: Request
    is_right: Callable[[str], bool]


def load_tasks(language: str) -> Tasks:
    files = language_files(TASKS_FILE)
    if language not in files:
        text = tr("There are no built-in tasks in the language {language}. Choose one of: {codes}.")
        raise ModelError(text.format(language=language, codes=", ".join(files)))
    return {"language": language, **tomllib.loads(files[language].read_text("utf-8"))}


def run_check(model: LanguageModel, tasks: Tasks, reporter: Reporter) -> CheckResult:
    stage = tr("Checking {name}", name=model.name)
    written = [*_look_ups(tasks), *_queries(tasks), *_sums(tasks), *_word_forms(tasks)]
    total = len(written) + len(tasks["verdicts"])
    reporter.report(stage, 0, total)
    speed = measure_speed(model, reporter.cancel)
    outcomes: dict[str, list[bool]] = {}
    for done, task in enumerate(written, 1):
        reply = model.generate(task.request, cancel=reporter.cancel).text
        outcomes.setdefault(task.kind, []).append(task.is_right(reply.strip()))
        reporter.report(stage, done, total)
    chances = []
    for done, (claim, _) in enumerate(tasks["verdicts"], len(written) + 1):
        prompt = _prompt("verdict", passage=tasks["passage"], claim=claim)
        chances.append(model.choose(prompt, (" Yes", " No"), cancel=reporter.cancel)[0])
        reporter.report(stage, done, total)
    truths = [is_true for _, is_true in tasks["verdicts"]]
    threshold = best_threshold(chances, truths)
    outcomes["verdicts"] = [(chance > threshold) == truth for chance, truth in zip(chances, truths, strict=True)]
    marks = {kind: Mark(sum(rights), len(rights)) for kind, rights in outcomes.items()}
    return CheckResult(model.name, tasks["language"], marks, threshold, speed, tuple(filter(None, [model.warning])))


def best_threshold(chances: Sequence[float], truths: Sequence[bool]) -> float:
    """Of the cuts that get the most verdicts right, the nearest to even odds. Each lies midway in log-odds."""
    odds = sorted({math.log(max(chance, _LEAST_CHANCE) / max(1 - chance, _LEAST_CHANCE)) for chance in chances})
    cuts = sorted([0.0, *((low + high) / 2 for low, high in itertools.pairwise(odds))], key=abs)
    return max(
        (1 / (1 + math.exp(-cut)) for cut in cuts),
        key=lambda cut: sum((chance > cut) == truth for chance, truth in zip(chances, truths, strict=True)),
    )


@functools.cache
def _wording() -> dict[str, Any]:
    return tomllib.loads(resource_text("prompts", "model_check.toml"))


def _prompt(name: str, prefill: str = "", examples: Sequence[Sequence[str]] = (), **values: str) -> Prompt:
    wording = _wording()[name]
    return Prompt.of(
        wording["user"].format(**values),
        system=wording["system"],
        examples=examples or wording.get("examples", ()),
        prefill=prefill or wording.get("prefill", ""),
    )


def _look_ups(tasks: Tasks) -> Iterator[_Task]:
    def request(question: str) -> Request:
        return Request(_prompt("look_up", passage=tasks["passage"], question=question), 40, ("\n",))

    for question, pattern in tasks["facts"]:
        yield _Task("facts", request(question), functools.partial(_holds, rf"\b({pattern})"))
    for question in tasks["absent_facts"]:
        yield _Task("absent_facts", request(question), functools.partial(_holds, rf"^\W*{_ABSENT}\b"))


def _queries(tasks: Tasks) -> Iterator[_Task]:
    for question, value in tasks["queries"]:
        request = Request(_prompt("query", table=tasks["table"].strip(), question=question), 60, (";", "```"))
        yield _Task("queries", request, functools.partial(_selects, tasks["table"], value))


def _sums(tasks: Tasks) -> Iterator[_Task]:
    for question, value in tasks["sums"]:
        request = Request(_prompt("sum", question=question), 30, ("\n", "="), _ARITHMETIC)
        yield _Task("sums", request, functools.partial(_comes_to, value))


def _word_forms(tasks: Tasks) -> Iterator[_Task]:
    """The model writes the sentence on from its gap. The first few are shown as examples."""
    asked = _wording()["word_form"]["user"]
    examples = [
        (asked.format(sentence=sentence, word=word), sentence.replace(_GAP, form))
        for sentence, word, form in tasks["word_form_examples"]
    ]
    for sentence, word, form in tasks["word_forms"]:
        prompt = _prompt("word_form", sentence.partition(_GAP)[0].rstrip(), examples, sentence=sentence, word=word)
        yield _Task("word_forms", Request(prompt, 12, ("\n", ".")), functools.partial(_holds, rf"^\W*({form})\b"))


def _holds(pattern: str, reply: str) -> bool:
    return re.search(pattern, reply, re.IGNORECASE) is not None


def _comes_to(value: float, expression: str) -> bool:
    # SQLite divides whole numbers without a remainder.
    return _selects("", value, re.sub(r"\d+(\.\d+)?", lambda number: str(float(number[0])), expression))


def _selects(table: str, value: float | str, selection: str) -> bool:
    """Whether SELECT with `selection` after it gives one row, which holds `value`."""
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.executescript(table)
        database.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_OK if action in _READING_ONLY else sqlite3.SQLITE_DENY
        )
        database.set_progress_handler(lambda: 1, _MOST_QUERY_STEPS)
        try:
            rows = database.execute(f"SELECT {selection}").fetchmany(2)
        except (sqlite3.Error, ValueError):
            return False
    return len(rows) == 1 and value in [round(cell, 6) if isinstance(cell, float) else cell for cell in rows[0]]
