import threading

import pymupdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget, QPushButton
from support.desktop import cells, wait_until
from support.sweeps import DEADLINES, REQUEST, finds_deadlines, terms
from support.workbooks import records

from citewell.desktop.lane import worker_process
from citewell.desktop.widgets.charts import Bars, Plot
from citewell.desktop.widgets.marked_text import MarkedText
from citewell.desktop.widgets.source_card import SourceCard
from citewell.desktop.widgets.table import Table
from citewell.engine.asking.conversations import Conversation, Exchange
from citewell.engine.base.errors import Cancelled
from citewell.engine.documents.reader import read_document
from citewell.engine.evidence.types import Answer, Cited
from citewell.engine.library.types import Source
from citewell.engine.validation.cases import read_cases

QUESTION = "How many days of paid leave do employees get?"


@pytest.fixture
def report(tmp_path):
    with pymupdf.open() as document:
        for number in range(1, 13):
            text = "Employees get 26 days of paid leave each year." if number == 7 else f"Shelf {number} holds tea."
            document.new_page().insert_text((72, 600 if number == 7 else 100 + 9 * number), text)
        document.save(tmp_path / "report.pdf")
    return tmp_path / "report.pdf"


@pytest.fixture
def asked(user, ready, handbook):
    ready.reply = lambda request: "26 days"
    user.drop(handbook)
    user.type(user.view.question, QUESTION, enter=True)
    return user


def shows_highlight(viewer):
    picture = viewer.canvas.viewport().grab().toImage()
    colours = (QColor(picture.pixel(x, y)) for x in range(0, picture.width(), 6) for y in range(0, picture.height(), 3))
    return any(colour.red() > 240 and colour.green() > 200 and colour.blue() < 150 for colour in colours)


def test_the_best_passage_is_shown_while_the_model_reads(user, ready, handbook):
    may_reply = threading.Event()
    ready.reply = lambda request: may_reply.wait(30) and "26 days"
    user.drop(handbook)
    user.view.question.setPlainText(QUESTION)
    user.view.send.click()
    wait_until(lambda: user.view.findChildren(SourceCard))
    [passage] = user.view.findChildren(SourceCard)
    assert "26 days of paid leave" in passage.source.quote and not user.view.conversation.exchanges
    may_reply.set()
    user.settle()
    assert [card.source for card in user.view.findChildren(SourceCard)] == [
        *user.view.conversation.exchanges[0].answer.sources
    ]


def test_drop_ask_and_see_the_quote_on_its_page(user, ready, report):
    ready.reply = lambda request: "26 days"
    event = user.drop(report, on=user.view.question)
    assert event.isAccepted() and event.dropAction() == Qt.CopyAction
    assert user.view.question.text == "" and "1 document, 12 pages" in user.reads()

    user.type(user.view.question, QUESTION, enter=True)
    viewer = user.view.viewer
    wait_until(lambda: viewer.canvas.page_count)
    assert "26 days [1]" in user.reads().splitlines() and "[1]  report.pdf  ·  p. 7" in user.reads()
    assert viewer.number.value() == 7 and shows_highlight(viewer)

    user.click("Next page")
    assert viewer.number.value() == 8 and 8 in viewer.canvas.pictures and 1 not in viewer.canvas.pictures
    width = viewer.canvas.pictures[8].image.width()
    user.click("Zoom in")
    assert viewer.canvas.pictures[8].image.width() > 1.2 * width

    QTest.mouseClick(user.visible(SourceCard)[0], Qt.LeftButton)
    user.settle()
    assert viewer.number.value() == 7 and shows_highlight(viewer)


def show_answer(user, answer):
    user.view.show_conversation(Conversation("default", exchanges=(Exchange("And why?", answer),)))
    user.settle()


def test_each_sentence_has_a_mark_that_opens_its_page(user, report):
    leave = Source("report.pdf", 7, "Employees get 26 days of paid leave each year.", str(report))
    tea = Source("report.pdf", 3, "Shelf 3 holds tea.", str(report))
    sentences = Cited("1. Take leave [2].", (leave,)), Cited("2. Drink tea.", (tea,))
    text = "1. Take leave [2].\n2. Drink tea."
    show_answer(user, Answer(text, True, 0.9, (leave, tea), sentences=sentences, rewritten="Why take leave?"))
    assert "Understood as: Why take leave?\n1. Take leave [2]. [1]\n2. Drink tea. [2]" in user.reads()

    user.visible(MarkedText)[0].setFocus()
    for page in (7, 3):
        user.press(Qt.Key_Tab)
        user.press(Qt.Key_Return)
        user.settle()
        assert user.view.viewer.number.value() == page and shows_highlight(user.view.viewer)


def test_a_long_answer_is_shown_from_its_start(user):
    long = Answer("A line.\n" * 80, True, 0.9)
    user.view.show_conversation(Conversation("default", exchanges=(Exchange("Why?", long),) * 2))
    bar, last = user.view.cards.verticalScrollBar(), user.view.cards.items[-1]
    wait_until(lambda: 0 < bar.value() == last.y() < bar.maximum(), 10)


