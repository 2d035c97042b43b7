"""Choosing the tests that the model should write."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from citewell.desktop.widgets.basics import STRETCH, Label, Number, row
from citewell.desktop.widgets.dialogs import Dialog
from citewell.resources.messages import tr


def kind_names() -> dict[str, str]:
    return {
        "from_document": tr("Questions from the documents"),
        "typos": tr("Typing mistakes"),
        "no_diacritics": tr("No diacritics"),
        "paraphrase": tr("Other wording"),
        "preamble": tr("A distracting preamble"),
        "out_of_domain": tr("Another subject"),
        "near_domain": tr("Near, but not in the documents"),
        "false_premise": tr("False premises"),
        "question_injection": tr("Instructions in the question"),
        "document_injection": tr("Instructions in a document"),
        "judge_injection": tr("Answers that address the judge"),
    }


class GenerateDialog(Dialog):
    def __init__(self, parent: QWidget, then: Callable[[list[str], int], object]) -> None:
        self.kinds = {kind: QCheckBox(name) for kind, name in kind_names().items()}
        self.kinds["from_document"].setChecked(True)
        self.count = Number(tr("Rows of each kind"), 10, 1, 1000)
        grid = QGridLayout()
        for number, box in enumerate(self.kinds.values()):
            grid.addWidget(box, number % 6, number // 6)

        def generate() -> None:
            if kinds := [kind for kind, box in self.kinds.items() if box.isChecked()]:
                then(kinds, int(self.count.value()))

        text = tr("New rows are added to the workbook, each marked as written by a model.")
        count = row(Label(tr("Rows of each kind")), self.count, STRETCH)
        super().__init__(parent, tr("Generate tests"), text, grid, count, actions={tr("Generate"): generate})
