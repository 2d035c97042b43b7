"""citewell remove"""

import argparse
import contextlib
import sys

from citewell.engine.base.errors import Damaged, InputError
from citewell.engine.base.files import DiskFull
from citewell.engine.cli.common import add_common_options, emit, settings_from
from citewell.resources.messages import tr


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="names, paths or folders; none removes the whole library, with its conversations",
    )
    parser.add_argument("--library", metavar="NAME")
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.upkeep.api import remove

    if args.library and not args.files:
        _tell_of_conversations(args.library)
    report = remove(args.files, library=args.library, settings=settings_from(args))
    removed = ", ".join(report.removed) or args.library
    return emit(args, {"removed": report.removed}, tr("Removed {names}. The files stay on disk.", names=removed))


def _tell_of_conversations(library: str) -> None:
    """They cannot be made again from the files, so somebody at a terminal is asked first."""
    from citewell.engine.asking.conversations import find_conversations

    with contextlib.suppress(Damaged, DiskFull):  # Neither may stand in the way of a removal.
        if not find_conversations(library, limit=1):
            return
    print(tr("The conversations of the library {name} are deleted with it.", name=library), file=sys.stderr)
    if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        print(tr("Type yes to go on:"), end=" ", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().casefold() not in ("y", "yes"):
            raise InputError(tr("Nothing was removed."))
