import shutil
from xml.etree import ElementTree

import openpyxl
import pytest
from support.workbooks import (
    HEADER,
    LISTS,
    RIGHT,
    ROWS,
    cell_under,
    converted,
    edit,
    make_book,
    needs_libreoffice,
    parts,
    recalculated,
    records,
    right,
    summary,
)

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.base.settings import Settings
from citewell.engine.judging import FORMULA_VERSION, Weights
from citewell.engine.validation.api import validate
from citewell.engine.validation.history import read_runs, read_weights, review_order, save_verdicts, save_weights
from citewell.engine.validation.wording import report

pytestmark = pytest.mark.usefixtures("scripted")
CONTRACT = """output_answer output_reference_doc_filename output_reference_doc_page metric_is_answered
metric_is_match_reference_doc_filename metric_is_match_reference_doc_filename_page metric_answer_length
metric_answer_length_diff metric_lavenshtein_distance metric_semantic_distance metric_is_answers_match
result_is_correct result_score"""


@pytest.fixture
def book(tmp_path):
    return make_book(tmp_path / "book.xlsx")


def faulty(question):
    return {ROWS[0][2]: "", ROWS[1][2]: ("5 days", "offices.txt", 2), ROWS[3][2]: "Green"}.get(
        question, RIGHT[question]
    )


def set_weight(workbook, name, value):
    next(row for row in workbook["Citewell weights"].iter_rows() if row[0].value == name)[1].value = value


def test_run_appends_a_sheet_with_live_results_and_their_values(book):
    before = parts(book)
    run = validate(book, chatbot=faulty)
    assert {name for name in before if before[name] != parts(book)[name]} <= LISTS
    assert openpyxl.load_workbook(book).sheetnames == ["tests", "Citewell summary", "Citewell weights", run.sheet]
    saved, typed = records(book, run.sheet), records(book, run.sheet, values=False)
    assert {*HEADER, *CONTRACT.split()} <= saved[0].keys()
    assert [row["result_is_correct"] for row in saved] == [False, True, True, False]
    for cells, row in zip(saved, run.to_dict()["rows"], strict=True):
        assert {name: cells[name] for name in row} == pytest.approx(
            row | {"result_reason": row["result_reason"] or None}
        )
    assert all("'Citewell weights'!" in row["result_score"] for row in typed)
    assert [row["input_answer_length"] for row in saved[:3]] == [7, 6, 5]
    assert summary(book)[0]["Score"] == pytest.approx(sum(row["result_score"] for row in saved) / 4)
    assert "AVERAGE('Run 1'!" in summary(book, values=False)[0]["Score"]
    sheet = openpyxl.load_workbook(book)[run.sheet]
    assert sheet.freeze_panes == "B2" and sheet.auto_filter.ref and sheet.conditional_formatting


@needs_libreoffice
def test_libreoffice_works_out_the_same_before_and_after_a_tester_edits(tmp_path):
    extra = [["bad", "maybe", "Q?"], ["decoy", False, "Where?", "Riga", *[None] * 4, "Oslo"], ["crash", False, "New?"]]
    book = make_book(tmp_path / "book.xlsx", ROWS + extra, [*HEADER, "test_answer"])
    untouched, overruled, edited = (validate(book, chatbot=chatbot) for chatbot in (faulty, faulty, right))
    assert converted(book, tmp_path, "pdf").stat().st_size, "Some faults show only when the sheets are drawn."

    def change(workbook):
        cell_under(workbook[edited.sheet], "metric_is_match_numbers", 2).value = False
        cell_under(workbook[edited.sheet], "result_score", 4).value = 40
        set_weight(workbook, "padding_cost", 0.123)
        for row, verdict in ((2, "Jā"), (3, False), (5, 1)):
            cell_under(workbook[overruled.sheet], "human_is_correct", row).value = verdict

    edit(book, change)
    ours, theirs = read_runs(book), recalculated(book, tmp_path)
    assert ours[0].score == pytest.approx(untouched.score)
    assert [row.is_correct for row in ours[1].rows[:4]] == [True, False, True, True]
    assert ours[2].score < edited.score - 20
    for run, listed in zip(ours, summary(theirs), strict=True):
        cells = records(theirs, run.sheet)
        assert [row["result_score"] or None for row in cells] == pytest.approx([row.score for row in run.rows])
        assert [row["result_is_correct"] for row in cells] == [row.is_judged_correct for row in run.rows]
        assert (listed["Score"], listed["Rows scored"], listed["Correct"]) == pytest.approx((run.score, 5, run.correct))
    # What LibreOffice saves is a workbook to go on with.
    assert validate(theirs, chatbot=right).previous == edited.sheet
    assert [row["Model"] for row in summary(theirs)[:3]] == ["faulty", "faulty", "right"]


