"""The formula's weights, with the score that they would give."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal

from citewell.desktop.lane import Task
from citewell.desktop.public import api
from citewell.desktop.widgets.basics import STRETCH, Label, Number, Panel, button, card, column, row
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.workspace import Workspace
from citewell.engine.validation.types import Estimate
from citewell.overviews import Book, Run
from citewell.resources.messages import tr


class WeightsPane(Panel):
    saved = Signal()

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._book: tuple[Path, Book] | None = None
        self._run: Run | None = None
        self._previewing: Task | None = None
        self.fields: dict[str, Number] = {}
        self._lines, self.preview = Stack(tr("Weights"), gap=6), Label(look="strong")
        actions = row(
            self.preview,
            STRETCH,
            button(tr("Restore defaults"), self._restore),
            button(tr("Save to the workbook"), self._save),
        )
        super().__init__(column(card(self._lines), actions))

    @property
    def weights(self) -> dict[str, float]:
        """A field shows a weight rounded, which must not change one that was left alone."""
        saved = {name: value for name, value, _ in self._book[1].weights} if self._book else {}
        return {
            name: saved[name] if abs(field.value() - saved[name]) < 6e-4 else field.value()
            for name, field in self.fields.items()
        }

    def show_book(self, path: Path, book: Book, run: Run | None) -> None:
        self._book, self._run = (path, book), run
        for name, value, meaning in book.weights:
            if name not in self.fields:
                self._add_line(name, meaning)
            with QSignalBlocker(self.fields[name]):
                self.fields[name].setValue(value)
        self.preview.setText(tr("Change a weight to see the score that it gives.") if run else "")

    def _add_line(self, name: str, meaning: str) -> None:
        self.fields[name] = field = Number(name, 0, -1000, 1000, 3)
        field.valueChanged.connect(self._preview)
        field.setAcceptDrops(False)
        title, words = Label(name), Label(meaning, "small", wrap=True)
        title.setFixedWidth(140)
        self._lines.append(Panel(row(title, field, words, gap=14, grow=words)))

    def _preview(self) -> None:
        before = self._run.estimate if self._run else None
        if self._run is None or before is None:
            return

        def show(after: Estimate) -> None:
            self.preview.setText(
                tr("With these weights: {after}, from {before}", after=f"{after.mean:.1f}", before=f"{before.mean:.1f}")
            )

        if self._previewing:
            self._previewing.abandon()
        self._previewing = self._workspace.call(
            api.runs.score_with, show, rows=self._run.result.rows, weights=self.weights
        )

    def _restore(self) -> None:
        for name, value in self._book[1].default_weights.items() if self._book else ():
            with QSignalBlocker(self.fields[name]):
                self.fields[name].setValue(value)
        self._preview()

    def _save(self) -> None:
        def confirm(path: Path) -> None:
            self._workspace.notify_saved(path)
            self.saved.emit()

        if self._book:
            self._workspace.call(api.runs.save_weights, confirm, book=self._book[0], weights=self.weights)
