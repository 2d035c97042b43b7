"""The read command."""

import argparse
import sys
from pathlib import Path

from citewell.engine.cli.common import add_common_options, emit, settings_from
from citewell.engine.documents.api import read
from citewell.engine.documents.types import Page
from citewell.resources.messages import tr


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the document to read")
    parser.add_argument("--password", metavar="P", help="opens an encrypted file")
    parser.add_argument("--encoding", metavar="E", help="of a text file, such as cp1257 (default: the likeliest)")
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    reading = read(args.file, args.password, encoding=args.encoding, settings=settings_from(args))
    for warning in reading.document.warnings:
        print(f"{reading.file}: {warning}", file=sys.stderr)
    return emit(args, reading.to_dict(), "\n\n".join(f"{_banner(page)}\n{page.text}" for page in reading.pages))


def _banner(page: Page) -> str:
    states = {"scanned": tr("scanned"), "unreadable": tr("unreadable"), "empty": tr("empty")}
    remarks = ", ".join(filter(None, [page.label, tr("estimated") if page.estimated else None, states.get(page.state)]))
    return f"--- {tr('Page {page}', page=page.number)}{f' ({remarks})' if remarks else ''} ---"
