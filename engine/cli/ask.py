"""citewell ask"""

import argparse

from citewell.engine.base.errors import Cancelled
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
    parser.add_argument(
        "--read-everything", action="store_true", help="have the model read every page, which takes minutes"
    )
    add_search_options(parser)
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.asking.api import Findings, ask

    settings, findings = settings_from(args), Findings(console_job())

    def show(answer: Answer) -> int:
        return emit(args, {**answer.to_dict(), "settings": settings.to_dict()}, _describe(answer))

    try:
        answer = ask(
            args.question,
            docs=args.docs,
            library=args.library,
            history=[Turn(*turn) for turn in args.after],
            only=args.only,
            wait=not args.no_wait,
            read_everything=args.read_everything,
            settings=settings,
            job=findings.job,
        )
    except (Cancelled, KeyboardInterrupt):
        if so_far := findings.when_stopped:
            show(so_far)
        raise
    return show(answer)


def _describe(answer: Answer) -> str:
    read_as = tr("Read as: {question}", question=answer.rewritten) if answer.rewritten else ""
    numbered = [
        f"[{number}] {each.citation}: “{' '.join(each.quote.split())}”"
        for number, each in enumerate([*answer.sources, *answer.nearest], 1)
    ]
    if answer.nearest and not answer.unsure:
        numbered.insert(len(answer.sources), tr("The nearest passages:"))
    parts = [
        read_as,
        answer.marked,
        answer.program * (answer.route != "sweep"),
        answer.query,
        "\n".join(numbered),
        answer.note,
        tr("Add --read-everything to have every page read.") * answer.may_read_everything,
        answer.sureness * answer.answered,
    ]
    return "\n\n".join(filter(None, parts))
