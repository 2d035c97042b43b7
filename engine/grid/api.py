"""The job grid."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.outputs import check_outputs
from citewell.engine.base.runtime import model_fingerprint
from citewell.engine.base.settings import resolve_settings
from citewell.engine.evidence.searching import Only
from citewell.engine.grid.answers import saved_answers
from citewell.engine.grid.columns import Column, ColumnsSource, read_columns
from citewell.engine.grid.export import is_grid_workbook, write_grid
from citewell.engine.grid.guessing import guess_type
from citewell.engine.grid.reviews import with_saved_review
from citewell.engine.grid.types import Cell, Grid
from citewell.engine.library.api import Paths, SettingsSource, add, open_library
from citewell.engine.tables.export import check_format
from citewell.resources.messages import tr


def grid(
    questions: Sequence[str] | str = (),
    *,
    columns: ColumnsSource = (),
    docs: Paths = (),
    library: str | None = None,
    only: Only = (),
    export: Path | str | None = None,
    settings: SettingsSource = None,
    model: str | None = None,
    job: Job | None = None,
) -> Grid:
    """Asks each question of each document on its own. A cell that was answered before is not asked again.

    `columns` come before `questions`, whose types are guessed. The job reports each `Cell` as its item.
    """
    wanted = _columns(questions, columns)
    chosen, job, outputs = resolve_settings(settings, model=model), job or Job(), [Path(export)] if export else []
    for path in outputs:
        check_format(path)
    check_outputs(outputs, [Path(each) for each in ([docs] if isinstance(docs, Path | str) else docs)])
    model_fingerprint(chosen)  # A missing model is reported before any document is read.
    with open_library(chosen, docs=docs, library=library, job=job, exclude=outputs) as opened:
        documents = [each for each in opened.documents(only) if each.state != "set aside"]
        documents = [each for each in documents if not is_grid_workbook(each.path)] or documents
        if not documents:
            raise InputError(tr("The library {name} holds no readable document. Add one to it.", name=opened.name))
        check_outputs(outputs, [Path(each.path) for each in documents])
        remarks = [(each.file, each.reason) for each in opened.skipped()] + [
            (each.file, each.reason) for each in documents
        ]
        notices = tuple(f"{file}: {reason}" for file, reason in remarks if reason)
        typed = [replace(each, type=each.type or guess_type(each.question, opened, job)) for each in wanted]
        cells: dict[tuple[str, Column], Cell] = {}
        for document in documents:
            is_protected = document.protection == "in memory"
            for column, answer in saved_answers(typed, opened, job, only=[document.path]):
                cell = Cell(document.file, document.path, column.question, answer, column, is_protected=is_protected)
                cells[document.path, column] = cell = with_saved_review(cell)
                job.report(tr("Filling the grid"), len(cells), len(documents) * len(typed), cell)
    paths = tuple(each.path for each in documents)
    in_order = tuple(cells[path, column] for path in paths for column in typed)
    result = Grid(paths, tuple(each.question for each in typed), in_order, notices)
    if export:
        export_grid(result, export)
    return result


def export_grid(grid: Grid, path: Path | str, with_sources: bool = True) -> Path:
    """As .xlsx, with each source as a note and on a second sheet, or as .csv. A cell with no answer is left empty."""
    return write_grid(grid, Path(path), with_sources)


def add_to_library(
    grid: Grid, path: Path | str, *, library: str | None = None, settings: SettingsSource = None, job: Job | None = None
) -> Path:
    """Writes the grid as a workbook of one table and adds that to a library, where Ask can query it."""
    check_format(Path(path), (".xlsx",))
    add(write_grid(grid, Path(path), with_sources=False), library=library, settings=settings, job=job)
    return Path(path)


def _columns(questions: Sequence[str] | str, columns: ColumnsSource) -> list[Column]:
    typed = (" ".join(each.split()) for each in ([questions] if isinstance(questions, str) else questions))
    by_question: dict[str, Column] = {}
    for column in (*read_columns(columns), *map(Column, filter(None, typed))):
        by_question.setdefault(column.question, column)
    if not by_question:
        raise InputError(tr("There is no question. Give one or more (--question)."))
    return list(by_question.values())
