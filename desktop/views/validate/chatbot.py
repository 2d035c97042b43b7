"""Where another chatbot answers, with one question to try it on."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QWidget

from citewell.desktop.lane import Task
from citewell.desktop.public import api
from citewell.desktop.widgets.basics import Label, Number, button, line_edit, restyle, row
from citewell.desktop.widgets.dialogs import Dialog, pick_file
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.worker import Failure
from citewell.desktop.workspace import Workspace, explain
from citewell.engine.validation.endpoints import KEY_VARIABLE, Endpoint
from citewell.engine.validation.types import Output
from citewell.resources.messages import tr


class ChatbotDialog(Dialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, question: str, then: Callable[[Endpoint | str], object]
    ) -> None:
        self._workspace = workspace
        self._trial: Task | None = None
        last = workspace.preferences.get("chatbot", {})
        self.address, self.model = (
            line_edit(tr("Address"), last.get("url", "")),
            line_edit(tr("Model"), last.get("model", "")),
        )
        self.address.setPlaceholderText("http://127.0.0.1:8080/v1")
        self.model.setPlaceholderText(tr("The first that it lists"))
        self.parallel = Number(tr("Requests at once"), last.get("parallel", Endpoint.parallel), 1, 64)
        self.question, self.reply = line_edit(tr("Question"), question), Label(wrap=True, selectable=True)
        browse = button(
            tr("TOML file…"),
            lambda: pick_file(self, tr("Chatbot"), "*.toml", lambda path: self.address.setText(str(path))),
        )
        form = QFormLayout()
        form.addRow(Label(tr("Address")), row(self.address, browse))
        form.addRow(Label(tr("Model")), row(self.model, Label(tr("Requests at once")), self.parallel, grow=self.model))
        form.addRow(Label(tr("Question")), row(self.question, button(tr("Try it"), self._try)))
        replies = Stack(tr("Answer"), self.reply)
        replies.setFixedHeight(5 * replies.fontMetrics().height())
        text = tr(
            "Give an OpenAI-compatible address, or a TOML file for another API. The questions are sent there. "
            "A key is read from the environment variable {name}.",
            name=KEY_VARIABLE,
        )
        actions = {tr("Run"): lambda: then(self._chatbot())}
        super().__init__(parent, tr("Test another chatbot"), text, form, replies, actions=actions, width=620)
        self.address.textChanged.connect(self._enable)
        self.finished.connect(self._abandon)
        self._enable()

    @property
    def _is_file(self) -> bool:
        return Path(self.address.text().strip()).suffix.lower() == ".toml"

    def _enable(self) -> None:
        self.default_button.setEnabled(bool(self.address.text().strip()))
        for field in (self.model, self.parallel):
            field.setEnabled(not self._is_file)

    def _chatbot(self) -> Endpoint | str:
        endpoint = Endpoint(self.address.text().strip(), self.model.text().strip(), parallel=int(self.parallel.value()))
        self._workspace.preferences.put("chatbot", endpoint.to_dict())
        return endpoint.url if self._is_file else endpoint

    def _try(self) -> None:
        self._abandon()
        self._say(tr("Waiting for its answer…"), "muted")
        self._trial = self._workspace.call(
            api.workbook.try_chatbot, self._show, chatbot=self._chatbot(), question=self.question.text()
        )
        self._trial.failed.disconnect()
        self._trial.failed.connect(self._show_failure)

    def _abandon(self) -> None:
        if self._trial:
            self._trial.abandon()

    def _show(self, output: Output) -> None:
        source = "  ·  ".join(filter(None, [output.file, tr("p. {page}", page=output.page) if output.page else ""]))
        self._say(output.error or f"{output.answer}\n{source}".strip(), "bad" if output.error else "")

    def _show_failure(self, failure: Failure) -> None:
        self._say(explain(failure), "bad")

    def _say(self, text: str, look: str) -> None:
        self.reply.setText(text)
        restyle(self.reply, look=look)
