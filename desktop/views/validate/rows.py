"""A run's rows, and for the chosen one the true and the given answer, each above its page."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from citewell.desktop.lane import Task
from citewell.desktop.widgets.basics import Label, Panel, button, column, line_edit, row, split
from citewell.desktop.widgets.dialogs import Dialog
from citewell.desktop.widgets.page_viewer import PageViewer
from citewell.desktop.widgets.table import Column, Table
from citewell.desktop.widgets.text_box import TextBox
from citewell.desktop.workspace import Workspace
from citewell.engine.library.types import Source
from citewell.engine.validation.types import ALTERNATIVES, RowResult
from citewell.resources.messages import tr

Locator = Callable[[str, Callable[[str], None]], Task]


def outcome(result: RowResult) -> tuple[str, str]:
    if result.is_correct is None:
        return (tr("Unscored"), "warn") if result.values or result.case.problem else ("", "muted")
    if result.is_unsure:
        return tr("Right?") if result.is_correct else tr("Wrong?"), "warn"
    return (tr("Right"), "good") if result.is_correct else (tr("Wrong"), "bad")


def true_answer(result: RowResult) -> str:
    return ALTERNATIVES.join(result.case.answers) or tr("(a refusal)")


class Side(Panel):
    def __init__(self, workspace: Workspace, title: str, locate: Locator) -> None:
        self._locate = locate
        self._locating: Task | None = None
        self.answer, self.viewer = TextBox(title, lines=(2, 2)), PageViewer(workspace, compact=True)
        self.answer.setReadOnly(True)
        self.answer.setPlaceholderText("")
        super().__init__(column(Label(title, "small"), self.answer, self.viewer, gap=4, grow=self.viewer))

    def show_side(self, answer: str = "", file: str = "", page: object = None, quote: str = "") -> None:
        def show_page(path: str) -> None:
            source = Source(file, page if isinstance(page, int) else 1, quote, path)
            self.viewer.show_source(source, absent=tr("{file} is not among the documents.", file=file))

        self.answer.setPlainText(answer)
        self.viewer.show_source(None)
        if self._locating:
            self._locating.abandon()
        self._locating = self._locate(file, show_page) if file else None


class RowsPane(Panel):
    def __init__(self, workspace: Workspace, locate: Locator) -> None:
        self.table = Table(
            tr("Rows"),
            [
                Column(tr("Question"), lambda result: result.case.question),
                Column(tr("Result"), lambda result: outcome(result)[0], 84, tone=lambda result: outcome(result)[1]),
                Column(tr("Points"), lambda result: result.score, 50, ".0f"),
            ],
        )
        self.search, self.failures = line_edit(tr("Filter the rows")), QCheckBox(tr("Failures only"))
        self.true, self.given = Side(workspace, tr("True answer"), locate), Side(workspace, tr("Given answer"), locate)
        self.true.viewer.expects_quote = False  # A true answer need not be worded as the page is.
        self.question, self.reason = Label(look="strong", wrap=True, selectable=True), Label(look="warn", wrap=True)
        self._metrics = button(tr("Metrics…"), self._show_metrics, "link")
        sides = row(gap=10)
        for side in (self.true, self.given):
            sides.addWidget(side, 1)
        listing = Panel(column(row(self.search, self.failures), self.table, gap=8))
        detail = Panel(
            column(row(self.question, self._metrics, grow=self.question), self.reason, sides, gap=6, grow=sides)
        )
        super().__init__(column(split("rows", (listing, 37), (detail, 63))))
        self.search.textChanged.connect(self._filter)
        self.failures.toggled.connect(self._filter)
        self.table.chosen.connect(self._show_row)

    def choose_first(self) -> None:
        if self.table.current is None:
            self.table.selectRow(0)

    def _filter(self) -> None:
        wanted, failures = self.search.text().casefold(), self.failures.isChecked()

        def keep(result: RowResult) -> bool:
            case = result.case
            found = not wanted or wanted in f"{case.test_id} {case.kind} {case.question} {result.reason}".casefold()
            return found and not (failures and result.is_correct and not result.is_unsure)

        self.table.keep_only(keep)
        self.choose_first()

    def _show_row(self, result: RowResult | None) -> None:
        self._metrics.setVisible(bool(result and result.values))
        if result is None:
            self.question.setText(tr("No row is chosen."))
            self.reason.hide()
            self.true.show_side()
            self.given.show_side()
            return
        case, values = result.case, result.values
        self.question.setText(f"{case.test_id}  ·  {case.question[:300]}")
        self.reason.show_text((result.reason or case.problem)[:300])
        self.true.show_side(true_answer(result), (*case.files, "")[0], (*case.pages, 1)[0], (*case.answers, "")[0])
        answer, file, quote = (
            str(values.get(f"output_{name}") or "") for name in ("answer", "reference_doc_filename", "quote")
        )
        self.given.show_side(answer, file, values.get("output_reference_doc_page"), quote)

    def _show_metrics(self) -> None:
        result: RowResult = self.table.current
        table = Table(
            tr("Metrics"), [Column(tr("Column"), lambda cell: cell[0]), Column(tr("Value"), lambda cell: cell[1], 240)]
        )
        table.show_items(
            [(name, round(value, 3) if isinstance(value, float) else value) for name, value in result.values.items()]
        )
        table.setMinimumSize(620, 260)
        Dialog(self, tr("Metrics"), result.case.question[:300], table, actions={})