def test_a_refusal_shows_the_nearest_passages(user, report):
    nearest = Source("report.pdf", 3, "Shelf 3 holds tea.", str(report))
    show_answer(user, Answer("I cannot answer that.", False, 0.1, nearest=(nearest,)))
    assert "The nearest passages\nreport.pdf  ·  p. 3" in user.reads()
    QTest.mouseClick(user.visible(SourceCard)[0], Qt.LeftButton)
    user.settle()
    assert user.view.viewer.number.value() == 3


@pytest.mark.parametrize(("labels", "chart"), [(("Riga", "=Cesis"), Bars), ((2023, 2024), Plot)])
def test_a_querys_rows_are_shown_drawn_and_exported(user, tmp_path, labels, chart):
    rows = tuple({"by": label, "sum": total} for label, total in zip(labels, (1200000, -2.5), strict=True))
    show_answer(user, Answer("Two rows", True, 0.9, query="SELECT by, sum(x) FROM t", table=rows))
    assert cells(user.visible(Table)[0]) == [[str(labels[0]), "1200000"], [str(labels[1]), "-2.5"]]
    assert (
        "SELECT by, sum(x) FROM t" in user.reads() and f"{labels[1]}" in user.visible(chart)[0].accessibleDescription()
    )
    user.click("Export the rows…")
    user.answer_file_dialog(tmp_path / "rows.xlsx")
    assert records(tmp_path / "rows.xlsx", "Result", header="by") == list(rows)


def test_conversations_are_kept_searched_copied_and_exported(asked, start, tmp_path):
    user = start()
    history = user.view.history
    user.type(history.search, "canteen")
    assert history.listing.count() == 0
    user.type(history.search, "LEAVE")
    QTest.mouseClick(
        history.listing.viewport(), Qt.LeftButton, pos=history.listing.visualItemRect(history.listing.item(0)).center()
    )
    user.click("Copy")
    assert "handbook.md, p. 1" in QApplication.clipboard().text()

    user.pick_from_menu("More", "Export to Markdown…")
    user.answer_file_dialog(tmp_path / "talk.md")
    assert "> Employees get 26 days of paid leave each year." in (tmp_path / "talk.md").read_text(encoding="utf-8")

    user.pick_from_menu("More", "Delete…")
    user.click("Delete")
    assert history.listing.count() == 0


def test_a_corrected_answer_becomes_a_test(asked, tmp_path):
    asked.pick_from_menu("More for this answer", "Add to test workbook…")
    asked.type(QApplication.activeModalWidget().answer, "27 days")
    asked.click("Choose a workbook…")
    asked.answer_file_dialog(tmp_path / "mine.xlsx")
    asked.pick_from_menu("More for this answer", "Add to test workbook…")
    asked.type(QApplication.activeModalWidget().answer, "")
    asked.click("Add to mine.xlsx")
    corrected, refusal = read_cases(tmp_path / "mine.xlsx")
    assert (corrected.question, corrected.answers, corrected.files, corrected.pages) == (
        QUESTION,
        ("27 days",),
        ("handbook.md",),
        (1,),
    )
    assert (refusal.answers, refusal.files) == ((), ())


def test_a_question_can_be_limited_to_chosen_documents(user, ready, handbook):
    other = handbook.with_name("other.txt")
    other.write_text("Employees get 26 days of paid leave each year, as agreed.")
    ready.reply = lambda request: "26 days"
    user.drop(handbook, other)
    user.click("In all documents")
    user.visible(QListWidget)[0].findItems("other.txt", Qt.MatchExactly)[0].setCheckState(Qt.Checked)
    user.click("OK")
    user.type(user.view.question, QUESTION, enter=True)
    assert user.button("In 1 of 2 documents")
    assert {file for file, _ in user.view.conversation.exchanges[0].answer.retrieved} == {"other.txt"}


def test_an_answer_streams_and_can_be_stopped(user, ready, handbook, monkeypatch):
    ready.reply, generate = lambda request: "", ready.generate

    def write_until_stopped(request, *, on_text=None, cancel=None):
        if on_text is None:
            return generate(request)
        on_text("Twenty")
        assert cancel.wait(60)
        raise Cancelled

    monkeypatch.setattr(ready, "generate", write_until_stopped)
    user.drop(handbook)
    user.type(user.view.question, QUESTION, enter=True, settle=False)
    wait_until(lambda: "Twenty" in user.reads())
    user.click("Stop")
    assert "Stopped." in user.reads() and user.view.question.text == QUESTION


def test_typing_warms_the_model_once(user, ready, handbook):
    ready.reply = lambda request: ""
    user.drop(handbook)
    QTest.keyClicks(user.view.question, "How")
    user.settle()
    assert [request.max_tokens for request in ready.requests] == [1, 1]


