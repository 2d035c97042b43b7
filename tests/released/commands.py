"""The commands whose flags and JSON are promised. Both the release and today's code run this file."""

import argparse
import contextlib
import io
import json
import re
import shlex
from pathlib import Path

from support.hub import write_encoder, write_gguf
from support.scorecards import reading_reply

from citewell.engine.cli.main import COMMANDS, build_parser, main

RUNS = [
    "add new.txt empty.txt --library work",
    "list",
    "remove harbour.pdf --library work",
    "read docs/harbour.pdf",
    "search 'ferry ticket' --library work",
    "ask 'How much does a ferry ticket cost?' --library work",
    "solve --program program.txt --save doubling",
    "solve --program search.txt --library work",
    "solve --batch tasks.jsonl --mode direct",
    "solve --list-tasks",
    "solve --list-memories",
    "summarize report.txt --words 40 --reference report.abstract.txt",
    "summarize report.txt --words 40 --strategy default,base --reference report.abstract.txt",
    "score --questions questions.csv --library acme",
    "score --answers answer.json",
    "score --questions questions.csv --save-drafts drafts.csv",
    "validate tests.xlsx --library work",
    "validate tests.xlsx --library work --retrieval-only",
    "validate tests.xlsx --sheet 'Run 1' --rescore",
    "demo . --model tiny",
    "workbook template fresh.xlsx",
    "workbook import pairs.csv imported.xlsx",
    "workbook generate tests.xlsx --library work --kind typos",
    "tune towns/tests.xlsx --retrieval-only --trials 3 --space towns/space.toml --settings towns/start.toml",
    "models list",
    "models get tiny",
    "models import models/tiny.gguf --name copy",
    "models export exported tiny",
    "models remove tiny",
    "read missing.pdf",
]
USERS_OWN_KEYS = re.compile(r"\.(notes|drafts|memories|importance|changes|values)$")


def script(model):
    """Replies that give every command a full result, whatever the wording of its prompts."""

    def reply(request):
        asked = request.prompt.messages[-1].text
        if request.prompt.prefill.startswith("Sentence:"):
            return reading_reply(request)
        if "ferry ticket" in asked:
            return "14 euros"
        if "waste" in asked:
            return "The company reduces its waste by composting all kitchen scraps."
        return "Dredging deepened the harbour channel from 6 to 9 metres during the first year."

    def choose(prompt, options):
        """The first option, but the last where the documents are silent."""
        chances = [0.9, *[0.1 / (len(options) - 1)] * (len(options) - 1)]
        return chances[::-1] if "solar" in prompt.messages[-1].text else chances

    model.reply, model.chooser = reply, choose


def install_models(folder):
    """Those that the release used, and no later ones."""
    names = "granite-97m-multilingual", "mmarco-minilm", "msmarco-minilm", "roberta-squad2"
    for name, kind in zip(names, ["embedder", "reranker", "reranker", "reader"], strict=True):
        write_encoder(folder / name, kind)
    write_gguf(folder / "tiny.gguf")


def run(command):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        main([*shlex.split(command), "--json"])
    return json.loads(output.getvalue())


def shape(value, path=""):
    """Yields each key's path with the kind of its value, as in ".sources[].page number"."""
    if isinstance(value, dict):
        yield f"{path} object"
        for key, inner in () if USERS_OWN_KEYS.search(path) else value.items():
            yield f"{path}.{key}"
            yield from shape(inner, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"{path} list"
        for inner in value:
            yield from shape(inner, f"{path}[]")
    elif value is not None:
        yield f"{path} {({str: 'text', bool: 'boolean'}).get(type(value), 'number')}"


def flags(parser=None):
    """Yields each command's flags with the values they take, and its positional arguments by place."""
    parser = parser or build_parser(list(COMMANDS))
    for place, action in enumerate(action for action in parser._actions if not action.option_strings):
        if isinstance(action, argparse._SubParsersAction):
            for subparser in action.choices.values():
                yield from flags(subparser)
        else:
            yield f"{parser.prog} #{place}"
    for flag, action in parser._option_string_actions.items():
        yield f"{parser.prog} {flag}{' VALUE' * (action.nargs != 0)}"
        yield from (f"{parser.prog} {flag} {choice}" for choice in action.choices or ())


def recorded():
    return json.loads(Path(__file__).with_name("commands.json").read_text(encoding="utf-8"))
