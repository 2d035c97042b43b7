"""Options, progress and output that every command shares."""

import argparse
import json
import sys
import time
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job, Progress
from citewell.engine.base.settings import DECLARATIONS, Settings, resolve_settings
from citewell.resources.messages import tr


def add_common_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON value; progress goes to stderr")
    parser.add_argument("--model", metavar="NAME_OR_GGUF", help="the language model to use")
    parser.add_argument("--settings", type=Path, metavar="FILE.toml", help="read the settings from this file")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help=f"change a setting: {', '.join(DECLARATIONS)}"
    )


def add_document_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--docs", action="append", default=[], type=Path, metavar="PATH", help="a file or folder; repeatable"
    )
    parser.add_argument("--library", metavar="NAME", help="a library made with the add command")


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
