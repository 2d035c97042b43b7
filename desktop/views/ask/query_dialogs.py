"""Changing the query behind an answer, and keeping queries as examples."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QWidget

from citewell.desktop.lane import Task
from citewell.desktop.public import api
from citewell.desktop.widgets.basics import Action, Choice, Label, Panel
from citewell.desktop.widgets.dialogs import Dialog, ask_subset, pick_destination
from citewell.desktop.widgets.text_box import TextBox
from citewell.desktop.worker import Failure
from citewell.desktop.workspace import Workspace, explain
from citewell.engine.asking.conversations import Conversation, Exchange
from citewell.engine.evidence.types import CONFIDENT, Answer
from citewell.engine.tables.types import Example, QueryField
from citewell.resources.messages import tr


class QueryActions:
    """What can be done with one answer's query. `then` gets the conversation with its new answer."""

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        conversation: Conversation,
        exchange: Exchange,
        only: Sequence[str],
        then: Callable[[Conversation], object],
    ) -> None:
        self._parent, self._workspace, self._then = parent, workspace, then
        self._conversation, self._exchange, self._only = conversation, exchange, only

    def run(self, fields: dict[int, str] | None = None, sql: str = "") -> Task:
        return self._workspace.call(
            api.tables.run_again,
            self._then,
            conversation=self._conversation,
            exchange=self._exchange,
            fields=fields,
            sql=sql,
            only=self._only,
            settings=self._workspace.settings,
        )

    def change(self) -> None:
        self._workspace.call(
            api.tables.query_fields,
            lambda fields: QueryDialog(self._parent, self._exchange.answer.query, fields, self.run),
            conversation=self._conversation,
            exchange=self._exchange,
            only=self._only,
            settings=self._workspace.settings,
        )

    def save(self) -> None:
        def save() -> None:
            self._workspace.call(
                api.tables.save_example,
                lambda _: self._workspace.notify(tr("The example is saved.")),
                library=self._conversation.library,
                question=question.text,
                query=self._exchange.answer.query,
            )

        question = TextBox(tr("Question"), self._exchange.question, lines=(1, 4))
        text = tr(
            "This question will get this query, and similar ones will follow it. Word it so that it stands alone."
        )
        Dialog(self._parent, tr("Save as an example"), text, question, actions={tr("Save"): save})

    def export(self) -> None:
        def export(path: Path) -> None:
            self._workspace.save(api.tables.export_rows, rows=answer.table, path=path, formats=answer.formats)

        answer = self._exchange.answer
        pick_destination(self._parent, tr("Export the rows"), f"{tr('Rows')}.xlsx", export)


def offered_for(answer: Answer) -> dict[str, Callable[[QueryActions], object]]:
    """By their captions."""
    actions: dict[str, Callable[[QueryActions], object]] = {}
    if answer.confidence < CONFIDENT:
        actions[tr("Confirm")] = QueryActions.run
    actions[tr("Change…")] = QueryActions.change
    if answer.answered:
        actions |= {tr("Save as an example…"): QueryActions.save, tr("Export the rows…"): QueryActions.export}
    return actions


class QueryDialog(Dialog):
    """Either the fields or the SQL can be changed. It stays open until the query has run."""

    def __init__(
        self, parent: QWidget, sql: str, fields: Sequence[QueryField], run: Callable[[dict[int, str], str], Task]
    ) -> None:
        self._sql, self._fields, self._run = sql, fields, run
        self.choices, form = [_choice(field) for field in fields], QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for field, choice in zip(fields, self.choices, strict=True):
            form.addRow(Label(field.label), choice)
            choice.currentTextChanged.connect(self._show_state)
        self._form, self.box = Panel(form), TextBox("SQL", sql, lines=(3, 10))
        self.box.use_code_font()
        self.box.textChanged.connect(self._show_state)
        self._error = Label(look="bad", wrap=True, selectable=True)
        text = tr("Choose other columns or values, or edit the SQL. It runs at once, without the model.")
        parts = self._form, self.box, self._error
        super().__init__(parent, tr("Change the query"), text, *parts, actions={tr("Run"): self._submit}, width=600)

    def _closing(self, action: Action) -> Action:
        return action

    def _changes(self) -> dict[int, str]:
        pairs = enumerate(zip(self._fields, self.choices, strict=True))
        values = {at: choice.currentText() if field.is_filter else choice.value for at, (field, choice) in pairs}
        return {at: value for at, value in values.items() if value != self._fields[at].value}

    def _show_state(self) -> None:
        self._form.setEnabled(self.box.text == self._sql)
        self.box.setEnabled(not self._changes())

    def _submit(self) -> None:
        self.default_button.setEnabled(False)
        task = self._run(self._changes(), "" if self.box.text == self._sql else self.box.text)
        task.succeeded.connect(self.accept)
        task.failed.disconnect()
        task.failed.connect(self._show_error)

    def _show_error(self, failure: Failure) -> None:
        self._error.setText(explain(failure))
        self.default_button.setEnabled(True)


def _choice(field: QueryField) -> Choice:
    choice = Choice(field.label, width=24)
    choice.offer(
        {field.value: field.value} | field.options if field.value not in field.options else field.options, field.value
    )
    choice.setEditable(field.is_filter)
    return choice


def show_examples(parent: QWidget, workspace: Workspace, library: str) -> None:
    def delete(questions: list[str]) -> None:
        workspace.call(api.tables.delete_examples, library=library, questions=questions)

    def show(examples: list[Example]) -> None:
        options = {each.question: f"{each.question}\n{each.query}" for each in examples}
        ask_subset(parent, tr("Saved queries"), tr("Tick those to delete."), options, (), delete)

    workspace.call(api.tables.list_examples, show, library=library)
