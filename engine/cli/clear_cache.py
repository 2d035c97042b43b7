"""citewell clear-cache"""

import argparse

from citewell.engine.cli.common import add_common_options, emit


def configure(parser: argparse.ArgumentParser) -> None:
    add_common_options(parser)
    parser.epilog = "Libraries, conversations, reviews, memories, saved programs and models stay."


def run(args: argparse.Namespace) -> int:
    from citewell.engine.upkeep.api import clear_cache

    cleared = clear_cache()
    return emit(args, cleared.to_dict(), cleared.message)
