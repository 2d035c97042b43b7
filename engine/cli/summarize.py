"""`citewell summarize`: one summary, or the strategies side by side."""

import argparse
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.cli.common import add_common_options, add_document_options, console_job, emit, settings_from
from citewell.engine.summaries.types import DEFAULT_WORDS, STRATEGIES, Comparison
from citewell.models.paths import data_folder
from citewell.resources.messages import tr

_ONE_SUMMARY_ONLY = ("output", "focus", "notes", "save_notes", "language", "docs", "library")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a document, or a folder to compare strategies over")
    parser.add_argument(
        "--strategy",
        action="append",
        default=[],
        metavar="S",
        help=f"{', '.join(STRATEGIES)}; give several, or all, to compare them",
    )
    parser.add_argument("--words", type=int, default=DEFAULT_WORDS, metavar="N", help="the length to aim for")
    parser.add_argument("--focus", default="", metavar="TEXT", help="what or whom the summary is for")
    parser.add_argument("--reference", type=Path, metavar="FILE", help="a true summary, for ROUGE")
    parser.add_argument("--language", metavar="CODE", help="translate the summary into this language, such as lv")
    parser.add_argument("--output", type=Path, metavar="FILE", help="also export to this .md or .docx file")
    parser.add_argument("--save-notes", type=Path, metavar="FILE", help="write the notes to a text file, for editing")
    parser.add_argument("--notes", type=Path, metavar="FILE", help="go on from these edited notes")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="where a comparison saves its chart")
    parser.add_argument("--fresh", action="store_true", help="start again instead of reusing saved work")
    add_document_options(parser)
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    named = [name.strip().lower() for names in args.strategy for name in names.split(",")]
    strategies = list(STRATEGIES) if "all" in named else named
    if args.file.is_dir() or len(strategies) > 1 or args.chart:
        return _compare(args, strategies)
    return _summarize(args, strategies[0] if strategies else "default")


def _summarize(args: argparse.Namespace, strategy: str) -> int:
    from citewell.engine.summaries import api, export

    if args.output:
        export.check_export_path(args.output)
    summary = api.summarize(
        args.file,
        strategy=strategy,
        words=args.words,
        focus=args.focus,
        reference=args.reference,
        notes=export.read_notes(args.notes) if args.notes else None,
        language=args.language,
        password=args.password,
        fresh=args.fresh,
        docs=args.docs,
        library=args.library,
        settings=settings_from(args),
        job=console_job(),
    )
    if args.output:
        export.export(summary, args.output)
    if args.save_notes:
        export.save_notes(summary.notes, args.save_notes)
    lines = [f"{sentence.text} [{export.citation(sentence)}]" for sentence in summary.sentences]
    return emit(args, summary.to_dict(), "\n".join([*lines, "", *export.remarks(summary)]))


def _compare(args: argparse.Namespace, strategies: list[str]) -> int:
    from citewell.engine.summaries import api

    for option in _ONE_SUMMARY_ONLY:
        if getattr(args, option):
            raise InputError(
                tr("--{flag} is for one summary. Name one file and one strategy.", flag=option.replace("_", "-"))
            )
    comparison = api.compare(
        args.file,
        strategies=strategies,
        words=args.words,
        reference=args.reference,
        chart=args.chart or data_folder() / "results" / f"{args.file.resolve().stem} strategies.png",
        password=args.password,
        fresh=args.fresh,
        settings=settings_from(args),
        job=console_job(),
    )
    skipped = [tr("Skipped {reason}", reason=reason) for reason in comparison.skipped.values()]
    return emit(
        args,
        comparison.to_dict(),
        "\n".join([_table(comparison), *skipped, tr("Chart: {path}", path=comparison.chart)]),
    )


def _table(comparison: Comparison) -> str:
    """A column per strategy, since the measures are too many for one line."""
    table = comparison.table
    cells = {name: ["-" if row[name] is None else str(row[name]) for row in table] for name in table[0]}
    return "\n".join(
        f"{name.replace('_', ' '):<17}" + "".join(f"{cell:>10}" for cell in row) for name, row in cells.items()
    )
