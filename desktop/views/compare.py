"""Two versions of a document: the list of changes, and the two pages side by side."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.public import api
from citewell.desktop.views.base import View
from citewell.desktop.widgets.basics import STRETCH, Label, button, row, split
from citewell.desktop.widgets.dialogs import ask_text, pick_destination
from citewell.desktop.widgets.empty_state import EmptyState, Switch
from citewell.desktop.widgets.file_button import FileButton
from citewell.desktop.widgets.marked_text import MarkedText
from citewell.desktop.widgets.page_viewer import PageViewer
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.widgets.table import Column, Table
from citewell.desktop.worker import Failure
from citewell.engine.comparing.types import Change, Comparison
from citewell.engine.documents.identify import SUFFIXES
from citewell.resources.messages import tr

_EXPLAINED = 10
_TONES = {"added": "good", "removed": "bad", "moved": "muted"}


class CompareView(View):
    def build(self) -> None:
        self.comparison: Comparison | None = None
        self._job: QueuedJob | None = None
        patterns = " ".join(f"*{suffix}" for suffix in sorted(SUFFIXES))
        self.old, self.new = FileButton(tr("Old version…"), patterns), FileButton(tr("New version…"), patterns)
        for picker in (self.old, self.new):
            picker.picked.connect(partial(self._choose, picker))
        self._swap = button(tr("Swap"), self._swap_versions)
        self.run = self.run_button(tr("Compare"), self._start)
        self._explain = button(tr("Explain"), lambda: self.workspace.with_model(partial(self._start, _EXPLAINED)))
        self._explain.setToolTip(tr("The model says what the first ten changed clauses mean."))
        self._export = button(tr("Save as Word…"), self._save)
        columns = [
            Column("#", lambda change: change.position, 44, "d", lambda change: "muted"),
            Column(tr("Kind"), lambda change: change.kind_name, 96, tone=lambda change: _TONES.get(change.kind, "")),
            Column(tr("Clause"), lambda change: change.heading, 170),
            Column(tr("Change"), lambda change: change.summary, tone=lambda change: "warn" if change.is_key else ""),
        ]
        self.table = Table(tr("Changes"), columns)
        self.table.chosen.connect(self._show_change)
        self._meaning, self.redline = Label(look="strong", wrap=True), MarkedText()
        self._notices = Label(look="warn", wrap=True)
        self.old_page, self.new_page = PageViewer(self.workspace), PageViewer(self.workspace)
        wording = Stack(tr("Change"), self._meaning, self.redline, gap=6)
        changes = split("compare list", (self.table, 66), (wording, 34))
        pages = split("compare pages", (self.old_page, 50), (self.new_page, 50))
        self._empty = EmptyState(
            "compare",
            tr("See what changed between two versions"),
            tr("Choose or drop the two files. One may be a PDF and the other a Word file. No model is needed."),
        )
        self._switch = Switch(self._empty, split("compare", (changes, 38), (pages, 62), vertical=True))
        files = row(self.old, Label("→", "muted"), self.new, self._swap, STRETCH, self.run)
        self.arrange(tr("Compare"), "", [self._explain, self._export], files, self._notices, self._switch)
        self.first_field = self.old
        self._show_comparison(None)

    def take(self, paths: Sequence[Path]) -> None:
        """Dropped files. Of two, the one that was saved earlier is taken for the old version."""
        if len(paths) == 2:
            earlier, later = sorted(paths, key=lambda path: path.stat().st_mtime)
            self.old.show_file(earlier)
            self._choose(self.new, later)
        else:
            self._choose(self.new if self.old.path else self.old, paths[0])

    def follow(self, job: QueuedJob) -> None:
        self.old.show_file(Path(job.arguments["old"]))
        self.new.show_file(Path(job.arguments["new"]))
        if not job.arguments.get("explain"):
            self._show_comparison(None)
        self._job = job  # An earlier one that is still running is about other files.
        job.succeeded.connect(lambda comparison: self._show_comparison(comparison) if job is self._job else None)
        job.failed.connect(self._ask_for_password)
        job.ended.connect(self._enable)
        self._enable()

    def _choose(self, picker: FileButton, path: Path) -> None:
        picker.show_file(path)
        self._start()

    def _swap_versions(self) -> None:
        old, new = self.old.path, self.new.path
        assert old and new
        self.old.show_file(new)
        self._choose(self.new, old)

    def _start(self, explain: int = 0) -> None:
        if self.old.path and self.new.path:
            old, new, passwords = str(self.old.path), str(self.new.path), self.workspace.passwords
            self.start(tr("Comparing"), api.compare, old=old, new=new, explain=explain, passwords=dict(passwords))

    def _enable(self) -> None:
        for control in (self.run, self._swap):
            control.setEnabled(bool(self.old.path and self.new.path) and not self.busy)
        changes = self.comparison.changes if self.comparison else ()
        self._explain.setEnabled(any(change.kind == "changed" for change in changes) and not self.busy)
        self._export.setEnabled(self.comparison is not None)

    def _ask_for_password(self, failure: Failure) -> None:
        if failure.kind != "NeedsPassword":
            return
        named = [
            path for path in (self.old.path, self.new.path) if path and failure.message.startswith(f"{path.name}:")
        ]
        if named:
            # The two versions may have one name, and then mostly one password too.
            def unlock(password: str) -> None:
                self.workspace.passwords.update({str(path): password for path in named})
                self._start()

            title = tr("{file} needs a password", file=named[0].name)
            ask_text(self, title, tr("The password is kept only until Citewell closes."), unlock, secret=True)

    def _show_comparison(self, comparison: Comparison | None) -> None:
        self.comparison = comparison
        listed = (*comparison.changes, *comparison.moved) if comparison else ()
        self.subtitle.setText(comparison.headline if comparison else tr("Amounts, periods and negations come first."))
        self._notices.show_text("\n".join(comparison.notices) if comparison else "")
        self._switch.fill(bool(listed))
        if comparison and not listed:
            caveat = tr("Numbering, headers, footers, comments and pictures are not compared.")
            self._empty.show_next_step(comparison.headline, caveat)
        elif self.old.path and not comparison:
            self._empty.show_next_step(tr("See what changed between two versions"), "")
        self.table.show_items(listed)
        self.table.choose(lambda change: True)
        self._enable()

    def _show_change(self, change: Change | None) -> None:
        self._meaning.show_text(change.meaning if change else "")
        self.redline.show_redline(change.pieces if change else ())
        changes = self.comparison.changes if self.comparison else ()
        for viewer, side in ((self.old_page, "before"), (self.new_page, "after")):
            here = getattr(change, side, None)
            marks = [mark for each in changes for mark in getattr(each, side).marks]
            viewer.show_source(next(iter(here.sources), here.nearby) if here else None, marks=marks)

    def _save(self) -> None:
        def save(path: Path) -> None:
            assert comparison
            self.workspace.save(api.export_comparison, comparison=comparison, path=path)

        comparison = self.comparison
        pick_destination(self, tr("Save the changes"), f"{tr('Changes')}.docx", save)
