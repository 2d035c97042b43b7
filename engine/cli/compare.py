"""citewell compare"""

import argparse
import sys
from pathlib import Path

from citewell.engine.cli.common import add_common_options, console_job, emit, settings_from
from citewell.engine.comparing import api
from citewell.engine.comparing.types import Change


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD", help="the earlier version")
    parser.add_argument("new", type=Path, metavar="NEW", help="the later version, in any format")
    parser.add_argument("--output", type=Path, metavar="FILE.docx", help="also write a Word file with tracked changes")
    parser.add_argument(
        "--explain", type=int, default=0, metavar="N", help="have the model say what the first N changed clauses mean"
    )
    parser.add_argument("--password", metavar="P", help="opens an encrypted file")
    parser.add_argument("--encoding", metavar="E", help="of text files, such as cp1257 (default: the likeliest)")
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    comparison = api.compare(
        args.old,
        args.new,
        output=args.output,
        explain=args.explain,
        password=args.password,
        encoding=args.encoding,
        settings=settings_from(args),
        job=console_job(),
    )
    for notice in comparison.notices:
        print(notice, file=sys.stderr)
    entries = map(_entry, (*comparison.changes, *comparison.moved))
    return emit(args, comparison.to_dict(), "\n\n".join([comparison.headline, *entries]))


def _entry(change: Change) -> str:
    cited = " ".join(f"[{side.sources[0].citation}]" for side in (change.before, change.after) if side.sources)
    lines = [": ".join(filter(None, [change.kind_name, change.heading])), change.summary, change.meaning, cited]
    return "\n  ".join(filter(None, lines))
