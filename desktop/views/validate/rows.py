"""A run's rows, and for the chosen one the true answer and the whole reply, beside the page of a source."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from textwrap import shorten

from PySide6.QtWidgets import QCheckBox

from citewell.desktop.lane import Task
from citewell.desktop.views.validate.reply import ReplyView
from citewell.desktop.widgets.basics import Choice, Label, Panel, button, column, line_edit, row, split
from citewell.desktop.widgets.dialogs import Dialog
from citewell.desktop.widgets.page_viewer import PageViewer
from citewell.desktop.widgets.table import Column, Table
from citewell.desktop.widgets.text_box import TextBox
from citewell.desktop.workspace import Workspace
from citewell.engine.judging.marks import Mark
from citewell.engine.judging.reply import statements_in
from citewell.engine.library.types import Source
from citewell.engine.validation.types import RowResult
from citewell.engine.validation.wording import expected
from citewell.resources.messages import tr

Locator = Callable[[str, Callable[[str], None]], Task]


def outcome(result: RowResult) -> tuple[str, str]:
    if result.is_correct is None:
        return (tr("Unscored"), "warn") if result.values or result.case.problem else ("", "muted")
    if result.is_unsure:
        return tr("Right?") if result.is_correct else tr("Wrong?"), "warn"
    return (tr("Right"), "good") if result.is_correct else (tr("Wrong"), "bad")


def turn_before(result: RowResult, rows: Sequence[RowResult]) -> str:
    """For a follow-up, the exchange that it follows."""
    case = result.case
    earlier = [
        row
        for row in rows
        if (row.case.group, row.case.repeat) == (case.group, case.repeat) and row.case.row < case.row
    ]
    if not (case.is_followup and earlier):
        return ""
    before = max(earlier, key=lambda row: row.case.row)
    said = [each for line in statements_in(before.answer) for each in line]
    answer = " ".join(claim.text for claim in before.claims) or " ".join(each.text for each in said)
    return tr(
        "Before it: “{question}” – “{answer}”", question=shorten(before.case.question, 120), answer=shorten(answer, 200)
    )


class SourcePage(Panel):
    """The page of the true answer, of the source that was cited, or of a claim that was picked."""

    def __init__(self, workspace: Workspace, locate: Locator) -> None:
        self._locate = locate
        self._locating: Task | None = None
        self._sources: dict[str, Source] = {}
        self._names = {
            "claim": tr("The claim's source"),
            "true": tr("The true source"),
            "cited": tr("The cited source"),
        }
        self.which, self.viewer = Choice(tr("Which source")), PageViewer(workspace, compact=True)
        self.which.activated.connect(self._show)
        super().__init__(column(self.which, self.viewer, gap=4, grow=self.viewer))

    def show_row(self, result: RowResult | None) -> None:
        self._sources = {}
        if result:
            case, values = result.case, result.values
            page, quote = values.get("output_reference_doc_page"), str(values.get("output_quote") or "")
            sources = {
                "true": Source((*case.files, "")[0], (*case.pages, 1)[0], (*case.answers, "")[0]),
                "cited": Source(
                    str(values.get("output_reference_doc_filename") or ""), page if isinstance(page, int) else 1, quote
                ),
            }
            self._sources = {name: source for name, source in sources.items() if source.file}
        claims = [claim for claim in result.claims if claim.file] if result else []
        doubted = [claim for claim in claims if claim.status != "borne out" and not (result and result.is_correct)]
        if shown := doubted or (claims if not self._sources else []):
            self.show_claim(shown[0])
        else:
            self._offer(next(iter(self._sources), ""))

    def show_claim(self, claim: Mark) -> None:
        self._sources["claim"] = Source(claim.file, claim.page or 1, claim.quote)
        self._offer("claim")

    def _offer(self, chosen: str) -> None:
        self.which.offer({name: self._names[name] for name in self._sources}, chosen)
        self.which.setVisible(bool(self._sources))
        self._show()

    def _show(self) -> None:
        def show_page(path: str) -> None:
            assert source
            absent = tr("{file} is not among the documents.", file=source.file)
            self.viewer.show_source(replace(source, path=path), absent=absent)

        source = self._sources.get(self.which.value)
        self.viewer.expects_quote = self.which.value != "true"  # A true answer need not be worded as the page is.
        self.viewer.show_source(None)
        if self._locating:
            self._locating.abandon()
        self._locating = self._locate(source.file, show_page) if source else None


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
        self.true, self.given, self.page = (
            TextBox(tr("True answer"), lines=(1, 3)),
            ReplyView(),
            SourcePage(workspace, locate),
        )
        self.true.setReadOnly(True)
        self.true.setPlaceholderText("")
        self.given.claim_picked.connect(self.page.show_claim)
        self.question, self.reason = Label(look="strong", wrap=True, selectable=True), Label(look="warn", wrap=True)
        self.before = Label(look="small", wrap=True, selectable=True)
        self._metrics = button(tr("Metrics…"), self._show_metrics, "link")
        titles = Label(tr("True answer"), "small"), Label(tr("Given answer"), "small")
        answers = Panel(column(titles[0], self.true, titles[1], self.given, gap=4, grow=self.given))
        sides = split("reply", (answers, 54), (self.page, 46))
        listing = Panel(column(row(self.search, self.failures), self.table, gap=8))
        asked = row(self.question, self._metrics, grow=self.question)
        detail = Panel(column(self.before, asked, self.reason, sides, gap=6, grow=sides))
        super().__init__(column(split("rows", (listing, 33), (detail, 67))))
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
        self.given.show_reply(result)
        self.page.show_row(result)
        self.true.setPlainText(expected(result.case) if result else "")
        self.before.show_text(turn_before(result, self.table.items) if result else "")
        self.reason.show_text((result.reason or result.case.problem)[:300] if result else "")
        self.question.setText(
            f"{result.case.test_id}  ·  {result.case.question[:300]}" if result else tr("No row is chosen.")
        )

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