def test_summary_lists_runs_with_what_was_fixed_and_broken(book):
    validate(book, chatbot=lambda question: "Oslo" if "office" in question else RIGHT[question])
    run = validate(book, chatbot=faulty, settings=Settings(chunk_size=300))
    assert (run.sheet, run.previous, run.comparison.fixed, run.comparison.broken) == (
        "Run 2",
        "Run 1",
        ("t3",),
        ("t1", "t4"),
    )
    first, second = summary(book)
    assert (second["Fixed"], second["Broken"], second["Settings changed"]) == ("1: t3", "2: t1, t4", "chunk_size = 300")
    assert second["Is it more than noise?"] == "no more than noise"
    assert first["95% low"] < first["Score"] < first["95% high"]
    assert len(openpyxl.load_workbook(book)["Citewell summary"]._charts) == 1
    read_back = read_runs(book)[1]
    assert (read_back.settings, read_back.comparison, read_back.estimate) == (
        run.settings,
        run.comparison,
        run.estimate,
    )


def test_notes_renamed_runs_and_the_users_like_named_sheets_are_kept(book):
    edit(
        book, lambda workbook: [workbook.create_sheet(name).append(["mine"]) for name in ("Citewell summary", "Run 1")]
    )
    first = validate(book, chatbot=right, settings=Settings(chunk_size=300))

    def change(workbook):
        workbook[first.sheet].title = "Before's"
        sheet = workbook["Citewell summary 2"]
        header = next(cell for row in sheet.iter_rows() for cell in row if cell.value == "Your notes")
        header.offset(row=1).value = "baseline"
        sheet.cell(header.row + 1, 2).value = "=AVERAGE('Before''s'!F2:F5)"

    edit(book, change)
    validate(book, chatbot=right)
    workbook = openpyxl.load_workbook(book)
    assert [list(workbook[name].values) for name in ("Citewell summary", "Run 1")] == [[("mine",)]] * 2
    listed = records(book, "Citewell summary 2", header="Your notes")[0]
    assert (listed["Run"], listed["Your notes"]) == ("Before's", "baseline")
    assert "chunk_size = 300" in listed["Settings"]


def test_saved_weights_reach_every_runs_saved_values_and_later_runs(book):
    run = validate(book, chatbot=faulty)
    weights = Weights.default().changed({"wrong_refusal": 33})
    assert read_runs(book, weights)[0].rows[0].score == 33 != run.rows[0].score
    save_weights(book, weights)
    assert read_weights(book) == weights
    assert records(book, run.sheet)[0]["result_score"] == 33
    assert records(book, run.sheet, values=False)[0]["result_score"].startswith("=")
    assert summary(book)[0]["Score"] == pytest.approx(validate(book, chatbot=faulty).score)


def test_bad_weight_stops_the_run_before_it_starts(book):
    validate(book, chatbot=right)
    edit(book, lambda workbook: set_weight(workbook, "bias", "high"))
    with pytest.raises(InputError, match="sheet Citewell weights, row 6: The weight bias"):
        validate(book, chatbot=pytest.fail)


@pytest.mark.parametrize(
    "text", ["=1+1", "{=A1}", "#N/A", "<r><t>a & b</r>", "_x0041_", "a\x00\x1bb", "word " * 8000], ids=range(7)
)
def test_answers_stay_text(book, text):
    run = validate(book, chatbot=lambda question: text)
    cell = cell_under(openpyxl.load_workbook(book)[run.sheet], "output_answer", 2)
    assert cell.data_type == "s"
    assert read_runs(book)[0].rows[0].values["output_answer"].strip()[:50] == text.replace("\x00\x1b", "  ")[:50]


