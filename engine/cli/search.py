"""citewell search"""

import argparse

from citewell.engine.cli.common import add_common_options, add_document_options, console_job, emit, settings_from


def add_search_options(parser: argparse.ArgumentParser) -> None:
    add_document_options(parser)
    parser.add_argument(
        "--only", action="append", default=[], metavar="FILE", help="look in this document alone; repeatable"
    )
    parser.add_argument(
        "--no-wait", action="store_true", help="do not make missing vectors first; keywords stand in for them"
    )


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY")
    parser.add_argument("--top", type=int, default=5, metavar="N", help="how many passages to show (default 5)")
    add_search_options(parser)
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.library.api import search

    result = search(
        args.query,
        docs=args.docs,
        library=args.library,
        top=args.top,
        only=args.only,
        wait=not args.no_wait,
        settings=settings_from(args),
        job=console_job(),
    )
    shown = [f"{hit.file}, page {hit.page} (score {hit.score:.2f})\n{hit.text}" for hit in result.hits]
    return emit(args, result.to_dict(), "\n\n".join(shown) or "Nothing was found.")
