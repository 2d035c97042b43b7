"""citewell validate"""

import argparse
import sys
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.cli.common import add_common_options, add_document_options, console_job, emit, settings_from
from citewell.engine.validation.types import RunResult
from citewell.engine.validation.wording import report
from citewell.resources.messages import tr

GATE_MISSED = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("book", type=Path, metavar="BOOK.xlsx", help="the workbook of questions and true answers")
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of tests; needed only when several fit")
    add_document_options(parser)
    parser.add_argument("--rescore", action="store_true", help="score the sheet's own output_* cells, with no chatbot")
    parser.add_argument("--refit", action="store_true", help="rescore, and fit the weights to human_is_correct")
    parser.add_argument(
        "--audit", action="store_true", help="check the replies against the documents, with no true answers"
    )
    parser.add_argument("--retrieval-only", action="store_true", help="score the pages found, with no language model")
    parser.add_argument(
        "--chatbot",
        metavar="URL_OR_TOML",
        help="test another chatbot: an OpenAI base address, a TOML file that describes its API, or FILE.py:NAME",
    )
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="NAME=HEADER",
        help="the sheet's own header for one of our columns, as in input_answer=Expected; repeatable, and remembered",
    )
    parser.add_argument("--junit", type=Path, metavar="FILE", help="also write the rows as JUnit test results")
    parser.add_argument("--report", type=Path, metavar="FILE", help="also write a report, as FILE.pdf or FILE.html")
    parser.add_argument("--repeat", type=int, default=1, metavar="N", help="ask each question N times")
    parser.add_argument("--name", default="", metavar="NAME", help="a name for the run's sheet, in place of a number")
    add_run_options(parser)
    parser.epilog = (
        "With no --docs or --library, the documents are those in the docs folder beside the workbook. "
        "Any chatbot's claims are checked against them."
    )


def add_run_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fresh", action="store_true", help="make new answers and verdicts, even if nothing changed")
    parser.add_argument(
        "--fail-under",
        type=float,
        metavar="N",
        help="exit with status 1 if the score is under N, or rows went unscored",
    )
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.validation.api import validate

    check_gate(args)
    options = (
        "docs",
        "library",
        "rescore",
        "refit",
        "retrieval_only",
        "chatbot",
        "fresh",
        "junit",
        "repeat",
        "name",
        "report",
        "audit",
    )
    chosen = {name: getattr(args, name) for name in options}
    chosen["columns"] = dict(map(_column, args.column))
    return finish(args, validate(args.book, args.sheet, **chosen, settings=settings_from(args), job=console_job()))


def _column(assignment: str) -> tuple[str, str]:
    name, equals, header = assignment.partition("=")
    if not equals:
        raise InputError(tr('--column {given}: write it like --column "input_answer=Expected".', given=assignment))
    return name, header


def check_gate(args: argparse.Namespace) -> None:
    if args.fail_under is not None and not args.fail_under >= 0:
        raise InputError(tr("--fail-under {fail_under}: give a score from 0 to 100.", fail_under=args.fail_under))


def finish(args: argparse.Namespace, result: RunResult) -> int:
    status = emit(args, result.to_dict(), report(result))
    if args.json:
        print(*result.notes, sep="\n", end="\n" if result.notes else "", file=sys.stderr)
    if args.fail_under is None or not (miss := _miss(result, args.fail_under)):
        return status
    print(miss, file=sys.stderr)
    return GATE_MISSED


def _miss(result: RunResult, fail_under: float) -> str:
    if result.score is None:
        return tr("There is no score to meet --fail-under.")
    if result.score < fail_under:
        return tr(
            "The score, {score:.2f}, is under --fail-under {fail_under:g}.", score=result.score, fail_under=fail_under
        )
    if result.left_out:
        text = tr(
            "{count} of {rows} rows went unscored, so --fail-under is not met. Mend them: result_reason says how."
        )
        return text.format(count=result.left_out, rows=len(result.rows))
    return ""
