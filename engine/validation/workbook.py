"""Making test workbooks: from the template, or from raw questions and answers."""

import dataclasses
from pathlib import Path

from citewell.engine.spreadsheets.reading import Cell
from citewell.engine.text.language import detect_language
from citewell.engine.validation.authoring import append_cases, create_workbook, existing_cases
from citewell.engine.validation.cases import case_of
from citewell.engine.validation.importing import Account, read_raw
from citewell.engine.validation.tables import KNOWN
from citewell.engine.validation.types import TestCase, Written
from citewell.resources.messages import later, tr

_HANDBOOK, _RULES = ("staff_handbook.pdf",), ("darba_kartiba.docx",)
_EXAMPLES = (
    TestCase(
        "q001", later("How many days of paid leave do employees get each year?"), ("26 days",), _HANDBOOK, (2,), "en"
    ),
    TestCase("q002", later("How many of them can be carried over?"), ("5 days", "five"), _HANDBOOK, (2,), "en", True),
    TestCase("q003", later("In which town is the head office?"), ("Cēsis",), _HANDBOOK, (1, 3), "en", answer_length=5),
    TestCase("q004", later("What colour are the company's vans?"), language="en"),
    TestCase("q005", later("Cik ilgs ir pusdienu pārtraukums?"), ("45 minūtes",), _RULES, (1,), "lv"),
)


def template(path: str | Path = "tests.xlsx") -> Written:
    """Writes a workbook with the columns, a guide to them, and examples on the demo's documents."""
    return create_workbook(Path(path), _EXAMPLES)


def import_rows(source: str | Path, book: str | Path | None = None, *, sheet: str | None = None) -> Written:
    """Adds the questions in `source` to `book`, which by default stands beside it. Conversations it has are skipped."""
    source = Path(source)
    is_workbook = source.suffix.lower() in (".xlsx", ".xlsm")
    book = Path(book or source.with_name(f"{source.stem}{' tests' if is_workbook else ''}.xlsx"))
    account = Account()
    found = [_case(row) for row in read_raw(source, account)]
    held = {_wording(conversation) for conversation in _conversations(existing_cases(book, sheet))}
    cases = [
        case for conversation in _conversations(found) if _wording(conversation) not in held for case in conversation
    ]
    written = append_cases(book, cases, sheet)
    notes = [
        tr("{test_id} needs mending: {problem}", test_id=case.test_id, problem=case.problem)
        for case in written.cases
        if case.problem
    ]
    if skipped := len(found) - len(cases):
        notes.append(tr("Left out, as the sheet has them already: {skipped}.", skipped=skipped))
    if unanswered := sum(not case.answers and not case.problem for case in cases):
        notes.append(tr("With no answer, so a refusal is expected: {unanswered}.", unanswered=unanswered))
    return dataclasses.replace(written, notes=(*notes, *account.notes()))


def _case(row: dict[str, object]) -> TestCase:
    record = {name: Cell(value) for name, value in row.items() if value not in (None, "")}
    case = case_of(record)
    outputs = {
        name: cell.value for name, cell in record.items() if name in KNOWN.values() and name.startswith("output_")
    }
    language = case.language or detect_language(" ".join((case.question, *case.answers)))
    return dataclasses.replace(case, language=language, cells={**case.cells, **outputs})


def _conversations(cases: list[TestCase]) -> list[list[TestCase]]:
    conversations: list[list[TestCase]] = []
    for case in cases:
        if not (case.is_followup and conversations):
            conversations.append([])
        conversations[-1].append(case)
    return conversations


def _wording(conversation: list[TestCase]) -> tuple[object, ...]:
    return tuple((case.question, case.answers) for case in conversation)
