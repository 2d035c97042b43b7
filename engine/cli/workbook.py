"""citewell workbook template / import / generate"""

import argparse
from pathlib import Path

from citewell.engine.cli.common import add_common_options, add_document_options, console_job, emit, settings_from
from citewell.engine.validation.types import Written
from citewell.resources.messages import tr


def configure(parser: argparse.ArgumentParser) -> None:
    from citewell.engine.validation.generation import KINDS

    actions = parser.add_subparsers(metavar="ACTION", required=True)
    template = actions.add_parser("template", help="write a workbook with the columns, examples and a guide")
    _add_book(template, "the file to write (default: tests.xlsx)")
    template.set_defaults(action=_template)

    importing = actions.add_parser("import", help="turn raw questions and answers into a sheet of tests")
    importing.add_argument("source", type=Path, metavar="FILE", help="CSV, JSON, JSONL, TXT, DOCX or XLSX")
    _add_book(importing, "the workbook to add to or make (default: beside FILE, with its name)")
    importing.set_defaults(action=_import)

    generate = actions.add_parser("generate", help="add tests written from the documents, and adversarial variants")
    _add_book(generate, "the workbook to add to or make (default: tests.xlsx)")
    generate.add_argument("--kind", action="append", metavar="KIND", help=f"repeatable; of {', '.join(KINDS)}")
    generate.add_argument("--count", type=int, default=10, metavar="N", help="rows of each kind (default: 10)")
    generate.add_argument("--seed", type=int, default=0, metavar="N", help="another seed gives other rows")
    add_document_options(generate)
    generate.set_defaults(action=_generate)

    for action in (importing, generate):
        action.add_argument("--sheet", metavar="NAME", help="the sheet to add to or make")
    for action in (template, importing, generate):
        add_common_options(action)


def run(args: argparse.Namespace) -> int:
    written: Written = args.action(args, args.out or args.book)
    lines = [
        tr(
            "Wrote {count} rows to {path}, sheet {sheet}.",
            count=len(written.cases),
            path=written.path,
            sheet=written.sheet,
        ),
        *written.notes,
    ]
    lines += [tr("Dropped {count}: {reason}", count=count, reason=reason) for reason, count in written.dropped.items()]
    return emit(args, written.to_dict(), "\n".join(lines))


def _add_book(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("book", nargs="?", type=Path, metavar="BOOK.xlsx", help=meaning)
    parser.add_argument("-o", "--out", "--output", type=Path, metavar="BOOK.xlsx", help="the same, as an option")


def _template(args: argparse.Namespace, book: Path | None) -> Written:
    from citewell.engine.validation.workbook import template

    return template(book or "tests.xlsx")


def _import(args: argparse.Namespace, book: Path | None) -> Written:
    from citewell.engine.validation.workbook import import_rows

    return import_rows(args.source, book, sheet=args.sheet)


def _generate(args: argparse.Namespace, book: Path | None) -> Written:
    from citewell.engine.validation.generation import KINDS
    from citewell.engine.validation.generation.api import generate

    options = {name: getattr(args, name) for name in ("sheet", "docs", "library", "count", "seed")}
    kinds = args.kind or KINDS
    return generate(book or "tests.xlsx", **options, kinds=kinds, settings=settings_from(args), job=console_job())
