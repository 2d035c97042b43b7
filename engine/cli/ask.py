"""citewell ask"""

import argparse

from citewell.engine.cli.common import add_common_options, console_job, emit, settings_from
from citewell.engine.cli.search import add_search_options
from citewell.engine.evidence.types import Answer, Turn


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
    sources = "\n".join(f"{source.citation}: “{' '.join(source.quote.split())}”" for source in answer.sources)
    confidence = f"Confidence: {answer.confidence:.0%}" if answer.answered else ""
    return "\n\n".join(filter(None, [answer.text, answer.program, sources, answer.note, confidence]))
