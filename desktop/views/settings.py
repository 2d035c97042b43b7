"""Every setting with its line of explanation, built from the engine's declarations."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QWidget

from citewell.desktop.public import api
from citewell.desktop.theme import apply_theme
from citewell.desktop.translation import languages
from citewell.desktop.views.base import View
from citewell.desktop.views.serving_card import ServingCard
from citewell.desktop.widgets.basics import STRETCH, Choice, Label, Number, Panel, button, card, column, named, row
from citewell.desktop.widgets.dialogs import pick_destination, pick_file
from citewell.desktop.widgets.stack import Stack
from citewell.engine.base.errors import InputError
from citewell.engine.base.settings import DECLARATIONS, Settings
from citewell.resources.messages import tr

# For each setting that names a model: the kind of model, and the word that may stand in for a name.
_MODEL_SETTINGS = {
    "model": ("language", "auto"),
    "judge_model": ("language", "same"),
    "embedder": ("embedder", ""),
    "reranker": ("reranker", "none"),
    "english_reranker": ("reranker", "none"),
    "reader": ("reader", "none"),
    "entailer": ("entailer", "none"),
    "bridge_embedder": ("embedder", "none"),
}
_EVERYDAY = ("model", "prompt", "evidence_size", "refusal_threshold")
_FINDING = ("chunk_size", "chunk_overlap", "keyword_weight", "rerank_depth", "passages_kept")
_SPEED = ("context_size", "threads", "gpu_layers")


def _line(label: str, explanation: str, editor: QWidget) -> Panel:
    words = column(Label(label), Label(explanation, "small", wrap=True), gap=1)
    editor.setAccessibleDescription(explanation)
    editor.setFixedWidth(250)
    return Panel(row(words, editor, gap=20, grow=words))


class SettingsView(View):
    def build(self) -> None:
        self.editors: dict[str, QWidget] = {name: self._editor(name) for name in DECLARATIONS}
        others = [name for name in DECLARATIONS if name not in (*_MODEL_SETTINGS, *_FINDING, *_SPEED)]
        groups = {
            tr("Models"): tuple(_MODEL_SETTINGS),
            tr("Finding passages"): _FINDING,
            tr("Reading and programs"): others,
            tr("Speed and memory"): _SPEED,
        }
        self.serving = ServingCard(self.workspace)
        rare = (self._card(title, [name for name in names if name not in _EVERYDAY]) for title, names in groups.items())
        advanced, toggle = Panel(column(self.serving, *rare)), button(tr("Advanced"))
        advanced.hide()
        toggle.setCheckable(True)
        toggle.toggled.connect(advanced.setVisible)
        everyday = self._card(tr("Answering"), _EVERYDAY)
        cards = [self._window_card(), everyday, self._privacy_card(), Panel(row(toggle, STRETCH)), advanced]
        actions: list[QWidget] = [
            button(
                tr("Load…"), lambda: pick_file(self, tr("Settings"), "*.toml", lambda path: self.open("settings", path))
            ),
            button(tr("Save as…"), lambda: pick_destination(self, tr("Settings"), "settings.toml", self._save_as)),
            button(tr("Restore defaults"), lambda: self._replace(Settings(), tr("The default settings are in use."))),
        ]
        self.arrange(tr("Settings"), tr("Changes are saved at once."), actions, Stack(tr("Settings"), *cards))
        self.workspace.settings_changed.connect(self._show)
        self.workspace.models_changed.connect(self._show)
        self._show()

    def open(self, kind: str, path: Path) -> None:
        try:
            self._replace(Settings.load(path), tr("The settings in {file} are in use.", file=path.name))
        except InputError as error:
            self.workspace.notify(str(error), "bad")

    def _card(self, title: str, names: Sequence[str]) -> Panel:
        lines = [_line(tr(DECLARATIONS[name].label), tr(DECLARATIONS[name].help), self.editors[name]) for name in names]
        return card(Label(title, "heading"), *lines, gap=12)

    def _window_card(self) -> Panel:
        preferences = self.workspace.preferences
        self.language, self.appearance = Choice(tr("Language")), Choice(tr("Appearance"))
        self.language.offer({"": tr("As the system"), **languages()}, preferences.get("language", ""))
        self.appearance.offer(
            {"": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}, preferences.get("theme", "")
        )
        self.language.activated.connect(self._change_language)
        self.appearance.activated.connect(self._change_appearance)
        return card(
            Label(tr("Window"), "heading"),
            _line(tr("Language"), tr("Of menus and buttons. Answers follow the question's language."), self.language),
            _line(tr("Appearance"), tr("Light or dark colours."), self.appearance),
            gap=12,
        )

    def _privacy_card(self) -> Panel:
        explanation = tr(
            "Stored answers, summary drafts and temporary indexes hold text from your documents. "
            "Clearing them keeps your libraries, conversations and reviews."
        )
        clear = button(tr("Clear the caches"), self._clear_caches)
        return card(Label(tr("Privacy"), "heading"), _line(tr("Caches"), explanation, clear), gap=12)

    def _clear_caches(self) -> None:
        job = self.workspace.queue.add("", tr("Clear the caches"), api.clear_cache)
        job.succeeded.connect(lambda cleared: self.workspace.notify(cleared.message))

    def _change_language(self) -> None:
        self.workspace.preferences.put("language", self.language.value)
        now = tr("Change it now"), lambda: self.workspace.language_wanted.emit(self.language.value)
        self.workspace.notify(tr("The language changes when Citewell next starts."), action=now)

    def _change_appearance(self) -> None:
        self.workspace.preferences.put("theme", self.appearance.value)
        apply_theme(self.window(), self.appearance.value)

    def _editor(self, name: str) -> QWidget:
        declared, default = DECLARATIONS[name], getattr(Settings(), name)
        if isinstance(default, bool):
            box = named(QCheckBox(tr("On")), tr(declared.label))
            box.toggled.connect(lambda value: self._change(name, value))
            return box
        if isinstance(default, str):
            choice = Choice(tr(declared.label))
            choice.activated.connect(lambda: self._change(name, choice.value))
            return choice
        decimals = 0 if isinstance(default, int) else 2
        number = Number(tr(declared.label), default, declared.minimum or 0, declared.maximum or 0, decimals)
        number.valueChanged.connect(lambda value: self._change(name, value))
        return number

    def _options(self, name: str) -> dict[str, str]:
        kind, word = _MODEL_SETTINGS.get(name, ("", ""))
        installed = [model.name for model in self.workspace.models.models if model.kind == kind and model.installed]
        values = (word, *DECLARATIONS[name].choices, *installed, getattr(self.workspace.settings, name))
        words = {
            "auto": tr("auto"),
            "same": tr("same"),
            "none": tr("none"),
            "short": tr("short"),
            "sentence": tr("sentence"),
        }
        return {value: words.get(value, value) for value in values if value}

    def _change(self, name: str, value: Any) -> None:
        try:
            self.workspace.use_settings(self.workspace.settings.changed(**{name: value}))
        except InputError as error:
            self.workspace.notify(str(error), "warn")
            self._show()

    def _replace(self, settings: Settings, message: str) -> None:
        before = self.workspace.settings
        self.workspace.use_settings(settings)
        self.workspace.notify(message, action=(tr("Undo"), lambda: self.workspace.use_settings(before)))

    def _save_as(self, path: Path) -> None:
        self.workspace.save(self.workspace.settings.save, path=path)

    def _show(self) -> None:
        for name, editor in self.editors.items():
            value = getattr(self.workspace.settings, name)
            with QSignalBlocker(editor):
                if isinstance(editor, QCheckBox):
                    editor.setChecked(value)
                elif isinstance(editor, Choice):
                    editor.offer(self._options(name), value)
                elif isinstance(editor, Number) and editor.value() != value:
                    editor.setValue(value)
