"""One question and its answer, from the first streamed word to the sources."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QBoxLayout

from citewell.desktop.views.ask.printing import print_exchanges
from citewell.desktop.views.ask.query_dialogs import offered_for
from citewell.desktop.views.ask.result_rows import ResultRows, copied
from citewell.desktop.widgets.basics import (
    STRETCH,
    Action,
    Badge,
    Label,
    Panel,
    button,
    card,
    column,
    icon_button,
    plain_tip,
    restyle,
    row,
    with_menu,
)
from citewell.desktop.widgets.job_bar import time_left
from citewell.desktop.widgets.marked_text import MarkedText
from citewell.desktop.widgets.source_card import SourceCard
from citewell.engine.asking.conversations import Exchange
from citewell.engine.base.jobs import Progress
from citewell.engine.evidence.types import CONFIDENT, Answer
from citewell.engine.library.types import Source
from citewell.resources.messages import tr


def sureness_badge(answer: Answer) -> Badge:
    if answer.outcome == "not_found":
        return Badge(answer.sureness)
    return Badge(answer.sureness, "good" if answer.answered and answer.confidence >= CONFIDENT else "warn")


class ExchangeCard(Panel):
    source_chosen = Signal(object)
    query_action_wanted = Signal(object, object)
    test_wanted = Signal(object)
    more_reading_wanted = Signal(object)
    everything_wanted = Signal(object)
    edit_wanted = Signal(object)
    pdf_wanted = Signal(object)

    def __init__(self, question: str, status: str = "") -> None:
        self.question = question
        self.exchange: Exchange | None = None
        self.text = MarkedText(lambda source: self.source_chosen.emit(source), "answer")
        self.end_early(status)
        self._understood = Label(look="small", wrap=True, selectable=True)
        self._streamed = ""
        self._passage: SourceCard | None = None
        self._card = card(self._understood, self.text)
        self._understood.hide()
        bubble = Panel(column(Label(question, wrap=True, selectable=True), margin=10), "bubble")
        asked = row(bubble)
        asked.setContentsMargins(48, 0, 0, 0)
        super().__init__(column(asked, self._card, gap=8))

    def follow(self, progress: Progress, seconds_left: float | None = None) -> None:
        """The best passage can be read, and opened, while the model is still reading it. So can a sweep's items."""
        if isinstance(progress.item, Answer):
            self._drop_passage()
            self._understood.show_text("  ·  ".join(filter(None, [progress.stage, time_left(seconds_left)])))
            if progress.item.answered:
                restyle(self.text, look="answer")
                self.text.show_answer(progress.item)
        if isinstance(progress.item, Source):
            if not self._streamed:
                self.end_early(progress.stage)
            self._drop_passage()
            self._passage = SourceCard(progress.item, self.source_chosen.emit)
            self._add(self._passage)

    def stream(self, text: str) -> None:
        if not self._streamed:
            restyle(self.text, look="answer")
        self._streamed += text
        self.text.setTextFormat(Qt.TextFormat.PlainText)
        self.text.setText(self._streamed.strip())

    def end_early(self, message: str) -> None:
        self.text.setTextFormat(Qt.TextFormat.PlainText)
        self.text.setText(message)
        restyle(self.text, look="muted")

    def show_answer(self, answer: Answer) -> None:
        self._drop_passage()
        self.exchange = exchange = Exchange(self.question, answer)
        restyle(self.text, look="answer")
        self.text.show_answer(answer)
        self._understood.show_text(answer.rewritten and tr("Understood as: {question}", question=answer.rewritten))
        parts = column(gap=8)
        if answer.note:
            is_calm = answer.query and answer.confidence >= CONFIDENT
            parts.addWidget(Label(answer.note, "muted" if is_calm else "warn", wrap=True))
        if answer.query:
            offered = {
                name: partial(self.query_action_wanted.emit, exchange, act) for name, act in offered_for(answer).items()
            }
            parts.addWidget(ResultRows(answer, offered))
        for number, source in enumerate(answer.sources, 1):
            parts.addWidget(SourceCard(source, self.source_chosen.emit, number))
        if answer.nearest and not answer.unsure:
            parts.addWidget(Label(tr("The nearest passages"), "small"))
        for source in answer.nearest:
            parts.addWidget(SourceCard(source, self.source_chosen.emit))
        if answer.program and answer.route not in ("query", "sweep"):
            parts.addWidget(Label(tr("Steps"), "small"))
            parts.addWidget(
                Panel(column(Label(answer.program, "small", wrap=True, selectable=True), margin=10), "source")
            )
        parts.addLayout(self._actions(exchange))
        self._add(Panel(parts))

    def _actions(self, exchange: Exchange) -> QBoxLayout:
        answer = exchange.answer
        copy = button(tr("Copy"), lambda: QApplication.clipboard().setText(copied(exchange)), "link")
        again = button(tr("Read more"), lambda: self.more_reading_wanted.emit(exchange), "link")
        again.setToolTip(plain_tip(tr("Ask again, and let the model read twice as much.")))
        entries: dict[str, Action] = {
            tr("Edit the question"): lambda: self.edit_wanted.emit(exchange),
            tr("Copy without the sources"): lambda: QApplication.clipboard().setText(answer.text),
            tr("Save as PDF…"): lambda: self.pdf_wanted.emit(exchange),
            tr("Print…"): lambda: print_exchanges(self, [exchange]),
            tr("Add to test workbook…"): lambda: self.test_wanted.emit(exchange),
        }
        more = with_menu(icon_button("more", tr("More for this answer")), entries)
        everything = button(tr("Read everything"), lambda: self.everything_wanted.emit(exchange), "link")
        everything.setToolTip(plain_tip(tr("Let the model read every page. This takes minutes, and can be stopped.")))
        further = [everything] if answer.may_read_everything else [again] * (answer.route == "read")
        return row(sureness_badge(answer), STRETCH, *further, copy, more, gap=2)

    def _add(self, part: Panel) -> None:
        layout = self._card.layout()
        assert layout
        layout.addWidget(part)

    def _drop_passage(self) -> None:
        if self._passage:
            self._passage.setParent(None)
            self._passage.deleteLater()
        self._passage = None
