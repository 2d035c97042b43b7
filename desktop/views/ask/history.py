"""The saved conversations, with a search."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from citewell.desktop.library_state import LibraryState
from citewell.desktop.public import api
from citewell.desktop.widgets.basics import Label, Panel, column, line_edit, named, plain_tip
from citewell.desktop.workspace import Workspace
from citewell.engine.asking.conversations import Conversation
from citewell.resources.messages import tr


class History(Panel):
    chosen = Signal(object)

    def __init__(self, workspace: Workspace, library: LibraryState) -> None:
        self._workspace, self._library = workspace, library
        self.search = line_edit(tr("Search conversations"))
        self.listing = named(QListWidget(), tr("Conversations"))
        self.listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._nothing = Label(look="muted", wrap=True)
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.listing.viewport().setLayout(column(self._nothing, margin=10))
        super().__init__(column(self.search, self.listing, gap=8))
        self.setMinimumWidth(170)
        self.setMaximumWidth(250)
        self._found: list[Conversation] = []
        self._current = ""
        self.search.textChanged.connect(lambda: self.refresh())
        self.listing.currentRowChanged.connect(self._choose)

    def refresh(self, current: str | None = None) -> None:
        self._current = self._current if current is None else current
        self._workspace.call(api.conversations.find, self._show, library=self._library.name, search=self.search.text())

    def _show(self, conversations: list[Conversation]) -> None:
        self._found = []
        self.listing.clear()
        for conversation in conversations:
            item = QListWidgetItem(conversation.title[:200], self.listing)
            item.setToolTip(plain_tip(conversation.title))
            if conversation.id == self._current:
                self.listing.setCurrentItem(item)
        self._found = conversations
        nothing = tr("Nothing matches.") if self.search.text() else tr("Your conversations will be kept here.")
        self._nothing.show_text("" if conversations else nothing)

    def _choose(self, row: int) -> None:
        if 0 <= row < len(self._found) and self._found[row].id != self._current:
            self._current = self._found[row].id
            self.chosen.emit(self._found[row])
