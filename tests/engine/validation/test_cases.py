import datetime

import pytest
import xlsxwriter
from support.workbooks import HEADER, ROWS, edit, make_book

from citewell.engine.base.errors import InputError
from citewell.engine.validation.cases import is_test_workbook, read_cases


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def one(path, **cells):
    row = dict(zip(HEADER, ROWS[0], strict=True)) | cells
    return read_cases(make_book(path, [list(row.values())], list(row)))[0]


def meaning(cases):
    return [(c.test_id, c.is_followup, c.question, c.answers, c.files, c.pages, c.language, c.group) for c in cases]


def test_untidy_sheet_reads_like_a_clean_one(path, tmp_path):
    header = ["Comment", *(f" {name.upper().replace('_', ' ')}\n" for name in reversed(HEADER))]
    rows = [["mine", *reversed(row)] for row in ROWS]
    rows[2:2] = [[], [None, None, "en", None, None, None, " ", False], header, [*[None] * 8, "Total"]]
    cases = read_cases(make_book(path, rows, header, above=[["Tests for input_question"], [], ["By", "us"]]))
    assert meaning(cases) == meaning(read_cases(make_book(tmp_path / "clean.xlsx")))
    assert (cases[0].cells["Comment"], cases[0].row, cases[1].answers) == ("mine", 5, ("5 days", "five"))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *((word, True) for word in (True, "TRUE", " yes ", 1, "1.0", "Jā", "ja\u0304", "=TRUE()")),
        (None, False),
        ("nē", False),
    ],
)
def test_flags(path, typed, expected):
    case = one(path, input_is_followup_question=typed)
    assert (case.is_followup, case.problem) == (expected, "")


@pytest.mark.parametrize(
    ("typed", "pages"),
    [
        (3.0, (3,)),
        ("3, 5", (3, 5)),
        ("3-4", (3, 4)),
        ("p. 3 – 5; 9", (3, 4, 5, 9)),
        ("3. un 4. lpp.", (3, 4)),
        ("-", ()),
    ],
)
def test_pages(path, typed, pages):
    case = one(path, input_reference_doc_page=typed)
    assert (case.pages, case.problem) == (pages, "")


@pytest.mark.parametrize(
    ("typed", "answers"),
    [
        (815, ("815",)),
        (0, ("0",)),
        (datetime.date(2024, 8, 12), ("2024-08-12",)),
        ("Riga\u00a0| Rīga", ("Riga", "Rīga")),
        ("Riga|Rīga", ("Riga", "Rīga")),
        ("P(A|B)", ("P(A|B)",)),
        ("—", ()),
        ("-5", ("-5",)),
    ],
)
def test_answers(path, typed, answers):
    assert one(path, input_answer=typed).answers == answers


@pytest.mark.parametrize(
    ("column", "typed", "message"),
    [
        ("input_is_followup_question", "maybe", "(B2) holds 'maybe'"),
        ("input_question", None, "input_question is empty"),
        ("input_answer", "=Z9", "(D2) holds a formula with no saved value"),
        ("input_answer", "#N/A", "the error #N/A"),
        ("input_reference_doc_page", datetime.date(2024, 4, 3), "turned into a date"),
        *(("input_reference_doc_page", typed, "(F2)") for typed in ("five", 0, -3, 3.5, "5-3", "1-999999999")),
        ("input_answer_length", "long", "whole number"),
    ],
)
def test_bad_cell_is_named_in_its_row(path, column, typed, message):
    assert message in one(path, **{column: typed}).problem


def test_saved_formula_values_and_cells_merged_downwards(path):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write_row(1, 2, ["One?"])
        sheet.write_formula(1, 3, "=20+6", None, 26)
        sheet.write_row(2, 2, ["Two?", "b"])
        sheet.merge_range(1, 4, 2, 4, "a.pdf | b.pdf")
    first, second = read_cases(path)
    assert (first.answers, first.test_id, second.files) == (("26",), "row 2", ("a.pdf", "b.pdf"))


@pytest.mark.parametrize(
    ("column", "typed"),
    [
        ("input_question", "input_qestion"),
        ("input_answer", "input_anwser"),
        ("input_reference_doc_page", "input_referance_doc_page"),
    ],
)
def test_missing_column_names_itself_and_the_nearest_header(path, column, typed):
    make_book(path, header=[typed if name == column else name for name in HEADER])
    with pytest.raises(InputError, match=f"no column {column}; the nearest header is '{typed}'"):
        read_cases(path)


def test_column_given_twice_is_refused(path):
    with pytest.raises(InputError, match="two columns named input_answer"):
        read_cases(make_book(path, header=[*HEADER, "Input Answer"]))


def test_sheet_is_needed_only_when_several_fit(path):
    edit(make_book(path), lambda workbook: workbook.create_sheet("notes", 0).append(["Budget", 5]))
    assert len(read_cases(path)) == 4
    assert is_test_workbook(path)
    edit(path, lambda workbook: workbook.copy_worksheet(workbook["tests"]))
    with pytest.raises(InputError, match=r"tests, tests Copy.*--sheet"):
        read_cases(path)
    assert len(read_cases(path, "TESTS copy")) == 4
    with pytest.raises(InputError, match="Its sheets are: notes, tests"):
        read_cases(path, "other")


def test_other_workbooks_are_not_tests(path):
    assert not is_test_workbook(make_book(path, [[1, 2]], ["Question", "Points"]))
    assert not is_test_workbook(path.with_name("absent.xlsx"))


def test_conversations_and_variants_share_a_group(path):
    variants = [["v1", False, "Q?", *[None] * 5, "t2"], ["v2", True, "Q?"], ["v3", False, "Q?", *[None] * 5, "v2"]]
    cases = read_cases(make_book(path, [*ROWS, *variants, ROWS[3]], [*HEADER, "test_parent"]))
    assert [case.group for case in cases] == ["t1", "t1", "t3", "t4 (row 5)", "t1", "t1", "t1", "t4 (row 9)"]
