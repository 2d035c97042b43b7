"""citewell rebuild"""

import argparse
import sys

from citewell.engine.cli.common import add_common_options, console_job, emit, settings_from
from citewell.resources.messages import tr


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--library", metavar="NAME", help="read this library again, even if no damage is found")
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.upkeep.api import rebuild

    rebuilt = rebuild(args.library, settings=settings_from(args), job=console_job())
    for skipped in rebuilt.skipped:
        print(tr("Skipped {reason}", reason=f"{skipped.path}: {skipped.reason}"), file=sys.stderr)
    return emit(args, rebuilt.to_dict(), rebuilt.message)
