"""citewell list"""

import argparse

from citewell.engine.cli.common import add_common_options, emit, settings_from
from citewell.engine.library.types import DocumentInfo


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--library", metavar="NAME", help="show this library alone")
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.library import api

    listing = api.list(args.library, settings=settings_from(args))
    lines = []
    for name, documents in listing.libraries.items():
        lines += [name, *(f"  watching {folder}" for folder in listing.watched[name]), *map(_describe, documents)]
    return emit(args, listing.to_dict(), "\n".join(lines) or "There are no libraries. Make one with: citewell add PATH")


def _describe(document: DocumentInfo) -> str:
    counts = {"pages": document.pages, "scanned": document.scanned_pages, "unreadable": document.unreadable_pages}
    facts = [*(f"{count} {noun}" for noun, count in counts.items() if count), document.state]
    return f"  {document.path}: {', '.join(facts)}. {document.reason}".rstrip()
