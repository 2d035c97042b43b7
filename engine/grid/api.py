"""The job grid."""

from collections.abc import Sequence
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.outputs import check_outputs
from citewell.engine.base.runtime import model_fingerprint
from citewell.engine.base.settings import resolve_settings
from citewell.engine.evidence.searching import Only
from citewell.engine.grid.answers import saved_answer
from citewell.engine.grid.types import Cell, Grid
from citewell.engine.library.api import Paths, SettingsSource, open_library
from citewell.engine.tables.export import check_format, export_sheets
from citewell.resources.messages import tr


def grid(
    questions: Sequence[str] | str,
    *,
    docs: Paths = (),
    library: str | None = None,
    only: Only = (),
    export: Path | str | None = None,
    settings: SettingsSource = None,
    model: str | None = None,
    job: Job | None = None,
) -> Grid:
    """Asks each question of each document on its own. A cell that was answered before is not asked again.

    The job reports each `Cell` as its item.
    """
    typed = [questions] if isinstance(questions, str) else questions
    if not (asked := tuple(dict.fromkeys(filter(None, (" ".join(question.split()) for question in typed))))):
        raise InputError(tr("There is no question. Give one or more with --question."))
    chosen, job, outputs = resolve_settings(settings, model=model), job or Job(), [Path(export)] if export else []
    for path in outputs:
        check_format(path)
    check_outputs(outputs, [Path(each) for each in ([docs] if isinstance(docs, Path | str) else docs)])
    model_fingerprint(chosen)  # A missing model is reported before any document is read.
    with open_library(chosen, docs=docs, library=library, job=job, exclude=outputs) as opened:
        documents = [each for each in opened.documents(only) if each.state != "set aside"]
        if not documents:
            raise InputError(
                tr("The library {name} holds no readable document. Add one with the add command.", name=opened.name)
            )
        check_outputs(outputs, [Path(each.path) for each in documents])
        remarks = [(each.file, each.reason) for each in opened.skipped()] + [
            (each.file, each.reason) for each in documents
        ]
        notices = tuple(f"{file}: {reason}" for file, reason in remarks if reason)
        cells: list[Cell] = []
        for document in documents:
            for question in asked:
                answer = saved_answer(question, opened, job, only=[document.path])
                cells.append(Cell(document.file, document.path, question, answer))
                job.report(tr("Filling the grid"), len(cells), len(documents) * len(asked), cells[-1])
    result = Grid(tuple(each.path for each in documents), asked, tuple(cells), notices)
    if export:
        export_grid(result, export)
    return result


def export_grid(grid: Grid, path: Path | str) -> Path:
    """As .xlsx, with the quotes on a second sheet, or as .csv. A cell with no answer is left empty."""
    rows: dict[str, dict[str, str]] = {}
    for cell in grid.cells:
        rows.setdefault(cell.path, {"file": cell.file})[cell.question] = cell.text if cell.answered else ""
    evidence = [
        {"file": cell.file, "question": cell.question, "answer": cell.text, "confidence": cell.confidence}
        | {
            "quotes": "\n".join(each.quote for each in cell.sources),
            "pages": "\n".join(each.citation for each in cell.sources),
        }
        for cell in grid.cells
    ]
    return export_sheets({"Grid": list(rows.values()), "Evidence": evidence}, Path(path))
