"""A summary beside its notes and pages, or the strategies side by side."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.public import api
from citewell.desktop.views.base import View
from citewell.desktop.widgets.basics import (
    STRETCH,
    Badge,
    Choice,
    Label,
    Number,
    Panel,
    button,
    card,
    column,
    icon_button,
    line_edit,
    row,
    split,
    tabs,
    with_menu,
)
from citewell.desktop.widgets.dialogs import ask_text, pick_destination, pick_file
from citewell.desktop.widgets.empty_state import EmptyState, Switch
from citewell.desktop.widgets.notes import NotesEditor
from citewell.desktop.widgets.page_viewer import PageViewer
from citewell.desktop.widgets.side_by_side import SideBySide
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.worker import Failure
from citewell.engine.base.jobs import Progress
from citewell.engine.library.types import Source
from citewell.engine.summaries.types import DEFAULT_WORDS, STRATEGIES, Summary, SummarySentence
from citewell.resources.messages import tr

_ROUGE_NAMES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L", "rougeLsum": "ROUGE-Lsum"}


def _facts(summary: Summary) -> str:
    facts = [
        tr("{count} words", count=len(summary.text.split())),
        tr("{percent}% of the document read", percent=round(100 * summary.share_read)),
        tr("{seconds} s", seconds=round(summary.seconds)),
        *(f"{_ROUGE_NAMES[kind]} {score:.1f}" for kind, score in (summary.rouge or {}).items()),
    ]
    return "  ·  ".join(facts)


def _sentence_line(sentence: SummarySentence, show: Callable[[Source], object]) -> Panel:
    text = Label(sentence.text, wrap=True, selectable=True)
    first_on_page = {source.page: source for source in reversed(sentence.sources)}
    links = [
        button(tr("p. {page}", page=page), partial(show, first_on_page[page]), "link") for page in sorted(first_on_page)
    ]
    marks: list[QWidget] = [*links[:3]] if sentence.supported else [Badge(tr("Unsupported"), "warn")]
    return Panel(row(text, *marks, gap=4, grow=text))


class SummariseView(View):
    def build(self) -> None:
        self.summary: Summary | None = None
        self._last: dict[str, Any] = {}
        self._reference: str | None = None
        self._opened: dict[str, str] = {}
        titles = {
            "default": tr("Brief"),
            "quick": tr("Key passages"),
            "base": tr("Notes by topic"),
            "bullets": tr("Bullet notes"),
            "running": tr("Running summary"),
        }
        titles = {name: titles.get(name, name) for name in STRATEGIES}
        self.document, self.strategy = Choice(tr("Document")), Choice(tr("Strategy"), titles)
        self.strategy.activated.connect(self._describe_strategy)
        self.focus = line_edit(tr("What or whom is it for? (optional)"))
        self.words = Number(tr("Words"), DEFAULT_WORDS, 20, 2000)
        self.words.setSingleStep(20)
        self.run, self._compare = (
            self.run_button(tr("Summarise"), self._start),
            button(tr("Compare strategies"), self._start_comparison),
        )
        controls = row(self.document, self.strategy, Label(tr("Words")), self.words, self.run, grow=self.document)
        self._main, self.comparison, self._pages = self._summary_pane(), SideBySide(titles), QStackedWidget()
        for page in (self._main, self.comparison):
            self._pages.addWidget(page)
        empty = EmptyState(
            "summarise",
            tr("Summarise a document of any length"),
            tr(
                "Choose one above, or drop it here. Each sentence links to its pages, and you can edit the notes "
                "behind it."
            ),
        )
        self._switch = Switch(empty, self._pages)
        self._back = button(tr("Back to the summary"), lambda: self._turn_to(self._main))
        self._back.hide()
        reference = {
            tr("Score against my own summary…"): lambda: pick_file(
                self, tr("Your summary"), "*.txt *.md *.docx", self._use_reference
            )
        }
        actions: list[QWidget] = [
            self._back,
            self._compare,
            with_menu(icon_button("more", tr("More")), reference),
        ]
        self.arrange(
            tr("Summarise"), tr(STRATEGIES["default"]), actions, column(controls, self.focus, gap=6), self._switch
        )
        self.focus.returnPressed.connect(self.run.click)
        self.document.activated.connect(lambda: setattr(self, "_reference", None))
        self.library.changed.connect(self._list_documents)
        self._list_documents()

    def open(self, kind: str, path: Path) -> None:
        if path.is_file():
            self._opened, self._reference = {str(path): path.name}, None
            self._list_documents(str(path))

    def follow(self, job: QueuedJob) -> None:
        self._list_documents(job.arguments.get("file") or job.arguments["path"])
        if job.function == api.summaries.compare:
            self.comparison.wait_for(job)
            job.progressed.connect(self._show_compared)
        else:
            self._last = {name: job.arguments[name] for name in ("file", "strategy", "reference")}
            self._last["focus"] = job.arguments.get("focus", "")
            self._show_summary(None)
            self.notes.show_notes(job.arguments.get("notes", {}), editable=False)
            self.tabs.setCurrentWidget(self.notes)
            job.progressed.connect(self._show_progress)
            job.succeeded.connect(self._show_summary)
            job.failed.connect(partial(self._ask_for_password, dict(self._last)))
        self._turn_to(self.comparison if job.function == api.summaries.compare else self._main)
        job.ended.connect(self._enable)
        self._enable()

    def _summary_pane(self) -> QWidget:
        self.sentences, self._facts = Stack(tr("Summary"), gap=8), Label(look="small", wrap=True)
        formats = {"Word…": partial(self._export, ".docx"), "Markdown…": partial(self._export, ".md")}
        copy = button(
            tr("Copy"), lambda: QApplication.clipboard().setText(self.summary.as_list if self.summary else "")
        )
        self._outputs = Panel(row(copy, with_menu(button(tr("Export")), formats), STRETCH))
        self._rewrite = button(tr("Run on with these notes"), self._run_on)
        self.notes = NotesEditor(tr("The summary is written from these notes. Change them, and run on."), self._rewrite)
        self.viewer = PageViewer(self.workspace)
        self.tabs = tabs(tr("Details"), {tr("Notes"): self.notes, tr("Page"): self.viewer})
        summary = card(Label(tr("Summary"), "heading"), self._facts, self.sentences, self._outputs, grow=self.sentences)
        return split("summarise", (summary, 55), (self.tabs, 45))

    def _list_documents(self, chosen: str | None = None) -> None:
        options = self.library.captions | self._opened
        if not self.document.view().isVisible():
            self.document.offer(options or {"": tr("No documents yet")}, chosen)
        self._enable()

    def _describe_strategy(self) -> None:
        self.subtitle.setText(tr(STRATEGIES[self.strategy.value]))
        self.focus.setVisible(self.strategy.value == "default")

    def _enable(self) -> None:
        for control in (self.run, self._compare):
            control.setEnabled(bool(self.document.value) and not self.busy)
        self._rewrite.setEnabled(not self.busy)
        self.notes.set_editable(not self.busy)
        if not self.busy and self.summary is None:
            self._facts.setText(tr("Stopped."))

    def _turn_to(self, page: QWidget) -> None:
        self._switch.fill()
        self._pages.setCurrentWidget(page)
        self._back.setVisible(page is self.comparison and bool(self._last))

    def _use_reference(self, path: Path) -> None:
        self._reference = str(path)
        self.workspace.notify(tr("The next summaries of this document are scored against {file}.", file=path.name))

    def _summarise(self, **options: Any) -> None:
        title = tr("Summarising {file}", file=Path(options["file"]).name)
        self.start(
            title,
            api.summarize,
            words=int(self.words.value()),
            password=self.workspace.passwords.get(options["file"]),
            **options,
        )

    def _ask_for_password(self, options: dict[str, Any], failure: Failure) -> None:
        def unlock(password: str) -> None:
            self.workspace.passwords[options["file"]] = password
            self._summarise(**options)

        if failure.kind == "NeedsPassword":
            title = tr("{file} needs a password", file=Path(options["file"]).name)
            ask_text(self, title, tr("The password is kept only until Citewell closes."), unlock, secret=True)

    def _start(self) -> None:
        focus = self.focus.text() if self.focus.isVisible() else ""
        self._summarise(file=self.document.value, strategy=self.strategy.value, reference=self._reference, focus=focus)

    def _run_on(self) -> None:
        self._summarise(**self._last, notes=self.notes.notes)

    def _start_comparison(self) -> None:
        options = {"path": self.document.value, "words": int(self.words.value()), "reference": self._reference}
        self.start(tr("Comparing strategies"), api.summaries.compare, **options)

    def _show_progress(self, progress: Progress) -> None:
        if isinstance(progress.item, dict):
            self.notes.show_notes(progress.item, editable=False)

    def _show_summary(self, summary: Summary | None) -> None:
        self.summary = summary
        self.sentences.trim()
        self._outputs.setEnabled(summary is not None)
        self._facts.setText(_facts(summary) if summary else tr("It appears here once the notes are taken."))
        self.viewer.show_source(None, absent=tr("Click a page beside a sentence to see what it rests on."))
        if summary:
            lines = (_sentence_line(sentence, self._show_source) for sentence in summary.sentences)
            self.sentences.fill(chain(lines, (Label(warning, "warn", wrap=True) for warning in summary.warnings)))
            self.notes.show_notes(summary.notes)

    def _show_source(self, source: Source) -> None:
        self.tabs.setCurrentWidget(self.viewer)
        self.viewer.show_source(source)

    def _show_compared(self, progress: Progress) -> None:
        if isinstance(summary := progress.item, Summary):
            unsupported = sum(not sentence.supported for sentence in summary.sentences)
            facts = f"{_facts(summary)}  ·  {tr('{count} unsupported', count=unsupported)}".replace("  ·  ", "\n")
            text = Label(summary.text, wrap=True, selectable=True)
            self.comparison.show_column(summary.strategy, Label(facts, "small", wrap=True), text)

    def _export(self, suffix: str) -> None:
        summary = self.summary
        assert summary

        def export(path: Path) -> None:
            self.workspace.save(api.summaries.export, summary=summary, path=path)

        pick_destination(self, tr("Export the summary"), f"{Path(summary.file).stem} - {tr('Summary')}{suffix}", export)
