"""The library that the window works on: its documents, their indexing and its watched folders."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.public import api
from citewell.desktop.workspace import Workspace
from citewell.engine.library.types import AddReport, DocumentInfo
from citewell.overviews import Contents
from citewell.resources.messages import tr

DEFAULT_LIBRARY = "default"
_SETTLE_MS = 1500
"""A file that is still being copied changes many times."""


class LibraryState(QObject):
    changed = Signal()
    switched = Signal()
    added = Signal(int)
    password_needed = Signal(object)
    consent_needed = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.name: str = workspace.preferences.get("library", DEFAULT_LIBRARY)
        self.contents = Contents()
        self._asked: set[str] = set()
        """The paths and the libraries that the user has been asked about."""
        self._watcher = QFileSystemWatcher(self)
        self._rescan_timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._rescan_timer.timeout.connect(self.rescan)
        self._watcher.directoryChanged.connect(lambda: self._rescan_timer.start())
        self._watcher.fileChanged.connect(lambda: self._rescan_timer.start())
        self._refresh_timer = QTimer(self, singleShot=True, interval=1000)
        self._refresh_timer.timeout.connect(self.refresh)
        workspace.queue.added.connect(self._follow)
        self._reindex_timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._reindex_timer.timeout.connect(lambda: self.refresh(then=self._fill_in_pending))
        workspace.models_changed.connect(lambda: self._reindex_timer.start())  # Follows any change of settings too.

    @property
    def readable(self) -> list[DocumentInfo]:
        return [document for document in self.contents.documents if document.state != "set aside"]

    @property
    def captions(self) -> dict[str, str]:
        """The readable documents' names, by path. Namesakes are told apart by their folders."""
        counts = Counter(each.file for each in self.readable)
        return {
            each.path: f"{Path(each.path).parent.name}/" * (counts[each.file] > 1) + each.file for each in self.readable
        }

    @property
    def is_reading(self) -> bool:
        return any(job.function == api.add for job in self._workspace.queue.jobs)

    @property
    def summary(self) -> str:
        if self.contents.is_damaged:
            return tr("The library is damaged")
        if not self.readable:
            return tr("Reading the documents…") if self.is_reading else tr("No documents yet")
        count, pages = len(self.readable), sum(document.pages for document in self.readable)
        documents = tr("1 document") if count == 1 else tr("{count} documents", count=count)
        return f"{documents}, {tr('1 page') if pages == 1 else tr('{count} pages', count=pages)}"

    def require_documents(self) -> bool:
        """Whether there is anything to work on. If not, the user is told."""
        if self.readable or self.is_reading:
            return True
        if self.contents.is_damaged:
            self._workspace.damage_found.emit()
        else:
            self._workspace.notify(tr("The library is empty. Drop the documents on this window first."), "warn")
        return False

    def switch_to(self, name: str) -> None:
        self.name = name
        self.contents = Contents(names=self.contents.names)
        self._workspace.preferences.put("library", name)
        self.switched.emit()
        self.changed.emit()
        self.catch_up()

    def create(self, name: str) -> None:
        self._workspace.call(api.libraries.create, self.switch_to, library=name, settings=self._workspace.settings)

    def catch_up(self) -> None:
        """Reads what has changed on disk since the library was last open."""
        self.refresh(then=lambda: self.rescan() if self.contents.documents or self.contents.watched else None)

    def refresh(self, *, then: Callable[[], object] | None = None) -> None:
        name, settings = self.name, self._workspace.settings

        def show(contents: Contents) -> None:
            if name != self.name:
                return
            self.contents = contents
            self._workspace.inputs |= {document.path for document in contents.documents}
            self._workspace.encodings |= {document.path: document.encoding for document in contents.documents}
            self._watch(contents.watched_paths)
            self.changed.emit()
            self._raise_questions()
            if then:
                then()

        def show_or_unlock(contents: Contents) -> None:
            """Only the worker that owns the models holds what the passwords open."""
            if any(each.needs_password and each.path in self._workspace.passwords for each in contents.skipped):
                self._workspace.interrupt(api.libraries.contents, library=name, settings=settings).succeeded.connect(
                    show
                )
            else:
                show(contents)

        self._workspace.call(api.libraries.contents, show_or_unlock, library=name, settings=settings)

    def add(self, paths: Sequence[Path], *, watch: bool = False, encoding: str | None = None) -> None:
        title = tr("Reading {file}", file=paths[0].name) if len(paths) == 1 else tr("Reading the documents")
        self._queue(title, api.add, paths=list(map(str, paths)), watch=watch, encoding=encoding, embed=False)
        self.changed.emit()

    def add_samples(self) -> None:
        def add(book: Path) -> None:
            self.add([book.parent / "docs"])
            self._workspace.with_model(lambda: None)

        self._workspace.call(api.runs.copy_samples, add)

    def unlock(self, path: str, password: str, store_text: bool) -> None:
        self._workspace.passwords[path] = password
        title = tr("Reading {file}", file=Path(path).name)
        self._queue(title, api.add, paths=[path], passwords={path: password}, store_text=store_text, embed=False)
        self.changed.emit()

    def decide(self, path: str, keep: bool) -> None:
        self._queue(tr("Updating the library"), api.libraries.decide, path=path, keep=keep)

    def rebuild(self) -> None:
        job = self._workspace.queue.add("", tr("Rebuilding"), api.rebuild, settings=self._workspace.settings)
        job.succeeded.connect(lambda rebuilt: self._workspace.notify(rebuilt.message))
        job.ended.connect(self.refresh)

    def remove(self, paths: Sequence[str]) -> None:
        for path in paths:
            self._workspace.passwords.pop(path, None)
        self._queue(tr("Removing documents"), api.libraries.remove, paths=list(paths))

    def unwatch(self, folder: str) -> None:
        self._queue(tr("Updating the library"), api.libraries.unwatch, folder=folder)

    def delete(self) -> None:
        others = [name for name in self.contents.names if name != self.name]
        self._queue(tr("Removing documents"), api.libraries.delete).succeeded.connect(
            lambda: self.switch_to(others[0] if others else DEFAULT_LIBRARY)
        )

    def rescan(self) -> None:
        self._queue(tr("Looking for changed files"), api.libraries.rescan)

    def fill_in_vectors(self) -> None:
        self._queue(tr("Indexing by meaning"), api.libraries.embed)

    def _raise_questions(self) -> None:
        unasked = [each for each in self.contents.documents if each.protection == "unasked"]
        if new := [each for each in unasked if each.path not in self._asked]:
            self._asked |= {each.path for each in new}
            self.consent_needed.emit(new)
        if self.contents.is_damaged and self.name not in self._asked:
            self._asked.add(self.name)
            self._workspace.damage_found.emit()

    def _fill_in_pending(self) -> None:
        pending = any(document.state == "vectors pending" for document in self.contents.documents)
        if pending and not any(job.function == api.libraries.embed for job in self._workspace.queue.jobs):
            self.fill_in_vectors()

    def _queue(self, title: str, function: Callable[..., Any], **arguments: Any) -> QueuedJob:
        arguments = {"library": self.name, "settings": self._workspace.settings, **arguments}
        return self._workspace.queue.add("", title, function, **arguments)

    def _follow(self, job: QueuedJob) -> None:
        if job.view or "library" not in job.arguments:
            return
        job.progressed.connect(self._refresh_soon)
        job.ended.connect(self.refresh)
        if job.function in (api.add, api.libraries.rescan):
            job.succeeded.connect(lambda report: self._take_report(job, report))

    def _refresh_soon(self) -> None:
        if not self._refresh_timer.isActive():
            self._refresh_timer.start()

    def _take_report(self, job: QueuedJob, report: AddReport) -> None:
        if job.arguments["library"] != self.name:
            return
        self.refresh(then=self._fill_in_pending)
        if job.function == api.libraries.rescan:
            return
        if report.added:
            self.added.emit(len(report.added))
        locked = [skipped for skipped in report.skipped if skipped.needs_password]
        if locked:
            self.password_needed.emit(locked)
        unread = {skipped.file: skipped.reason for skipped in report.skipped if not skipped.needs_password}
        self._point_out(unread, tr("{count} files could not be read.", count=len(unread)))
        partly = {file: " ".join(warnings) for file, warnings in report.warnings.items()}
        self._point_out(partly, tr("{count} documents hold something that was not read.", count=len(partly)))
        if report.unchanged and not report.added and not report.skipped:
            self._workspace.notify(tr("The library already holds these documents."))

    def _point_out(self, reasons: dict[str, str], of_several: str) -> None:
        if reasons:
            text = of_several if len(reasons) > 1 else ": ".join(*reasons.items())
            self._workspace.notify(text, "warn", (tr("Show"), lambda: self._workspace.view_wanted.emit("documents")))

    def _watch(self, paths: Sequence[str]) -> None:
        present = {*self._watcher.directories(), *self._watcher.files()}
        if stale := present.difference(paths):
            self._watcher.removePaths(list(stale))
        if new := set(paths) - present:
            self._watcher.addPaths(list(new))
