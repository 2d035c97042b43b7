"""The workbook, its sheet and its documents, as Validate and Tune both need them."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal

from citewell.desktop.library_state import LibraryState
from citewell.desktop.public import api
from citewell.desktop.widgets.basics import Choice, Panel, row
from citewell.desktop.widgets.columns_dialog import ask_for_columns
from citewell.desktop.widgets.documents_choice import DocumentsChoice
from citewell.desktop.widgets.file_button import FileButton
from citewell.desktop.workspace import Workspace
from citewell.overviews import Outline
from citewell.resources.messages import tr


class WorkbookPicker(Panel):
    changed = Signal()

    def __init__(self, workspace: Workspace, library: LibraryState) -> None:
        self._workspace = workspace
        self.file, self.sheet = FileButton(tr("Choose a test workbook…"), "*.xlsx *.xlsm"), Choice(tr("Sheet"), width=8)
        self.documents = DocumentsChoice(library)
        super().__init__(row(self.file, self.sheet, self.documents))
        self.sheet.hide()
        self.file.picked.connect(self.choose)
        self.sheet.activated.connect(lambda: self.choose(self.book) if self.book else None)
        self.outline: Outline | None = None

    @property
    def book(self) -> Path | None:
        return self.file.path

    def choose_last_used(self) -> None:
        last = Path(self._workspace.preferences.get("workbook", ""))
        if last != self.book and last.is_file():
            self.choose(last, asking=False)

    def choose(self, book: Path, *, asking: bool = True) -> None:
        is_new = book != self.book

        def show(outline: Outline) -> None:
            if book == self.book:
                self.outline = outline
                self.sheet.offer({name: name for name in outline.sheets}, outline.sheet)
                self.sheet.setVisible(len(outline.sheets) > 1)
                if is_new:
                    self.documents.choose_folder(outline.docs)
                if outline.unsettled and self.isVisible() and asking:
                    self.ask_for_columns()
                self.changed.emit()

        self.file.show_file(book)
        self._workspace.preferences.put("workbook", str(book))
        self._workspace.call(api.runs.outline, show, book=book, sheet=self.sheet.value)

    def ask_for_columns(self) -> None:
        book, outline = self.book, self.outline

        def remember(columns: dict[str, str]) -> None:
            assert book and outline
            task = self._workspace.call(api.workbook.choose_columns, book=book, sheet=outline.sheet, columns=columns)
            task.succeeded.connect(lambda: self.choose(book, asking=False))

        if outline:
            ask_for_columns(self, outline, remember)

    def arguments(self) -> dict[str, Any] | None:
        documents = self.documents.arguments()
        return documents and {"book": str(self.book), "sheet": self.sheet.value, **documents}
