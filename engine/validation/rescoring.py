"""Takes the chatbot's outputs from a sheet's own `output_*` cells."""

import dataclasses
from collections.abc import Sequence

from citewell.engine.spreadsheets.reading import Cell
from citewell.engine.validation import cells
from citewell.engine.validation.chatbots import citations_in
from citewell.engine.validation.sheets.run import value_of
from citewell.engine.validation.tables import Record, Table
from citewell.engine.validation.types import Output, RowResult, TestCase


def saved_outputs(table: Table, cases: Sequence[TestCase]) -> list[tuple[TestCase, Output]]:
    records = dict(table.records())
    return [_saved(case, records[case.row]) for case in cases]


def with_saved_ranks(table: Table, rows: Sequence[RowResult]) -> list[RowResult]:
    """The search is not run again, so its ranks are carried over."""
    records, name = dict(table.records()), "metric_retrieval_rank"
    ranks = (value_of(name, records[row.case.row].get(name, Cell())) for row in rows)
    return [dataclasses.replace(row, values={**row.values, name: rank}) for row, rank in zip(rows, ranks, strict=True)]


def with_sheet_verdicts(table: Table, cases: Sequence[TestCase], rows: Sequence[RowResult]) -> list[RowResult]:
    """A person's verdict is on the sheet's own `output_answer`, so it holds only where that answer was given again."""
    records = dict(table.records())
    judged = (records[case.row].get("output_answer") for case in cases)
    return [
        row.with_verdict(case.human_is_correct) if cell and cell.text.strip() == row.answer.strip() else row
        for case, row, cell in zip(cases, rows, judged, strict=True)
    ]


def _saved(case: TestCase, record: Record) -> tuple[TestCase, Output]:
    def cell(name: str) -> Cell:
        return record.get(name, Cell())

    def number(name: str) -> float | None:
        return value if isinstance(value := cell(name).value, int | float) else None

    try:
        answer = cells.text(cell("output_answer")) or case.decoy
    except ValueError as error:
        return dataclasses.replace(case, problem=f"output_answer {error}."), Output()
    # An answer that was never given must not pass for a refusal. Its row has a reason, but no metrics.
    if (
        not answer
        and cell("metric_is_answered").value is None
        and (why := cell("result_reason").text.partition(": ")[2])
    ):
        is_bad = number("result_score") is None
        return (
            (dataclasses.replace(case, problem=case.problem or why), Output()) if is_bad else (case, Output(error=why))
        )
    place = cell("output_reference_doc_filename"), cell("output_reference_doc_page")
    sources, contexts = citations_in(*place, cell("output_quote").text), cell("output_contexts").text.split("\n\n")
    confidence, seconds = number("output_confidence"), number("metric_seconds")
    return case, Output.citing(answer, sources, contexts=tuple(contexts), confidence=confidence, seconds=seconds)
