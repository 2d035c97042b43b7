"""The library's documents, each with its state, and its watched folders."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from citewell.desktop.views.base import View, shortcut
from citewell.desktop.widgets.basics import (
    STRETCH,
    ElidedLabel,
    Label,
    Panel,
    button,
    column,
    icon_button,
    row,
    split,
    with_menu,
)
from citewell.desktop.widgets.dialogs import Dialog, ask_text, pick_documents, pick_folder
from citewell.desktop.widgets.empty_state import Switch, no_documents
from citewell.desktop.widgets.page_viewer import PageViewer
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.widgets.table import Column, Table
from citewell.engine.library.types import DocumentInfo, Skipped, Source
from citewell.overviews import ModelShelf
from citewell.resources.messages import tr


@dataclass(frozen=True)
class Entry:
    """A line of the table: a stored document, or a file that was skipped."""

    file: str
    path: str
    pages: int | None
    state: str
    tone: str
    detail: str
    problem: Skipped | DocumentInfo | None = None


def _stored(document: DocumentInfo, caption: str, shelf: ModelShelf) -> Entry:
    state, tone = {
        "ready": (tr("Ready"), "good"),
        "vectors pending": (tr("Vectors pending"), "accent"),
        "vectors failed": (tr("Vectors failed"), "warn"),
        "set aside": (tr("Set aside"), "bad"),
    }[document.state]
    reason = document.reason
    if document.state == "vectors failed" and not shelf.can_search:  # Nothing has failed: a download is due.
        state, tone, reason = (
            tr("Keywords only"),
            "accent",
            tr("Search by meaning starts once the models are downloaded."),
        )
    problem = document if tone in ("warn", "bad") else None
    if document.state == "ready" and (reason or document.unreadable_pages):
        state, tone = tr("Ready, with gaps"), "warn"
    if document.on_disk != "same":
        state, tone = tr("File missing") if document.on_disk == "missing" else tr("File changed"), "warn"
    details = [
        tr("It has a password, so its text was not stored.") if document.protection == "in memory" else "",
        tr("Scanned pages: {count}.", count=document.scanned_pages) if document.scanned_pages else "",
        tr("Unreadable pages: {count}.", count=document.unreadable_pages) if document.unreadable_pages else "",
        tr("It can be searched already, by its keywords.") if document.state.startswith("vectors") else "",
        reason,
    ]
    return Entry(caption, document.path, document.pages or None, state, tone, " ".join(filter(None, details)), problem)


def _skipped(skipped: Skipped) -> Entry:
    state = tr("Needs a password") if skipped.needs_password else tr("Not read")
    return Entry(skipped.file, skipped.path, None, state, "bad", skipped.reason, skipped)


class DocumentsView(View):
    def build(self) -> None:
        self.table = Table(
            tr("Documents"),
            [
                Column(tr("File"), lambda entry: entry.file),
                Column(tr("Pages"), lambda entry: entry.pages, 60, "d"),
                Column(tr("State"), lambda entry: entry.state, 140, tone=lambda entry: entry.tone),
                Column(tr("Details"), lambda entry: entry.detail, tone=lambda entry: "muted"),
            ],
        )
        self.table.setSelectionMode(Table.SelectionMode.ExtendedSelection)
        self.table.chosen.connect(self._show_entry)
        self.viewer = PageViewer(self.workspace)
        self._shown: tuple[str, bool, str | None] | None = None
        self._detail = Label(look="muted", wrap=True, selectable=True)
        self._retry, self._remove = (
            button(tr("Try again"), self._try_again),
            button(tr("Remove…"), self._confirm_removal),
        )
        self._folders = Stack(tr("Watched folders"), gap=0)
        listing = column(self.table, self._detail, row(self._retry, self._remove, STRETCH), grow=self.table)
        self._switch = Switch(no_documents(self.library), split("documents", (Panel(listing), 58), (self.viewer, 42)))
        more = {
            tr("Add a folder…"): lambda: pick_folder(
                self, tr("Add a folder"), lambda folder: self.library.add([folder])
            ),
            tr("Read in another encoding…"): self._ask_for_encoding,
            tr("Look for damage and mend it"): self.library.rebuild,
            tr("Delete this library…"): self._confirm_deletion,
        }
        actions: list[QWidget] = [
            button(tr("Watch a folder…"), self._pick_folder_to_watch),
            button(tr("Add files…"), self._pick_files),
            with_menu(icon_button("more", tr("More")), more),
        ]
        self.arrange(tr("Documents"), "", actions, self._folders, self._switch)
        shortcut(self.table, "Del", self._confirm_removal)
        self.library.changed.connect(self._show)
        self.workspace.models_changed.connect(self._show)
        self._show()

    def _pick_files(self) -> None:
        pick_documents(self, self.library.add)

    def _pick_folder_to_watch(self) -> None:
        pick_folder(self, tr("Watch a folder"), lambda folder: self.library.add([folder], watch=True))

    def _show(self) -> None:
        captions = self.library.captions
        entries = {
            each.path: _stored(each, captions.get(each.path, each.file), self.workspace.models)
            for each in self.library.contents.documents
        }
        skipped = {each.path: _skipped(each) for each in self.library.contents.skipped if each.path not in entries}
        entries |= skipped
        unread = [tr("Not read: {count}", count=len(skipped))] * bool(skipped)
        self.subtitle.setText("  ·  ".join([self.library.summary, *unread]))
        self._switch.fill(bool(entries))
        if list(entries.values()) != self.table.items:
            self.table.show_items(list(entries.values()))
        if self.table.current is None:
            self.table.selectRow(0)
        self._folders.trim()
        for folder in self.library.contents.watched:
            label = ElidedLabel(tr("Watching {folder}", folder=folder), "muted")
            stop = button(tr("Stop watching"), lambda folder=folder: self.library.unwatch(folder), "link")  # type: ignore[misc]
            self._folders.append(Panel(row(label, stop, STRETCH)))
        self._folders.setFixedHeight(min(3, len(self._folders.items)) * (self.fontMetrics().height() + 10))
        self._folders.setVisible(bool(self._folders.items))

    def _show_entry(self, entry: Entry | None) -> None:
        self._detail.show_text(f"{entry.file}: {entry.detail}" if entry and entry.detail else "")
        self._retry.setVisible(bool(entry and entry.problem))
        self._remove.setEnabled(entry is not None)
        shown = (entry.path, bool(entry.pages), self.workspace.encodings.get(entry.path)) if entry else None
        if shown != self._shown:
            self._shown = shown
            self.viewer.show_source(Source(entry.file, 1, "", entry.path) if entry and entry.pages else None)

    def _try_again(self) -> None:
        problem = self.table.current.problem
        if isinstance(problem, Skipped) and problem.needs_password:
            self.library.password_needed.emit([problem])
        elif isinstance(problem, DocumentInfo) and problem.state == "vectors failed":
            self.library.fill_in_vectors()
        else:
            self.library.add([Path(problem.path)])

    def _ask_for_encoding(self) -> None:
        if paths := [Path(entry.path) for entry in self.table.selected]:
            text = tr("For a text file whose letters came out wrong: utf-8, cp1257, cp1252 or another.")
            ask_text(self, paths[0].name, text, lambda name: self.library.add(paths, encoding=name))

    def _confirm_removal(self) -> None:
        entries = self.table.selected
        if entries:
            name = entries[0].file if len(entries) == 1 else tr("{count} documents", count=len(entries))
            actions = {tr("Remove"): lambda: self.library.remove([entry.path for entry in entries])}
            text = tr("The stored text is erased, and so are the saved answers that quote it.")
            text = f"{text} {tr('Your files are not deleted.')}"
            Dialog(self, tr("Remove {name}?", name=name), text, actions=actions)

    def _confirm_deletion(self) -> None:
        title = tr("Delete the library {name}?", name=self.library.name)
        text = tr("The conversations of the library {name} are deleted with it.", name=self.library.name)
        Dialog(self, title, f"{text} {tr('Your files are not deleted.')}", actions={tr("Delete"): self.library.delete})
