"""`citewell tune`: search for the settings that score best on a workbook."""

import argparse
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.cli.common import add_common_options, add_document_options, console_job, emit, settings_from
from citewell.resources.messages import tr


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("book", type=Path, metavar="BOOK.xlsx", help="a test workbook")
    parser.add_argument("--sheet", metavar="NAME", help="the test sheet, where several would fit")
    parser.add_argument("--trials", type=int, metavar="N", help="stop after this many trials, earlier runs' included")
    parser.add_argument("--minutes", type=float, metavar="N", help="start no trial that would end after this long")
    parser.add_argument("--retrieval-only", action="store_true", help="score the pages found, with no language model")
    parser.add_argument("--space", type=Path, metavar="FILE.toml", help="the settings and values to search")
    parser.add_argument("--ray", metavar="ADDRESS", help="run trials on Ray Tune: local, or a cluster's address")
    parser.add_argument("--workers", type=int, default=2, metavar="N", help="trials that Ray runs at once (2)")
    parser.add_argument("--apply", action="store_true", help="make the best settings yours if their gain is real")
    parser.add_argument(
        "--chatbot",
        metavar="URL_OR_TOML",
        help="search another chatbot's parameters, which --space lists: an address, a TOML file or FILE.py:NAME",
    )
    add_document_options(parser)
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    from citewell.engine.tuning.api import apply_settings, tune
    from citewell.engine.tuning.report import conclusion

    if args.apply and args.chatbot:
        raise InputError(tr("--apply changes Citewell's own settings, so it cannot go with --chatbot."))
    result = tune(
        args.book,
        sheet=args.sheet,
        trials=args.trials,
        minutes=args.minutes,
        retrieval_only=args.retrieval_only,
        space=args.space,
        ray=args.ray,
        workers=args.workers,
        docs=args.docs,
        library=args.library,
        settings=settings_from(args),
        job=console_job(),
        chatbot=args.chatbot,
    )
    applied = args.apply and result.verdict == "real gain"
    if applied:
        apply_settings(result.settings_file)
    before = result.baseline.values
    mattered = ", ".join(f"{name} {share:.0%}" for name, share in result.importance.items() if share >= 0.05)
    lines = [
        conclusion(result),
        *(f"  {name}: {before[name]} -> {value}" for name, value in result.changes.items()),
        *result.notes,
        tr("What mattered: {settings}", settings=mattered or "–"),
        tr(
            "{count} trials: sheet {sheet} of {workbook}",
            count=len(result.trials),
            sheet=result.sheet,
            workbook=result.workbook,
        ),
        tr("Plot: {path}", path=result.plot),
        (tr("Settings (now yours): {path}") if applied else tr("Settings (not applied): {path}")).format(
            path=result.settings_file
        ),
    ]
    return emit(args, {**result.to_dict(), "applied": applied}, "\n".join(lines))
