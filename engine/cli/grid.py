"""citewell grid"""

import argparse
from itertools import groupby
from pathlib import Path

from citewell.engine.cli.common import add_common_options, add_document_options, console_job, emit, settings_from
from citewell.engine.grid import api


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--question", action="append", default=[], metavar="Q", help="a column of the grid; repeatable")
    parser.add_argument("--export", type=Path, metavar="FILE", help="also write the grid as .xlsx or .csv")
    add_document_options(parser)
    add_common_options(parser)


def run(args: argparse.Namespace) -> int:
    grid = api.grid(
        args.question,
        docs=args.docs,
        library=args.library,
        export=args.export,
        settings=settings_from(args),
        job=console_job(),
    )
    lines = []
    for (file, _), cells in groupby(grid.cells, lambda cell: (cell.file, cell.path)):
        lines.append(file)
        for cell in cells:
            cited = "".join(f" [{source.citation}]" for source in cell.sources[:1])
            lines.append(f"  {cell.question}  {' '.join(cell.text.split())}{cited}")
    return emit(args, grid.to_dict(), "\n".join([*lines, *grid.notices]))
