"""Turns an answer, corrected where need be, into a row of a test workbook."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from citewell.desktop.library_state import LibraryState
from citewell.desktop.public import api
from citewell.desktop.widgets.basics import Choice, Label, Number, row
from citewell.desktop.widgets.dialogs import Dialog, pick_destination
from citewell.desktop.widgets.text_box import TextBox
from citewell.desktop.workspace import Workspace
from citewell.engine.asking.conversations import Exchange
from citewell.engine.validation.types import TestCase, Written
from citewell.resources.messages import tr


class AddTestDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        library: LibraryState,
        exchange: Exchange,
        earlier: Sequence[Exchange],
    ) -> None:
        answer = exchange.answer
        source = answer.sources[0] if answer.sources else None
        self._parent, self._workspace, self._language, self._earlier = parent, workspace, answer.language, earlier
        self.question = TextBox(tr("Question"), exchange.question, lines=(1, 4))
        self.answer = TextBox(tr("True answer"), answer.text if answer.answered else "", lines=(2, 6))
        self.file, self.page = Choice(tr("File"), width=24), Number(tr("Page"), source.page if source else 0, 0, 99999)
        files = [document.file for document in library.readable] + ([source.file] if source else [])
        self.file.offer({"": tr("No file"), **{file: file for file in files}}, source.file if source else "")
        self.page.setSpecialValueText(tr("No page"))
        self.follows = QCheckBox(tr("It is a follow-up: add the earlier questions too"))
        form = QFormLayout()
        form.addRow(Label(tr("Question")), self.question)
        form.addRow(Label(tr("True answer")), self.answer)
        form.addRow(Label(tr("Source")), row(self.file, self.page, grow=self.file))
        if earlier:
            form.addRow(Label(), self.follows)
        book = Path(workspace.preferences.get("workbook", ""))
        actions = (
            {tr("Add to {file}", file=book.name): lambda: self._add(book, self._cases())} if book.is_file() else {}
        )
        text = tr("Correct the answer if it is wrong. Leave it empty if the right response is to refuse.")
        super().__init__(
            parent, tr("Add to test workbook"), text, form, actions={**actions, tr("Choose a workbook…"): self._pick}
        )
        self.answer.setFocus()

    def _cases(self) -> list[TestCase]:
        earlier = self._earlier if self.follows.isChecked() else ()
        cases = [_as_given(exchange, is_followup=number > 0) for number, exchange in enumerate(earlier)]
        answer, page = self.answer.text, int(self.page.value())
        files = (self.file.value,) if answer and self.file.value else ()
        pages = (page,) if files and page else ()
        answers = (answer,) if answer else ()
        return [*cases, TestCase("", self.question.text, answers, files, pages, self._language, bool(cases))]

    def _pick(self) -> None:
        cases = self._cases()
        pick_destination(
            self._parent, tr("Test workbook"), "tests.xlsx", lambda book: self._add(book, cases), adding=True
        )

    def _add(self, book: Path, cases: list[TestCase]) -> None:
        workspace = self._workspace

        def confirm(written: Written) -> None:
            workspace.preferences.put("workbook", str(book))
            text = " ".join([tr("Added to {file}.", file=Path(written.path).name), *written.notes])
            workspace.notify(text, action=(tr("Validate"), lambda: workspace.files_given.emit([Path(written.path)])))

        workspace.call(api.workbook.append_cases, confirm, book=book, rows=cases)


def _as_given(exchange: Exchange, *, is_followup: bool) -> TestCase:
    answer = exchange.answer
    sources = answer.sources[:1] if answer.answered else ()
    files, pages = tuple(source.file for source in sources), tuple(source.page for source in sources)
    answers = (answer.text,) if answer.answered else ()
    return TestCase("", exchange.question, answers, files, pages, answer.language, is_followup)
