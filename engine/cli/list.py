"""citewell list"""

import argparse

from citewell.engine.cli.common import add_common_options, emit, settings_from
from citewell.engine.library.types import DocumentInfo
from citewell.resources.messages import later, tr


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--library", metavar="NAME", help="show this library alone")
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.library import api

    listing = api.list(args.library, settings=settings_from(args))
    lines = []
    for name, documents in listing.libraries.items():
        lines += [
            name,
            *("  " + tr("watching {folder}", folder=folder) for folder in listing.watched[name]),
            *map(_describe, documents),
            *("  " + api.consent_question(each.path, name) for each in documents if each.protection == "unasked"),
            *("  " + problem for problem in [listing.problems.get(name)] if problem),
        ]
        lines += ["  " + tr("Skipped {reason}", reason=f"{each.path}: {each.reason}") for each in listing.skipped[name]]
    return emit(
        args, listing.to_dict(), "\n".join(lines) or tr("There are no libraries. Make one with: citewell add PATH")
    )


def _describe(document: DocumentInfo) -> str:
    counts = {
        later("{count} pages"): document.pages,
        later("{count} scanned"): document.scanned_pages,
        later("{count} unreadable"): document.unreadable_pages,
    }
    states = {
        "ready": tr("ready"),
        "vectors pending": tr("vectors pending"),
        "vectors failed": tr("vectors failed"),
        "set aside": tr("set aside"),
    }
    state = {"missing": tr("missing"), "changed": tr("changed")}.get(document.on_disk, states[document.state])
    facts = [*(tr(phrase, count=count) for phrase, count in counts.items() if count), state]
    return f"  {document.path}: {', '.join(facts)}. {document.reason}".rstrip()
