"""The next run's name, and how many times it asks each question."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from citewell.desktop.widgets.basics import Label, Number, line_edit
from citewell.desktop.widgets.dialogs import Dialog
from citewell.resources.messages import tr


class OptionsDialog(Dialog):
    def __init__(self, parent: QWidget, options: Mapping[str, Any], then: Callable[[dict[str, Any]], object]) -> None:
        self.name = line_edit(tr("Name"), options.get("name", ""))
        self.repeat = Number(tr("Times to ask each question"), options.get("repeat", 1), 1, 100)
        form = QFormLayout()
        form.addRow(Label(tr("Name")), self.name)
        form.addRow(Label(tr("Times to ask each question")), self.repeat)
        text = tr("A run with no name gets a number. Asking several times shows which answers vary.")
        actions = {tr("OK"): lambda: then({"name": self.name.text(), "repeat": int(self.repeat.value())})}
        super().__init__(parent, tr("The next run"), text, form, actions=actions)
