"""Changes a column's heading and the type of its values."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from citewell.desktop.widgets.basics import Choice, line_edit
from citewell.desktop.widgets.dialogs import Dialog
from citewell.engine.grid.columns import Column
from citewell.resources.messages import tr


def edit_column(parent: QWidget, column: Column, then: Callable[[Column], object]) -> None:
    def accept() -> None:
        listed = tuple(filter(None, map(str.strip, choices.text().split(";")))) if kind.value == "choice" else ()
        then(Column(column.question, kind.value, listed, heading.text().strip()))

    types = {
        "text": tr("Text"),
        "name": tr("Name"),
        "amount": tr("Amount"),
        "date": tr("Date"),
        "duration": tr("Length of time"),
        "yes/no": tr("Yes or no"),
        "list": tr("List"),
        "choice": tr("One of some choices"),
    }
    heading, kind = line_edit(tr("Heading"), column.heading), Choice(tr("Type"))
    choices = line_edit(tr("The choices, with a semicolon between them"), "; ".join(column.choices))
    kind.currentIndexChanged.connect(lambda: choices.setEnabled(kind.value == "choice"))
    kind.offer(types, column.type)
    Dialog(parent, tr("Change the column"), column.question, heading, kind, choices, actions={tr("OK"): accept})
