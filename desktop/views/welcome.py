"""The first start: one screen that gets a model onto this computer."""

from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QApplication, QPushButton

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.public import api
from citewell.desktop.translation import document_languages, language, languages
from citewell.desktop.views.base import View
from citewell.desktop.views.models import size_text
from citewell.desktop.widgets.basics import STRETCH, Action, Choice, Label, Panel, button, card, column, row
from citewell.desktop.widgets.dialogs import Dialog, pick_folder
from citewell.desktop.worker import Failure
from citewell.models.catalogue import ModelInfo
from citewell.resources.messages import tr


class WelcomeView(View):
    def build(self) -> None:
        self._next_choice: ModelInfo | None = None
        self._when_ready: Action | None = None
        logo = Label()
        logo.setPixmap(QApplication.windowIcon().pixmap(52, 52))
        promise = tr("Answers from your documents, with the page to prove it. Nothing leaves this computer.")
        self._promise = Label(promise, "muted", wrap=True)
        words = column(Label(tr("Welcome to Citewell"), "title"), self._promise, gap=2)
        self.interface, self.documents = Choice(tr("Language"), width=8), Choice(tr("My documents are in"))
        self.interface.offer(languages(), language())
        self.interface.activated.connect(lambda: self.workspace.language_wanted.emit(self.interface.value))
        likeliest = self.workspace.preferences.get("language", "") or QLocale.system().name().partition("_")[0]
        self.documents.offer(document_languages(), self.workspace.preferences.get("documents language", likeliest))
        self.documents.activated.connect(self._change_language)
        self.name, self.facts = Label(tr("Looking at this computer…"), "heading"), Label(look="muted", wrap=True)
        self._download = button(tr("Download"), self._set_up, "primary")
        others = button(tr("See other models"), lambda: self.workspace.view_wanted.emit("models"), "link")
        recommendation = card(
            row(Label(tr("My documents are in")), self.documents, STRETCH),
            column(Label(tr("Recommended for this computer"), "small"), self.name, self.facts, gap=3),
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
        self._found = self._offer(
            tr("Other programs on this computer have models that Citewell can use."),
            button(tr("Choose one"), lambda: self.workspace.view_wanted.emit("models")),
        )
        heading = row(logo, words, self.interface, gap=14, grow=words)
        middle = Panel(column(heading, recommendation, self._found, samples, offline))
        middle.setMaximumWidth(680)
        centred = row(STRETCH, middle, STRETCH, gap=0)
        centred.setStretchFactor(middle, 100)
        self.setLayout(column(STRETCH, centred, STRETCH, gap=0, margin=6))
        self.setAccessibleName(tr("Welcome to Citewell"))
        self.first_field = self.interface
        self.workspace.models_changed.connect(self._show)
        self._show()

    def offer_download(self, then: Action) -> None:
        """For whatever needs a model: it goes on once the model is there."""
        self._when_ready = then
        if self._model and not self.busy:
            text = tr(
                "Answers need {model}. After this one download, Citewell goes on by itself.", model=self.name.text()
            )
            actions: dict[str, Action] = {
                self._download.text(): self._set_up,
                tr("Search without it"): lambda: self.workspace.view_wanted.emit("search"),
            }
            dialog = Dialog(
                self.window(), tr("One download is needed"), f"{text}\n\n{self.facts.text()}", actions=actions
            )
            dialog.rejected.connect(lambda: setattr(self, "_when_ready", None))

    def follow(self, job: QueuedJob) -> None:
        job.succeeded.connect(self._finish)
        job.failed.connect(lambda failure: self._offer_next_choice(job.arguments.get("name", ""), failure))
        job.ended.connect(self.workspace.refresh_models)
        self._download.setEnabled(False)

    def open(self, kind: str, path: Path) -> None:
        self._import(path)

    @staticmethod
    def _offer(text: str, action: QPushButton) -> Panel:
        label = Label(text, wrap=True)
        panel = Panel(row(label, action, gap=16, grow=label), "card")
        panel.setContentsMargins(14, 8, 14, 8)
        return panel

    @property
    def _model(self) -> ModelInfo | None:
        shelf = self.workspace.models
        return shelf.in_use or self._next_choice or shelf.recommended.get(self.documents.value)

    def _change_language(self) -> None:
        self.workspace.preferences.put("documents language", self.documents.value)
        self._next_choice = None
        self._show()

    def _set_up(self) -> None:
        assert self._model
        self.start(tr("Downloading the models"), api.setup.set_up, name=str(self._model.path or self._model.name))

    def _offer_next_choice(self, refused: str, failure: Failure) -> None:
        def offer(model: ModelInfo | None) -> None:
            self._next_choice = model
            self._show()
            if model and self._when_ready:
                self.offer_download(self._when_ready)

        if failure.kind == "Refused":
            self.workspace.call(api.setup.next_after, offer, name=refused, language=self.documents.value)

    def _finish(self) -> None:
        if self.workspace.models.in_use is None:  # The settings may name a model that has gone.
            self.workspace.use_settings(self.workspace.settings.changed(model="auto"))

    def _import(self, folder: Path) -> None:
        self.workspace.queue.add(
            "welcome", tr("Importing {file}", file=folder.name), api.models.import_, path=str(folder)
        )

    def _show(self) -> None:
        shelf, model = self.workspace.models, self._model
        if shelf.ready and self.isVisible():
            self.workspace.view_wanted.emit("ask")
        if shelf.ready and (then := self._when_ready):
            self._when_ready = None
            then()
        self._promise.setHidden(bool(shelf.other_hosts))
        self._found.setVisible(shelf.in_use is None and any(each.found_in for each in shelf.models))
        self._download.setEnabled(model is not None and not self.busy)
        if model is None:
            return
        encoders = sum(encoder.download_mb for encoder in shelf.missing_encoders)
        size = tr("Size: {size}. Licence: {licence}.", size=size_text(model.size_mb), licence=model.licence or "?")
        facts = [] if model.on_server else [size]
        if encoders:
            facts.append(tr("Small models that search your documents add {size}.", size=size_text(encoders)))
        if not model.knows(self.documents.value):
            facts.append(tr("It was not trained for this language, so its answers will keep to the documents' words."))
        self.name.setText(model.title or model.name)
        self.facts.setText("\n".join(facts))
        total = encoders + (0 if model.installed else model.download_mb)
        self._download.setText(tr("Download {size}", size=size_text(total)))
