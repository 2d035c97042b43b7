"""Writes a scorecard in the format that the file's ending names."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import write_atomically
from citewell.engine.documents.workers import Workers
from citewell.engine.scorecards.answer_file import write_answer_file, write_score_file
from citewell.engine.scorecards.report_html import report_parts
from citewell.engine.scorecards.types import Scorecard
from citewell.resources.messages import tr


def export(scorecard: Scorecard, path: str | Path) -> Path:
    """.xlsx is a workbook, .pdf a report with the quotes, .csv the score file and .json the answer file."""
    path = Path(path)
    check_format(path)
    try:
        _WRITERS[path.suffix.lower()](scorecard, path)
    except OSError as error:
        raise InputError(
            tr(
                "{path}: cannot be written ({reason}). Close it, or choose another place.",
                path=path,
                reason=error.strerror,
            )
        ) from error
    return path


def check_format(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise InputError(
            tr("{path}: cannot be exported to. End the name with {names}.", path=path, names=", ".join(_WRITERS))
        )


def check_outputs(outputs: Iterable[Path], inputs: Collection[Path]) -> None:
    """Done before a long run, so that it neither ends in an error nor replaces what it read."""
    taken = {path.resolve() for path in inputs}
    for path in outputs:
        target = path.resolve()
        if target in taken:
            raise InputError(
                tr("{path}: is already an input or an output of this run. Choose another name.", path=path)
            )
        folder = next(parent for parent in target.parents if parent.exists())
        if target.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(tr("{path}: cannot be written. Name a file in a folder that you may write to.", path=path))
        taken.add(target)


def _write_workbook(scorecard: Scorecard, path: Path) -> None:
    from citewell.engine.scorecards.workbook_export import write_workbook

    write_workbook(scorecard, path)


def _write_report(scorecard: Scorecard, path: Path) -> None:
    workers = Workers(1)
    try:
        content = workers.call("citewell.engine.scorecards.report_pdf:lay_out", path, report_parts(scorecard))
    finally:
        workers.close_idle()
    write_atomically(path, content)


_WRITERS = {".xlsx": _write_workbook, ".pdf": _write_report, ".csv": write_score_file, ".json": write_answer_file}
