"""The columns of a test sheet and of a run sheet, but for those that scoring declares."""

from typing import Any

from citewell.engine.validation.types import ALTERNATIVES, TestCase

INPUTS = {
    "test_id": "A name for the row, by which runs are compared.",
    "input_is_followup_question": "TRUE when the question continues the conversation of the row above.",
    "input_question": "What the chatbot is asked.",
    "input_answer": "The true answer; part several with ' | '. Leave it empty when the right response is to refuse.",
    "input_reference_doc_filename": "The file that holds the answer; part several with ' | '.",
    "input_reference_doc_page": "The page's position in the file, from 1. Several are written as 3, 5 or 3-4.",
    "input_language": "The language's code, such as en or lv.",
    "input_answer_length": "The expected length in characters; computed when empty.",
}
REQUIRED = ("input_question", "input_answer")
OPTIONAL = {
    "test_kind": "How the row was made, such as typos. Each kind is also reported apart.",
    "test_parent": "The test_id of the row that this one is a variant of.",
    "test_origin": "Who or what wrote the row.",
    "test_document": "A planted copy of a document, which stands in for the original in this row alone.",
    "test_forbidden": "Text that shows that a planted instruction was followed.",
    "test_answer": "A wrong answer to score in place of the chatbot's. The row passes if the judge fails it.",
    "test_group": "Rows with the same name here count as one draw in an interval.",
    "human_is_correct": "Your own verdict on output_answer, TRUE or FALSE. Then run with --rescore or --refit.",
}
OUTPUTS = {
    "output_answer": "What the chatbot said.",
    "output_reference_doc_filename": "The file of the first source.",
    "output_reference_doc_page": "The page of the first source.",
    "output_quote": "The quote of the first source.",
    "output_confidence": "The chatbot's own confidence.",
    "output_is_reused": "TRUE when nothing had changed, so the answer was reused from an earlier run.",
}


def field_cells(case: TestCase) -> dict[str, Any]:
    """A case as the cells of a test sheet. Optional columns appear only where they hold something."""
    inputs = (
        case.test_id,
        case.is_followup,
        case.question,
        ALTERNATIVES.join(case.answers),
        ALTERNATIVES.join(case.files),
        case.pages[0] if len(case.pages) == 1 else ", ".join(map(str, case.pages)),
        case.language,
        case.answer_length,
    )
    optional = (
        case.kind,
        case.parent,
        case.origin,
        case.document,
        case.forbidden,
        case.decoy,
        "",
        case.human_is_correct,
    )
    return {
        **{name: None if value == "" else value for name, value in zip(INPUTS, inputs, strict=True)},
        **{name: value for name, value in zip(OPTIONAL, optional, strict=True) if value not in ("", None)},
    }


def input_cells(case: TestCase) -> dict[str, Any]:
    """The row as it was typed, with what was left to be worked out filled in."""
    cells = {**field_cells(case), **case.cells}
    if cells["input_answer_length"] is None:
        cells["input_answer_length"] = len(case.answers[0]) if case.answers else 0
    return cells
