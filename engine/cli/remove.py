"""citewell remove"""

import argparse

from citewell.engine.cli.common import add_common_options, emit, settings_from
from citewell.resources.messages import tr


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="names, paths or folders; none removes the whole library"
    )
    parser.add_argument("--library", metavar="NAME")
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.library.api import remove

    report = remove(args.files, library=args.library, settings=settings_from(args))
    removed = ", ".join(report.removed) or args.library
    return emit(args, {"removed": report.removed}, tr("Removed {names}. The files stay on disk.", names=removed))
