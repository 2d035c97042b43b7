"""What programs keep between tasks: named memories and saved demonstrations."""

from PySide6.QtCore import Signal

from citewell.desktop.public import api
from citewell.desktop.widgets.basics import STRETCH, Choice, Label, Panel, button, column, icon_button, row
from citewell.desktop.widgets.dialogs import Dialog, ask_text
from citewell.desktop.widgets.notes import NotesEditor
from citewell.desktop.widgets.table import Column, Table
from citewell.desktop.workspace import Workspace
from citewell.overviews import Demonstration
from citewell.resources.messages import tr


class Memories(Panel):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._memories: dict[str, dict[str, str]] = {}
        self.choice = Choice(tr("Memory"), {"": tr("No lasting memory")})
        self.choice.activated.connect(self._show_notes)
        hint = tr("Programs read and write these notes, and keep them for later tasks.")
        self.editor = NotesEditor(hint, button(tr("Save the notes"), self._save))
        new = icon_button("add", tr("New memory"), lambda: ask_text(self, tr("New memory"), hint, self._create))
        super().__init__(column(row(self.choice, new, gap=4, grow=self.choice), self.editor, grow=self.editor))
        self._show_notes()

    def show_memories(self, memories: dict[str, dict[str, str]], chosen: str | None = None) -> None:
        chosen = self.choice.value if chosen is None else chosen
        changed = chosen != self.choice.value or memories.get(chosen, {}) != self._memories.get(chosen, {})
        self._memories = memories
        self.choice.offer({"": tr("No lasting memory"), **{name: name for name in (*memories, chosen) if name}}, chosen)
        if changed:
            self._show_notes()

    def _create(self, name: str) -> None:
        self.show_memories(self._memories, name)

    def _show_notes(self) -> None:
        self.editor.show_notes(self._memories.get(self.choice.value, {}))
        self.editor.setEnabled(bool(self.choice.value))

    def _save(self) -> None:
        self._workspace.call(
            api.programs.save_memory, self.show_memories, name=self.choice.value, notes=self.editor.notes
        )


class Demonstrations(Panel):
    opened = Signal(object)
    removed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.table = Table(
            tr("Demonstrations"),
            [
                Column(tr("Task"), lambda shown: shown.program.input),
                Column(
                    tr("From"), lambda shown: tr("You") if shown.saved else "Citewell", 80, tone=lambda shown: "muted"
                ),
            ],
        )
        self._open = button(tr("Open"), lambda: self.opened.emit(self.table.current.program))
        self._remove = button(tr("Remove…"), self._confirm_removal)
        self.table.chosen.connect(self._enable)
        hint = Label(tr("The model is shown the demonstrations that are most like a new task."), "small", wrap=True)
        super().__init__(column(hint, self.table, row(self._open, self._remove, STRETCH), gap=8))
        self._enable(None)

    def _enable(self, shown: Demonstration | None) -> None:
        self._open.setEnabled(shown is not None)
        self._remove.setEnabled(bool(shown and shown.saved))

    def _confirm_removal(self) -> None:
        name = self.table.current.name

        def remove() -> None:
            self._workspace.call(api.programs.remove_demonstration, lambda _: self.removed.emit(), name=name)

        Dialog(
            self,
            tr("Remove {name}?", name=name),
            tr("Later tasks will no longer learn from it."),
            actions={tr("Remove"): remove},
        )
