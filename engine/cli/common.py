"""Options, progress and output that every command shares."""

import argparse
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import empty_path
from citewell.engine.base.jobs import Job, Progress
from citewell.engine.base.outputs import check_outputs
from citewell.engine.base.settings import DECLARATIONS, Settings, resolve_settings
from citewell.resources.messages import tr

OUTPUT_OPTIONS = (
    "output",
    "export",
    "report",
    "junit",
    "chart",
    "answer_file",
    "score_file",
    "save_notes",
    "save_drafts",
)
"""In any command, these name a file that is written anew. Every other file or folder that is named is an input."""


def add_common_options(parser: argparse.ArgumentParser) -> None:
    parser.register("type", Path, _path)
    parser.add_argument("--json", action="store_true", help="print one JSON value; progress goes to stderr")
    parser.add_argument("--model", metavar="NAME_OR_GGUF_OR_URL", help="the language model to use")
    parser.add_argument("--settings", type=Path, metavar="FILE.toml", help="read the settings from this file")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help=f"change a setting: {', '.join(DECLARATIONS)}"
    )


def add_document_options(parser: argparse.ArgumentParser, *, several_libraries: bool = False) -> None:
    parser.add_argument(
        "--docs", action="append", default=[], type=Path, metavar="PATH", help="a file or folder; repeatable"
    )
    action, more = ("append", "; repeatable") if several_libraries else ("store", "")
    parser.add_argument("--library", action=action, metavar="NAME", help=f"a library made with the add command{more}")
    parser.add_argument("--password", metavar="P", help="opens protected files, whose text stays in memory")


def prepare(args: argparse.Namespace) -> None:
    """What is done before every command."""
    given = dict(vars(args))
    if any(outputs := [given.pop(option, None) for option in OUTPUT_OPTIONS]):
        # Text may name a file too, as a model does, or a chatbot in the form FILE.py:NAME.
        texts = [text for each in given.values() if isinstance(each, str) for text in (each, each.rpartition(":")[0])]
        paths = [each for each in given.values() if isinstance(each, Path | list)]
        check_outputs(outputs, [*paths, *filter(os.path.isfile, texts)])
    if given.get("password") and "docs" in given:
        from citewell.engine.library.unlocking import unlock

        unlock(args.password)


def changes_from(args: argparse.Namespace) -> dict[str, str]:
    """The settings named on the command line itself."""
    changes = {}
    for assignment in args.set:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(
                tr("--set {given}: write it as KEY=VALUE, for example --set chunk_size=500.", given=assignment)
            )
        changes[name.strip().replace("-", "_")] = value
    return {**changes, "model": args.model} if args.model else changes


def settings_from(args: argparse.Namespace) -> Settings:
    return resolve_settings(args.settings).changed(**changes_from(args))


def console_job() -> Job:
    """A job that shows its progress on stderr, at most once a second within a stage."""
    last_stage, last_time = "", 0.0

    def show(progress: Progress) -> None:
        nonlocal last_stage, last_time
        finished = 0 < progress.total <= progress.done
        if progress.stage == last_stage and not finished and time.monotonic() - last_time < 1:
            return
        last_stage, last_time = progress.stage, time.monotonic()
        count = f" {progress.done}/{progress.total}" if progress.total else ""
        print(f"{progress.stage}{count}", file=sys.stderr, flush=True)

    return Job(show)


def emit(args: argparse.Namespace, data: Any, text: str) -> int:
    """Prints the result in the form asked for, and gives the exit status for success."""
    print(json.dumps(data, ensure_ascii=False, indent=2, default=str) if args.json else text)
    return 0


def _path(text: str) -> Path:
    """An empty one would stand for the working folder."""
    if not text.strip():
        raise argparse.ArgumentTypeError(str(empty_path()))
    return Path(text)
