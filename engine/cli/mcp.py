"""citewell mcp"""

import argparse

from citewell.engine.cli.common import add_common_options, add_document_options, settings_from


def configure(parser: argparse.ArgumentParser) -> None:
    add_document_options(parser)
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.server.offer import Offer
    from citewell.engine.server.tools import build_tools

    offer = Offer(settings_from(args), args.docs, args.library)
    offer.check()
    build_tools(offer).run("stdio")
    return 0
