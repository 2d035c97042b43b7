"""Writes a scorecard in the format that the file's ending names."""

from pathlib import Path

from citewell.engine.base.files import write_atomically
from citewell.engine.documents.typesetting import pdf_of
from citewell.engine.scorecards.answer_file import write_answer_file, write_score_file
from citewell.engine.scorecards.report_html import report_parts
from citewell.engine.scorecards.types import Scorecard
from citewell.engine.tables import export as files


def export(scorecard: Scorecard, path: str | Path) -> Path:
    """.xlsx is a workbook, .pdf a report with the quotes, .csv the score file and .json the answer file."""
    path = Path(path)
    check_format(path)
    with files.writing(path):
        _WRITERS[path.suffix.lower()](scorecard, path)
    return path


def check_format(path: Path) -> None:
    files.check_format(path, _WRITERS)


def _write_workbook(scorecard: Scorecard, path: Path) -> None:
    from citewell.engine.scorecards.workbook_export import write_workbook

    write_workbook(scorecard, path)


def _write_report(scorecard: Scorecard, path: Path) -> None:
    write_atomically(path, pdf_of(path, report_parts(scorecard)))


_WRITERS = {".xlsx": _write_workbook, ".pdf": _write_report, ".csv": write_score_file, ".json": write_answer_file}
