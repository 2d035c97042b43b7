"""A run's sheet: a row for each test, with results that are live formulas."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from citewell.engine.judging import (
    COLUMNS,
    RETRIEVAL_COLUMNS,
    Weights,
    excel_formulas,
    excel_retrieval_formulas,
)
from citewell.engine.spreadsheets.reading import Cell
from citewell.engine.spreadsheets.text import address
from citewell.engine.validation.cases import cases_of
from citewell.engine.validation.columns import INPUTS, OPTIONAL, OUTPUTS
from citewell.engine.validation.grading import has_formulas, regrade
from citewell.engine.validation.sheets import look as looks
from citewell.engine.validation.sheets.look import Look, fit_height, hint, write, write_formula
from citewell.engine.validation.tables import Table
from citewell.engine.validation.types import RowResult, RunResult
from citewell.resources.messages import tr

RESULTS = ("result_match", "result_is_correct", "result_score", "result_is_unsure")
_SCORING = {column.name: column for column in COLUMNS}
_MEANINGS = {**INPUTS, **OPTIONAL, **OUTPUTS, **{column.name: column.meaning for column in COLUMNS}}
# What a tester looks at fits on one screen. The sources and their own columns follow; the rest is folded away.
_FIRST = (
    *("test_id", "input_question", "input_answer", "output_answer"),
    *("result_is_correct", "result_score", "result_reason", "result_is_unsure", "human_is_correct"),
)
_SOURCES = (
    *("input_reference_doc_filename", "output_reference_doc_filename"),
    *("input_reference_doc_page", "output_reference_doc_page", "output_quote"),
)
_WIDTHS = {
    **{"test_id": 10, "input_question": 34, "input_answer": 34, "output_answer": 36, "result_reason": 38},
    **{"input_reference_doc_filename": 30, "output_reference_doc_filename": 30, "output_quote": 70},
    **{"metric_weakest_claim": 40, "metric_contradicting_claim": 40, "metric_unsupported_claim": 40},
}
_USERS_OWN_WIDTH = 24
_LONGEST_UNBROKEN_HEADER = 19
_OTHER_KINDS = {"input_is_followup_question": "flag", "output_is_reused": "flag", "output_confidence": "share"}
_NUMBER_FORMATS = {"flag": looks.FLAG, "score": "0.0", "share": "0.00", "number": "0.00", "count": "0"}


def layout(run: RunResult) -> dict[str, int]:
    """The column of each name, from 1."""
    is_search = run.mode == "retrieval"
    present = dict.fromkeys(name for row in run.rows for name in row.cells())
    ours = [*INPUTS, *(column.name for column in (RETRIEVAL_COLUMNS if is_search else COLUMNS))]
    ours += [name for name in (*OUTPUTS, *OPTIONAL) if name in present]
    ours += ["test_group"] if is_search else ["test_group", "human_is_correct"]
    first = [name for name in (*_FIRST, *_SOURCES) if name in ours]
    names = first + [name for name in present if name not in _MEANINGS] + ours
    return {name: column for column, name in enumerate(dict.fromkeys(names), 1)}


def draw_run(look: Look, run: RunResult, weights: Mapping[str, str]) -> None:
    """`weights` holds the address of each weight."""
    sheet, columns, last = look.workbook.add_worksheet(run.sheet), layout(run), len(run.rows)
    widths = {name: _width(name) for name in columns}
    styles = {name: _style(look, name) for name in columns}
    shown = sum(name in (*_FIRST, *_SOURCES) or name not in _MEANINGS for name in columns)
    for column, name in enumerate(columns):
        colour = {"output": looks.TEAL, "result": looks.TEAL, "metric": looks.SLATE}.get(name[:6], looks.INK)
        write(sheet, 0, column, name, look.header(colour))
        outline = {"level": 1, "hidden": True} if column >= shown else {"collapsed": column == shown - 1}
        sheet.set_column(column, column, widths[name], None, {} if run.mode == "retrieval" else outline)
        if name in _MEANINGS:
            hint(sheet, 0, column, tr(_MEANINGS[name]))
        _colour(look, sheet, name, column, last)
    for number, row in enumerate(run.rows, 1):
        cells = row.cells() | {"test_group": row.case.group}
        formulas = _formulas(run, row, {name: address(number + 1, at) for name, at in columns.items()}, weights)
        for column, name in enumerate(columns):
            if name in formulas:
                write_formula(sheet, number, column, formulas[name], cells.get(name), styles[name])
            else:
                write(sheet, number, column, cells.get(name), styles[name])
        fit_height(sheet, number, ((cells.get(name), _WIDTHS[name]) for name in _WIDTHS if name != "output_quote"))
    if "human_is_correct" in columns:
        at = columns["human_is_correct"] - 1
        sheet.data_validation(1, at, last, at, {"validate": "list", "source": ["TRUE", "FALSE"], "show_error": False})
    sheet.outline_settings(symbols_right=False)
    sheet.set_row(0, 47)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, last, len(columns) - 1)
    sheet.set_landscape()
    sheet.print_area(0, 0, last, sum(name in _FIRST for name in columns) - 1)
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    sheet.ignore_errors({"number_stored_as_text": f"A2:{address(last + 1, len(columns))}"})


def read_rows(table: Table, folder: Path, weights: Weights) -> tuple[RowResult, ...]:
    """With the results that the formulas give now: the values saved beside them may be stale or gone."""
    records = dict(table.records())
    ours = [name for name in table.columns if name in OUTPUTS or name in _SCORING]
    rows = []
    for case in cases_of(table, folder):
        record = records[case.row]
        values = {name: value_of(name, record.get(name, Cell())) for name in ours}
        typed_over = frozenset(name for name in RESULTS if record.get(name, Cell()).formula is None)
        rows.append(RowResult(case, values, typed_over))
    return tuple(regrade(rows, weights))


def value_of(name: str, cell: Cell) -> Any:
    """As a formula sees the cell, to which text in a metric is 0."""
    if cell.value is None or cell.value == "":
        return None
    if name not in _SCORING or _SCORING[name].kind == "text":
        return cell.value if isinstance(cell.value, bool | int | float) else cell.text
    if not isinstance(cell.value, bool | int | float):
        return None if name in RESULTS else 0
    return bool(cell.value) if _SCORING[name].kind == "flag" and cell.value in (0, 1) else cell.value


def _formulas(run: RunResult, row: RowResult, cells: Mapping[str, str], weights: Mapping[str, str]) -> dict[str, str]:
    if not has_formulas(row):
        return {}
    formulas = excel_retrieval_formulas(cells) if run.mode == "retrieval" else excel_formulas(cells, weights)
    return {name: formula for name, formula in formulas.items() if name not in row.overridden}


def _width(name: str) -> int:
    if name in _WIDTHS or name not in _MEANINGS:
        return _WIDTHS.get(name, _USERS_OWN_WIDTH)
    return 2 + (len(name) if len(name) <= _LONGEST_UNBROKEN_HEADER else max(len(name) // 2 + 1, 14))


def _style(look: Look, name: str) -> Any:
    if name in _WIDTHS or name not in _MEANINGS or name.startswith("test_"):
        return look.cell(text_wrap=True, align="left", left=1, left_color=looks.RULE)
    if name == "human_is_correct":
        return look.cell(align="center", bg_color=looks.EDITABLE, num_format=looks.FLAG)
    kind = _SCORING[name].kind if name in _SCORING else _OTHER_KINDS.get(name, "")
    return look.cell(align="center", num_format=_NUMBER_FORMATS.get(kind, "General"), bold=kind == "score")


def _colour(look: Look, sheet: Any, name: str, column: int, last: int) -> None:
    declared = _SCORING.get(name)
    if name == "result_is_unsure":
        marked = {"type": "cell", "criteria": "==", "value": "TRUE"}
        sheet.conditional_format(
            1, column, last, column, marked | {"format": look.workbook.add_format({"bg_color": looks.YELLOW})}
        )
    if declared is None or declared.better == "neither" or name == "metric_retrieval_rank":
        return
    low, high = (looks.RED, looks.GREEN) if declared.better == "high" else (looks.GREEN, looks.RED)
    if declared.kind == "flag":
        first = address(2, column + 1)
        rules = [
            {
                "type": "formula",
                "criteria": f"=AND(ISLOGICAL({first}),{first}={value})",
                "format": look.workbook.add_format({"bg_color": colour}),
            }
            for value, colour in (("FALSE", low), ("TRUE", high))
        ]
    elif declared.kind == "score":
        rules = [dict(looks.SCORE_SCALE)]
    else:
        ends = {"min_value": 0, "mid_value": 0.5, "max_value": 1}
        scale = looks.SCORE_SCALE | ends if declared.kind == "share" else {"type": "3_color_scale"}
        rules = [scale | {"min_color": low, "mid_color": looks.YELLOW, "max_color": high}]
    for rule in rules:
        sheet.conditional_format(1, column, last, column, rule)