def test_edits_made_during_a_run_survive_with_its_results(book):
    def listener(progress):
        if progress.done == 1:
            edit(book, lambda workbook: workbook["tests"].append(["t5", False, "Added meanwhile?"]))

    run = validate(book, chatbot=right, job=Job(listener))
    assert (len(records(book, "tests")), len(records(book, run.sheet))) == (5, 4)


def test_workbook_that_vanishes_during_a_run_loses_no_results(book):
    run = validate(book, chatbot=right, job=Job(lambda progress: book.unlink(missing_ok=True)))
    assert len(records(run.path, run.sheet)) == 4
    assert not book.exists()


@pytest.mark.parametrize("copied_over", [False, True])
def test_runs_made_while_the_workbook_is_open_come_home_once(book, copied_over):
    lock, before = book.with_name(f".~lock.{book.name}#"), book.read_bytes()
    lock.touch()
    validate(book, chatbot=faulty)
    second = validate(book, chatbot=right)
    assert book.read_bytes() == before
    assert second.previous == "Run 1" and "book (results 2).xlsx" in second.notes[-1]
    lock.unlink()
    if copied_over:
        shutil.copy(second.path, book)
    assert validate(book, chatbot=right).path == str(book)
    assert [(row["Run"], row["Correct"]) for row in summary(book)] == [("Run 1", 2), ("Run 2", 4), ("Run 3", 4)]


def test_rescoring_an_untouched_run_changes_nothing(tmp_path):
    book = make_book(tmp_path / "book.xlsx", [*ROWS, ["bad", False, "Q?", "=Z9"], ["crash", False, "Unknown?"]])
    run = validate(book, chatbot=faulty)
    again = validate(book, rescore=True)
    assert (again.test_sheet, again.sheet) == (run.sheet, "Run 2 (rescore)")
    assert [dict(row.values) for row in again.rows] == [dict(row.values) for row in run.rows]
    assert [row.score for row in again.rows[4:]] == [None, 1]


def answered_book(path, rows):
    header = [
        *HEADER,
        "output_answer",
        "output_reference_doc_filename",
        "output_reference_doc_page",
        "human_is_correct",
    ]
    return make_book(path, rows, header)


def test_rescore_counts_the_true_source_wherever_it_stands_and_reports_agreement(tmp_path, scripted):
    rows = [
        [*ROWS[0], "26 days", r"C:\docs\HANDBOOK.txt", "1, 2", "jā"],
        [*ROWS[1], 5, "other.txt | handbook.txt", 1, "no"],
        [*ROWS[2], "Oslo", "offices.txt | other.txt", "2, 1", False],
        [*ROWS[3], "Nevaru atbildēt"],
    ]
    run = validate(answered_book(tmp_path / "book.xlsx", rows), rescore=True)
    assert [row.is_judged_correct for row in run.rows] == [True, True, False, True]
    assert [row.values["metric_is_match_reference_doc_filename_page"] for row in run.rows] == [True, True, False, None]
    assert (run.agreement.rows, run.agreement.result) == (3, pytest.approx(2 / 3))
    assert not scripted.requests


def test_human_verdict_on_another_answer_is_dropped(tmp_path):
    rows = [[*ROWS[0], "26 days", None, None, True], [*ROWS[2], "Oslo", None, None, False]]
    run = validate(answered_book(tmp_path / "book.xlsx", rows), chatbot=right)
    assert [row.case.human_is_correct for row in run.rows] == [True, None]


def test_refit_learns_the_testers_standard(tmp_path):
    things = ["mint", "sage", "thyme", "clover", "linden", "yarrow", "nettle", "heather"] * 2
    rows = [
        [
            f"{verdict}{at}",
            False,
            f"What is in blend {at}?",
            f"dried wild {thing}",
            *[None] * 4,
            given,
            None,
            None,
            verdict,
        ]
        for at, thing in enumerate(things)
        for given, verdict in ((f"dried wild {thing}", True), (f"wild {thing}", False))
    ]
    book = answered_book(tmp_path / "book.xlsx", rows)
    before, after = validate(book, rescore=True), validate(book, refit=True)
    assert after.agreement.result > before.agreement.result + 0.3
    assert read_weights(book) != Weights.default()
    assert [row["Score"] for row in summary(book)] == pytest.approx([after.score] * 2)


