"""A tester's own sheet, own chatbot and own verdicts."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QApplication
from support.desktop import cells
from support.workbooks import make_book

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.public import api
from citewell.engine.validation.endpoints import Endpoint
from citewell.engine.validation.history import read_runs
from citewell.engine.validation.types import RowResult

ROWS = [("When was the bridge built?", "1800", "1800"), ("Who built it?", "Masons", "Pirates")]
HEADER = ("Question", "Expected answer", "Chatbot answer")


class Chatbot(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        body = json.dumps({"choices": [{"message": {"content": "In 1800."}}]}).encode()
        self.send_response(200 if self.path.startswith("/v1/") else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def chatbot():
    with ThreadingHTTPServer(("127.0.0.1", 0), Chatbot) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def open_book(user, book):
    user.go("Validate")
    user.click("Choose a test workbook…")
    user.answer_file_dialog(book)
    return book


def test_a_chatbot_is_tried_on_one_question_and_then_on_all(user, chatbot, tmp_path):
    book = open_book(user, make_book(tmp_path / "mine.xlsx", [row[:2] for row in ROWS], HEADER[:2]))
    user.choose("What to run", "Test another chatbot")
    user.click("Run")
    dialog = QApplication.activeModalWidget()
    user.type(dialog.model, "support")
    user.type(dialog.address, f"{chatbot}/elsewhere")
    user.click("Try it")
    assert "404" in user.reads()
    user.type(dialog.address, f"{chatbot}/v1")
    user.click("Try it")
    assert "In 1800." in user.reads()
    user.click("Run")
    assert [(row.values["output_answer"], row.is_correct) for row in read_runs(book)[0].rows] == [
        ("In 1800.", True),
        ("In 1800.", False),
    ]


def test_a_queued_test_of_a_chatbot_outlasts_a_restart(qapp):
    job = QueuedJob("validate", "", api.validate, {"chatbot": Endpoint("http://127.0.0.1:1/v1", parallel=2)})
    assert QueuedJob.from_record(json.loads(json.dumps(job.to_record()))).arguments == job.arguments


def test_unknown_headers_are_settled_once(user, start, tmp_path):
    open_book(user, make_book(tmp_path / "mine.xlsx", ROWS, ("Alpha", "Beta", "Gamma")))
    for column, header in (("Question", "Alpha"), ("True answer", "Beta"), ("Chatbot's answer", "Gamma")):
        user.choose(column, header)
    user.click("OK")
    user = start()
    assert QApplication.activeModalWidget() is None and cells(user.view.rows.table)[1][0] == "Who built it?"
    assert user.view.mode.currentText() == "Score the pasted answers"


def test_pasted_answers_are_scored_and_reviewed_by_key_the_unsure_first(user, tmp_path, monkeypatch):
    monkeypatch.setattr(RowResult, "is_unsure", property(lambda row: row.case.question == "Who built it?"))
    book = open_book(user, make_book(tmp_path / "mine.xlsx", ROWS, HEADER))
    user.click("Run")
    assert "1 unsure" in user.reads() and "older formula" not in user.reads()
    user.open_tab("Review")
    assert "Pirates" in user.view.review.reply.toPlainText() and cells(user.view.review.table)[0][1] == "Wrong?"
    for key in (Qt.Key_X, Qt.Key_X, Qt.Key_Backspace, Qt.Key_Return):
        user.press(key)
    user.settle()
    assert [row[2] for row in cells(user.view.review.table)] == ["Overridden", "Confirmed"]
    assert [row.case.human_is_correct for row in read_runs(book)[0].rows] == [True, True]
    assert "2 right" in user.reads() and float(user.view.headline.figure.text()) > 90
    user.click("Fit the weights to my verdicts")
    assert "refitted to 2 of 2 human verdicts" in user.notices


def test_a_verdict_that_cannot_be_saved_is_not_shown_as_given(user, tmp_path):
    book = open_book(user, make_book(tmp_path / "mine.xlsx", ROWS, HEADER))
    user.click("Run")
    user.open_tab("Review")
    book.with_name(".~lock.mine.xlsx#").write_text("LibreOffice has it open")
    user.press(Qt.Key_Return)
    user.settle()
    assert "mine.xlsx" in user.notices.splitlines()[-1] and [row[2] for row in cells(user.view.review.table)] == [
        "",
        "",
    ]


def test_a_reply_is_shown_whole_with_its_claims_marked_and_a_report_is_saved(user, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "terms.txt").write_text("Delivery costs 5 euros.\fReturns are free within 30 days.")
    reply = (
        "<think>Perhaps 9.</think>Hello! 😀 <b>Hi</b>!\n\nDelivery costs **5 euros** [1].\n"
        "- Returns are free within 30 days.\n- You will get a 20% discount. ![x](file:///etc/passwd)"
    )
    rows = [["Do you deliver?", "Yes", "Yes", False], ["What does it cost?", "5 euros", reply, True]]
    book = open_book(user, make_book(tmp_path / "mine.xlsx", rows, [*HEADER, "Follow-up"]))
    user.pick_from_menu("Workbook", "Name and repeat the next run…")
    user.type(QApplication.activeModalWidget().name, "Polite bot")
    user.click("OK")
    user.click("Run")
    pane = user.view.rows
    pane.table.selectRow(1)
    user.settle()
    shown = pane.given.toPlainText()
    for words in (
        "<b>Hi</b>",
        "5 euros [matched]",
        "30 days. [borne out]",
        "[unsupported]",
        "not judged: <think>Perhaps",
    ):
        assert words in shown
    assert "**" not in shown and "<img" not in pane.given.toHtml() and "Do you deliver?" in pane.before.text()
    borne_out = [claim.status for claim in pane.table.current.claims].index("borne out")
    pane.given.anchorClicked.emit(QUrl(f"claim:{borne_out}"))
    user.settle()
    assert (pane.page.viewer.canvas.source.file, pane.page.viewer.canvas.source.page) == ("terms.txt", 2)
    user.pick_from_menu("Workbook", "Save a report of this run…")
    user.answer_file_dialog(tmp_path / "report.pdf")
    assert read_runs(book)[0].sheet == "Polite bot" and (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
