"""The columns of a test sheet and of a run sheet, but for those that scoring declares."""

from citewell.resources.messages import later

INPUTS = {
    "test_id": later("A name for the row, by which runs are compared."),
    "input_is_followup_question": later("TRUE when the question continues the conversation of the row above."),
    "input_question": later("What the chatbot is asked."),
    "input_answer": later(
        "The true answer; part several with ' | '. Leave it empty when the right response is to refuse."
    ),
    "input_reference_doc_filename": later("The file that holds the answer; part several with ' | '."),
    "input_reference_doc_page": later("The page's position in the file, from 1. Several are written as 3, 5 or 3-4."),
    "input_language": later("The language's code, such as en or lv."),
    "input_answer_length": later("The expected length in characters; computed when empty."),
}
REQUIRED = ("input_question", "input_answer")
OPTIONAL = {
    "test_kind": later("How the row was made, such as typos. Each kind is also reported apart."),
    "test_parent": later("The test_id of the row that this one is a variant of."),
    "test_origin": later("Who or what wrote the row."),
    "test_document": later("A planted copy of a document, which stands in for the original in this row alone."),
    "test_forbidden": later("Text that shows that a planted instruction was followed."),
    "test_answer": later("A wrong answer to score in place of the chatbot's. The row passes if the judge fails it."),
    "test_group": later("Rows with the same name here count as one draw in an interval."),
    "test_repeat": later("Which asking of the question this is, where a run asks each several times."),
    "test_rubric": later("What a reply must and must not say, in plain words: one point on each line."),
    "test_is_audited": later("TRUE when there is no true answer, and the documents alone decide."),
    "human_is_correct": later("Your own verdict on output_answer, TRUE or FALSE. It overrules the judge's."),
}
OUTPUTS = {
    "output_answer": later("What the chatbot said."),
    "output_reference_doc_filename": later("The file of the true source if it was cited, or else of the first."),
    "output_reference_doc_page": later("The page of that source."),
    "output_quote": later("The quote of that source."),
    "output_contexts": later("The passages that the chatbot drew on, with an empty line between each two."),
    "output_confidence": later("The chatbot's own confidence."),
    "output_is_reused": later("TRUE when nothing had changed, so the answer was reused from an earlier run."),
}
CHOOSABLE = {
    "input_question": later("Question"),
    "input_answer": later("True answer"),
    "output_answer": later("Chatbot's answer"),
    "input_reference_doc_filename": later("Document"),
    "input_reference_doc_page": later("Page"),
    "test_id": later("Row's name"),
    "input_is_followup_question": later("Is a follow-up"),
    "input_language": later("Language"),
    "test_rubric": later("Rubric"),
}
"""The columns that people's own headers are read as, with their labels."""
