"""The runs that `validate` has added to a workbook: reading, comparing and reweighing them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from citewell.engine.judging import Weights
from citewell.engine.judging.sources import same_file
from citewell.engine.library.folders import documents_in
from citewell.engine.validation import grading, history, statistics
from citewell.engine.validation.api import copy_samples
from citewell.engine.validation.cases import case_sheets
from citewell.engine.validation.choosing import has_answers, read_columns
from citewell.engine.validation.columns import CHOOSABLE
from citewell.engine.validation.history import save_weights
from citewell.engine.validation.report import write_report
from citewell.engine.validation.types import Estimate, RowResult, RunResult
from citewell.overviews import Book, Difference, Outline, Run
from citewell.resources.messages import tr

__all__ = ["copy_samples", "difference", "locate", "outline", "read_book", "save_weights", "score_with", "write_report"]


def outline(book: Path, sheet: str | None = None) -> Outline:
    beside = book.parent / "docs"
    sheets, labels = case_sheets(book), {name: tr(label) for name, label in CHOOSABLE.items()}
    read = read_columns(book, sheet if sheet in sheets else next(iter(sheets), None))
    docs, answered = beside if beside.is_dir() else None, has_answers(book, read.sheet)
    return Outline(
        sheets or [read.sheet], docs, read.sheet, answered, read.headers, labels, read.columns, read.unsettled
    )


def read_book(book: Path) -> Book:
    runs = [
        Run(
            run,
            run.estimate,
            run.kinds,
            agreement.result if (agreement := run.agreement) else None,
            run.unsure,
            run.is_outdated,
        )
        for run in history.read_runs(book)
    ]
    return Book(runs, history.read_weights(book).rows(), Weights.default().to_dict())


def difference(before: RunResult, after: RunResult) -> Difference:
    def shift(pair: tuple[RowResult, RowResult]) -> float:
        return (pair[1].score or 0) - (pair[0].score or 0)

    changed = [pair for pair in statistics.paired(before.rows, after.rows) if abs(shift(pair)) >= 0.5]
    earlier, later = ({**run.settings, "model": run.model} for run in (before, after))
    settings = {
        name: (earlier[name], later[name]) for name in earlier if later.get(name, earlier[name]) != earlier[name]
    }
    return Difference(statistics.compare(before.rows, after.rows), sorted(changed, key=shift), settings)


def score_with(rows: Sequence[RowResult], weights: Mapping[str, float]) -> Estimate | None:
    return statistics.estimate(grading.regrade(rows, Weights.default().changed(weights)))


def locate(file: str, folder: str, known: Sequence[str] = ()) -> str:
    """The path of a document that a row names, in `folder` or else among the `known` paths; empty if it is absent."""
    paths = documents_in(Path(folder)) if folder else map(Path, known)
    return next((str(path) for path in paths if same_file(file, path.name)), "")
