"""Test sheets read into cases. A bad row becomes a case that carries its problem, so a run can go on."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.spreadsheets.answer_keys import FILE, is_test_header
from citewell.engine.spreadsheets.package import Package
from citewell.engine.spreadsheets.reading import Cell, Reader
from citewell.engine.spreadsheets.text import address
from citewell.engine.text.folding import fold
from citewell.engine.text.wording import listed
from citewell.engine.validation import cells
from citewell.engine.validation.columns import INPUTS, OPTIONAL
from citewell.engine.validation.tables import KNOWN, Record, Table, choose_table, fitting_sheets, headers
from citewell.engine.validation.types import TestCase
from citewell.resources.messages import tr

_FIELDS: Mapping[str, tuple[str, Callable[[Cell], Any]]] = {
    "test_id": ("test_id", lambda cell: "" if cell.is_error or cell.value is None else cells.text(cell)),
    "input_is_followup_question": ("is_followup", lambda cell: bool(cells.flag(cell))),
    "input_question": ("question", cells.text),
    "input_answer": ("answers", cells.answers),
    "input_reference_doc_filename": ("files", cells.files),
    "input_reference_doc_page": ("pages", cells.pages),
    "input_language": ("language", cells.language),
    "input_answer_length": ("answer_length", cells.count),
    "test_kind": ("kind", cells.text),
    "test_parent": ("parent", cells.text),
    "test_origin": ("origin", cells.text),
    "test_document": ("document", cells.text),
    "test_forbidden": ("forbidden", cells.text),
    "test_answer": ("decoy", cells.text),
    "test_group": ("group", cells.text),
    "test_repeat": ("repeat", cells.count),
    "test_rubric": ("rubric", cells.text),
    "test_is_audited": ("is_audited", lambda cell: bool(cells.flag(cell))),
    "human_is_correct": ("human_is_correct", cells.flag),
}
_NORMALISED = (
    *("input_is_followup_question", "input_language", "input_answer_length"),
    *("test_group", "test_repeat", "test_is_audited", "human_is_correct"),
)
_MAKE_A_ROW = ("test_id", "input_answer", "input_reference_doc_filename")
_WRITTEN_BY_RUNS = set(KNOWN.values()) - INPUTS.keys() - OPTIONAL.keys()


def read_cases(book: str | Path, sheet: str | None = None) -> list[TestCase]:
    """The rows of the named sheet, or of the only one that holds tests."""
    table = choose_table(Reader(Package.open(book)), sheet)
    table.check(str(book))
    return cases_of(table, Path(book).parent)


def case_sheets(book: str | Path) -> list[str]:
    """The names of the sheets that hold tests."""
    return fitting_sheets(Reader(Package.open(book)))


def is_test_workbook(path: str | Path) -> bool:
    """Not one with a plain list of questions and answers, which may as well be a document."""
    try:
        tables = headers(Reader(Package.open(path))) if Path(path).suffix.lower() in (".xlsx", ".xlsm") else []
        return any(is_test_header(cell.text for cell in each.rows.get(each.header, {}).values()) for each in tables)
    except InputError:
        return False


def cases_of(table: Table, folder: Path) -> list[TestCase]:
    """`folder` is the workbook's, from which a planted document's path starts."""
    cases = [case_of(record, number, table.columns) for number, record in table.records() if _is_a_test(record)]
    if table.is_log:
        cases = [dataclasses.replace(case, is_audited=True) for case in cases]
    for index, case in enumerate(cases):
        if case.document:
            cases[index] = dataclasses.replace(case, document=str(folder / case.document.replace("\\", "/")))
    return grouped(cases, in_order=not table.is_run)


def case_of(record: Record, number: int = 0, columns: Mapping[str, int] | None = None) -> TestCase:
    fields: dict[str, Any] = {"test_id": "", "question": ""}
    typed, problems = {}, []
    for name, cell in record.items():
        is_sound = True
        if name in _FIELDS:
            field, read = _FIELDS[name]
            try:
                fields[field] = read(cell)
            except ValueError as error:
                is_sound = False
                problems.append(f"{name}{f' ({address(number, columns[name])})' if columns else ''} {error}.")
        if name not in _WRITTEN_BY_RUNS and (name not in _NORMALISED or not is_sound):
            typed[name] = _as_typed(cell)
    if fields.get("files") and not fields.get("pages"):
        fields["pages"] = tuple(page for _, pages in cells.places(record[FILE]) for page in pages)
    if not fields["question"] and not problems:
        problems.append(tr("input_question is empty. Write the question, or clear the row."))
    if not fields["test_id"]:
        typed.pop("test_id", None)
        fields["test_id"] = f"row {number}" if number else ""
    return TestCase(**fields, row=number, problem=" ".join(problems), cells=typed)


def grouped(cases: Sequence[TestCase], *, in_order: bool = True) -> list[TestCase]:
    """Joins each follow-up to the row above and each variant to its parent. A run sheet may have been sorted."""
    leaders = list(range(len(cases)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    ids = Counter(case.test_id for case in cases)
    first_with: dict[tuple[str, str], int] = {}
    for index, case in enumerate(cases):
        names = [("id", case.parent), ("id", case.test_id if ids[case.test_id] == 1 else ""), ("group", case.group)]
        others = [first_with.setdefault(name, index) for name in names if name[1]]
        if case.is_followup and index and in_order:
            others.append(index - 1)
        for other in others:
            low, high = sorted((leader(index), leader(other)))
            leaders[high] = low

    def name_of(case: TestCase) -> str:
        return case.group or (case.test_id if ids[case.test_id] == 1 else f"{case.test_id} (row {case.row})")

    return [dataclasses.replace(case, group=name_of(cases[leader(index)])) for index, case in enumerate(cases)]


def _is_a_test(record: Record) -> bool:
    """Not a row that was only filled down, nor one of totals."""
    question = record.get("input_question")
    if question and (question.value is None or question.text.strip()):
        return not _is_total(question.text)
    texts = [record[name].text.strip() for name in _MAKE_A_ROW if name in record]
    return any(texts) and not any(map(_is_total, texts))


def _is_total(text: str) -> bool:
    return fold(text).rstrip(":") in listed("sheets.totals")


def _as_typed(cell: Cell) -> Any:
    """A plain number stays one; anything whose meaning lies in its format becomes text."""
    if cell.value is None:
        return f"={cell.formula}"
    if isinstance(cell.value, bool) or (isinstance(cell.value, int | float) and cell.text == str(cell.value)):
        return cell.value
    return cell.text if cell.is_error else cells.text(cell) or None
