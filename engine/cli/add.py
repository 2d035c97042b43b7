"""citewell add"""

import argparse
import sys
from pathlib import Path

from citewell.engine.cli.common import add_common_options, console_job, emit, settings_from
from citewell.engine.cli.main import BAD_INPUT
from citewell.resources.messages import tr


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")
    parser.add_argument("--library", metavar="NAME", help="made if it is new (default: default)")
    parser.add_argument("--password", metavar="P", help="tried on each locked file; it is not stored")
    parser.add_argument("--store-text", action="store_true", help="store the text of protected files, unprotected")
    parser.add_argument("--encoding", metavar="E", help="of the text files, such as cp1257; it is remembered")
    parser.add_argument("--watch", action="store_true", help="rescan these folders whenever the library is used")
    parser.add_argument("--no-wait", action="store_true", help="read the text only; vectors are made at the next use")
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.library.api import add

    report = add(
        args.paths,
        library=args.library,
        password=args.password,
        store_text=args.store_text,
        encoding=args.encoding,
        watch=args.watch,
        embed=not args.no_wait,
        settings=settings_from(args),
        job=console_job(),
    )
    for file in report.in_memory:
        cure = tr("Give --password with each command that reads it, or add it with --store-text.")
        report.warnings.setdefault(file, []).append(f"{tr('It has a password, so its text was not stored.')} {cure}")
    for skipped in report.skipped:
        print(tr("Skipped {reason}", reason=f"{skipped.path}: {skipped.reason}"), file=sys.stderr)
    for file, warnings in report.warnings.items():
        print(f"{file}: {' '.join(warnings)}", file=sys.stderr)
    counts = {outcome: len(files) for outcome, files in vars(report).items()}
    emit(
        args,
        report.to_dict(),
        tr("{added} added, {unchanged} unchanged, {removed} removed, {skipped} skipped", **counts),
    )
    return BAD_INPUT if report.skipped and not (report.added or report.unchanged) else 0
