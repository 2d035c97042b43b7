"""citewell serve"""

import argparse
import contextlib
import os
import sys
import time

from citewell.engine.cli.common import add_common_options, add_document_options, emit, settings_from
from citewell.resources.messages import tr


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8765, metavar="N", help="default 8765; 0 takes a free one")
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="listen on this address, not on loopback")
    add_document_options(parser)
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.server.api import TOKEN_VARIABLE, Server
    from citewell.engine.server.guard import is_loopback

    with Server(settings_from(args), host=args.host, port=args.port, docs=args.docs, library=args.library) as server:
        names = server.offer().names()
        # A token of the user's own is kept out of their logs.
        token = None if os.environ.get(TOKEN_VARIABLE, "").strip() else server.token
        lines = [
            tr("Serving at {url}. Press Ctrl+C to stop.", url=server.url),
            tr("Libraries: {names}", names=", ".join(names) or "-"),
            tr("Token: {token}", token=token or f"${TOKEN_VARIABLE}"),
        ]
        if not is_loopback(args.host):
            print(tr("Other computers can reach this server, and its traffic is not encrypted."), file=sys.stderr)
        with contextlib.suppress(KeyboardInterrupt):
            emit(args, {"url": server.url, "token": token, "libraries": names}, "\n".join(lines))
            sys.stdout.flush()
            while True:
                time.sleep(3600)
    return 0
