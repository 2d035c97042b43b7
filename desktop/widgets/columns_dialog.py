"""Which of a sheet's own headers holds what."""

from collections.abc import Callable

from PySide6.QtWidgets import QGridLayout, QWidget

from citewell.desktop.widgets.basics import Choice, Label
from citewell.desktop.widgets.dialogs import Dialog
from citewell.overviews import Outline
from citewell.resources.messages import tr


def ask_for_columns(parent: QWidget, outline: Outline, then: Callable[[dict[str, str]], object]) -> None:
    grid, choices = QGridLayout(), {}
    for number, (name, label) in enumerate(outline.labels.items()):
        choices[name] = choice = Choice(label)
        choice.offer({"": tr("None"), **{header: header for header in outline.headers}}, outline.columns.get(name, ""))
        side, line = divmod(number, (len(outline.labels) + 1) // 2)
        grid.addWidget(Label(label, "warn" if name in outline.unsettled else ""), line, 2 * side)
        grid.addWidget(choice, line, 2 * side + 1)
        grid.setColumnStretch(2 * side + 1, 1)
    text = tr("Choose the header of each column on the sheet {sheet}. The choice is remembered.", sheet=outline.sheet)
    actions = {tr("OK"): lambda: then({name: choice.value for name, choice in choices.items()})}
    Dialog(parent, tr("Which column holds what?"), text, grid, actions=actions, width=700)