def test_typing_reads_the_evidence_ahead_and_gives_way_to_the_question(user, ready, handbook, monkeypatch):
    monkeypatch.setattr("psutil.sensors_battery", lambda: None)
    ready.reply, generate, began = lambda request: "26 days", ready.generate, threading.Event()

    def slow_to_read(request, *, on_text=None, cancel=None):
        if not request.max_tokens:
            began.set()
            assert "26 days" in request.prompt.messages[-1].text and cancel.wait(60)
        return generate(request, on_text=on_text, cancel=cancel)

    monkeypatch.setattr(ready, "generate", slow_to_read)
    user.drop(handbook)
    QTest.keyClicks(user.view.question, QUESTION[:28])
    wait_until(began.is_set)
    QTest.keyClicks(user.view.question, QUESTION[28:] + "\r")
    wait_until(lambda: user.view.conversation.exchanges)
    assert [(each.question, each.answer.text) for each in user.view.conversation.exchanges] == [(QUESTION, "26 days")]


def test_a_question_is_answered_while_vectors_fill_in(user, ready, tmp_path, monkeypatch):
    from citewell.models import loading

    embedder, answered = loading.embedder(user.window.workspace.settings.embedder), threading.Event()
    embed = embedder.embed
    monkeypatch.setattr(embedder, "embed", lambda texts, kind="passage": (answered.wait(0.1), embed(texts, kind))[1])
    shelves = "".join(f"# Shelf {number}\n\n{f'Shelf {number} holds tea. ' * 25}\n\n" for number in range(600))
    (tmp_path / "long.md").write_text(f"{shelves}# Leave\n\nEmployees get 26 days of paid leave each year.")
    ready.reply = lambda request: "26 days"
    user.drop(tmp_path / "long.md", settle=False)
    jobs = user.window.workspace.queue
    wait_until(lambda: jobs.jobs and jobs.jobs[0].progress.stage == "Embedding")
    user.type(user.view.question, QUESTION, enter=True, settle=False)
    wait_until(lambda: user.view.conversation.exchanges)
    assert user.view.conversation.exchanges[0].answer.text == "26 days" and jobs.jobs
    answered.set()


def test_markup_in_a_question_or_document_stays_text(user, ready, tmp_path):
    (tmp_path / "a.txt").write_text("Employees get <b>26 days</b> of paid leave each year.")
    ready.reply = lambda request: "<b>26 days</b>"
    user.drop(tmp_path / "a.txt")
    user.type(user.view.question, f"<h1>{QUESTION}", enter=True)
    assert f"<h1>{QUESTION}" in user.reads() and user.reads().count("<b>26 days</b>") == 2
    assert "&lt;h1&gt;" in user.view.history.listing.item(0).toolTip()


def test_a_real_model_answers_in_a_worker_process(real, start, report):
    real.save()
    user = start(report, launch=worker_process)
    user.type(user.view.question, QUESTION, enter=True, settle=False)
    user.settle(300)
    answer = user.view.conversation.exchanges[0].answer
    assert "26" in answer.text and answer.sources[0].page == 7
    wait_until(lambda: shows_highlight(user.view.viewer))


def test_a_question_is_asked_again_with_more_reading_or_edited(asked, ready):
    first = asked.view.conversation.exchanges[0]
    ready.replies = [first.answer.text] * 2
    asked.click("Read more")
    assert [each.question for each in asked.view.conversation.exchanges] == [first.question] * 2
    asked.view.cards.items[0].edit_wanted.emit(first)
    assert asked.view.question.text == first.question
    ready.plans = [" fact\nQuestion: This would stand in for a follow-up?"]
    asked.click("Ask", within=asked.view)
    assert asked.view.conversation.exchanges[-1].answer.rewritten == ""


@pytest.fixture
def with_terms(user, ready, tmp_path):
    finds_deadlines(ready)
    user.drop(terms(tmp_path))
    user.go("Ask")
    return user


def test_new_files_are_introduced_and_a_suggestion_is_asked(with_terms):
    assert "terms.pdf" in with_terms.reads().splitlines()
    [suggestion] = [each.text() for each in with_terms.visible(QPushButton) if "deadlines" in each.text()]
    with_terms.click(suggestion)
    assert all(deadline in with_terms.reads() for deadline in DEADLINES.values())


def test_a_refusal_offers_to_read_everything(with_terms):
    with_terms.type(with_terms.view.question, "What colour is the zeppelin?", enter=True)
    with_terms.click("Read everything")
    assert "none mentions this" in with_terms.reads()


def test_a_conversation_is_saved_as_pdf_and_printed(with_terms, tmp_path, monkeypatch):
    def to_file(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return 1

    monkeypatch.setattr(QPrintDialog, "exec", to_file)
    with_terms.type(with_terms.view.question, f"{REQUEST} <b>", enter=True)
    with_terms.pick_from_menu("More", "Print…")
    with_terms.pick_from_menu("More", "Save as PDF…")
    with_terms.answer_file_dialog(tmp_path / "saved.pdf")
    for name in ("printed.pdf", "saved.pdf"):
        text = " ".join(read_document(tmp_path / name).pages[0].text.split())
        assert "<b>" in text and "within 45 days" in text
