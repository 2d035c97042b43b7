"""Test workbooks: making, reading, validating and tuning against them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.validation.types import (
    Comparison,
    Estimate,
    KindResult,
    RowResult,
    RunResult,
    TestCase,
    Written,
)

if TYPE_CHECKING:
    from citewell.engine.tuning.types import Tuning


@dataclass(frozen=True)
class Run:
    """A run with its statistics worked out, which would take the window too long."""

    result: RunResult
    estimate: Estimate | None
    kinds: list[KindResult]
    agreement: float | None
    """The share of human verdicts that the run's match."""


@dataclass(frozen=True)
class Book:
    runs: list[Run]
    weights: list[tuple[str, float, str]]
    """Name, value and meaning."""
    default_weights: dict[str, float]


@dataclass(frozen=True)
class Outline:
    sheets: list[str]
    docs: Path | None
    """The folder of documents that stands beside the workbook."""


@dataclass(frozen=True)
class Difference:
    comparison: Comparison | None
    changed: list[tuple[RowResult, RowResult]]
    settings: dict[str, tuple[Any, Any]]


def outline(book: Path) -> Outline:
    from citewell.engine.validation.cases import case_sheets

    beside = book.parent / "docs"
    return Outline(case_sheets(book), beside if beside.is_dir() else None)


def read_book(book: Path) -> Book:
    from citewell.engine.judging import Weights
    from citewell.engine.validation import history

    runs = [
        Run(run, run.estimate, run.kinds, agreement.result if (agreement := run.agreement) else None)
        for run in history.read_runs(book)
    ]
    return Book(runs, history.read_weights(book).rows(), Weights.default().to_dict())


def read_tests(book: Path, sheet: str | None) -> list[RowResult]:
    from citewell.engine.validation.cases import read_cases

    return [RowResult(case, {}) for case in read_cases(book, sheet)]


def validate(job: Job, **options: Any) -> RunResult:
    from citewell.engine.validation import api

    return replace(api.validate(job=job, **options), rows=())  # The window reads them back from the sheet.


def difference(before: RunResult, after: RunResult) -> Difference:
    from citewell.engine.validation.statistics import compare, paired

    def shift(pair: tuple[RowResult, RowResult]) -> float:
        return (pair[1].score or 0) - (pair[0].score or 0)

    changed = [pair for pair in paired(before.rows, after.rows) if abs(shift(pair)) >= 0.5]
    earlier, later = ({**run.settings, "model": run.model} for run in (before, after))
    settings = {
        name: (earlier[name], later[name]) for name in earlier if later.get(name, earlier[name]) != earlier[name]
    }
    return Difference(compare(before.rows, after.rows), sorted(changed, key=shift), settings)


def score_with(rows: Sequence[RowResult], weights: Mapping[str, float]) -> Estimate | None:
    from citewell.engine.judging import Weights
    from citewell.engine.validation import grading, statistics

    return statistics.estimate(grading.regrade(rows, Weights.default().changed(weights)))


def save_weights(book: Path, weights: Mapping[str, float]) -> Path:
    from citewell.engine.judging import Weights
    from citewell.engine.validation import history

    return history.save_weights(book, Weights.default().changed(weights))


def append_cases(book: Path, cases: Sequence[TestCase]) -> Written:
    from citewell.engine.validation import authoring

    return authoring.append_cases(book, cases)


def template(book: Path) -> Written:
    from citewell.engine.validation import workbook

    return workbook.template(book)


def import_rows(source: Path, book: Path) -> Written:
    from citewell.engine.validation import workbook

    return workbook.import_rows(source, book)


def generate(book: str, job: Job, **options: Any) -> Written:
    from citewell.engine.validation.generation import api

    return api.generate(book, job=job, **options)


def sample_workbook() -> Path:
    from citewell.engine.validation.api import copy_samples

    return copy_samples()


def locate(file: str, folder: str, known: Sequence[str]) -> str:
    """The path of a document that a row names, in `folder` or else among the `known` paths; empty if it is absent."""
    from citewell.engine.judging.sources import same_file
    from citewell.engine.library.intake import documents_in

    paths = documents_in(Path(folder)) if folder else map(Path, known)
    return next((str(path) for path in paths if same_file(file, path.name)), "")


def tune(job: Job, **options: Any) -> Tuning:
    from citewell.engine.tuning import api

    return api.tune(job=job, **options)


def apply_settings(settings_file: str) -> Settings:
    from citewell.engine.tuning import api

    return api.apply_settings(settings_file)
