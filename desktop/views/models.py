"""The catalogue, the models on this computer, and those on the user's own server."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from citewell.desktop.job_queue import QueuedJob
from citewell.desktop.public import api
from citewell.desktop.translation import document_languages
from citewell.desktop.views.base import View
from citewell.desktop.widgets.basics import Label, Panel, button, column, line_edit, row, with_menu
from citewell.desktop.widgets.dialogs import Dialog, ask_text, pick_file, pick_folder
from citewell.desktop.widgets.table import Column, Table
from citewell.desktop.worker import Failure
from citewell.engine.base.errors import ModelError
from citewell.engine.base.settings import Settings
from citewell.models.catalogue import ModelInfo
from citewell.models.endpoint.address import KEY_VARIABLE, Address
from citewell.models.profile import CheckResult
from citewell.resources import language_files
from citewell.resources.messages import tr


def size_text(megabytes: float) -> str:
    return f"{QLocale().toString(megabytes / 1000, 'f', 1)} GB" if megabytes >= 1000 else f"{megabytes:.0f} MB"


def _check_text(result: CheckResult) -> str:
    return f"{document_languages()[result.language]}: {result.summary()}"


class ModelsView(View):
    def build(self) -> None:
        kinds = {
            "language": tr("Answers"),
            "embedder": tr("Embedder"),
            "reranker": tr("Reranker"),
            "reader": tr("Reader"),
            "entailer": tr("Checks claims"),
        }
        self.table = Table(
            tr("Models"),
            [
                Column(tr("Model"), lambda model: model.title or model.name),
                Column(tr("State"), lambda model: self._state(model)[0], 130, tone=lambda model: self._state(model)[1]),
                Column(tr("Role"), lambda model: kinds[model.kind], 120),
                Column(tr("Size, MB"), lambda model: model.size_mb or None, 80, "d"),
                Column(tr("Languages"), lambda model: tr(model.languages), 200),
                Column(tr("Licence"), lambda model: model.licence, 220),
            ],
        )
        self.table.chosen.connect(self._show_details)
        self._name, self._facts = Label(look="heading", wrap=True), Label(look="muted", wrap=True)
        self._get = button(tr("Download"), lambda: self._download(self.table.current.name), "primary")
        self._use = button(tr("Use this model"), lambda: self._use_model(self.table.current), "primary")
        self._remove = button(tr("Remove…"), self._confirm_removal)
        checks = {document_languages()[code]: partial(self._check, code) for code in language_files("model_check.toml")}
        self._checks = with_menu(button(tr("Check")), checks)
        self._checks.setToolTip(tr("A few minutes of built-in tasks show what the model can be trusted with."))
        words = column(self._name, self._facts, gap=3)
        buttons = self._remove, self._checks, self._use, self._get
        self._details = Panel(row(words, *buttons, margin=14, grow=words), "card")
        sources = {
            tr("From a GGUF file…"): lambda: pick_file(self, tr("Models"), "*.gguf", self._import),
            tr("From a folder…"): lambda: pick_folder(self, tr("A folder of models"), self._import),
            tr("From Hugging Face…"): self._ask_for_repository,
            tr("On your own server…"): self._ask_for_server,
        }
        actions: list[QWidget] = [
            button(
                tr("Export for an offline computer…"), lambda: pick_folder(self, tr("An empty folder"), self._export)
            ),
            with_menu(button(tr("Add a model")), sources),
        ]
        subtitle = tr("Models run on this computer, unless you name a server.")
        self.arrange(tr("Models"), subtitle, actions, column(self.table, self._details, grow=self.table))
        self.workspace.models_changed.connect(self._show)
        self._show()

    def open(self, kind: str, path: Path) -> None:
        self._import(path)

    def follow(self, job: QueuedJob) -> None:
        job.ended.connect(self.workspace.refresh_models)
        if job.function == api.models.export:
            job.succeeded.connect(lambda: self.workspace.notify_saved(job.arguments["folder"]))
        elif job.function == api.models.import_:
            job.succeeded.connect(lambda models: self._announce(models[0]))
        elif job.function == api.setup.check_model:
            job.succeeded.connect(self._announce_check)
        elif job.function == api.models.get:
            job.succeeded.connect(self._announce)
            job.failed.connect(lambda failure: self._offer_next_choice(job.arguments["name"], failure))

    def _in_use(self, model: ModelInfo) -> bool:
        in_use = self.workspace.models.in_use
        chosen = model.name in self.workspace.settings.encoders
        return model == in_use or (model.installed and chosen)

    def _state(self, model: ModelInfo) -> tuple[str, str]:
        shelf = self.workspace.models
        if self._in_use(model):
            return tr("In use"), "accent"
        if model.on_server:
            return tr("Judge model"), "accent"
        if model.installed:
            return tr("In {program}", program=model.found_in) if model.found_in else tr("Installed"), "text"
        if model in (*shelf.recommended.values(), *shelf.missing_encoders):
            return tr("Recommended"), "warn"
        return tr("Not installed"), "muted"

    def _show(self) -> None:
        self.table.show_items(self.workspace.models.models)
        if self.table.current is None:
            self.table.choose(
                lambda model: model == (self.workspace.models.in_use or self.workspace.models.recommended.get("en"))
            )

    def _show_details(self, model: ModelInfo | None) -> None:
        self._details.setVisible(model is not None)
        if model is None:
            return
        facts = [tr(model.note)]
        is_there = model.installed or model.on_server
        if model.on_server:
            facts.append(tr("It runs on the server at {address}.", address=Address.parse(model.name).base))
        if model.found_in:
            facts.append(tr("It belongs to {program}, and is used where it is.", program=model.found_in))
        if not is_there:
            facts.append(tr("A download of {size}.", size=size_text(model.download_mb)))
        if model.memory_gb:
            facts.append(tr("Needs about {size} of memory.", size=size_text(model.memory_gb * 1000)))
        if not model.fits_memory and not model.on_server:
            facts.append(tr("That is more than this computer can spare."))
        self._name.setText(model.title or model.name)
        checks = map(_check_text, self.workspace.models.checks.get(model.name, ()))
        self._facts.setText("\n".join([" ".join(filter(None, facts)), *checks]))
        self._get.setVisible(not is_there)
        self._remove.setVisible(is_there and not model.found_in)
        self._checks.setVisible(is_there and model.kind == "language")
        self._use.setVisible(is_there and not self._in_use(model))

    def _use_model(self, model: ModelInfo) -> None:
        setting = "model" if model.kind == "language" else model.kind
        self.workspace.use_settings(self.workspace.settings.changed(**{setting: model.name}))
        if model.found_in:
            self._offer_encoders()

    def _offer_encoders(self) -> None:
        """A download brings them along, but a model that the user already has does not."""
        if megabytes := sum(model.download_mb for model in self.workspace.models.missing_encoders):
            text = tr("Small models that search your documents add {size}.", size=size_text(megabytes))
            self.workspace.notify(text, "warn", (tr("Download"), lambda: self._download("search")))

    def _announce(self, model: ModelInfo) -> None:
        text = tr("{model} is installed.", model=model.title or model.name)
        self.workspace.notify(text, action=(tr("Use this model"), lambda: self._use_model(model)))

    def _check(self, language: str) -> None:
        model: ModelInfo = self.table.current
        title = tr("Checking {name}", name=model.title or model.name)
        self.start(title, api.setup.check_model, name=model.name, language=language)

    def _announce_check(self, result: CheckResult) -> None:
        Dialog(self, result.name, _check_text(result), actions={})

    def _ask_for_server(self) -> None:
        field = line_edit(tr("Address"))
        field.setPlaceholderText("http://127.0.0.1:11434/v1#qwen3:4b")
        text = tr(
            "Give the address of llama-server, Ollama, LM Studio or vLLM, with # and a model's name after it if it has "
            "several. Passages of your documents will be sent there. A key is read from the environment variable "
            "{name}.",
            name=KEY_VARIABLE,
        )
        actions = {
            tr("Use for answers"): lambda: self._use_server("model", field.text()),
            tr("Use as the judge"): lambda: self._use_server("judge_model", field.text()),
        }
        Dialog(self, tr("A model on your own server"), text, field, actions=actions, width=560)

    def _use_server(self, setting: str, typed: str) -> None:
        """The setting changes only once the server has answered."""

        def use(notes: tuple[str, ...]) -> None:
            self.workspace.use_settings(self.workspace.settings.changed(**{setting: address}))
            self.workspace.notify(" ".join((tr("The server is in use."), *notes)), "warn" if notes else "")
            self._offer_encoders()

        try:
            address = str(Address.parse(typed))
        except ModelError as error:
            self.workspace.notify(str(error), "bad")
            return
        self.start(tr("Checking {name}", name=address), api.setup.try_server, address=address).succeeded.connect(use)

    def _offer_next_choice(self, name: str, failure: Failure) -> None:
        def offer(model: ModelInfo | None) -> None:
            if model:
                text = tr("The next choice is {model}, {size}.", model=model.title, size=size_text(model.download_mb))
                self.workspace.notify(text, "warn", (tr("Download"), lambda: self._download(model.name)))

        if failure.kind == "Refused":
            self.workspace.call(api.setup.next_after, offer, name=name)

    def _ask_for_repository(self) -> None:
        text = tr("The name of a repository that holds GGUF files, as owner/name.")
        ask_text(self, tr("Download a model"), text, self._download)

    def _download(self, name: str) -> None:
        self.workspace.queue.add("models", tr("Downloading {model}", model=name), api.models.get, name=name)

    def _import(self, path: Path) -> None:
        self.workspace.queue.add("models", tr("Importing {file}", file=path.name), api.models.import_, path=str(path))

    def _export(self, folder: Path) -> None:
        self.workspace.queue.add("models", tr("Exporting the models"), api.models.export, folder=str(folder))

    def _confirm_removal(self) -> None:
        model: ModelInfo = self.table.current

        def remove() -> None:
            settings, defaults = self.workspace.settings, Settings().to_dict()
            naming_it = [name for name, value in settings.to_dict().items() if value == model.name]
            self.workspace.use_settings(settings.changed(**{name: defaults[name] for name in naming_it}))
            if not model.on_server:
                task = self.workspace.interrupt(api.setup.remove_model, name=model.name)
                task.ended.connect(self.workspace.refresh_models)

        frees = tr("This frees {size}.", size=size_text(model.size_mb))
        text = tr("Nothing more is sent to this server.") if model.on_server else frees
        Dialog(self, tr("Remove {name}?", name=model.title or model.name), text, actions={tr("Remove"): remove})
