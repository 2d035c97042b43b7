"""A workbook, its runs and its score."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.lane import Task
from citewell.desktop.public import api
from citewell.desktop.views.base import View
from citewell.desktop.views.validate.chatbot import ChatbotDialog
from citewell.desktop.views.validate.generating import GenerateDialog
from citewell.desktop.views.validate.options import OptionsDialog
from citewell.desktop.views.validate.review import ReviewPane
from citewell.desktop.views.validate.rows import RowsPane
from citewell.desktop.views.validate.runs import ComparePane, HistoryPane, interval_text, kinds_table, run_verdict
from citewell.desktop.views.validate.weights import WeightsPane
from citewell.desktop.widgets.basics import STRETCH, Choice, Panel, button, column, row, tabs, with_menu
from citewell.desktop.widgets.dialogs import pick_destination, pick_file
from citewell.desktop.widgets.empty_state import EmptyState, Switch
from citewell.desktop.widgets.headline import Headline
from citewell.desktop.widgets.workbook_picker import WorkbookPicker
from citewell.desktop.workspace import open_externally
from citewell.engine.base.jobs import Progress
from citewell.engine.validation.types import RowResult, RunResult, TestCase, Written
from citewell.engine.validation.wording import KIND_NAMES
from citewell.overviews import Book, Run
from citewell.resources.messages import tr

_TESTS = -1
"""Among the runs: the test sheet itself."""


class ValidateView(View):
    def build(self) -> None:
        self.book: Book | None = None
        self._results: Path | None = None
        """Where the last run went, if the workbook was open elsewhere."""
        self._tests_first = False
        self._live = (0, 0.0)
        self._next_run: dict[str, Any] = {}
        self.picker = WorkbookPicker(self.workspace, self.library)
        self.picker.changed.connect(self._load)
        self.picker.changed.connect(self._suggest_mode)
        self.picker.file.picked.connect(self._forget_last_job)
        modes = {
            "": tr("Answer and score"),
            "fresh": tr("Answer afresh"),
            "chatbot": tr("Test another chatbot"),
            "pasted": tr("Score the pasted answers"),
            "audit": tr("Audit against the documents"),
            "retrieval_only": tr("Search only"),
            "rescore": tr("Score the answers again"),
            "refit": tr("Fit the weights to my verdicts"),
        }
        self.mode, self.run = (
            Choice(tr("What to run"), modes, max(map(len, modes.values())) - 6),
            self.run_button(tr("Run"), self._start),
        )
        entries = {
            tr("New from the template…"): self._new_workbook,
            tr("Import questions…"): lambda: pick_file(
                self, tr("Questions"), "*.csv *.json *.jsonl *.txt *.docx *.xlsx", self._import
            ),
            tr("Choose the columns…"): self.picker.ask_for_columns,
            tr("Name and repeat the next run…"): lambda: OptionsDialog(self, self._next_run, self._take_options),
            tr("Save a report of this run…"): self._save_report,
            tr("Open in its own program"): lambda: open_externally(self.picker.book) if self.picker.book else None,
        }
        empty = EmptyState(
            "validate",
            tr("Test the answers against ones you trust"),
            tr(
                "Drop an Excel workbook of questions and true answers here. Each run adds a sheet of metrics and "
                "gives one score from 0 to 100."
            ),
            button(
                tr("Try the sample workbook"),
                lambda: self.workspace.call(api.runs.copy_samples, self.picker.choose),
                "primary",
            ),
            button(tr("New from the template…"), self._new_workbook),
        )
        self._switch = Switch(empty, self._panes())
        actions: list[QWidget] = [
            button(tr("Generate tests…"), self._ask_what_to_generate),
            with_menu(button(tr("Workbook")), entries),
        ]
        controls = row(self.picker, STRETCH, self.mode, self.run)
        self.arrange(
            tr("Validate"), tr("How often are the answers right, and why not?"), actions, controls, self._switch
        )
        self._enable()
        self.picker.choose_last_used()

    def open(self, kind: str, path: Path) -> None:
        if kind == "pairs":
            self._import(path)
        else:
            self._forget_last_job()
            self.picker.choose(path)

    def follow(self, job: QueuedJob) -> None:
        book = Path(job.arguments.get("book") or job.arguments["workbook"])
        if book != self.picker.book and book.exists():
            self.picker.choose(book, asking=False)
        self._live, self._tests_first = (0, 0.0), False
        self.rows.table.show_items([])
        self.headline.show_result("…", tr("Rows appear as they are finished."))
        self.tabs.setCurrentWidget(self.rows)
        self._switch.fill()
        job.progressed.connect(self._show_progress)
        job.succeeded.connect(
            self._take_written if job.function == api.workbook.generate else partial(self._take_run, book)
        )
        job.ended.connect(self._load)
        self._enable()

    def _forget_last_job(self) -> None:
        self._results, self._tests_first = None, False

    def _panes(self) -> Panel:
        self.shown = Choice(tr("What to show"), width=14)
        self.shown.activated.connect(self._show_chosen)
        self.headline = Headline(self.shown)
        self.rows, self.history = RowsPane(self.workspace, self._locate), HistoryPane()
        self.compare, self.weights = ComparePane(self.workspace), WeightsPane(self.workspace)
        self.kinds = kinds_table({kind: tr(name) for kind, name in KIND_NAMES.items()})
        self.review = ReviewPane(self.workspace)
        self.review.refit_wanted.connect(lambda: self._run_in("refit"))
        self.review.saved.connect(self._load_reviewed)
        self.history.opened.connect(self._open_run)
        self.weights.saved.connect(self._load)
        pages = {
            tr("Rows"): self.rows,
            tr("Review"): self.review,
            tr("History"): self.history,
            tr("Compare runs"): self.compare,
            tr("By kind"): self.kinds,
            tr("Weights"): self.weights,
        }
        self.tabs = tabs(tr("Results"), pages)
        return Panel(column(self.headline, self.tabs, gap=4, grow=self.tabs))

    def _locate(self, file: str, then: Callable[[str], None]) -> Task:
        known = [document.path for document in self.library.readable]
        return self.workspace.call(api.runs.locate, then, file=file, folder=self.picker.documents.value, known=known)

    def _enable(self) -> None:
        runs = self.book.runs if self.book and not self.busy else []
        self.run.setEnabled(self.picker.outline is not None and not self.busy)
        self.shown.setEnabled(not self.busy)
        usable = {self.history: runs, self.compare: runs[1:], self.kinds: runs and self.kinds.items, self.weights: runs}
        usable[self.review] = runs if self.shown.value != _TESTS else []
        for pane, content in usable.items():
            self.tabs.setTabEnabled(self.tabs.indexOf(pane), bool(content))

    def _load(self) -> None:
        path = self._results or self.picker.book
        self._enable()
        if path and not self.busy and not (self.picker.outline and self.picker.outline.unsettled):
            self.workspace.call(api.runs.read_book, self._show_book, book=path)

    def _load_reviewed(self) -> None:
        """All but the review itself, which must keep its place."""

        def show(book: Book) -> None:
            if not self.busy and self.book and len(book.runs) == len(self.book.runs):
                self.book = book
                self.compare.show_runs(book.runs)
                self._show_run(self._chosen_run)

        if path := self._results or self.picker.book:
            self.workspace.call(api.runs.read_book, show, book=path)

    def _show_book(self, book: Book) -> None:
        self.book = book
        if self.busy:
            return
        names = {number: run.result.sheet for number, run in enumerate(book.runs)}
        self.shown.offer({_TESTS: tr("The tests"), **names}, _TESTS if self._tests_first else len(book.runs) - 1)
        self.compare.show_runs(book.runs)
        self._switch.fill()
        self._show_chosen()

    def _open_run(self, run: Run) -> None:
        self.shown.setCurrentIndex(self.shown.findText(run.result.sheet))
        self.tabs.setCurrentWidget(self.rows)
        self._show_chosen()

    @property
    def _chosen_run(self) -> Run | None:
        return self.book.runs[self.shown.value] if self.book and self.shown.value not in (None, _TESTS) else None

    def _show_chosen(self) -> None:
        self.review.show_run(self._chosen_run)
        self._show_run(self._chosen_run)

    def _show_run(self, run: Run | None) -> None:
        assert self.book and self.picker.book
        self.history.show_runs(self.book.runs, run)
        self.weights.show_book(self._results or self.picker.book, self.book, run)
        self.kinds.show_items(run.kinds if run else [])
        self._enable()
        if run:
            self._show_rows(run.result.rows)
            self._show_headline(run)
        else:
            self._show_rows([])
            self.workspace.call(
                api.workbook.read_cases, self._show_tests, book=self.picker.book, sheet=self.picker.sheet.value
            )

    def _show_rows(self, rows: Sequence[RowResult]) -> None:
        self.rows.table.show_items(rows)
        self.rows.choose_first()

    def _show_tests(self, cases: list[TestCase]) -> None:
        if not self.busy and self.shown.value == _TESTS:
            self._show_rows([RowResult(case, {}) for case in cases])
            self.headline.show_result(str(len(cases)), tr("tests are ready to run"))

    def _show_headline(self, run: Run) -> None:
        result, estimate = run.result, run.estimate
        if estimate is None:
            self.headline.show_result("–", tr("No row could be scored."))
            return
        counts = {"right": result.correct, "scored": result.scored, "rows": len(result.rows)}
        summary = tr("{right} right; {scored} of {rows} rows scored", **counts)
        details = [
            f"{tr('95% interval')} {interval_text(estimate)}",
            tr("{count} unsure: see Review", count=run.unsure) if run.unsure else "",
            result.model,
            tr("{model} judged {judged} of {rows} rows", model=result.judge, judged=result.judged, rows=result.scored)
            if result.judge
            else "",
            tr("{count} vary between askings", count=len(result.varying)) if result.repeats > 1 else "",
            tr("{count} answers reused", count=result.reused) if result.reused else "",
            tr("agrees with people on {percent}%", percent=round(100 * run.agreement))
            if run.agreement is not None
            else "",
        ]
        self.headline.show_result(
            f"{estimate.mean:.1f}", summary, "  ·  ".join(filter(None, details)), run_verdict(run)
        )

    def _suggest_mode(self) -> None:
        pasted = bool(self.picker.outline and self.picker.outline.has_answers)
        if self.mode.value in ("", "pasted"):
            self.mode.setCurrentIndex(self.mode.findData("pasted" if pasted else ""))

    def _start(self) -> None:
        self._run_in(self.mode.value)

    def _run_in(self, mode: str) -> None:
        def run(**arguments: Any) -> None:
            options, self._next_run = self._next_run, {}
            arguments |= options if mode in ("", "fresh", "chatbot") else {"name": options.get("name", "")}
            self.start(tr("Validating {file}", file=Path(arguments["book"]).name), api.validate, **arguments)

        tests = {"book": str(self.picker.book), "sheet": self.picker.sheet.value}
        # Another chatbot's claims are checked against the documents, where there are any.
        documents = (
            self.picker.documents.arguments() if self.picker.documents.value or self.library.readable else {}
        ) or {}
        tests |= documents
        if mode == "audit":
            run(**tests, audit=True)
        elif self.picker.outline and self.picker.outline.unsettled:
            self.picker.ask_for_columns()
        elif mode == "chatbot":
            question = next((result.case.question for result in self.rows.table.items), "")
            ChatbotDialog(self, self.workspace, question, lambda chatbot: run(**tests, chatbot=chatbot))
        elif mode == "pasted" or (mode in ("rescore", "refit") and self.shown.value in (None, _TESTS)):
            run(**tests, rescore=True, refit=mode == "refit")
        elif mode in ("rescore", "refit"):
            book = str(self._results or self.picker.book)
            run(book=book, sheet=self.shown.currentText(), rescore=True, refit=mode == "refit", **documents)
        elif arguments := self.picker.arguments():
            run(**arguments, fresh=mode == "fresh", retrieval_only=mode == "retrieval_only")

    def _show_progress(self, progress: Progress) -> None:
        result = RowResult(progress.item, {}) if isinstance(progress.item, TestCase) else progress.item
        if not isinstance(result, RowResult):
            return
        self.rows.table.append(result)
        self.rows.choose_first()
        if result.score is not None:
            self._live = count, total = self._live[0] + 1, self._live[1] + result.score
            self.headline.show_result(
                f"{total / count:.1f}", tr("so far, on {done} of {total} rows", done=count, total=progress.total)
            )

    def _take_run(self, book: Path, run: RunResult) -> None:
        self._results = Path(run.path) if Path(run.path) != book == self.picker.book else None
        if run.notes:
            self.workspace.notify("\n".join(run.notes), "warn")

    def _take_written(self, written: Written) -> None:
        added = tr("Rows added to {file}: {count}.", file=Path(written.path).name, count=len(written.cases))
        self.workspace.notify(" ".join([added, *written.notes]), "warn" if written.notes else "")
        self._tests_first, self._results = True, None
        self.picker.choose(Path(written.path))

    def _take_options(self, options: dict[str, Any]) -> None:
        self._next_run = options

    def _save_report(self) -> None:
        if not (run := self._chosen_run):
            self.workspace.notify(tr("Choose a run first: a report is about one run."), "warn")
            return

        def save(path: Path) -> None:
            self.workspace.call(api.runs.write_report, self.workspace.notify_saved, run=run.result, path=path)

        pick_destination(self, tr("Report"), f"{run.result.sheet}.pdf", save)

    def _new_workbook(self) -> None:
        pick_destination(
            self,
            tr("Test workbook"),
            "tests.xlsx",
            lambda book: self.workspace.call(api.workbook.template, self._take_written, path=book),
        )

    def _import(self, source: Path) -> None:
        def add_to(book: Path) -> None:
            self.workspace.call(api.workbook.import_rows, self._take_written, source=source, book=book)

        pick_destination(
            self, tr("Test workbook"), str(source.with_name(f"{source.stem} tests.xlsx")), add_to, adding=True
        )

    def _ask_what_to_generate(self) -> None:
        arguments = self.picker.arguments()

        def ask(book: Path) -> None:
            def generate(kinds: list[str], count: int) -> None:
                self.start(
                    tr("Generating tests"),
                    api.workbook.generate,
                    workbook=str(book),
                    **{name: value for name, value in (arguments or {}).items() if name != "book"},
                    kinds=kinds,
                    count=count,
                )

            GenerateDialog(self, generate)

        if arguments and self.picker.book:
            ask(self.picker.book)
        elif arguments:
            pick_destination(self, tr("Test workbook"), "tests.xlsx", ask, adding=True)
