"""A person's verdict on each row, the unsure ones first, given with one key."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent

from citewell.desktop.lane import Task
from citewell.desktop.public import api
from citewell.desktop.views.validate.reply import ReplyView
from citewell.desktop.views.validate.rows import outcome, turn_before
from citewell.desktop.widgets.basics import STRETCH, Badge, Label, Panel, button, card, column, row, split
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.widgets.table import Column, Table
from citewell.desktop.workspace import Workspace
from citewell.engine.validation.types import RowResult, RunResult
from citewell.engine.validation.wording import expected
from citewell.overviews import Run
from citewell.resources.messages import tr


def _judged(result: RowResult) -> tuple[str, str]:
    return outcome(result.with_verdict(None))


class ReviewPane(Panel):
    refit_wanted = Signal()
    saved = Signal()
    """Verdicts have reached the workbook, and so changed the run's score."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._saving: Task | None = None
        self._run: RunResult | None = None
        self._verdicts: dict[int, bool | None] = {}
        """By row number."""
        self._unsaved: dict[int, bool | None] = {}
        workspace.closing.connect(self._save)
        self.table = Table(
            tr("Review"),
            [
                Column(tr("Question"), lambda result: result.case.question),
                Column(tr("Result"), lambda result: _judged(result)[0], 84, tone=lambda result: _judged(result)[1]),
                Column(
                    tr("Your verdict"),
                    lambda result: self._status(result)[0],
                    90,
                    tone=lambda result: self._status(result)[1],
                ),
            ],
        )
        self.table.chosen.connect(self._show_row)
        self._body, self._count, self.reply = Stack(tr("Answer"), gap=4), Label(look="small"), ReplyView()
        self.reply.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._refit = button(tr("Fit the weights to my verdicts"), self._refit_once_saved, "link")
        accept = button(tr("Accept (Enter)"), self._accept, "primary")
        decisions = row(
            accept, button(tr("Overrule (X)"), self._overrule), STRETCH, button(tr("Undo"), self._undo, "link")
        )
        listing = Panel(column(self.table, row(self._count, STRETCH, self._refit), gap=2))
        detail = row(gap=10)
        detail.addWidget(self._body, 2)
        detail.addWidget(self.reply, 3)
        super().__init__(column(split("review", (listing, 42), (card(detail, decisions, grow=detail), 58))))
        for keys, action in (("Return; Enter", self._accept), ("X", self._overrule), ("Backspace", self._undo)):
            key = QShortcut(self)
            key.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            key.setAutoRepeat(False)  # A key held down must not pass rows unseen.
            key.setKeys(QKeySequence.listFromString(keys))
            key.activated.connect(action)

    def show_run(self, run: Run | None) -> None:
        """Its rows are read when they come into sight, as the sheet holds them then."""
        self._save()
        self._run = run.result if run else None
        self.table.show_items([])
        if self.isVisible():
            self._read()

    def showEvent(self, event: QShowEvent) -> None:
        self._read()
        self.table.setFocus()

    def _read(self) -> None:
        def show(rows: list[RowResult]) -> None:
            if self._run is run:
                self._verdicts = {result.case.row: result.case.human_is_correct for result in rows}
                self.table.show_items(rows)
                self.table.selectRow(0)

        if (run := self._run) and not self.table.items:
            self._workspace.call(api.workbook.review_order, show, run=replace(run, rows=()))

    def _save(self) -> None:
        """A save rewrites the workbook, so the verdicts that are given meanwhile go together in the next."""
        verdicts, self._unsaved = self._unsaved, {}
        if verdicts and (run := self._run):
            self._saving = self._workspace.call(
                api.workbook.save_verdicts, book=run.path, sheet=run.sheet, verdicts=verdicts
            )
            self._saving.succeeded.connect(lambda: self._save() if self._unsaved else self.saved.emit())
            self._saving.failed.connect(self._show_what_is_saved)

    def _show_what_is_saved(self) -> None:
        self._unsaved = {}
        self.table.show_items([])
        self._read()

    def _refit_once_saved(self) -> None:
        self._save()
        if self._saving and self._saving.active:
            self._saving.succeeded.connect(lambda: self.refit_wanted.emit())
        else:
            self.refit_wanted.emit()

    def _status(self, result: RowResult) -> tuple[str, str]:
        verdict = self._verdicts.get(result.case.row)
        if verdict is None:
            return "", "muted"
        return (tr("Confirmed"), "good") if verdict == result.is_judged_correct else (tr("Overridden"), "warn")

    def _accept(self) -> None:
        if result := self.table.current:
            self._decide(result, result.is_judged_correct)

    def _overrule(self) -> None:
        if result := self.table.current:
            self._decide(result, not result.is_judged_correct)

    def _undo(self) -> None:
        if result := self.table.current:
            self._decide(result, None)

    def _decide(self, result: RowResult, verdict: bool | None) -> None:
        self._verdicts[result.case.row] = self._unsaved[result.case.row] = verdict
        if not (self._saving and self._saving.active):
            self._save()
        if verdict is not None:
            self.table.selectRow(self.table.currentIndex().row() + 1)
        self.table.viewport().update()
        self.table.setFocus()
        self._show_row(self.table.current)

    def _show_row(self, result: RowResult | None) -> None:
        given = sum(verdict is not None for verdict in self._verdicts.values())
        self._count.setText(tr("{count} of {total} checked", count=given, total=len(self._verdicts)))
        self._refit.setEnabled(given > 0)
        self._body.trim()
        self.reply.show_reply(result)
        if result is None:
            return
        verdict = Badge(tr("Right"), "good") if result.is_judged_correct else Badge(tr("Wrong"), "bad")
        doubt = [Badge(tr("Unsure"), "warn")] * result.is_unsure
        before = turn_before(result, self.table.items)
        for part in (
            *([Label(before, "small", wrap=True, selectable=True)] if before else []),
            Label(result.case.question, "strong", wrap=True, selectable=True),
            Label(tr("True answer"), "small"),
            Label(expected(result.case), wrap=True, selectable=True),
            Panel(row(verdict, *doubt, STRETCH)),
            Label(result.values.get("result_reason") or "", "muted", wrap=True, selectable=True),
        ):
            self._body.append(part)
