"""citewell ask"""

import argparse

from citewell.engine.cli.common import add_common_options, console_job, emit, settings_from
from citewell.engine.cli.search import add_search_options
from citewell.engine.evidence.types import Answer, Turn
from citewell.resources.messages import tr


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", metavar="QUESTION")
    parser.add_argument(
        "--after",
        nargs=2,
        action="append",
        default=[],
        metavar=("QUESTION", "ANSWER"),
        help="an earlier turn that this follows; repeatable",
    )
    add_search_options(parser)
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.asking.api import ask

    settings = settings_from(args)
    answer = ask(
        args.question,
        docs=args.docs,
        library=args.library,
        history=[Turn(*turn) for turn in args.after],
        only=args.only,
        wait=not args.no_wait,
        settings=settings,
        job=console_job(),
    )
    return emit(args, {**answer.to_dict(), "settings": settings.to_dict()}, _describe(answer))


def _describe(answer: Answer) -> str:
    read_as = tr("Read as: {question}", question=answer.rewritten) if answer.rewritten else ""
    shown = enumerate(answer.sources or answer.nearest, 1)
    sources = "\n".join(f"[{number}] {each.citation}: “{' '.join(each.quote.split())}”" for number, each in shown)
    heading = tr("The nearest passages:") + "\n" if answer.outcome == "not_found" and answer.nearest else ""
    parts = [
        read_as,
        answer.marked,
        answer.program,
        answer.query,
        heading + sources,
        answer.note,
        answer.sureness * answer.answered,
    ]
    return "\n\n".join(filter(None, parts))
