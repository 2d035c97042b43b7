"""A run's rows, and for the chosen one the true and the given answer, each above its page."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from citewell.desktop.lane import Task
from citewell.desktop.translation import tr
from citewell.desktop.widgets.basics import Label, Panel, column, line_edit, plain_tip, row, split
from citewell.desktop.widgets.page_viewer import PageViewer
from citewell.desktop.widgets.table import Column, Table
from citewell.desktop.widgets.text_box import TextBox
from citewell.desktop.workspace import Workspace
from citewell.engine.library.types import Source
from citewell.engine.validation.types import ALTERNATIVES, RowResult

Locator = Callable[[str, Callable[[str], None]], Task]


def outcome(result: RowResult) -> tuple[str, str]:
    if result.is_correct is None:
        return (tr("Unscored"), "warn") if result.values or result.case.problem else ("", "muted")
    return (tr("Right"), "good") if result.is_correct else (tr("Wrong"), "bad")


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
        sides = row(gap=10)
        for side in (self.true, self.given):
            sides.addWidget(side, 1)
        listing = Panel(column(row(self.search, self.failures), self.table, gap=8))
        detail = Panel(column(self.question, self.reason, sides, gap=4, grow=sides))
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
            return found and not (failures and result.is_correct)

        self.table.keep_only(keep)
        self.choose_first()

    def _show_row(self, result: RowResult | None) -> None:
        if result is None:
            self.question.setText(tr("No row is chosen."))
            self.reason.hide()
            self.true.show_side()
            self.given.show_side()
            return
        case, values = result.case, result.values
        self.question.setText(f"{case.test_id}  ·  {case.question[:300]}")
        self.reason.show_text((result.reason or case.problem)[:300])
        metrics = {name: value for name, value in values.items() if name.startswith("metric_") and value is not None}
        lines = (f"{name}: {round(value, 2) if isinstance(value, float) else value}" for name, value in metrics.items())
        self.question.setToolTip(plain_tip("\n".join(lines)))
        true_answer = ALTERNATIVES.join(case.answers) or tr("(a refusal)")
        self.true.show_side(true_answer, (*case.files, "")[0], (*case.pages, 1)[0], (*case.answers, "")[0])
        answer, file, quote = (
            str(values.get(f"output_{name}") or "") for name in ("answer", "reference_doc_filename", "quote")
        )
        self.given.show_side(answer, file, values.get("output_reference_doc_page"), quote)
