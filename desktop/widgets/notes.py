"""Texts under keys that can be edited: a summary's notes, or a program's memory."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from citewell.desktop.widgets.basics import STRETCH, Label, Panel, button, column, icon_button, line_edit, row
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.widgets.text_box import TextBox
from citewell.resources.messages import tr


class NoteCard(Panel):
    def __init__(self, key: str, text: str) -> None:
        self.key, self.text = line_edit(tr("Topic"), key), TextBox(tr("Note"), text, lines=(1, 12))
        self.key.setAcceptDrops(False)
        self.key.setCursorPosition(0)
        self.key.setFixedWidth(110)
        delete = icon_button("delete", tr("Delete this note"), self._delete)
        layout = row(self.key, self.text, delete, gap=6)
        for part in (self.key, delete):
            layout.setAlignment(part, Qt.AlignmentFlag.AlignTop)
        super().__init__(layout)
        self.deleted = False

    def show_note(self, key: str, text: str) -> None:
        self.deleted = False
        self.key.setText(key)
        self.key.setCursorPosition(0)
        if self.text.toPlainText() != text:
            self.text.setPlainText(text)
        self.show()

    def _delete(self) -> None:
        self.deleted = True
        self.hide()


class NotesEditor(Panel):
    def __init__(self, hint: str, action: QWidget) -> None:
        self.cards = Stack(tr("Notes"), gap=6)
        self._add = button(tr("Add a note"), self._add_note)
        actions = row(self._add, STRETCH, action)
        super().__init__(column(Label(hint, "small", wrap=True), self.cards, actions, gap=8, grow=self.cards))

    @property
    def notes(self) -> dict[str, str]:
        self.cards.finish_filling()
        notes: dict[str, str] = {}
        for card in self.cards.items:
            if card.text.text and not card.deleted:
                key = card.key.text().strip() or tr("Note")
                notes[key] = f"{notes[key]}\n{card.text.text}" if key in notes else card.text.text
        return notes

    def show_notes(self, notes: Mapping[str, str], *, editable: bool = True) -> None:
        self.cards.trim(len(notes))
        for card, (key, text) in zip(self.cards.items, notes.items(), strict=False):
            card.show_note(key, text)
        self.cards.fill(NoteCard(*note) for note in list(notes.items())[len(self.cards.items) :])
        self.set_editable(editable)

    def set_editable(self, editable: bool) -> None:
        for widget in (self._add, self.cards.content):
            widget.setEnabled(editable)

    def _add_note(self) -> None:
        self.cards.finish_filling()
        card = self.cards.append(NoteCard("", ""))
        card.show()
        card.key.setFocus()