def test_a_run_of_another_formula_is_marked_and_not_compared(book):
    first = validate(book, chatbot=right)
    edit(book, lambda workbook: setattr(cell_under(workbook[first.sheet], "result_formula", 1), "value", "older"))
    second = validate(book, chatbot=faulty)
    assert [(run.is_outdated, run.comparison) for run in read_runs(book)] == [(True, None), (False, None)]
    assert "Run 1 was scored by another version" in second.notes[-1]
    assert [row["Formula"] for row in summary(book)] == ["1: not comparable", FORMULA_VERSION]
    assert validate(book, first.sheet, rescore=True).previous == second.sheet


def test_unsure_rows_are_reviewed_first_and_the_verdicts_are_kept(book):
    run = validate(book, chatbot=right)

    def half_right(workbook):
        for name, value in {"is_contained": False, "recall": 0.2, "precision": 0, "tfidf_similarity": 0}.items():
            cell_under(workbook[run.sheet], f"metric_{name}", 4).value = value

    edit(book, half_right)
    first, *others = review_order(run)
    assert (first.case.test_id, first.is_unsure, read_runs(book)[0].unsure) == ("t3", True, 1)
    save_verdicts(book, run.sheet, {first.case.row: not first.is_correct, others[0].case.row: True})
    assert [row.case.test_id for row in review_order(run)] == ["t2", "t4", "t3", "t1"]
    assert summary(book)[0]["Agrees with human"] == 0.5


def test_a_persons_verdict_counts_in_the_score_the_comparison_and_junit(book, tmp_path):
    first = validate(book, chatbot=faulty)
    save_verdicts(book, first.sheet, {2: True, 4: False, 5: True})
    [reviewed] = read_runs(book)
    assert [round(row.score) for row in reviewed.rows[::2]] == [100, 1]
    assert (reviewed.correct, reviewed.overruled, reviewed.agreement.result) == (3, 3, 0)
    assert records(book, first.sheet)[2]["result_score"] == 1
    assert summary(book)[0]["Score"] == pytest.approx(reviewed.score)
    # The same answers keep their verdicts, so nothing seems to have changed.
    again = validate(book, chatbot=faulty, junit=tmp_path / "junit.xml")
    assert (again.score, again.comparison.verdict) == (reviewed.score, "no change")
    [failure] = ElementTree.parse(tmp_path / "junit.xml").iter("failure")
    assert failure.get("message").startswith("marked wrong by a person")
    assert validate(book, chatbot=right).comparison.fixed == ()


def test_a_verdict_with_no_answer_beside_it_overrules_nothing(tmp_path):
    book = answered_book(tmp_path / "book.xlsx", [[*ROWS[2], None, None, None, True]])
    assert not validate(book, chatbot=lambda question: "Oslo").correct


def test_refit_takes_verdicts_on_rows_that_vetoes_decide(tmp_path):
    book = answered_book(tmp_path / "book.xlsx", [[*ROWS[0], "25 days", None, None, False]] * 6)
    assert "refitted to 0 of 6" in validate(book, refit=True).notes[-1]
    with pytest.raises(InputError, match="no verdicts"):
        validate(answered_book(book, [[*ROWS[0], "25 days"]]), refit=True)


def test_a_run_says_how_many_rows_the_language_model_judged(book):
    run = validate(book, chatbot=lambda question: "near Cēsis" if "office" in question else right(question), model="m")
    assert "The language model m judged 1 of 4 rows." in report(run)
    assert [(row["Judge"], row["Rows judged"]) for row in summary(book)] == [("m", 1)]


def test_runs_can_be_named(book):
    names = [validate(book, chatbot=right, name=name).sheet for name in ("Bot: v2", "Bot: v2", "tests", "")]
    assert names == [run.sheet for run in read_runs(book)] == ["Bot v2", "Bot v2 2", "tests 2", "Run 4"]


def test_weights_are_saved_from_a_mapping_too(book):
    save_weights(book, {"wrong_refusal": 33})
    assert read_weights(book) == Weights.default().changed({"wrong_refusal": 33})


def test_reviewing_one_of_two_like_runs_is_no_change(book):
    runs = [validate(book, chatbot=faulty) for _ in range(2)]
    save_verdicts(book, runs[1].sheet, {2: True})
    assert read_runs(book)[1].comparison.verdict == "no change"
