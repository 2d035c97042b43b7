"""The switch that serves the libraries to other programs, with the address and token that they need."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit

from citewell.desktop.serving import Serving
from citewell.desktop.widgets.basics import Label, Number, Panel, button, column, line_edit, named, row
from citewell.desktop.workspace import Workspace
from citewell.resources.messages import tr

_USUAL_PORT = 8765


class ServingCard(Panel):
    def __init__(self, workspace: Workspace) -> None:
        self._preferences, self.serving = workspace.preferences, Serving(workspace)
        self.switch = QCheckBox(tr("Let other programs on this computer ask the libraries"))
        self.port = Number(tr("Port"), self._preferences.get("port", _USUAL_PORT), 0, 65535)
        self.port.setSpecialValueText(tr("Any"))
        self.address, self.token = line_edit(tr("Address")), line_edit(tr("Token"))
        self._details = Panel(
            column(_copyable(self.address, tr("Copy the address")), _copyable(self.token, tr("Copy the token")))
        )
        text = tr("They use OpenAI's chat protocol and this window's model. It is off at every start.")
        controls = row(self.switch, Label(tr("Port")), self.port, grow=self.switch)
        parts = Label(tr("Other programs"), "heading"), controls, Label(text, "small", wrap=True), self._details
        super().__init__(column(*parts, margin=14), "card")
        self.switch.toggled.connect(self._switch)
        self.serving.changed.connect(self._show)
        self._show()

    def _switch(self, on: bool) -> None:
        if not self.serving.switching:
            self._preferences.put("port", port := int(self.port.value()))
            self.serving.switch(on, port)

    def _show(self) -> None:
        if self.serving.switching:
            return
        server = self.serving.server
        with QSignalBlocker(self.switch):
            self.switch.setChecked(server is not None)
        self.port.setEnabled(server is None)
        self._details.setVisible(server is not None)
        self.address.setText(server.url if server else "")
        self.token.setText(server.token if server else "")


def _copyable(field: QLineEdit, action: str) -> Panel:
    field.setReadOnly(True)
    title = Label(field.accessibleName())
    title.setMinimumWidth(80)
    copy = button(tr("Copy"), lambda: QApplication.clipboard().setText(field.text()), "link")
    return Panel(row(title, field, named(copy, action), grow=field))
