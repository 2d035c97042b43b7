"""The first start: one screen that gets a model onto this computer."""

from pathlib import Path

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QProgressBar, QPushButton

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.public import api
from citewell.desktop.views.base import View
from citewell.desktop.views.models import size_text
from citewell.desktop.widgets.basics import STRETCH, Label, Panel, button, card, column, named, row
from citewell.desktop.widgets.dialogs import pick_folder
from citewell.desktop.widgets.job_bar import describe_progress
from citewell.desktop.worker import Failure
from citewell.models.catalogue import ModelInfo
from citewell.resources.messages import tr


class WelcomeView(View):
    def build(self) -> None:
        self._job: QueuedJob | None = None
        self._next_choice: ModelInfo | None = None
        logo = Label()
        logo.setPixmap(QApplication.windowIcon().pixmap(72, 72))
        promise = tr("Answers from your documents, with the page to prove it. Nothing leaves this computer.")
        heading = (logo, Label(tr("Welcome to Citewell"), "title"), Label(promise, "muted", wrap=True))
        for label in heading:
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.name, self.facts = Label(tr("Looking at this computer…"), "heading"), Label(look="muted", wrap=True)
        self.multilingual = QCheckBox(tr("My documents are in Latvian, or another language than English"))
        self.multilingual.setChecked(QLocale().language() not in (QLocale.Language.English, QLocale.Language.C))
        self.multilingual.toggled.connect(self._show)
        self._download = button(tr("Download"), self._set_up, "primary")
        self._bar = named(QProgressBar(textVisible=False), tr("Progress"))
        self._progress = Label(look="small", wrap=True)
        others = button(tr("See other models"), lambda: self.workspace.view_wanted.emit("models"), "link")
        recommendation = card(
            Label(tr("Recommended for this computer"), "small"),
            self.name,
            self.facts,
            self.multilingual,
            self._bar,
            self._progress,
            row(self._download, others, STRETCH),
            gap=10,
        )
        offline = self._offer(
            tr("Never online? Bring a folder exported from Models on another computer."),
            button(tr("Use a folder…"), lambda: pick_folder(self, tr("A folder of models"), self._import)),
        )
        samples = self._offer(
            tr("No documents at hand? Start with ours."), button(tr("Try the samples"), self.library.add_samples)
        )
        middle = Panel(column(*heading, recommendation, offline, samples, gap=12))
        middle.setFixedWidth(620)
        self.setLayout(column(STRETCH, row(STRETCH, middle, STRETCH), STRETCH))
        self.setFocusProxy(self._download)
        self.workspace.models_changed.connect(self._show)
        self._show()

    def follow(self, job: QueuedJob) -> None:
        self._job = job
        job.changed.connect(self._show_progress)
        job.succeeded.connect(self._finish)
        job.failed.connect(lambda failure: self._offer_next_choice(job.arguments.get("name", ""), failure))
        job.ended.connect(self.workspace.refresh_models)
        self._show_progress()

    def open(self, kind: str, path: Path) -> None:
        self._import(path)

    @staticmethod
    def _offer(text: str, action: QPushButton) -> Panel:
        label = Label(text, wrap=True)
        return Panel(row(label, action, margin=14, gap=16, grow=label), "card")

    @property
    def _model(self) -> ModelInfo | None:
        shelf = self.workspace.models
        recommended = shelf.for_other_languages if self.multilingual.isChecked() else shelf.for_english
        return shelf.in_use or self._next_choice or recommended

    def _set_up(self) -> None:
        assert self._model
        self.start(tr("Downloading the models"), api.setup.set_up, name=str(self._model.path or self._model.name))

    def _offer_next_choice(self, refused: str, failure: Failure) -> None:
        def offer(model: ModelInfo | None) -> None:
            self._next_choice = model
            self._show()

        if failure.kind == "Refused":
            language = "lv" if self.multilingual.isChecked() else "en"
            self.workspace.call(api.setup.next_after, offer, name=refused, language=language)

    def _finish(self) -> None:
        if self.workspace.models.in_use is None:  # The settings may name a model that has gone.
            self.workspace.use_settings(self.workspace.settings.changed(model="auto"))

    def _import(self, folder: Path) -> None:
        self.workspace.queue.add(
            "welcome", tr("Importing {file}", file=folder.name), api.models.import_, path=str(folder)
        )

    def _show(self) -> None:
        shelf = self.workspace.models
        if shelf.ready and self.isVisible():
            self.workspace.view_wanted.emit("ask")
        model = self._model
        self._show_progress()
        if model is None:
            return
        encoders = sum(encoder.download_mb for encoder in shelf.missing_encoders)
        facts = [tr("Size: {size}. Licence: {licence}.", size=size_text(model.size_mb), licence=model.licence or "?")]
        if encoders:
            facts.append(tr("Small models that search your documents add {size}.", size=size_text(encoders)))
        self.name.setText(model.title or model.name)
        self.facts.setText("\n".join(facts))
        self.multilingual.setVisible(shelf.in_use is None)
        total = encoders + (0 if model.installed else model.download_mb)
        self._download.setText(tr("Download {size}", size=size_text(total)))

    def _show_progress(self) -> None:
        job = self._job if self._job and self._job.active else None
        self._download.setEnabled(job is None and bool(self.workspace.models.models))
        self._bar.setVisible(job is not None)
        self._progress.show_text(describe_progress(job) if job else "")
        if job:
            self._bar.setRange(0, job.progress.total)
            self._bar.setValue(job.progress.done)
