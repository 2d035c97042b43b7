"""citewell grid"""

import argparse
from itertools import groupby
from pathlib import Path

from citewell.engine.base.outputs import check_outputs
from citewell.engine.cli.common import add_common_options, add_document_options, console_job, emit, settings_from
from citewell.engine.grid import api
from citewell.engine.grid.columns import save_columns
from citewell.engine.tables.export import check_format


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--question", action="append", default=[], metavar="Q", help="a column of the grid; repeatable")
    parser.add_argument("--columns", metavar="SET", help="a TOML file of columns, or invoices, contracts or ndas")
    parser.add_argument(
        "--save-columns", type=Path, metavar="FILE.toml", help="also write the columns, with their types"
    )
    parser.add_argument("--export", type=Path, metavar="FILE", help="also write the grid as .xlsx or .csv")
    parser.add_argument(
        "--table",
        type=Path,
        metavar="FILE.xlsx",
        help="also write it as one table, and add that to the library for ask",
    )
    add_document_options(parser)
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.table:
        check_format(args.table, (".xlsx",))
    check_outputs([args.export, args.table, args.save_columns], args.docs or ())
    settings, job = settings_from(args), console_job()
    grid = api.grid(
        args.question,
        columns=args.columns or (),
        docs=args.docs,
        library=args.library,
        export=args.export,
        settings=settings,
        job=job,
    )
    if args.save_columns:
        save_columns(grid.columns, args.save_columns)
    if args.table:
        api.add_to_library(grid, args.table, library=args.library, settings=settings, job=job)
    lines = []
    for (file, _), cells in groupby(grid.cells, lambda cell: (cell.file, cell.path)):
        lines.append(file)
        for cell in cells:
            cited = "".join(f" [{source.citation}]" for source in cell.sources[:1])
            lines.append(f"  {cell.column.title}  {' '.join(cell.text.split())}{cited} {cell.remark}".rstrip())
    return emit(args, grid.to_dict(), "\n".join([*lines, *grid.notices]))
