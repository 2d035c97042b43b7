"""The fact-check pass: each answer beside its page, least confident first, decided from the keyboard."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from citewell.desktop.views.score import words
from citewell.desktop.widgets.basics import (
    STRETCH,
    Badge,
    Label,
    Panel,
    button,
    card,
    column,
    icon_button,
    line_edit,
    row,
    split,
)
from citewell.desktop.widgets.page_viewer import PageViewer
from citewell.desktop.widgets.source_card import SourceCard
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.workspace import Workspace
from citewell.engine.scorecards.types import Finding, Scorecard
from citewell.engine.scorecards.wording import sureness
from citewell.resources.messages import tr


class FactCheck(Panel):
    reviewed = Signal(object, object, str)
    """A finding, its score (None takes the review back) and a note."""

    def __init__(self, workspace: Workspace) -> None:
        self.findings: list[Finding] = []
        self.position = 0
        self.viewer, self._body = PageViewer(workspace), Stack(tr("Answer"), gap=8)
        self._count, self._status = Label(look="muted"), Badge()
        self.note = line_edit(tr("A note on your decision (N)"))
        self._confirm = button(tr("Confirm (Enter)"), self._confirm_current, "primary")
        self._scores = [button(str(score), partial(self._decide, score)) for score in range(4)]
        for score, choice in enumerate(self._scores):
            choice.setFixedWidth(choice.fontMetrics().horizontalAdvance("0") + 30)
            choice.setAccessibleName(tr("Give the score {score}", score=score))
        previous = icon_button("up", tr("Previous answer"), lambda: self.go_to(self.position - 1))
        following = icon_button("down", tr("Next answer"), lambda: self.go_to(self.position + 1))
        undo = button(tr("Undo"), lambda: self._decide(None), "link")
        decisions = row(self._confirm, Label(tr("or give"), "muted"), *self._scores, STRETCH, undo, gap=6)
        heading = row(self._count, STRETCH, self._status, previous, following, gap=4)
        answer = card(heading, self._body, self.note, decisions, grow=self._body)
        super().__init__(column(split("fact check", (answer, 50), (self.viewer, 50))))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Fact-check"))

    def show_scorecard(self, scorecard: Scorecard, *, fresh: bool) -> None:
        self.findings = scorecard.least_confident_first()
        if fresh:
            waiting = scorecard.least_confident_first(unreviewed_only=True)
            self.go_to(self.findings.index(waiting[0]) if waiting else 0)
        self._show_status()

    def go_to(self, position: int) -> None:
        if not 0 <= position < len(self.findings):
            return
        self.position, finding = position, self.findings[position]
        question, sources = finding.question, finding.answer.sources or finding.answer.nearest[:1]
        facts = "  ·  ".join(filter(None, [tr("The model gave {score}", score=finding.model_score), sureness(finding)]))
        place = [finding.company, question.code, question.label, tr("drafted by the model") if question.drafted else ""]
        human = tr("A person answered: {answer}", answer=finding.comparison.human_answer) if finding.comparison else ""
        self._body.trim()
        for part in (
            Label("  ·  ".join(filter(None, place)), "small", wrap=True),
            Label(question.text, "heading", wrap=True),
            Panel(row(Badge(*words.verdict(finding)), Label(facts, "muted"), STRETCH)),
            Label(finding.answer.text, wrap=True, selectable=True),
            *(Label(remark, "warn", wrap=True) for remark in (finding.answer.note, human) if remark),
            *(SourceCard(source, self.viewer.show_source) for source in sources),
        ):
            self._body.append(part)
        for score, choice in enumerate(self._scores):
            choice.setEnabled(score in finding.allowed_scores)
        self.note.setText(finding.review.note if finding.review else "")
        self.viewer.show_source(sources[0] if sources else None)
        self._show_status()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self.focusWidget() is self.note:
            if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
                self.setFocus()  # The note is written; the decision comes next.
        elif event.isAutoRepeat() or self.focusWidget() is self.viewer.number:
            return  # Neither a key held down nor a typed page number may confirm an answer.
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._confirm_current()
        elif event.text() in ("0", "1", "2", "3"):
            self._decide(int(event.text()))
        elif key == Qt.Key.Key_Backspace:
            self._decide(None)
        elif key == Qt.Key.Key_N:
            self.note.setFocus()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Down):
            self.go_to(self.position + (1 if key in (Qt.Key.Key_Right, Qt.Key.Key_Down) else -1))
        else:
            super().keyPressEvent(event)

    def _confirm_current(self) -> None:
        if self.findings:
            finding = self.findings[self.position]
            self._decide(finding.score)

    def _decide(self, score: int | None) -> None:
        if not self.findings or score not in (None, *self.findings[self.position].allowed_scores):
            return
        self.reviewed.emit(self.findings[self.position], score, self.note.text().strip())
        if score is not None:
            self.go_to(self.position + 1)
        self.setFocus()

    def _show_status(self) -> None:
        if self.findings:
            checked, finding = sum(each.review is not None for each in self.findings), self.findings[self.position]
            count = tr(
                "{number} of {total}, {checked} checked",
                number=self.position + 1,
                total=len(self.findings),
                checked=checked,
            )
            self._count.setText(count)
            text, tone = words.status(finding)
            self._status.show_state(text and f"{text}: {finding.score}", tone)
