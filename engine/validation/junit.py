"""A run as JUnit XML, which CI systems show as test results."""

from pathlib import Path

from lxml import etree

from citewell.engine.base.files import write_atomically
from citewell.engine.spreadsheets.text import cell_text
from citewell.engine.validation.types import RowResult, RunResult

_SHOWN = (
    "input_question",
    "input_answer",
    "output_answer",
    "result_score",
    "result_is_unsure",
    "result_reason",
    "human_is_correct",
)


def write_junit(run: RunResult, path: Path) -> None:
    suites = etree.Element("testsuites")
    suite = etree.SubElement(
        suites, "testsuite", name=cell_text(run.test_sheet), timestamp=run.started.replace(" ", "T")
    )
    for row in run.rows:
        asking = f" ({row.case.repeat})" if row.case.repeat else ""
        name = cell_text(f"{row.case.test_id}{asking}: {row.case.question}")
        case = etree.SubElement(
            suite, "testcase", classname=suite.get("name"), name=name, time=f"{row.seconds or 0:.3f}"
        )
        cells = row.cells()
        details = cell_text("\n".join(f"{name}: {cells[name]}" for name in _SHOWN if cells.get(name) not in (None, "")))
        if outcome := _outcome(row):
            etree.SubElement(case, outcome, message=cell_text(row.reason)).text = details
        else:
            etree.SubElement(case, "system-out").text = details
    outcomes = [_outcome(row) for row in run.rows]
    counts = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    suite.attrib.update({total: str(outcomes.count(outcome)) for total, outcome in counts.items()})
    suite.attrib.update({"tests": str(len(outcomes)), "time": f"{run.seconds or 0:.3f}"})
    write_atomically(path, etree.tostring(suites, xml_declaration=True, encoding="UTF-8", pretty_print=True))


def _outcome(row: RowResult) -> str:
    """A row on which the chatbot itself failed has a verdict but no metrics."""
    if row.is_correct is not False:
        return "" if row.is_correct else "skipped"
    return "error" if row.values.get("metric_is_answered", True) is None else "failure"
