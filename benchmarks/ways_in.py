"""The same work through the Python API, the command line, the server and the window, on a small and a large input.

The libraries are indexed beforehand, and kept in benchmarks/results. Stored results are erased before each way.
"""

import argparse
import os
import shutil
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import openai

import citewell
from benchmarks import sets
from benchmarks.processes import Finished, run_module
from citewell.engine.base.runtime import load_model
from citewell.engine.cli.common import settings_from
from citewell.models.llama.client import LlamaModel
from citewell.models.paths import models_folder
from citewell.resources import resource_path

HOME = sets.RESULTS / "ways-in"
QUESTIONS = {
    "small": [
        "Where do staff gather when the fire alarm sounds?",
        "What is the most that a hotel in Estonia may cost?",
    ],
    "large": ["Where are the headquarters of Netflix located?", "How many people did Costco employ in its 2021 year?"],
}
_KEY_MS = 250
"""Between two keys, as for 48 words a minute."""
Figures = Iterator[tuple[str, float]]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def mean_seconds(work: Callable[[str], object], questions: Sequence[str]) -> float:
    return statistics.fmean(seconds(partial(work, question)) for question in questions)


def forget() -> None:
    """What an earlier way has read or stored, but for the prompts' examples, which a computer evaluates only once."""
    starts = (HOME / "prompt-starts").rename(HOME / "kept") if (HOME / "prompt-starts").exists() else None
    citewell.clear_cache()
    if starts:
        starts.rename(HOME / "prompt-starts")
    if isinstance(model := load_model(citewell.Settings.load()), LlamaModel):
        model.close()


def command(*arguments: object) -> Finished:
    if (finished := run_module(["citewell", *arguments])).status:
        raise SystemExit(f"citewell {' '.join(map(str, arguments))} failed.")
    return finished


def by_api(library: str) -> Figures:
    citewell.conversations.warm(library)
    yield "search s", mean_seconds(partial(citewell.search, library=library), QUESTIONS[library])
    yield "ask s", mean_seconds(partial(citewell.ask, library=library), QUESTIONS[library])


def by_command(library: str) -> Figures:
    for job in ("search", "ask"):
        runs = [command(job, "--library", library, question) for question in QUESTIONS[library]]
        yield f"{job} s", statistics.fmean(each.seconds for each in runs)
        yield f"{job} peak MB", max(each.peak_mb for each in runs)


def by_server(library: str) -> Figures:
    citewell.conversations.warm(library)
    with citewell.Server(citewell.Settings.load(), port=0, library=library) as server:
        chat = openai.OpenAI(base_url=server.url, api_key=server.token).chat.completions

        def ask(question: str) -> object:
            return chat.create(model=library, messages=[{"role": "user", "content": question}])

        yield "ask s", mean_seconds(ask, QUESTIONS[library])


def by_window(library: str, is_typed: bool) -> Figures:
    """From the click on Ask. A question that is not typed is pasted, and so nothing is read ahead."""
    from benchmarks.window import open_window

    with open_window() as session:
        session.do(lambda: session.window.library.switch_to(library))
        view, taken = session.window.show_view("ask"), []
        session.do(lambda: view.question.setPlainText("a"), view.question.clear)
        for question in QUESTIONS[library]:
            session.do(view.new_conversation)
            for key in question if is_typed else [question]:
                view.question.insertPlainText(key)
                session.pause(_KEY_MS if is_typed else 0)
            start = time.perf_counter()
            view.send.click()
            while not view.conversation.exchanges:
                session.pause(10)
            taken.append(time.perf_counter() - start)
        yield "ask s", statistics.fmean(taken)


WAYS: dict[str, Callable[[str], Figures]] = {
    "API": by_api,
    "command": by_command,
    "server": by_server,
    "window": partial(by_window, is_typed=False),
    "window, typed": partial(by_window, is_typed=True),
}


def asking(args: argparse.Namespace) -> None:
    citewell.add(resource_path("samples", "demo", "docs"), library="small")
    citewell.add(args.data / "qa" / "reports" / "docs", library="large")
    for library in QUESTIONS:
        for way in args.ways:
            forget()
            figures = ", ".join(f"{name} {value:.2f}" for name, value in WAYS[way](library))
            print(f"{library}, {way}: {figures}", flush=True)


def other_jobs(args: argparse.Namespace) -> None:
    """The server offers none of these, and benchmarks.window times them in the window."""
    everyday, reports = args.data / "qa" / "everyday" / "docs", args.data / "qa" / "reports" / "docs"
    book = shutil.copy(resource_path("samples", "demo", "tests.xlsx"), HOME)
    questions, question = resource_path("samples", "questionnaire.csv"), "What was the revenue?"
    minutes, task = next(everyday.glob("minutes/*")), "What is 15% of 240 euros?"
    jobs: list[tuple[str, list[Any], dict[str, Any]]] = [
        ("read", [minutes], {}),
        ("read", [reports / "PEPSICO_2022_10K.pdf"], {}),
        ("compare", sorted(everyday.glob("contract-versions/*")), {}),
        ("summarize", [minutes], {}),
        ("summarize", [reports / "BOEING_2022_10K.pdf"], {}),
        ("solve", [task], {}),
        ("grid", [[question]], {"library": "small"}),
        ("grid", [[question]], {"library": "large"}),
        ("score", [questions], {"library": "small"}),
        ("validate", [book], {"library": "small"}),
    ]
    flagged: dict[str, list[Any]] = {"grid": ["--question", question], "score": ["--questions", questions]}
    for job, given, options in jobs:
        words = flagged.get(job, given)
        flags = [each for name, value in options.items() for each in (f"--{name}", value)]
        taken = []
        for work in (partial(getattr(citewell, job), *given, **options), partial(command, job, *words, *flags)):
            forget()
            taken.append(seconds(work))
        subject = options.get("library") or Path(given[0]).name
        print(f"{job}, {subject}: API {taken[0]:.1f} s, command {taken[1]:.1f} s", flush=True)


def follow_ups(args: argparse.Namespace) -> None:
    """The time to the first word of a conversation's first question, and of those after it."""
    rows = sets.question_sets()["followups"].rows(args.data, sealed=False)
    citewell.add(rows[0].docs, library="followups")
    citewell.conversations.warm("followups")
    first_words: dict[bool, list[float]] = {False: [], True: []}
    for turns in sets.conversations(rows)[:4]:
        history: list[citewell.Turn] = []
        for row in turns[:3]:
            moments = [time.perf_counter()]
            note = partial(lambda noted, text: noted.append(time.perf_counter()), moments)
            answer = citewell.ask(row.question, library="followups", history=history, on_text=note)
            first_words[bool(history)].append([*moments, time.perf_counter()][1] - moments[0])
            history.append(answer.as_turn(row.question))
    first, later = (statistics.median(first_words[follows]) for follows in (False, True))
    print(f"median first word: {first:.1f} s for a first question, {later:.1f} s for a follow-up")


def main() -> None:
    parts = {"asking": asking, "jobs": other_jobs, "follow-ups": follow_ups}
    parser = sets.parser_for(__doc__)
    parser.add_argument("part", choices=parts, help="asking makes the libraries that jobs uses")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    args = parser.parse_args()
    os.environ.update(CITEWELL_MODELS=str(models_folder()), CITEWELL_HOME=str(HOME))
    settings_from(args).save()
    parts[args.part](args)


if __name__ == "__main__":
    main()
