"""Choosing the tests that the model should write."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from citewell.desktop.widgets.basics import STRETCH, Label, Number, row
from citewell.desktop.widgets.dialogs import Dialog
from citewell.engine.validation.statistics import ORIGINAL
from citewell.engine.validation.wording import KIND_NAMES
from citewell.resources.messages import tr


def kind_names() -> dict[str, str]:
    return {kind: tr(name) for kind, name in KIND_NAMES.items() if kind != ORIGINAL}


class GenerateDialog(Dialog):
    def __init__(self, parent: QWidget, then: Callable[[list[str], int], object]) -> None:
        self.kinds = {kind: QCheckBox(name) for kind, name in kind_names().items()}
        self.kinds["from_document"].setChecked(True)
        self.count = Number(tr("Rows of each kind"), 10, 1, 1000)
        grid = QGridLayout()
        for number, box in enumerate(self.kinds.values()):
            grid.addWidget(box, number % 8, number // 8)

        def generate() -> None:
            if kinds := [kind for kind, box in self.kinds.items() if box.isChecked()]:
                then(kinds, int(self.count.value()))

        text = tr("New rows are added to the workbook, each marked as written by a model.")
        count = row(Label(tr("Rows of each kind")), self.count, STRETCH)
        super().__init__(parent, tr("Generate tests"), text, grid, count, actions={tr("Generate"): generate})
