import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support.desktop import cells
from support.scorecards import REPORT, grading_chooser, reading_reply, worked_example, write

QUESTIONS = """code,question
A.1,Does the company publish a whistleblowing policy?
A.2,Does the company buy renewable electricity?
"""


@pytest.fixture
def scored(user, ready, tmp_path):
    ready.chooser, ready.reply = grading_chooser, reading_reply
    write(tmp_path / "reports" / "acme" / "report.txt", REPORT)
    write(tmp_path / "reports" / "bolt" / "report.txt", "Bolt makes rivets in Ogre.")
    user.drop(write(tmp_path / "questions.csv", QUESTIONS))
    user.drop(tmp_path / "reports")
    user.click("Score these reports")
    user.click("Score")
    return user


def test_companies_are_scored_ranked_and_exported(scored, tmp_path):
    assert [row[3] for row in cells(scored.view.table)] == ["Yes", "No", "Not found", "Not found"]
    assert {"Ranking", "1. acme 0.50  ·  2. bolt 0.00"} <= set(scored.reads().splitlines())
    scored.open_tab("Heat map")
    assert cells(scored.view.heat_map.grid) == [["1.00", "0.00"], ["0.00", "0.00"]]
    scored.pick_from_menu("Export", "Excel…")
    scored.answer_file_dialog(tmp_path / "card.xlsx")
    assert (tmp_path / "card.xlsx").read_bytes().startswith(b"PK")


def test_the_fact_check_works_from_the_keyboard_and_outlasts_a_rerun(scored):
    scored.open_tab("Fact-check")
    check = scored.view.fact_check
    confidences = [finding.confidence for finding in check.findings]
    assert confidences == sorted(confidences)
    for _ in range(3):
        scored.press(Qt.Key_2)
    scored.press(Qt.Key_N)
    QTest.keyClicks(scored.window.focusWidget(), "See page 2")
    scored.press(Qt.Key_Return)
    scored.press(Qt.Key_2)
    scored.settle()
    assert "1. acme 1.00  ·  1. bolt 1.00" in scored.reads().splitlines()
    assert check.findings[-1].review.note == "See page 2"

    scored.press(Qt.Key_Backspace)
    scored.settle()
    scored.click("Score")
    assert [finding.review is not None for finding in check.findings] == [True, True, True, False]
    assert check.position == 3


def test_saved_answers_are_scored_as_they_are_dropped(user, tmp_path):
    user.drop(worked_example(tmp_path / "answer.json"))
    assert user.window.current == "score" and {"0.76", "Leadership"} <= set(user.reads().splitlines())


def test_a_config_file_runs_as_it_is(user, ready, tmp_path):
    ready.chooser, ready.reply = grading_chooser, reading_reply
    write(tmp_path / "report.txt", REPORT)
    write(tmp_path / "q.csv", QUESTIONS)
    files = 'candidate_files = ["report.txt"]\nquestion_file = "q.csv"\nanswer_file = "a.json"\nscore_file = "s.csv"'
    user.drop(write(tmp_path / "config.ini", f"[files]\n{files}"))
    user.click("Score")
    assert "0.50" in user.reads().splitlines() and (tmp_path / "s.csv").exists()
