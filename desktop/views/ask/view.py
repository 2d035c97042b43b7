"""The conversation, the question box and the page beside them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from citewell.desktop.lane import Task
from citewell.desktop.public import api
from citewell.desktop.theme import icon
from citewell.desktop.views.ask.exchange import ExchangeCard
from citewell.desktop.views.ask.history import History
from citewell.desktop.views.ask.introduction import IntroductionPane
from citewell.desktop.views.ask.printing import print_exchanges
from citewell.desktop.views.ask.query_dialogs import QueryActions, show_examples
from citewell.desktop.views.ask.reading_ahead import ReadingAhead
from citewell.desktop.views.base import View, shortcut
from citewell.desktop.widgets.basics import STRETCH, Action, Panel, button, column, icon_button, row, split, with_menu
from citewell.desktop.widgets.dialogs import Dialog, ask_subset, ask_text, pick_destination
from citewell.desktop.widgets.empty_state import Switch, no_documents
from citewell.desktop.widgets.page_viewer import PageViewer
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.widgets.text_box import TextBox
from citewell.engine.asking.conversations import Conversation, Exchange
from citewell.engine.base.settings import Settings
from citewell.engine.library.types import Source
from citewell.resources.messages import tr

_ROOM_FOR_THREE_PANES = 1350


class AskView(View):
    def build(self) -> None:
        self.conversation = Conversation(self.library.name)
        self.only: list[str] = []
        self._task: Task | None = None
        self._ahead = ReadingAhead(self.workspace, self.library, self)
        self._edited: Exchange | None = None
        self._introduced: object = None
        self.history = History(self.workspace, self.library)
        self.history.chosen.connect(self.show_conversation)
        self.viewer = PageViewer(self.workspace, icon_button("close", tr("Close the page"), self._close_page))
        panes = split("ask", (self.history, 21), (self._chat(), 48), (self.viewer, 52))
        self.viewer.hide()
        self._history_button = button(tr("Conversations"))
        self._history_button.setIcon(icon("history"))
        self._history_button.setCheckable(True)
        self._history_button.setChecked(True)
        self._history_button.toggled.connect(self.history.setVisible)
        entries: dict[str, Action] = {
            tr("Export to Word…"): lambda: self._export(".docx"),
            tr("Export to Excel…"): lambda: self._export(".xlsx"),
            tr("Save as PDF…"): lambda: self._export(".pdf"),
            tr("Print…"): lambda: print_exchanges(self, self.conversation.exchanges),
            tr("Export to Markdown…"): lambda: self._export(".md"),
            tr("Saved queries…"): lambda: show_examples(self, self.workspace, self.library.name),
            tr("Rename…"): self._rename,
            tr("Delete…"): self._delete,
        }
        self._more = with_menu(icon_button("more", tr("More")), entries)
        actions: list[QWidget] = [
            self._history_button,
            button(tr("New conversation"), self.new_conversation),
            self._more,
        ]
        self.arrange(tr("Ask"), "", actions, panes)
        self.first_field = self.question
        shortcut(self, "Esc", self._stop)
        self.library.changed.connect(self._show_state)
        self.library.switched.connect(self._leave_library)
        self.new_conversation()

    def new_conversation(self) -> None:
        self.show_conversation(Conversation(self.library.name))
        self.history.refresh(current="")
        self.question.setFocus()

    def search_conversations(self) -> None:
        self._history_button.setChecked(True)
        self.history.search.setFocus()

    def show_conversation(self, conversation: Conversation) -> None:
        """An answer that is on its way is still saved to its own conversation."""
        self.conversation, self._task, self._edited = conversation, None, None
        self.cards.trim()
        self.viewer.hide()
        self.cards.fill(map(self._saved_card, conversation.exchanges))
        self.cards.keep_end_in_view()
        self._show_state()

    def show_source(self, source: Source) -> None:
        if self.viewer.isHidden() and self.width() < _ROOM_FOR_THREE_PANES:
            self._history_button.setChecked(False)
        self.viewer.show()
        self.viewer.show_source(source)

    def _chat(self) -> Panel:
        self.cards = Stack(tr("Conversation"), gap=16)
        self._introduction = IntroductionPane(self._ask_suggested)
        self._start = Switch(no_documents(self.library), self._introduction)
        self._switch = Switch(self._start, self.cards)
        self.question = TextBox(tr("Ask a question"), lines=(1, 5), submits=True)
        self.question.submitted.connect(self._ask)
        self.question.textChanged.connect(self._read_ahead)
        self.question.textChanged.connect(self._forget_edit)
        self.send, self.stop = button(tr("Ask"), self._ask, "primary"), button(tr("Stop"), self._stop)
        self.scope = button("", self._choose_documents, "link")
        composer = column(row(self.question, self.send, self.stop), row(self.scope, STRETCH), gap=2)
        panel = Panel(column(self._switch, composer, grow=self._switch))
        panel.setMinimumWidth(360)
        return panel

    def _card(self, question: str, status: str = "") -> ExchangeCard:
        card = ExchangeCard(question, status)
        card.source_chosen.connect(self.show_source)
        card.query_action_wanted.connect(self._act_on_query)
        card.test_wanted.connect(self._add_to_workbook)
        card.more_reading_wanted.connect(self._read_more)
        card.edit_wanted.connect(self._edit)
        card.everything_wanted.connect(self._read_everything)
        card.pdf_wanted.connect(
            lambda exchange: self._export(".pdf", replace(self.conversation, exchanges=(exchange,)))
        )
        return card

    def _saved_card(self, exchange: Exchange) -> ExchangeCard:
        card = self._card(exchange.question)
        card.show_answer(exchange.answer)
        return card

    def _show_state(self) -> None:
        paths = {document.path for document in self.library.readable}
        self.only = [path for path in self.only if path in paths]
        askable = bool(paths) or self.library.is_reading
        self.subtitle.setText(self.library.summary)
        self._start.fill(askable)
        self._switch.fill(bool(self.cards.items))
        self.send.setVisible(self._task is None)
        self.send.setEnabled(askable)
        self.stop.setVisible(self._task is not None)
        self._more.setEnabled(bool(self.conversation.exchanges))
        limited = tr("In {count} of {total} documents", count=len(self.only), total=len(paths))
        self.scope.setText(limited if self.only else tr("In all documents"))
        self.scope.setEnabled(bool(paths))
        if paths and not self.library.is_reading and self._introduced != (self.library.name, paths):
            self._introduced, show = (self.library.name, paths), self._introduction.show_introduction
            task = self.workspace.call(api.conversations.introduce, show, library=self.library.name)
            task.failed.disconnect()  # The question will say what is wrong.

    def _ask_suggested(self, question: str) -> None:
        self.question.setPlainText(question)
        self._ask()

    def _read_ahead(self) -> None:
        self._ahead.follow(self.question.text, self.conversation, self.only)

    def _ask(self) -> None:
        if self.question.text:
            self.workspace.with_model(self._send_typed)

    def _send_typed(self) -> None:
        if self.question.text and self._send(self.question.text, self.workspace.settings, self._edited):
            self.question.clear()

    def _read_more(self, exchange: Exchange) -> None:
        self.workspace.with_model(
            lambda: self._send(exchange.question, self.workspace.settings.reading_more(2), exchange)
        )

    def _read_everything(self, exchange: Exchange) -> None:
        self.workspace.with_model(lambda: self._send(exchange.question, self.workspace.settings, exchange, True))

    def _edit(self, exchange: Exchange) -> None:
        self.question.setPlainText(exchange.question)
        self.question.setFocus()
        self._edited = exchange

    def _forget_edit(self) -> None:
        if not self.question.text:
            self._edited = None

    def _send(self, question: str, settings: Settings, instead_of: Exchange | None, everything: bool = False) -> bool:
        if self._task or not self.send.isEnabled():
            return False
        card = self._card(question, tr("Waiting for its turn…") if self.workspace.queue.jobs else tr("Looking…"))
        self.cards.finish_filling()
        self.cards.append(card)
        self.cards.keep_end_in_view()
        self._task = task = self.workspace.interrupt(
            api.conversations.ask,
            conversation=self.conversation,
            question=question,
            only=self.only,
            settings=settings,
            instead_of=instead_of,
            read_everything=everything,
        )
        task.progressed.connect(lambda progress: card.follow(progress, task.seconds_left))
        task.streamed.connect(card.stream)
        task.succeeded.connect(lambda conversation: self._take_answer(task, card, conversation))
        task.ended.connect(lambda: self._finish(task, card))
        self._show_state()
        return True

    def _take_answer(self, task: Task, card: ExchangeCard, conversation: Conversation) -> None:
        if task is self._task:
            self.conversation, answer = conversation, conversation.exchanges[-1].answer
            card.show_answer(answer)
            if shown := answer.sources or answer.nearest * answer.unsure:
                self.show_source(shown[0])
        elif conversation.id == self.conversation.id and self._task is None:
            self.show_conversation(conversation)
        self.history.refresh(current=self.conversation.id)

    def _finish(self, task: Task, card: ExchangeCard) -> None:
        if task is not self._task:
            return
        self._task = None
        if task.state != "done":
            card.end_early(tr("Stopped.") if task.state == "cancelled" else tr("This question could not be answered."))
            if not self.question.text:
                self.question.setPlainText(card.question)
                self.question.selectAll()
        self._show_state()

    def _stop(self) -> None:
        if self._task:
            self._task.cancel()

    def _close_page(self) -> None:
        self.viewer.hide()
        self._history_button.setChecked(True)

    def _leave_library(self) -> None:
        self.only = []
        self.new_conversation()

    def _choose_documents(self) -> None:
        def limit(paths: list[str]) -> None:
            self.only = paths
            self._show_state()

        options = self.library.captions
        ask_subset(
            self,
            tr("Limit the questions"),
            tr("Tick the documents to look in, or none for all."),
            options,
            self.only,
            limit,
        )

    def _add_to_workbook(self, exchange: Exchange) -> None:
        from citewell.desktop.views.ask.add_test import AddTestDialog

        exchanges = self.conversation.exchanges
        AddTestDialog(self, self.workspace, self.library, exchange, exchanges[: exchanges.index(exchange)])

    def _export(self, suffix: str, part: Conversation | None = None) -> None:
        def export(path: Path) -> None:
            self.workspace.save(api.conversations.export, conversation=part or self.conversation, path=path)

        pick_destination(self, tr("Export the conversation"), tr("Conversation") + suffix, export)

    def _act_on_query(self, exchange: Exchange, act: Callable[[QueryActions], object]) -> None:
        def show(conversation: Conversation) -> None:
            if conversation.id == self.conversation.id and self._task is None:
                self.show_conversation(conversation)

        act(QueryActions(self, self.workspace, self.conversation, exchange, self.only, show))

    def _rename(self) -> None:
        def rename(title: str) -> None:
            self.workspace.call(api.conversations.rename, conversation=self.conversation, title=title)
            self.history.refresh()

        ask_text(self, tr("Rename the conversation"), self.conversation.title, rename)

    def _delete(self) -> None:
        def delete() -> None:
            self._stop()
            self.workspace.call(api.conversations.delete, conversation=self.conversation)
            self.new_conversation()

        Dialog(self, tr("Delete this conversation?"), self.conversation.title, actions={tr("Delete"): delete})
