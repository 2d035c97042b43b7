import openpyxl
import pytest
from lxml import etree
from openpyxl.worksheet.table import Table
from support.workbooks import HEADER, RIGHT, ROWS, edit, make_book, right

from citewell.engine.base.errors import InputError
from citewell.engine.spreadsheets.answer_keys import is_test_header
from citewell.engine.validation.api import validate
from citewell.engine.validation.authoring import append_cases
from citewell.engine.validation.cases import read_cases
from citewell.engine.validation.choosing import choose_columns, has_answers, read_columns

QUESTION, ANSWER, GIVEN = "input_question", "input_answer", "output_answer"
FILE, PAGE = "input_reference_doc_filename", "input_reference_doc_page"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


@pytest.mark.parametrize(
    "headers",
    [
        {"Question": QUESTION, "Expected answer": ANSWER},
        {"Nr.": "test_id", "Klienta jautājums": QUESTION, "Pareizā atbilde": ANSWER, "Dokuments": FILE, "Lpp.": PAGE},
        {"Frage": QUESTION, "Erwartete Antwort": ANSWER, "Quelle": FILE, "Seite": PAGE},
        {"Question ID": "test_id", "Question type": "", "User's question": QUESTION, "Answer": ANSWER},
        {"question": QUESTION, "answer": GIVEN, "ground_truth": ANSWER, "Page title": "", "Answer rating": ""},
        {"Jautājums": QUESTION, "Čatbota atbilde": GIVEN, "Sagaidāmā atbilde (LV)": ANSWER, "Piezīmes": ""},
        {"#": "test_id", "Prompt": QUESTION, "Actual response": GIVEN, "Expected response": ANSWER, "Page no.": PAGE},
    ],
)
def test_peoples_own_headers_are_read(path, headers):
    reading = read_columns(make_book(path, [["1"] * len(headers)], list(headers), above=[["Our questions"], []]))
    assert reading.columns == {ours: theirs for theirs, ours in headers.items() if ours}
    assert (reading.headers, reading.unsettled) == (tuple(headers), ())


@pytest.mark.parametrize(
    ("header", "is_key"),
    [(["Question", "Expected answer"], True), (["Question", "Answer"], False), (["Month", "Target"], False)],
)
def test_a_list_of_frequent_questions_stays_a_document(header, is_key):
    assert is_test_header(header) is is_key


def test_the_run_says_how_it_read_the_columns_and_scores_pasted_answers(path, scripted):
    make_book(
        path, [["Cik dienu?", "26", "26 dienas", "Ilze"]], ["Jautājums", "Pareizā atbilde", "Bota atbilde", "Kas"]
    )
    assert has_answers(path)
    run = validate(path, rescore=True)
    assert (run.rows[0].is_correct, run.rows[0].to_dict()["Kas"]) == (True, "Ilze")
    assert len(run.notes) == 1 and "'Pareizā atbilde' = input_answer" in run.notes[0]


def test_an_ambiguous_sheet_is_settled_once(path, scripted, cli):
    make_book(path, [["Leave?", "20", "26", "26"]], ["Question", "Answer 2023", "Answer 2024", "Said"])
    assert read_columns(path).unsettled == (ANSWER,)
    with pytest.raises(InputError, match=r"'Answer 2023', 'Answer 2024'.*--column"):
        read_cases(path)
    chosen = ("--column", "answer=answer 2024", "--column", "output_answer=Said")
    assert [cli("validate", path, "--rescore", *flags)[1]["correct"] for flags in (chosen, ())] == [1, 1]


def test_headers_in_no_known_language_can_be_named(path):
    edit(
        make_book(path, [["Kui kaua?", "26", "x"]], ["Küsimus", "Vastus", "Page"]),
        lambda book: book.create_sheet("a", 0),
    )
    assert choose_columns(path, None, {QUESTION: "Küsimus", ANSWER: "Vastus", PAGE: ""}) == "tests"
    assert [(case.question, case.answers, case.problem) for case in read_cases(path)] == [("Kui kaua?", ("26",), "")]


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({ANSWER: "Gone"}, "The headers are: 'Question', 'A'"),
        ({"colour": "A"}, "Choose among"),
        ({QUESTION: "A", ANSWER: "A"}, "two columns"),
    ],
)
def test_a_bad_choice_is_not_remembered(path, columns, words):
    make_book(path, [["Leave?", "26"]], ["Question", "A"])
    with pytest.raises(InputError, match=words):
        choose_columns(path, None, columns)
    assert read_columns(path).columns == {QUESTION: "Question", ANSWER: "A"}


def test_only_the_table_of_tests_grows(path):
    def add_tables(book):
        book.active.add_table(Table(displayName="Tests", ref="A1:H5"))
        for row in range(1, 9):
            book.active.cell(row, 10, f"team {row}")
        book.active.add_table(Table(displayName="Teams", ref="J1:J8"))

    edit(make_book(path), add_tables)
    append_cases(path, [{QUESTION: f"Question {number}?", ANSWER: "x"} for number in range(5)])
    assert dict(openpyxl.load_workbook(path).active.tables.items()) == {"Tests": "A1:H10", "Teams": "J1:J8"}
    assert [case.row for case in read_cases(path)] == list(range(2, 11))


def test_a_run_sheet_opens_on_the_verdict_with_the_metrics_folded(path, scripted):
    run = validate(make_book(path, [[*ROWS[0], "mine"]], [*HEADER, "Remark"]), chatbot=right)
    sheet = openpyxl.load_workbook(path)[run.sheet]
    names = [cell.value for cell in sheet[1]]
    assert names[1:7] == [QUESTION, ANSWER, GIVEN, "result_is_correct", "result_score", "result_reason"]
    spans = [
        range(each.min, each.max + 1) for each in sheet.column_dimensions.values() if each.hidden and each.outline_level
    ]
    folded = {names[at - 1] for span in spans for at in span}
    assert {name for name in names if name.startswith("metric_")} <= folded
    assert not folded & {*names[:9], "Remark"}


def test_junit_has_a_case_for_each_row(path, scripted, tmp_path):
    def chatbot(question):
        return {**RIGHT, ROWS[2][2]: "<Oslo>\x01"}[question]

    rows = [*ROWS[:3], ["crash", False, "Unknown?", "x"], ["bad", "maybe", "Leave?", "26"]]
    validate(make_book(path, rows), chatbot=chatbot, junit=tmp_path / "out" / "results.xml")
    suite = etree.parse(tmp_path / "out" / "results.xml").find("testsuite")
    assert [case[0].tag for case in suite] == ["system-out", "system-out", "failure", "error", "skipped"]
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["5", "1", "1", "1"]
    assert "<Oslo>" in suite[2][0].text
