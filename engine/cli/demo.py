"""citewell demo"""

import argparse
from pathlib import Path

from citewell.engine.cli.common import console_job, settings_from
from citewell.engine.cli.validate import add_run_options, check_gate, finish


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="where to put the samples (default: the data folder)"
    )
    add_run_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.validation.api import demo

    check_gate(args)
    return finish(args, demo(args.folder, fresh=args.fresh, settings=settings_from(args), job=console_job()))
