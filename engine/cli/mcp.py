"""citewell mcp"""

import argparse

from citewell.engine.base.errors import InputError
from citewell.engine.cli.common import add_common_options, add_document_options, settings_from
from citewell.resources.messages import tr


def configure(parser: argparse.ArgumentParser) -> None:
    add_document_options(parser, several_libraries=True)
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.library.api import library_names
    from citewell.engine.server.offer import Offer
    from citewell.engine.server.tools import build_tools

    if not args.docs and not args.library:
        raise InputError(
            tr(
                "Name what the assistant may read, with --library NAME for each library or with --docs PATH. "
                "The libraries are: {names}.",
                names=", ".join(library_names()) or tr("none yet"),
            )
        )
    offer = Offer(settings_from(args), args.docs, args.library or ())
    offer.check()
    build_tools(offer).run("stdio")
    return 0
